"""The streets, the exit's walk, being Lost and a chase, as the table meets them."""

import pytest

from campaign.exchange.recaps import recap_of
from campaign.projections.verify import verify
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.prose import duration
from campaign.viewer import Viewer
from tests.archive.files import restored
from tests.archive.stories import do
from tests.released import RELEASES

pytestmark = pytest.mark.once

STREETS = "(streets)"


@pytest.fixture
def evening(isarn):
    isarn.do("clock", id="clock", at="21 Arodus 4723 20:00")


def hour(isarn, name):
    return isarn.character(name)["time"]["time"]


def test_the_streets_are_a_route_in_the_trip_form_which_asks_how_far(isarn, evening, gm):
    before = isarn.entries
    gm.open("act/trip/", to="Sanctum").press("Record", route=STREETS)
    assert ("How far is it?" in gm.text(), isarn.entries) == (True, before)
    gm.press("Record", miles="1.5", total="3")
    assert isarn.last.text == "Amiel and Brune walked 1.5 miles to Sanctum in 45 min."
    assert gm.open("act/trip/", to="Haven").text(".by-the-streets") == "By the streets it is 45 min, with no roll."
    gm.press("Record", route=STREETS)
    assert (hour(isarn, "Brune"), isarn.character("Brune")["paths"]) == ("21:30", [])


def test_the_walks_own_form_asks_how_far_only_with_a_clock(isarn, gm):
    gm.open("act/move/", who="Amiel", to=isarn.id("Sanctum")).press("Record")
    isarn.do("clock", at="21 Arodus 4723 20:00")
    assert "How far is it?" in gm.open("act/move/", who="Amiel", to=isarn.id("Haven")).press("Record").text()
    gm.press("Record", miles="1")
    gm.open("act/move/", who="Amiel", to=isarn.id("Sanctum")).press("Record")
    assert hour(isarn, "Amiel") == "20:40"


def test_the_planner_offers_the_streets_beside_the_routes(isarn, evening, gm):
    isarn.do("deadline", name="The bell", at="20:50")
    gm.open("planner/", to="Sanctum", miles=2)
    assert gm.text(".streets") == "By the streets 1 h, with no roll. Arrives 21:00. 10 min too late."
    gm.follow("By the streets").press("Record")
    assert (isarn.last.action, hour(isarn, "Amiel")) == ("move", "21:00")


def test_the_forecast_counts_the_exits_dice_and_blames_time_only_when_it_is_the_trouble(isarn, evening, gm):
    for name, at in (("Soon", "21:00"), ("Close", "21:30"), ("Dawn", "06:00")):
        isarn.do("deadline", name=name, at=at)
    gm.open("act/trip/", to="Sanctum", miles=2)
    assert gm.text(".arrives") == "Arrives 22:03 to 22:17, or 21:23 to 21:37 on 22 or more"
    assert gm.text(".in-time") == (
        "Too late for “Soon” (21:00) 20.4% in time for “Close” (21:30) "
        "If they arrive, in time for “Dawn” (06:00 next day)"
    )


def test_three_days_lost_are_three_days_underground_and_look_it(isarn, evening, gm):
    isarn.trip(total=1)
    assert (gm.open().text(".lost h2"), gm.page.select(".how-long")) == ("Lost: Amiel and Brune", [])
    for _ in range(3):
        isarn.do("bearings", who="Amiel", total=16)
        isarn.trip(to="an exit", exit="public", miles=0, total=1)
    assert gm.open().text(".lost :is(h2, .how-long)") == (
        "Still Lost: Amiel and Brune Lost for 3 h, after 3 failed tries to get out."
    )
    wait = isarn.do("wait", minutes=3 * 24 * 60)
    assert gm.open().text(".lost h2") == "Long Lost: Amiel and Brune"
    recap, total = recap_of(isarn.viewer, 1), duration(76 * 60)
    assert dict(recap.figures)["Underground"] == total
    assert f"{total} in all." in gm.open("charts/").text()
    isarn.do("retract", entry=wait.id)
    assert dict(recap_of(isarn.viewer, 1).figures)["Underground"] == "4 h"


def test_the_light_that_is_left_shows_before_the_trip_and_once_they_are_lost(isarn, evening, gm):
    isarn.do("counter", who="Amiel", name="lamp oil", lasts=90)
    isarn.do("counter", who="Brune", name="rations", lasts=600, burns="always")
    gm.open("act/trip/", to="Sanctum", miles=2)
    assert gm.text(".light") == "Amiel’s lamp oil will not last the trip: 1 h 30 min left."
    isarn.trip(total=1)
    assert gm.open().text(".supplies") == "Amiel’s lamp oil: 30 min left Brune’s rations: 9 h left"


@pytest.fixture
def chase(isarn, evening):
    isarn.do("character", name="Captain", npc=True, at="Haven")
    return isarn.trip(feet=0, total=17)


def test_a_chase_is_run_and_read_without_a_sum(isarn, chase, gm, pat):
    gm.open("act/trip/", who="Captain", to="Sanctum", route=STREETS)
    assert gm.text(".arrives") == "Leaves 22:00. Arrives 22:40"
    gm.press("Record", leaves="21:05")
    told = "Captain got there first, 15 min before Amiel and Brune."
    assert gm.text(".afterword") == told
    assert pat.open().text(".abroad :is(.group-time, .race)") == f"21:45 · played by the GM {told}"


def test_a_secret_pursuer_leaves_no_trace_for_the_players(isarn, evening, gm, pat):
    isarn.do("character", name="Captain", npc=True, at="Haven")
    before = pat.open().text(), pat.open("act/trip/", to="Sanctum").text()
    isarn.do("move", who="Captain", to="Sanctum", miles=1.5, leaves="20:30", gm_only=True)
    assert (pat.open().text(), pat.open("act/trip/", to="Sanctum").text()) == before
    assert gm.open().follow("New trip for Captain").value("gm_only")
    theirs = isarn.trip(by=pat.member, who="Amiel", feet=0)
    ours = isarn.trip(who="Brune", feet=0)
    assert ("race" in theirs.result, ours.result["race"]) == (False, "Captain got there first, 20 min before Brune.")
    assert gm.open(did=ours.id).text(".afterword").endswith("(GM-only)")
    for page in ("", "journal/", "sessions/1/"):
        assert "there first" not in pat.open(page, did=ours.id).response.text


def test_a_typed_hour_stays_meant_and_now_follows_a_correction(isarn, chase):
    isarn.do("character", name="Spy", npc=True, at="Haven")
    isarn.do("move", who="Spy", to="Sanctum")
    typed = isarn.do("move", who="Captain", to="Sanctum", leaves="21:05")
    amended = isarn.do("amend", entry=chase.id, with_=chase.play.as_request() | {"minutes": 60})
    assert (amended.result["disputed"], hour(isarn, "Spy"), hour(isarn, "Captain")) == ([], "21:40", "21:45")
    isarn.do("amend", entry="clock", with_={"action": "clock", "at": "1 Rova 4723 19:00"})
    isarn.do("amend", entry=typed.id, with_=typed.play.as_request() | {"note": "In haste"})
    assert (isarn.character("Captain")["time"]["day"], hour(isarn, "Captain")) == (1, "21:45")
    assert isarn.last.text == "Captain walked 2 miles to Sanctum in 40 min. They left at 21:05."
    assert verify(isarn.campaign) == []


@pytest.mark.django_db
def test_amending_what_an_earlier_release_stored_adds_no_time():
    campaign = restored((RELEASES[-1] / "catacombs.wellworn").read_bytes())

    def lines():
        campaign.refresh_from_db()
        return [each for each in Viewer.of(campaign, COMMAND_LINE).journal.all() if not each.retracted]

    def times():
        return {
            each.id: (each.timing, each.play.result.get("minutes") or None) for each in lines() if each.action == "trip"
        }

    before = times()
    for each in [each for each in lines() if each.action in ("trip", "move")][-8:] * 2:
        do(campaign, "amend", COMMAND_LINE, entry=each.id, with_=each.play.as_request() | {"note": "Mended"})
    assert times() == before


def test_a_public_walk_of_someone_hidden_is_asked_about(isarn, gm):
    isarn.do("clock", at="1 Arodus 4723 20:00")
    isarn.do("character", name="Spy", at="Haven", gm_only=True)
    gm.open("act/move/", from_="Haven").press("Record", who=["Spy"], to="Sanctum")
    assert "Spy is hidden from the players" in gm.text()
