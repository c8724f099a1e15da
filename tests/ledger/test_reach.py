"""A correction decides again only the later entries that it can sway, and misses none of those."""

import pytest

from campaign import ledger
from campaign.ledger import sequels
from campaign.projections import projector
from campaign.projections.verifying import verify
from campaign.rules.actor import COMMAND_LINE
from tests.support.stories import Story, request


def trip(uid, start, end, **more):
    return request("trip", id=uid, who="Ada", from_=start, to=end, miles=3, **more or {"total": 40})


@pytest.fixture
def story(story):
    """Ada's tenth trip between the Gate and the Well is a tally, which moves nobody."""
    for name in ("Mill", "Crypt"):
        story.do("place", name=name)
    story.do("clock", at="21 Arodus 4723 06:00")
    story.do("tally", id="tenth", who="Ada", from_="Gate", to="Well", trips=1)
    return story


@pytest.fixture
def judged(monkeypatch):
    plays, judge = [], projector.judge
    monkeypatch.setattr(projector, "judge", lambda *args: plays.append(args[2]) or judge(*args))
    return plays


def play(story, *requests):
    ledger.record_together(story.campaign, COMMAND_LINE, requests)


def disputed_by(story, action, **fields):
    found = story.do(action, **fields).result["disputed"]
    assert verify(story.campaign) == []
    return found


def test_a_count_sways_only_the_trips_on_its_path(story, judged):
    play(story, trip("away", "Gate", "Mill"), trip("back", "Mill", "Well"), trip("worn", "Well", "Gate", total=6))
    assert story.do("retract", entry="tenth").result["disputed"] == ["worn"]
    assert [each.result["total"] for each in judged] == [6]


def test_a_difference_that_later_play_wipes_out_sways_nothing_after_that(story, judged, monkeypatch):
    monkeypatch.setattr(sequels, "WORTH_KEEPING", 2)
    moves = [request("move", id=f"move-{number}", who="Ada", to="Mill") for number in range(10)]
    play(story, *moves)
    story.do("retract", entry="move-0")
    assert len(judged) == 2


def test_a_later_merge_carries_the_difference_to_another_path(story):
    play(story, request("merge", name="Well", into="Mill"), trip("worn", "Gate", "Mill", total=6))
    assert disputed_by(story, "retract", entry="tenth") == ["worn"]


def test_an_entry_is_swayed_under_a_name_that_was_merged_before_it(story):
    play(story, request("tally", id="mill", who="Ada", from_="Gate", to="Mill", trips=10))
    play(story, trip("worn", "Gate", "Mill", total=6))
    story.do("insert", before="tenth", with_=request("merge", name="Mill", into="Well"))
    story.do("retract", entry="mill")
    assert disputed_by(story, "retract", entry="tenth") == ["worn"]


def test_the_hour_sways_a_wait_for_one(story):
    play(story, request("wait", id="nap", minutes=60), request("wait", id="noon", until="21 Arodus 4723 12:00"))
    assert disputed_by(story, "amend", entry="nap", with_=request("wait", minutes=600)) == ["noon"]


def test_what_someone_knows_sways_the_entries_at_that_place(story):
    story.do("place", name="Den", entrance="secret")
    play(story, request("discover", id="found", who="Ada", place="Den"), trip("in", "Gate", "Den"))
    assert disputed_by(story, "retract", entry="found") == ["in"]


def test_a_difference_for_the_table_alone_counts(story):
    play(story, trip("worn", "Gate", "Well", total=6))
    assert disputed_by(story, "hide", entry="tenth") == ["worn"]


def test_in_any_game_a_correction_that_changes_no_state_decides_nothing_again(db, judged):
    story = Story("sewers")
    play(story, request("note", id="aside", text="Rain"), request("character", name="Troll", at="Wharf"))
    story.do("retract", entry="aside")
    assert judged == []
