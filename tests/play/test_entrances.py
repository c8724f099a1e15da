"""More than one way into a place, ways that are blocked, and bearings that name real places."""

import pytest

from tests.play.isarn import PARTY
from tests.play.visitor import Visitor, words

pytestmark = pytest.mark.once


@pytest.fixture
def drain(isarn):
    """A Secret way into the Sanctum, which only Brune knows."""
    entrance = isarn.do("entrance", place="Sanctum", name="The Drain", kind="secret").play.introduced
    isarn.do("discover", who="Brune", place="Sanctum", entrance="The Drain", associate=True)
    return entrance


def at(isarn, visitor, place="Sanctum"):
    return visitor.open(f"places/{isarn.id(place)}/")


def test_a_place_lists_its_entrances_and_who_knows_each(isarn, gm):
    isarn.trip(who="Amiel")
    at(isarn, gm).follow("Add an entrance").press("Record", name="Coal Hole", kind="Unusual")
    gm.open(gm.page.select(".way-in")[1].select_one("a[href*=discover]")["href"]).press("Record", who=["Brune"])
    assert gm.text(".way-in h3") == "Its own entrance Logical Coal Hole Unusual"
    assert gm.text(".knowers") == "Known to Amiel. Known to Brune."
    assert "Coal Hole, at Sanctum" in gm.open(f"characters/{isarn.id('Brune')}/").text("#entrances")


def test_a_new_entrance_is_of_the_usual_kind_until_another_is_chosen(isarn, gm):
    at(isarn, gm).follow("Add an entrance")
    assert (gm.value("kind"), "Not said" in gm.text()) == (["public"], False)


def test_a_secret_entrance_hides_itself_and_not_its_place(isarn, drain, pat):
    isarn.do("block", place="Sanctum", entrance="The Drain")
    asked = {"to": "Sanctum", "miles": 1, "who": PARTY, "navigator": "Brune", "place": "Sanctum"}
    for page in (f"places/{isarn.id('Sanctum')}/", "", "act/trip/", "act/recall/", "planner/", "map/"):
        assert "Drain" not in pat.open(page, **asked).response.text
        assert (pat.status, drain in pat.response.text) == (200, False)
    assert "Sanctum" in pat.open("places/").text("#places")
    assert "Sanctum" not in pat.open("places/", q="drain").text("#places")
    assert "Sanctum" in Visitor(isarn.seat("Brune")).open("places/", q="drain").text("#places")


def test_a_player_cannot_tell_which_place_has_an_entrance_that_they_have_not_found(isarn, gm, pat):
    isarn.do("entrance", place="Haven", name="The Hatch", kind="public")
    isarn.do("entrance", place="Sanctum", name="The Drain", kind="secret")
    isarn.do("block", place="Sanctum", entrance="The Drain")
    isarn.do("discover", who="Brune", place="Sanctum", entrance="The Drain")
    isarn.do("recall", who="Brune", place="Sanctum", entrance="The Drain", d20=3, overrule="A hunch")
    journal = pat.open("journal/").text("main")
    assert "A secret entrance is blocked." in journal
    assert "Brune learnt the way to a secret entrance." in journal
    assert "Brune made the roll to know the way to a secret entrance." in journal

    def told(visitor):
        yield at(isarn, visitor).text("main")
        yield visitor.open("journal/", place=isarn.id("Sanctum")).text("main")
        yield visitor.open("journal/", q="sanctum").text("main")
        yield visitor.open("journal/", q="sanctum entrance").text("main")

    assert not any("secret entrance" in page or "Drain" in page for page in told(pat))
    assert all("Sanctum has another way in: The Drain" in page for page in told(gm))
    isarn.do("discover", who="Amiel", place="Sanctum", entrance="The Drain")
    assert all("Sanctum has another way in: The Drain" in page for page in told(pat))


def test_the_trip_form_offers_the_entrances_that_the_navigator_knows(isarn, drain, gm):
    assert "The Drain (Secret)" not in gm.open("act/trip/", to="Sanctum", miles=1).choices("exit")
    gm.press("Work out the DC", navigator="Brune").press("Record", exit="The Drain (Secret)", total="11")
    assert "out by The Drain" in isarn.last.text
    assert "in by The Drain" in gm.open().follow("Sanctum to Haven").text("#forecast")


def test_an_entrance_is_dropped_when_another_place_is_chosen(drain, gm):
    gm.open("act/trip/", to="Sanctum", exit=drain, miles=1).press("Work out the DC", to="Quarry Gate")
    assert (gm.value("exit"), "DC 11 " in gm.text("#forecast")) == ([""], True)


def test_an_entrance_is_dropped_when_the_one_who_knew_it_stays_behind(drain, gm):
    gm.open("act/trip/", to="Sanctum", exit=drain, miles=1, navigator="Brune")
    assert gm.press("Work out the DC", who=["Amiel", "Brune"]).value("exit") == [drain]
    assert gm.press("Work out the DC", who=["Amiel"]).value("exit") == [""]


def test_an_unusual_entrance_that_was_never_learnt_is_remarked_on(isarn, gm):
    isarn.do("place", name="Sanctum", entrance="unusual")
    for page in ("act/trip/", "planner/"):
        assert (
            gm.open(page, to="Sanctum", miles=1).text(".remark")
            == "Amiel has never learnt the Unusual way into Sanctum."
        )
    isarn.do("discover", who="Amiel", place="Sanctum")
    assert not gm.open("act/trip/", to="Sanctum", miles=1).text(".remark")


def test_the_planner_has_a_row_for_an_entrance_that_a_traveller_knows(isarn, drain, gm):
    gm.open("planner/", to="Sanctum", miles=1).follow("The Drain").press("Record", total="11")
    assert (isarn.last.play.action.exit, isarn.last.play.action.navigator) == (drain, isarn.id("Brune"))
    assert "The Drain (Secret)" in gm.open("planner/", to="Haven").choices("entrance")


def test_a_blocked_path_is_drawn_so_and_the_planner_goes_round_it(isarn, gm):
    for place in ("Sanctum", "Haven", "Quarry Gate", "Sanctum"):
        isarn.trip(to=place)
    isarn.do("move", who=PARTY, to="Haven")
    gm.open(f"paths/{isarn.id('Haven')}/{isarn.id('Sanctum')}/").follow("Block").press("Record")
    assert (len(gm.open().page.select(".drawing .cross")), "Blocked: Haven – Sanctum." in gm.text("#drawing")) == (
        1,
        True,
    )
    assert "Haven to Sanctum Amiel and Brune Blocked" in gm.text(".usual")
    assert (
        gm.open("planner/", to="Sanctum").text(".legs a")
        == "Haven to Quarry Gate Quarry Gate to Sanctum, out by a Public exit"
    )
    assert not gm.open("paths/").follow("Haven – Sanctum").press("Unblock").open().page.select(".drawing .cross")


def test_a_blocked_entrance_is_marked_and_another_is_planned(isarn, gm):
    at(isarn, gm, "Haven").follow("Block").press("Record")
    assert gm.text(".way-in h3") == "Its own entrance Public Blocked"
    assert gm.open("act/trip/", to="Sanctum", miles=1).choices("entrance")[0] == "Its own: Public, blocked"
    assert gm.open("planner/", to="Sanctum", miles=1).text(".journey") == "Haven to Sanctum, in by a Logical entrance"
    assert not at(isarn, gm, "Haven").press("Unblock").page.select(".way-in .danger")


def test_a_gm_only_block_is_lifted_in_secret(isarn, gm, pat):
    isarn.do("block", from_="Haven", to="Sanctum", gm_only=True)
    assert "Blocked" not in pat.open().text() + pat.open("paths/").text()
    gm.open("paths/").follow("Haven – Sanctum").press("Unblock")
    assert isarn.last.gm_only


@pytest.fixture
def astray(isarn):
    """Half-way between Haven and Sanctum, with a Secret den nearest, then a well, then the gate."""
    isarn.do("scale", length=10, miles=1)
    isarn.do("place", name="Den", entrance="secret")
    isarn.do("place", name="Well", entrance="obscure")
    isarn.do("place", name="Lair", gm_only=True)
    for place, x, y in (("Haven", 0, 0), ("Sanctum", 80, 0), ("Den", 40, 1), ("Well", 40, 5), ("Quarry Gate", 40, 10)):
        isarn.do("pin", place=place, x=x, y=y)
    isarn.do("pin", place="Lair", x=40, y=2, gm_only=True)
    isarn.trip(total=1, miles=None)


def ways_out(visitor):
    return [words(button) for button in visitor.open().page.select(".lost a.button:not(.quiet)")]


def test_bearings_offer_the_nearest_places_of_the_kinds_found(isarn, astray, gm, pat):
    isarn.do("bearings", who="Amiel", total=15)
    assert ways_out(gm) == ways_out(pat) == ["On to Sanctum", "Back to Haven", "Quarry Gate (Public exit, 1 mile)"]
    pat.follow("Quarry Gate (").press("Record", total="21")
    assert (isarn.character("Brune")["at"], isarn.last.play.action.miles) == ("Quarry Gate", 1)


def test_a_catacomb_dweller_is_given_the_very_nearest(isarn, astray, gm):
    isarn.do("character", name="Amiel", dweller=2)
    isarn.do("bearings", who="Amiel", total=15)
    assert ways_out(gm)[2] == "Well (Obscure exit, 0.5 miles, the nearest)"


def test_a_city_of_its_own_is_travelled_and_planned_in_its_own_terms(isarn, gm):
    routes = [{"name": "Old Canal", "dc": 5, "speed": "1/2"}, {"name": "Crawl", "dc": 8, "speed": "1/8"}]
    isarn.do("house_rules", unit="km", river="", routes=routes)
    gm.open("act/trip/", to="Sanctum").press("Record", km="4", route="Crawl", total="30")
    assert (gm.open().follow("Sanctum to Haven").value("km"), gm.value("route"), gm.value("river")) == (
        ["4"],
        ["Crawl"],
        [],
    )
    assert "4 km, as last time" in gm.open("planner/", to="Haven").text()
    assert gm.open("planner/", to="Haven", km=3).follow("Public exit").value("km") == ["3"]


@pytest.mark.parametrize(("action", "more"), [("discover", {}), ("recall", {"total": "30"})])
def test_an_entrance_that_was_chosen_at_one_place_does_not_follow_to_another(isarn, gm, action, more):
    isarn.do("entrance", place="Sanctum", name="Crypt stair", kind="logical")
    gm.open(f"act/{action}/", who="Amiel", place=isarn.id("Sanctum"))
    gm.press("Record", place="Quarry Gate", entrance="Crypt stair (Logical)", **more)
    assert "Crypt stair is not an entrance of Quarry Gate" in gm.text(".error, [role=alert]")
    gm.press("Record")
    assert "the way into Quarry Gate" in isarn.last.text
