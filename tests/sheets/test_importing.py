import pytest

from campaign.exchange.imports.importer import File
from campaign.exchange.imports.preview import Choices
from campaign.exchange.sheets.importer import SheetImport
from campaign.exchange.sheets.vocabulary import hints_for
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.rules.game import get_game
from campaign.viewer import Viewer
from tests.sheets.builders import bring_in, do, gm_view, look_at, story, trips

HEADER = "Session,Who,From,To,Result\n"


def test_the_catacombs_example_imports_as_it_says(campaign):
    done = bring_in(campaign, hints_for(get_game("catacombs")).example)
    assert (done.rows, done.sessions, done.left_out, done.suggestions) == (8, 3, [], [])
    assert trips(campaign) == {
        "Amiel: Market Stair – Quarry Gate": 10,
        "Amiel: Market Stair – Pump-house": 2,
        "Brune: Market Stair – Quarry Gate": 8,
        "Brune: Market Stair – Pump-house": 1,
        "Colette: Market Stair – Pump-house": 2,
    }
    assert done.counts[0] == ["Amiel", "Market Stair – Quarry Gate", "10", "Well-worn"]


def test_the_sewers_example_imports_as_it_says(sewers):
    done = bring_in(sewers, hints_for(get_game("sewers")).example)
    assert done.batch
    assert done.counts == [
        ["Troll", "Cesspool", "5", "0", "Helmet, Sword"],
        ["Brune", "Catacombs", "2", "1", "Shield"],
        ["The pile", "Sewage Exhaust", "", "", "Axe, 2 face down"],
    ]
    assert gm_view(sewers).report()["enemies"] == [{"name": "Wolf", "at": "Cesspool"}]


def test_a_preview_records_nothing_and_shows_what_the_import_then_does(campaign):
    sheet = HEADER + "1,Amiel and Brune,Stair,Gate,arrived"
    shown = look_at(campaign, sheet)
    assert story(campaign) == []
    assert [(new.kind, new.name) for new in shown.new_names] == [
        ("character", "Amiel"),
        ("character", "Brune"),
        ("place", "Gate"),
        ("place", "Stair"),
    ]
    assert bring_in(campaign, sheet).counts == shown.counts


def test_one_bad_row_stops_all_and_every_bad_row_is_named(campaign):
    done = bring_in(
        campaign, HEADER + "1,A,Stair,Gate,arrived\n,A,Gate,Gate,arrived\n,A,Gate,Stair,maybe\n,,Gate,Stair,ok"
    )
    assert [row for row, _ in done.problems.rows] == ["3", "4", "5"]
    assert (done.batch, story(campaign)) == ("", [])


def test_objections_are_listed_and_one_reason_accepts_them_all_as_played(campaign):
    sheet = HEADER + "1,Amiel,Stair,Gate,lost\n,Amiel,Stair,Gate,arrived"
    refused = bring_in(campaign, sheet)
    assert refused.objections.rows == [("3", "Amiel is Lost, and can only set out from Lost.")]
    assert story(campaign) == []
    bring_in(campaign, sheet, overrule="As played")
    assert [told.overrule for told in gm_view(campaign).journal.all() if told.action == "trip"] == ["", "As played"]


def test_near_matches_are_suggested_and_merged_only_when_chosen(campaign):
    do(campaign, "character", name="Amiel")
    sheet = HEADER + "1,Amile,Haven,Gate,arrived\n,Amiel,Gate,Jeggare's Haven,arrived\n,amiel,JEGGARE’S HAVEN,Gate,ok"
    suggested = {new.name: new.alike for new in look_at(campaign, sheet).suggestions}
    assert suggested == {"Amile": ["Amiel"], "Haven": ["Jeggare's Haven"]}
    bring_in(campaign, sheet, merges={"Haven": "Jeggare's Haven", "Amile": "Amiel"})
    assert trips(campaign) == {"Amiel: Gate – Jeggare's Haven": 3}


def test_a_full_stop_after_a_name_does_not_make_another(campaign):
    shown = look_at(campaign, HEADER + "1,Amiel. & Pip Jr.,Stair,Gate,ok\n,Amiel,Gate,Stair.,ok")
    assert [new.name for new in shown.new_names] == ["Amiel", "Pip Jr.", "Gate", "Stair"]


def test_a_slip_in_a_sewer_space_is_pointed_out(sewers):
    shown = look_at(sewers, "Action,Who,To\nmove,Troll,Cesspol")
    assert [(new.name, new.alike) for new in shown.suggestions] == [("Cesspol", ["Cesspool"])]


def test_a_name_that_the_campaign_or_the_sheet_declares_is_not_split(campaign):
    do(campaign, "character", name="Salt & Pepper")
    sheet = "Action,Who,From,To,Result\ncharacter,Pip and Pop,,,\ntrip,Salt & Pepper + Pip and Pop,Stair,Gate,arrived"
    bring_in(campaign, sheet)
    assert trips(campaign) == {"Salt & Pepper: Gate – Stair": 1, "Pip and Pop: Gate – Stair": 1}


@pytest.mark.parametrize("who", ["Everyone", ""])
def test_the_gm_says_who_the_party_is(campaign, who):
    sheet = HEADER + f"1,{who},Stair,Gate,arrived"
    stopped = bring_in(campaign, sheet)
    assert stopped.question.choice == "party" if who else stopped.lacks_who
    bring_in(campaign, sheet, party="Amiel, Brune")
    assert trips(campaign) == {"Amiel: Gate – Stair": 1, "Brune: Gate – Stair": 1}


def test_a_new_place_that_is_left_by_a_secret_exit_has_a_secret_entrance(campaign):
    bring_in(campaign, "Who,From,To,Exit,Result\nAmiel,Stair,Haven,Secret,arrived", overrule="They knew it")
    assert {"name": "Haven", "entrance": "secret"} in gm_view(campaign).report()["places"]


def test_what_only_secret_rows_name_is_brought_in_secretly(campaign):
    bring_in(campaign, "Who,From,To,Result,GM only\nVillain,Lair,Gate,arrived,x\nAmiel,Stair,Gate,arrived,")
    campaign.refresh_from_db()
    assert sorted(Viewer.of(campaign, ONLOOKER).state.names.values()) == ["Amiel", "Gate", "Stair"]


def test_a_sheet_may_carry_on_the_present_session(campaign):
    do(campaign, "session", number=4)
    bring_in(campaign, HEADER + "4,A,Stair,Gate,arrived\n5,A,Gate,Stair,arrived")
    assert story(campaign, "session", "trip") == [(4, "session"), (4, "trip"), (5, "session"), (5, "trip")]


@pytest.fixture
def tried_in_session_37(campaign):
    do(campaign, "session", number=37)
    do(campaign, "place", name="Gate", entrance="logical")
    do(campaign, "place", name="Stair")
    do(campaign, "character", name="Amiel", survival=9, at="Stair")
    do(campaign, "trip", who="Amiel", to="Gate", miles=1, total=20)
    return campaign


def test_older_sessions_go_before_the_first_and_their_counts_add_up(tried_in_session_37):
    campaign = tried_in_session_37
    done = bring_in(campaign, "Session,Who,From,To,Miles,d20\n1,Amiel,Stair,Gate,1,7\n36,Amiel,Gate,Stair,,7")
    assert (done.before_session, done.new_names) == (37, [])
    assert story(campaign, "trip") == [(1, "trip"), (36, "trip"), (37, "trip")]
    assert trips(campaign) == {"Amiel: Gate – Stair": 3}  # 7 meets DC 16 only with the Survival given in session 37
    assert gm_view(campaign).report()["characters"][0]["at"] == "Gate"

    do(campaign, "retract", batch=done.batch)
    assert trips(campaign) == {"Amiel: Gate – Stair": 1}


def test_sessions_with_only_dates_go_before_the_first_when_asked_and_go_on_growing_there(tried_in_session_37):
    sheet = "Date,Who,From,To,Result\n2026-01-16,Amiel,Stair,Gate,arrived\n"
    assert look_at(tried_in_session_37, sheet).later_session == 37
    bring_in(tried_in_session_37, sheet, before=True)
    bring_in(tried_in_session_37, sheet + "2026-01-30,Amiel,Gate,Stair,arrived\n")
    assert story(tried_in_session_37, "trip") == [(1, "trip"), (2, "trip"), (37, "trip")]


@pytest.mark.parametrize("before", [None, True])
def test_sessions_that_overlap_the_campaigns_are_refused(tried_in_session_37, before):
    done = bring_in(tried_in_session_37, HEADER + "36,Amiel,Stair,Gate,ok\n37,Amiel,Gate,Stair,ok", before=before)
    assert not done.batch
    assert "37" in done.problems.rows[0][1]


def test_the_preview_names_later_entries_that_older_play_would_dispute(tried_in_session_37):
    do(tried_in_session_37, "trip", who="Amiel", to="Stair", total=3)
    shown = look_at(tried_in_session_37, "Session,Who,From,To,Trips\n1,Amiel,Stair,Gate,10")
    assert shown.disputed.count == 1
    assert "Amiel" in shown.disputed.rows[0][0]


def test_play_recorded_during_an_import_is_kept(campaign):
    def interrupt(done, total, step):
        if step == "Writing the record":
            do(type(campaign).objects.get(), "note", text="Meanwhile")

    sheet = File("", (HEADER + "1,A,Stair,Gate,ok").encode())
    SheetImport(type(campaign).objects.get(), COMMAND_LINE, sheet, Choices(), interrupt).commit()
    assert story(campaign, "note", "trip") == [(1, "trip"), (1, "note")]


def test_a_slash_parts_names_that_are_each_known_without_it(campaign):
    do(campaign, "character", name="Amiel")
    rows = "".join(f"{who},Stair,Gate,1\n" for who in ("Amiel/Brune", "Brune", "Amiel / Brune", "AC/DC"))
    bring_in(campaign, "Who,From,To,Trips\n" + rows)
    assert trips(campaign) == {"Amiel: Gate – Stair": 2, "Brune: Gate – Stair": 3, "AC/DC: Gate – Stair": 1}


def test_an_import_rolls_no_dice_for_the_past_nor_does_correcting_it(campaign):
    bring_in(campaign, "Who,From,To,Result,Feet\nAmiel,Stair,Gate,arrived,\nAmiel,Gate,Stair,arrived,300")
    unknown, given = (item for item in gm_view(campaign).journal.all() if item.action == "trip")
    assert (unknown.play.result["feet"], "came up" in unknown.text, "300 ft" in given.text) == (None, False, True)
    do(campaign, "amend", entry=unknown.id, **{"with": unknown.play.as_request() | {"miles": 2}})
    assert gm_view(campaign).journal.get(unknown.id).play.result["feet"] is None
    [(_, problem)] = look_at(campaign, "Who,To,Miles,d20\nAmiel,Gate,2,roll").problems.rows
    assert "rolls no dice" in problem


COUNTED = "Who,From,To,Result,Count\n" + "".join(
    f"Amiel,{path},arrived,{count}\n" for count, path in enumerate(["Stair,Gate", "Gate,Stair"] * 2, 1)
)


@pytest.mark.parametrize(("answer", "count"), [("running", 4), ("separate", 10)])
def test_a_count_that_keeps_rising_is_asked_about(campaign, answer, count):
    assert bring_in(campaign, COUNTED).question.choice == "counts"
    bring_in(campaign, COUNTED, counts=answer)
    assert bring_in(campaign, COUNTED).is_readable
    assert trips(campaign) == {"Amiel: Gate – Stair": count}


def test_a_running_count_goes_on_from_the_rows_that_were_imported_before(campaign):
    bring_in(campaign, COUNTED, counts="running")
    bring_in(campaign, COUNTED + "Amiel,Stair,Gate,arrived,6", counts="running")
    assert trips(campaign) == {"Amiel: Gate – Stair": 6}


@pytest.mark.parametrize("row", ["Amiel,Gate,?", "?,Gate,Stair", "Amiel,Gate,Mill?"])
def test_a_question_mark_is_asked_about_and_names_nobody(campaign, row):
    sheet = f"Who,From,To,Result\nAmiel,Stair,Gate,arrived\n{row},arrived"
    assert bring_in(campaign, sheet).question.choice == "unknown"
    assert {new.name for new in bring_in(campaign, sheet, unknown="note").new_names} == {"Amiel", "Stair", "Gate"}
    assert (len(story(campaign, "note")), bring_in(campaign, sheet).known_rows) == (1, 2)


@pytest.mark.parametrize("who", ["all but Brune", "Everyone except Brune", "party (without Brune)"])
def test_all_but_one_is_everyone_else(campaign, who):
    bring_in(campaign, f"Who,From,To,Result\n{who},Stair,Gate,arrived", party="Amiel, Brune, Colette")
    assert trips(campaign) == {"Amiel: Gate – Stair": 1, "Colette: Gate – Stair": 1}


def test_a_name_in_double_brackets_is_that_name(campaign):
    bring_in(campaign, "Who,From,To,Result\n[[Amiel]] & [[Brune]],[[Gate|the gate]],[[Mill]],arrived")
    assert trips(campaign) == {"Amiel: Gate – Mill": 1, "Brune: Gate – Mill": 1}


def test_the_rarer_spelling_is_offered_for_merging_into_the_commoner(campaign):
    sheet = "Who,From,To,Result\n" + "Amiel,Stair,Gate,arrived\n" * 5 + "Amiel (nav),Stair,Gate,arrived"
    assert [(new.name, new.alike) for new in bring_in(campaign, sheet).suggestions] == [("Amiel (nav)", ["Amiel"])]
