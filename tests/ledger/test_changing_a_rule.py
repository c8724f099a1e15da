"""A later release may decide things otherwise. A dispute still means only that a correction changed something."""

from dataclasses import replace

import msgspec
import pytest

from campaign import ledger
from campaign.log.entries import Correction
from campaign.projections.rebuild import rebuild
from campaign.projections.verify import verify
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.catacombs.game import GAME
from tests.support.stories import request


@pytest.fixture
def story(story):
    """Ada makes DC 18 with nothing to spare, and later walks home on a path that is well-worn by then."""
    story.do("note", id="aside", text="Rain")
    story.do("trip", id="close", who="Ada", to="Well", miles=3, total=18)
    story.do("trip", id="worn", who="Ada", to="Gate", total=6)
    return story


@pytest.fixture
def later_release(story, monkeypatch):
    """In which a mile counts double."""

    def change_the_rule():
        rule = GAME.rule_named["trip"]

        def decide(scene, trip):
            return rule.decide(scene, msgspec.structs.replace(trip, miles=trip.miles * 2))

        monkeypatch.setitem(GAME.rule_named, "trip", replace(rule, decide=decide))
        again = request("trip", who="Bo", from_="Gate", to="Well", miles=3, total=18)
        assert ledger.preview(story.campaign, COMMAND_LINE, again).receipt.result["outcome"] == "lost"

    return change_the_rule


def disputed(story):
    """As marked now, which a rebuild must agree with."""
    marked = story.ids(disputed=True)
    assert verify(story.campaign) == []
    rebuild(story.campaign)
    assert story.ids(disputed=True) == marked
    return marked


CORRECTIONS = {
    "none": [],
    "an unrelated note struck out": [request("retract", entry="aside")],
    "a note put in": [request("insert", before="close", with_=request("note", text="Forgot"))],
    "the trip struck out and put back": [request("retract", entry="close"), request("restore", entry="close")],
    "the trip hidden and revealed": [request("hide", entry="close"), request("reveal", entry="close")],
    "the trip amended and the amendment undone": [
        request("amend", id="fix", entry="close", with_=request("trip", who="Ada", to="Well", miles=3, total=30)),
        request("undo", entry="fix"),
    ],
    "a secret put before it": [request("insert", before="close", with_=request("place", name="Den", gm_only=True))],
}


@pytest.mark.parametrize("corrections", CORRECTIONS.values(), ids=CORRECTIONS)
@pytest.mark.parametrize("corrected_first", [False, True])
def test_a_changed_rule_disputes_nothing(story, later_release, corrections, corrected_first):
    if not corrected_first:
        later_release()
    for correction in corrections:
        assert "close" not in story.do(**correction).result["disputed"]
    if corrected_first:
        later_release()
    assert disputed(story) == []


def test_a_correction_still_disputes_what_it_changes_and_only_that(story, later_release):
    later_release()
    assert story.do("retract", id="struck", entry="nine").result["disputed"] == ["worn"]
    assert disputed(story) == ["worn"]
    story.do("undo", entry="struck")
    assert disputed(story) == []


def test_a_dispute_and_its_settling_outlive_the_change(story, later_release):
    story.do("retract", entry="nine")
    later_release()
    assert disputed(story) == ["worn"]
    story.do("keep", entry="worn")
    assert disputed(story) == []


def test_what_was_kept_stays_kept_though_it_would_now_go_wrong_in_another_way(story, later_release):
    story.do("trip", id="long", who="Ada", to="Well", miles=5, total=6)
    story.do("retract", entry="nine")
    for entry in ("worn", "long"):
        story.do("keep", entry=entry)
    later_release()  # Five miles are now ten, which is an objection.
    rebuild(story.campaign)
    assert disputed(story) == []
    assert story.do("retract", entry="aside").result["disputed"] == []


def test_an_entry_put_back_into_a_story_that_has_changed_is_disputed(story):
    for correction, entry in (("retract", "worn"), ("retract", "nine"), ("restore", "worn")):
        story.do(correction, entry=entry)
    assert disputed(story) == ["worn"]


class TestCorrectionsByTheFirstRelease:
    """They do not say which lines they changed."""

    @pytest.fixture(autouse=True)
    def _written_as_then(self, monkeypatch):
        def encode(correction):
            assert isinstance(correction, Correction)
            as_then = msgspec.structs.replace(correction, diverged=None, converged=(), undoes="", complete=False)
            return msgspec.json.encode(as_then).decode()

        monkeypatch.setattr("campaign.ledger.corrections.encode", encode)

    def test_keep_their_disputes_and_gain_none(self, story, later_release):
        story.do("retract", entry="nine")
        later_release()
        assert disputed(story) == ["worn"]

    def test_keep_those_of_an_import_into_the_past(self, story):
        collapse = request("collapse", from_="Gate", to="Well")
        ledger.write(story.campaign, COMMAND_LINE, lambda draft: draft.add(collapse), batch="sheet", before="worn")
        assert disputed(story) == ["worn"]

    def test_keep_those_of_a_secret_that_a_players_undo_changed(self, story):
        bo = story.player("Bo")
        story.do("trip", by=bo, id="tenth", who="Bo", to="Well", outcome="arrived")
        story.do("trip", id="secret", who="Bo", to="Gate", total=1, gm_only=True)
        story.do("undo", by=bo, entry="tenth")
        assert disputed(story) == ["secret"]

    def test_keep_those_of_an_entry_that_was_put_back(self, story):
        test_an_entry_put_back_into_a_story_that_has_changed_is_disputed(story)
