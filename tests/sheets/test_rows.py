import pytest

from campaign.rules.refusals import Invalid
from tests.sheets.builders import actions, problems, read


def fields(sheet, **choices):
    return [column.field for column in read(sheet, **choices)[1].columns]


@pytest.mark.parametrize(
    "header",
    [
        "who,from,to,miles,total,outcome,note",
        "Party,Start,Destination,Distance,Roll,Result,Notes",
        "Characters:,ORIGIN,Destinaton,Distance (mi),Check,Success?,Comments",
        "Who went,Start place,To place,Miles travelled,Result,Outcome,Remarks",
    ],
)
def test_columns_are_known_by_their_usual_other_names(header):
    sheet = f"{header}\nAmiel,Stair,Gate,2,17,arrived,Dark"
    assert fields(sheet) == ["who", "from", "to", "miles", "total", "outcome", "note"]


def test_a_heading_with_two_meanings_is_settled_by_its_cells():
    assert fields("Type,Result\nIllicit,17") == ["route", "total"]
    assert fields("Type,Result\nTrip,Lost") == ["action", "outcome"]
    assert fields("Event,Who\nRan from the rats,Amiel") == ["note", "who"]
    assert fields("Event,Who\ntrip,Amiel\nbearings,Amiel\ntaly,Amiel") == ["action", "who"]


def test_every_column_that_is_left_out_is_named():
    _, preview = read("Who;To;Weather;Trip #;Roll;Total;;Unused\nAmiel;Gate;Wet;1;12;17;stray;")
    assert preview.left_out == [f"The column “{label}”." for label in ("Weather", "Trip #", "Roll", "Column G")]


def test_the_gm_can_change_the_mapping():
    sheet = "Who,Whither,Roll,Notes\nAmiel,Gate,12,Dark"
    assert actions(sheet, columns={"whither": "to", "Roll": "d20", "Notes": ""}) == [
        {"action": "trip", "who": "Amiel", "to": "Gate", "d20": 12}
    ]
    with pytest.raises(Invalid, match="cannot both be"):
        read(sheet, columns={"Whither": "to", "Notes": "to"})


def test_a_row_is_a_trip_or_with_a_count_of_trips_a_tally():
    assert [each["action"] for each in actions("Who,From,To,Trips\nA,B,C,\nA,B,C,7")] == ["trip", "tally"]


def test_a_running_count_beside_the_dice_is_not_added_up():
    assert "running total" in problems("Who,From,To,Roll,Trips\nA,B,C,17,4")["2"]


def test_a_total_already_includes_the_working_beside_it():
    rows, preview = read("Who,To,d20,Bonus,Total\nA,B,12,5,17")
    assert rows[0].request == {"action": "trip", "who": "A", "to": "B", "total": 17}
    assert "A cell in row 2: this trip has no use for “Bonus”." in preview.left_out


def test_a_roll_beside_a_bonus_could_be_a_face_or_a_total_and_is_not_guessed():
    assert "read its column as d20" in problems("Who,To,Roll,Modifier\nA,B,12,5")["2"]


def test_of_two_columns_for_one_field_the_more_exact_heading_has_it():
    assert fields("Player,Character,Roll,Check total\nPat,Amiel,12,17") == ["", "who", "", "total"]


def test_taking_10_may_be_written_in_the_roll_column():
    assert actions("Who,To,Roll\nA,B,Took 10") == [{"action": "trip", "who": "A", "to": "B", "take10": True}]


def test_a_lost_column_is_ticked_for_the_trips_that_failed():
    assert [each["outcome"] for each in actions("Who,To,Lost?\nA,B,\nA,C,x")] == ["arrived", "lost"]


def test_a_bad_cell_is_named_with_its_row_as_the_spreadsheet_numbers_it():
    found = problems('Our trips\n\nWho,To,Roll,Route,Notes\nA,B,17,,"two\nlines"\nA,B,Nat20,,\n\nA,B,9,Scenic,')
    assert found.keys() == {"5", "7"}
    assert found["5"].startswith("Roll: “Nat20” is the face of a die")
    assert found["7"] == "Route: “Scenic” is not public, illicit or discreet."


def starts(sheet):
    return [row.session and (row.session.get("number"), row.session.get("date")) for row in read(sheet)[0]]


def test_a_new_session_number_starts_a_session_and_a_blank_means_as_above():
    sheet = "Session,Date,Who\n1,2026-01-16,A\n,,A\n1,2026-01-16,A\nSession 2,,A\n#4,2026-02-13,A"
    assert starts(sheet) == [(1, "2026-01-16"), None, None, (2, "2026-01-16"), (4, "2026-02-13")]


def test_with_no_numbers_a_new_date_starts_a_session():
    sheet = "Date,Who\n2026-01-16,A\n,A\n16 Jan 2026,A\n2026-01-30,A"
    assert starts(sheet) == [(None, "2026-01-16"), None, None, (None, "2026-01-30")]


def test_a_divider_across_the_table_starts_a_session():
    assert actions("Who,To\nSession 3: Into the dark,\nA,B")[0] == {
        "action": "session",
        "number": 3,
        "title": "Into the dark",
    }


def test_a_ditto_mark_repeats_the_cell_above():
    assert [each["who"] for each in actions("Who,To\nAmiel,B\nditto,C\n〃,B")] == ["Amiel"] * 3


def test_other_actions_borrow_the_columns_that_the_sheet_has():
    sheet = "Action,Who,To,Notes\nCharacter,Amiel,Gate,\nnote,,,It rained\ndiscover,Amiel,Haven,\nSession,,,Short one"
    assert actions(sheet) == [
        {"action": "character", "name": "Amiel", "at": "Gate"},
        {"action": "note", "text": "It rained"},
        {"action": "discover", "who": "Amiel", "place": "Haven"},
        {"action": "session", "note": "Short one"},
    ]


@pytest.mark.parametrize("heading", ["Total Value", "total_value", "Final total", "Roll value"])
def test_a_word_that_adds_nothing_to_a_heading_is_passed_over(heading):
    assert fields(f"Who,{heading}\nAmiel,17") == ["who", "total"]


@pytest.mark.parametrize(
    ("cell", "total"),
    [("14+6", 20), ("14 + 8 − 2", 20), ("14+6=20", 20), ("20 (14+6)", 20), ("nat 14 + 6", 20), ("21 (nat 17)", 21)],
)
def test_a_total_may_show_its_working(cell, total):
    assert actions(f"Who,To,Roll\nA,B,{cell}")[0]["total"] == total


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [("Roll", "14+6=21", "come to 20"), ("Roll", "17 (21)", "not a number"), ("d20", "14+6", "not a number")],
)
def test_working_that_could_mean_two_things_is_refused(heading, cell, cause):
    assert cause in problems(f"Who,To,{heading}\nA,B,{cell}")["2"]


@pytest.mark.parametrize("cell", ["Unknown", "?", "???", "forgot"])
def test_a_forgotten_roll_is_no_roll_but_a_place_may_be_called_so(cell):
    assert actions(f"Who,To,Roll,Miles,Outcome\nA,{cell},{cell},{cell},lost") == [
        {"action": "trip", "who": "A", "to": cell, "outcome": "lost"}
    ]


def test_a_heading_keeps_its_old_meaning_beside_a_newer_field_of_that_name():
    assert fields("Who,d20,Modifiers\nAmiel,12,+2") == ["who", "d20", "bonus"]
    assert fields("Who,d20,Modifiers\nAmiel,12,Flooded") == ["who", "d20", "modifiers"]
    assert fields("Action,Names\nfollowers,Troll", game="sewers") == ["action", "who"]
    assert fields("Action,Who,Names\nfollowers,Troll,Guide", game="sewers") == ["action", "who", "names"]


def test_a_chats_messages_are_notes():
    chat = "AuthorID,Author,Date,Content\n12,Pat,2026-03-14T19:30:00.1234567+01:00,We found the mill"
    assert actions(chat)[1] == {"action": "note", "text": "We found the mill"}


def test_a_length_of_time_may_be_in_days():
    assert actions("Action,Duration\nwait,3 days") == [{"action": "wait", "minutes": 4320}]
