from copy import copy

import pytest

from campaign import ledger
from campaign.ledger.previews import Outdated
from campaign.log.story import DEEPEST_INSERT
from campaign.projections.verify import verify
from campaign.rules.actor import COMMAND_LINE
from tests.support.stories import request

TENTH = request("trip", who=["Ada", "Bo"], from_="Gate", to="Well", route="illicit", miles=2, total=27)
WITHOUT_ADA = request("amend", id="fix", entry="tenth", note="She was away", with_=TENTH | {"who": "Bo"})


@pytest.fixture
def story(story):
    """Ada's eleventh trip arrived only because the tenth had worn the path in."""
    story.do(**TENTH, id="tenth")
    story.do("session", id="second")
    story.do("trip", id="eleventh", who="Ada", to="Gate", route="illicit", total=14)
    yield story
    assert verify(story.campaign) == []


def test_later_entries_stand_as_played_and_are_marked_as_disputed(story):
    assert story.do(**WITHOUT_ADA).result["disputed"] == ["eleventh"]
    assert (story.trips("Ada"), story.character("Ada")["at"]) == (10, "Gate")
    assert story.told("eleventh").dispute == "14 met DC 10; the DC would now be 27."
    assert story.ids(disputed=True) == ["eleventh"]


def test_a_dispute_is_reported_once_and_ends_with_its_cause(story):
    story.do(**WITHOUT_ADA)
    assert story.do("retract", entry="tenth").result == {"disputed": []}
    story.do("insert", before="eleventh", with_=request("trip", who="Ada", to="Well", outcome="arrived"))
    assert story.ids(disputed=True) == []


def test_keeping_settles_a_dispute_through_later_corrections_until_it_is_undone(story):
    assert "not disputed" in story.refused("keep", entry="eleventh").message
    story.do(**WITHOUT_ADA)
    story.do("keep", id="kept", entry="eleventh")
    assert (
        story.do("amend", entry="well", with_=request("place", name="Well", entrance="public")).result["disputed"] == []
    )
    assert story.ids(disputed=True) == []
    story.do("undo", entry="kept")
    assert story.ids(disputed=True) == ["eleventh"]


def test_deciding_again_uses_the_same_dice(story):
    story.do(**WITHOUT_ADA)
    result = story.do("amend", entry="eleventh", with_=story.told("eleventh").play.as_request()).result
    assert (result["total"], result["outcome"], story.ids(disputed=True)) == (14, "lost", [])


def test_an_entry_that_would_now_be_refused_is_disputed(story):
    result = story.do("amend", entry="tenth", with_=TENTH | {"total": 1}).result
    assert result["disputed"] == ["eleventh"]
    assert "would now be refused. Ada is Lost" in story.told("eleventh").dispute


def test_the_journal_shows_what_was_replaced_by_whom_and_why(story):
    story.do(**WITHOUT_ADA)
    told = story.told("tenth", by=story.player("Ada"))
    (amended,) = told.corrections()
    assert (amended.kind, amended.author_name, amended.reason) == ("amend", "GM", "She was away")
    assert (told.text[:7], amended.replaced.text[:10]) == ("Bo went", "Ada led Bo")


def test_inserts_take_their_place_in_the_story_and_can_be_corrected(story):
    for uid, before in (("b", "second"), ("c", "second"), ("a", "b"), ("top", "gate")):
        story.do("insert", id=uid, before=before, with_=request("note", text=uid))
    story.do("retract", entry="b")
    assert story.ids(session=1)[-4:] == ["tenth", "a", "b", "c"]
    assert (story.ids()[0], story.told("b").retracted) == ("top", True)


def test_inserts_nest_only_so_deep(story):
    before = "eleventh"
    for _ in range(DEEPEST_INSERT):
        before = story.do("insert", before=before, with_=request("note", text="Earlier still")).id
    assert "Too many" in story.refused("insert", before=before, with_=request("note", text="No")).message


def test_striking_a_session_out_moves_its_entries_to_the_one_before(story):
    story.do("retract", entry="second")
    assert (story.told("eleventh").session, story.viewer().state.session) == (1, 1)


def test_amending_a_first_entry_keeps_who_it_brought_in(story):
    story.do("amend", entry="ada", with_=request("character", name="Ida", at="Gate"))
    assert (story.trips("Ida"), story.told("eleventh").text[:3]) == (11, "Ida")


def test_a_correction_may_use_todays_names(story):
    story.do("rename", name="Well", to="Cistern")
    story.do("amend", entry="nine", with_=request("tally", who="Ada", from_="Gate", to="Cistern", trips=12))
    assert story.trips("Ada") == 14


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        (request("retract", entry="nothing"), "no entry"),
        (request("retract"), "either"),
        (request("retract", batch="nothing"), "no import"),
        (request("retract", entry="well"), "Well would be missing, yet still used"),
        (request("retract", entry="struck"), "struck out already"),
        (request("retract", entry="striking"), "is a correction"),
        (request("retract", entry="tenth", gm_only=True), "Hide it first"),
        (request("restore", entry="tenth"), "stands"),
        (request("amend", entry="struck", with_=request("note", text="x")), "struck out already"),
        (request("amend", entry="ada", with_=request("note", text="x")), "Ada would be missing"),
        (request("amend", entry="ada", with_=request("character", name="Bo")), "already a character"),
        (request("amend", entry="tenth", with_=request("retract", entry="nine")), "not another correction"),
        (request("amend", entry="tenth", with_=TENTH | {"miles": -1}), "from 0 to 100"),
        (request("amend", entry="tenth", with_=TENTH | {"gm_only": True}), "keeps the entry's audience"),
        (request("insert", before="gate", with_=request("move", who="Ada", to="Gate")), "not yet in the story"),
        (request("hide", entry="ada"), "hidden from the players, yet named"),
        (request("hide", entry="first"), "whole table"),
        (request("reveal", entry="tenth"), "already"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why_and_changes_nothing(story, correction, cause):
    story.do("note", id="struck", text="Oops")
    story.do("retract", id="striking", entry="struck")
    refusal = story.refused(**correction)
    assert (refusal.kind, cause in refusal.message) == ("invalid", True), refusal.message


def test_an_entry_cannot_be_restored_without_what_it_uses(story):
    story.do("place", id="crypt", name="Crypt")
    story.do("move", id="walk", who="Ada", to="Crypt")
    story.do("retract", entry="walk")
    story.do("retract", entry="crypt")
    assert "Crypt would be missing" in story.refused("restore", entry="walk").message


@pytest.mark.parametrize(
    "done",
    [
        request("trip", who="Bo", to="Gate", total=30),
        request("retract", entry="tenth"),
        request("hide", entry="tenth"),
        request("insert", before="tenth", with_=request("collapse", from_="Gate", to="Well")),
        WITHOUT_ADA,
    ],
    ids=lambda done: done["action"],
)
def test_anything_can_be_undone_and_the_undoing_too(story, done):
    def seen():
        return story.viewer().report(), story.viewer(story.player("Ada")).report(), story.ids(disputed=True)

    before, entry = seen(), story.do(**done).id
    after, undoing = seen(), story.do("undo", entry=entry).id
    assert seen() == before
    story.do("undo", entry=undoing)
    assert seen() == after


def test_a_player_can_undo_only_their_own_latest_entry(story):
    ada = story.player("Ada")
    older, latest = (story.do("note", by=ada, text=text).id for text in ("One", "Two"))
    story.do("note", text="The GM goes on")
    for refused in (request("undo", entry=older), request("retract", entry="eleventh"), request("hide", entry=latest)):
        assert "only your own latest" in story.refused(by=ada, **refused).message
    undoing = story.do("retract", by=ada, entry=latest).id
    assert story.told(latest).retracted
    story.do("undo", by=ada, entry=undoing)
    assert not story.told(latest).retracted


def test_a_preview_says_what_would_change_and_records_nothing(story):
    preview = ledger.preview(story.campaign, COMMAND_LINE, WITHOUT_ADA)
    assert "Ada has 10 trips, not 11, between Gate and Well." in preview.changes
    assert preview.disputes == [("eleventh", "14 met DC 10; the DC would now be 27.")]
    assert story.trips("Ada") == 11


def test_what_is_confirmed_is_what_was_previewed_dice_and_all(story):
    amend = WITHOUT_ADA | {"with": TENTH | {"total": None, "d20": "roll", "bonus": 30}}
    preview = ledger.preview(story.campaign, COMMAND_LINE, amend)
    story.do("note", text="This changes nothing that was shown")
    assert ledger.confirm(story.campaign, COMMAND_LINE, amend, preview.token).result == preview.receipt.result


@pytest.mark.parametrize(
    "meanwhile",
    [
        [request("amend", entry="tenth", with_=TENTH | {"note": "Mine"})],
        [request("rulings", trips_to_wear=11), request("trip", who="Ada", to="Well", total=1)],  # It would be disputed.
    ],
)
def test_a_preview_that_has_gone_out_of_date_is_not_confirmed(story, meanwhile):
    token = ledger.preview(story.campaign, COMMAND_LINE, WITHOUT_ADA).token
    for each in meanwhile:
        story.do(**each)
    with pytest.raises(Outdated) as outdated:
        ledger.confirm(story.campaign, COMMAND_LINE, WITHOUT_ADA, token)
    assert ledger.confirm(story.campaign, COMMAND_LINE, WITHOUT_ADA, outdated.value.preview.token).id == "fix"


def test_older_play_goes_before_the_first_entry_with_the_same_cast_and_comes_out_in_one_step(story):
    older = [request("place", name="gate"), request("place", name="Well"), request("character", name="Ada")]
    older.append(request("tally", who="Ada", from_="Gate", to="Well", trips=5))
    ledger.write(story.campaign, COMMAND_LINE, lambda draft: [*map(draft.add, older)], batch="old", before="gate")
    assert (story.trips("Ada"), len(story.viewer().state.names)) == (16, 4)
    story.do("retract", batch="old")
    assert story.trips("Ada") == 11
    story.do("restore", batch="old")
    assert story.trips("Ada") == 16


def test_a_correction_may_not_leave_two_characters_with_one_name(story):
    story.do("character", id="cy", name="Cy")
    story.do("retract", entry="cy")
    story.do("character", name="cy")
    assert "two called Cy" in story.refused("restore", entry="cy").message
    story.do("rename", id="renamed", name="Cy", to="Di")
    story.do("restore", entry="cy")
    assert "two called Cy" in story.refused("retract", entry="renamed").message


def test_a_correction_that_races_its_own_retry_gets_the_first_reply(story, monkeypatch):
    def overtaken_after_the_id_was_looked_up(*arguments):
        monkeypatch.undo()
        replies.append(ledger.record(copy(story.campaign), COMMAND_LINE, strike).reply())

    replies, strike = [], request("retract", id="strike", entry="tenth")
    monkeypatch.setattr("campaign.ledger.corrections.check_rights", overtaken_after_the_id_was_looked_up)
    replies.append(story.do(**strike).reply())
    assert replies == [{"ok": True, "id": "strike", "result": {"disputed": ["eleventh"]}}] * 2


def test_a_first_entry_can_be_amended_after_its_name_has_gone_to_another(story):
    story.do("rename", name="Well", to="Old Well")
    story.do("place", name="Well")
    story.do("amend", entry="well", with_=request("place", name="Well", entrance="obscure"))
    places = story.viewer().report()["places"]
    assert [(place["name"], place["entrance"]) for place in places[1:]] == [("Old Well", "obscure"), ("Well", "public")]


def test_an_overruled_entry_is_not_disputed_for_its_objection(story):
    story.do("trip", who="Bo", to="Gate", miles=12, total=40, overrule="A long way round")
    assert story.do("insert", before="tenth", with_=request("note", text="Rain")).result["disputed"] == []


def test_a_merge_put_into_the_past_carries_later_entries_with_it(story):
    story.do("insert", before="nine", with_=request("place", name="Cistern", entrance="logical"))
    merged = story.do("insert", before="tenth", with_=request("merge", name="Well", into="Cistern"))
    (path,) = story.character("Ada")["paths"]
    assert (merged.result["disputed"], path["between"], path["trips"]) == ([], ["Cistern", "Gate"], 11)


def test_keeping_an_entry_does_not_settle_what_replaces_it(story):
    story.do(**WITHOUT_ADA)
    story.do("keep", entry="eleventh")
    story.do("undo", id="back", entry="fix")
    story.do("amend", entry="eleventh", with_=request("trip", who="Ada", to="Gate", route="illicit", total=12))
    assert story.do("undo", entry="back").result["disputed"] == ["eleventh"]


def test_a_preview_says_a_change_once_for_all_whom_it_touches(story):
    story.do("retract", entry="eleventh")
    changes = ledger.preview(story.campaign, COMMAND_LINE, request("retract", entry="tenth")).changes
    assert "Ada and Bo are at Gate, not at Well." in changes
    assert sum("have 9 trips, not 10" in change for change in changes) == 1
