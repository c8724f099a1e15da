import pytest

from campaign import ledger
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.rules.refusals import Hidden
from tests.support.stories import request

TRIP = {"who": "Ada", "from_": "Gate", "to": "Well", "miles": 1, "total": 40}
DRAIN = {"place": "Well", "name": "The laundry drain", "kind": "secret"}


def everything(story, by):
    viewer = story.viewer(by)
    return str([viewer.report(), viewer.state, *((item.report(), item.arithmetic) for item in viewer.journal.all())])


@pytest.fixture
def drain(story):
    story.do("entrance", id="drain", **DRAIN)
    story.do("discover", id="found", who="Ada", place="Well", entrance=DRAIN["name"])
    story.do("trip", id="in", exit=DRAIN["name"], **TRIP)
    return story


def test_a_secret_entrance_is_named_only_to_those_who_know_it_and_hides_no_place(drain):
    drain.do("block", place="Well", entrance=DRAIN["name"])
    ada, bo = drain.player("Ada"), drain.player("Bo")
    assert "laundry" in everything(drain, ada)
    assert "laundry" not in everything(drain, bo)
    trip = drain.told("in", bo)
    assert "to Well by a Public route." in trip.text
    assert "secret" not in str((trip.text, trip.arithmetic, trip.report())).lower()
    assert "Secret exit" in str(drain.told("in", ada).arithmetic)
    assert (drain.ids(bo, search="laundry"), len(drain.ids(ada, search="laundry"))) == ([], 4)


def test_a_secret_entrance_stays_unnamed_once_it_is_struck_out(drain):
    assert "would be missing" in drain.refused("retract", entry="drain").message
    for entry in ("in", "found", "drain"):
        drain.do("retract", entry=entry)
    assert "laundry" not in everything(drain, drain.player("Bo"))


def test_correcting_an_entrance_renames_it_everywhere(drain):
    amended = drain.do("amend", entry="drain", with_=request("entrance", **DRAIN | {"name": "The chute"}))
    assert (amended.result["disputed"], "out by The chute" in drain.told("in").text) == ([], True)
    assert drain.do("retract", entry="found").result["disputed"] == ["in"]


def test_a_gm_only_entrance_must_be_revealed_before_it_is_used_in_public(story):
    story.do("entrance", id="drain", gm_only=True, **DRAIN)
    refusal = story.refused("trip", exit=DRAIN["name"], **TRIP)
    assert (type(refusal), refusal.entry) == (Hidden, "drain")


def test_a_gm_only_block_stops_nobody_and_is_lifted_in_secret(story):
    story.do("block", from_="Gate", to="Well", gm_only=True)
    assert "is blocked" in story.told(story.do("trip", **TRIP).id).dispute
    assert story.told(story.do("unblock", from_="Well", to="Gate").id).gm_only


def test_a_block_put_into_the_past_disputes_the_trips_since(story):
    story.do("trip", id="in", **TRIP)
    preview = ledger.preview(
        story.campaign, COMMAND_LINE, request("insert", before="in", with_=request("block", place="Well"))
    )
    assert (preview.changes, [each.entry for each in preview.disputes]) == (["The way into Well is blocked."], ["in"])


def test_house_rules_hold_from_their_point_on_and_earlier_trips_read_as_played(story):
    story.do("trip", id="old", river=True, **TRIP)
    was = story.told("old").text, story.told("old").arithmetic
    story.do("house_rules", id="rules", river="", unit="km", routes={"name": "Sluice", "was": "Public", "dc": 50})
    assert ((story.told("old").text, story.told("old").arithmetic), story.ids(disputed=True)) == (was, [])
    assert (story.viewer().before("rules").state.house.river, story.viewer().state.house.river) == ("Kantele", "")


def test_striking_house_rules_out_disputes_what_used_them_and_breaks_nothing(story):
    kinds = [{"name": "Grate", "was": "Public"}, {"name": "Logical"}]
    story.do("house_rules", id="rules", routes={"name": "Sluice", "dc": 5}, entrances=kinds)
    story.do("place", id="mill", name="Mill")
    story.do("trip", id="out", **TRIP | {"to": "Mill"})
    assert story.do("retract", entry="rules").result["disputed"] == ["mill", "out"]
    assert "by a Sluice route" in story.told("out").text
    assert story.do("trip", who="Ada", to="Gate", total=11).result["dc"] == 11


def test_a_kind_that_a_gm_only_place_has_cannot_be_dropped(story):
    story.do("place", name="Lair", entrance="obscure", gm_only=True)
    assert "Lair has" in story.refused("house_rules", entrances=[{"name": "Public"}, {"name": "Logical"}]).message


def test_a_players_trip_rolls_for_an_encounter_that_only_the_gm_hears_of(story):
    story.do("house_rules", encounters={"route": "Public", "chance": 100, "list": "Ghouls"})
    ada = story.player("Ada")
    assert "Ghouls" not in str(story.do("trip", id="out", by=ada, **TRIP).reply())
    assert "Ghouls" not in everything(story, ada) + everything(story, ONLOOKER)
    assert story.ids(ada, search="ghouls") == []
    story.do("amend", entry="out", with_=request("trip", **TRIP | {"total": 30}))
    assert story.told("out").play.detail["encounter"] == "Ghouls"
    assert story.do("trip", **TRIP).result["encounter"] == "Ghouls"
