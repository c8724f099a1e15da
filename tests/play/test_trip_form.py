import pytest

from tests.play.isarn import PARTY

pytestmark = pytest.mark.once


def refreshed(visitor, **typed):
    """The form's fields after that input, as its script fetches them."""
    address, data = visitor.filled("Record", **typed)
    return visitor.open(f"{address}refresh/", **data)


def test_the_usual_trip_remembers_travellers_navigator_route_miles_and_river(isarn, gm):
    isarn.trip(navigator="Brune", route="illicit", miles=2.5, river=True, total=40)
    gm.open().follow("Sanctum to Haven").press("Record", total="33")
    trip = isarn.last.play.action
    assert (len(trip.who), trip.navigator) == (2, isarn.id("Brune"))
    assert (trip.route, trip.miles, trip.river, isarn.last.play.result["dc"]) == ("illicit", 2.5, True, 32)


def test_the_dc_is_itemised_with_the_chance_and_the_time_before_the_roll(gm):
    gm.open("act/trip/", to="Sanctum", miles=3, river="true")
    assert gm.text("#forecast .facts") == "DC 23 Chance 30% Time 3 h"
    assert gm.text(".sum") == "Public route 10 Public entrance +0 Logical exit +5 3 miles +3 Under the Kantele +5"


def test_the_dc_can_be_asked_for_with_javascript_off(isarn, gm):
    before = isarn.entries
    gm.open("act/trip/").press("Work out the DC", to="Sanctum", miles="1", total="19")
    assert ("DC 16" in gm.text("#forecast"), gm.value("total"), isarn.entries) == (True, ["19"], before)


def test_the_dc_of_a_public_trip_leaves_secrets_out(isarn, gm):
    isarn.do("tally", who="Amiel", from_="Haven", to="Sanctum", trips=10, gm_only=True)
    assert "DC 17 " in gm.open("act/trip/", to="Sanctum", miles=2).text("#forecast")
    assert "DC 0 " in refreshed(gm, gm_only=True).text("#forecast")


def test_choosing_a_path_fills_in_what_it_remembers_but_not_over_what_was_typed(isarn, gm):
    isarn.trip(route="illicit", river=True, total=40)
    isarn.do("move", who=PARTY, to="Haven")

    def held(visitor):
        return [visitor.filled("Record")[1][name] for name in ("route", "miles", "river")]

    assert held(gm.open("act/trip/").press("Work out the DC", to="Sanctum")) == [["illicit"], ["2"], ["on"]]
    assert held(gm.press("Work out the DC", to="Quarry Gate")) == [["public"], [""], []]
    gm.press("Work out the DC", to="Sanctum", miles="7", route="Discreet")
    assert held(gm) == [["discreet"], ["7"], ["on"]]
    gm.press("Work out the DC", river=[]).press("Record", total="60")
    assert isarn.last.play.action.river is False


def test_miles_from_the_map_are_not_remembered_as_typed(isarn, gm):
    isarn.do("scale", length=10, miles=1)
    isarn.do("pin", place="Haven", x=0, y=0, bank="left")
    isarn.do("pin", place="Sanctum", x=30, y=40, bank="right")
    gm.open("act/trip/", to="Sanctum").press("Record", total="30")
    assert (isarn.last.play.action.miles, isarn.last.play.action.river) == (5, True)
    assert (isarn.viewer.state.miles, isarn.viewer.state.rivers) == ({}, {})


def test_unticking_a_traveller_splits_the_party(isarn, gm):
    gm.open().follow("New trip").press("Record", who=["Amiel"], to="Sanctum", miles="1", total="20")
    assert gm.text(".group h3") == "Sanctum Haven"


def test_the_product_rolls_if_asked(isarn, gm):
    gm.open("act/trip/", to="Sanctum", miles=1).press("Roll for me")
    assert isarn.last.play.result["total"] == isarn.last.play.action.d20 + 8


def test_a_new_place_is_added_only_after_near_matches_are_offered(isarn, gm):
    before = isarn.entries
    gm.open("act/trip/").press("Record", to="Quary Gate", miles="1", total="30")
    assert (gm.text("#trip-places .chips"), isarn.entries) == ("Quarry Gate", before)
    sent = gm.filled("Record", new_place="Unusual")
    assert "from Haven to Quary Gate" in gm.send(*sent).send(*sent).text("#outcome")
    assert (isarn.last.play.result["dc"], isarn.entries) == (21, before + 2)


@pytest.mark.parametrize(
    ("typed", "field"), [({"total": ""}, "total"), ({"to": "Lost"}, "to"), ({"to": "Brune"}, "to")]
)
def test_a_refused_trip_adds_no_place(isarn, gm, typed, field):
    before = isarn.entries
    gm.open("act/trip/", to="Well", new_place="public", miles=1, total=20).press("Record", **typed)
    assert gm.text(f"#id_{field}_error")
    assert isarn.entries == before


def test_a_place_added_by_a_held_roll_is_held_too(gm, pat):
    gm.open("act/trip/", to="Well", new_place="public", miles=1).press("Record", total="20", gm_only=True)
    assert "Well" in gm.text("#outcome")
    assert "Well" not in pat.open("places/").text()


@pytest.mark.parametrize(
    ("kind", "steps"),
    [("public", ["Close", "Very close"]), ("unusual", ["Close"]), ("obscure", []), ("secret", [])],
)
def test_only_closeness_that_buys_something_is_offered(isarn, gm, kind, steps):
    isarn.do("place", name="Sanctum", entrance=kind)
    assert gm.open("act/trip/", to="Sanctum").choices("close") == ["No closer", *steps]
    assert ("Secret" in gm.choices("exit")) == (kind == "secret")


def test_closeness_is_dropped_when_a_change_of_exit_makes_it_useless(gm):
    gm.open("act/trip/", to="Sanctum", miles=0, close="close")
    assert gm.text("#forecast dd").startswith("20 ")
    assert refreshed(gm, exit="Obscure").text("#forecast dd").startswith("25 ")


def test_a_player_is_never_offered_a_secret_place(isarn, pat):
    isarn.do("place", name="Smugglers' Den", entrance="secret")
    assert "Den" not in pat.open("act/trip/", to="Smuggler").response.text
    assert "Den" not in pat.open("act/trip/", to=isarn.id("Smugglers' Den")).response.text


def test_the_lost_take_bearings_and_come_up_at_an_exit_that_gets_a_name(isarn, gm):
    isarn.trip(total=5)
    gm.open().press("Take bearings", total="21")
    assert "Bearings found: Public and Logical exits." in gm.text(".lost")
    gm.follow("A Public exit")
    assert "DC 20 " in gm.text("#forecast")
    gm.press("Record", to="Tanners' grate", total="20")
    assert isarn.character("Brune")["at"] == "Tanners' grate"


def test_from_lost_half_the_miles_are_suggested_to_the_old_destination(isarn, gm):
    isarn.trip(total=5, miles=3)
    gm.open().press("Take bearings", total="1")
    assert "exit" not in gm.text(".lost .button")
    assert gm.follow("On to Sanctum").value("miles") == ["1.5"]
    gm.press("Record", total="26")
    assert isarn.character("Amiel")["at"] == "Sanctum"


def test_the_way_out_of_a_held_roll_is_held_too(isarn, gm, pat):
    isarn.trip(total=5, gm_only=True)
    gm.open().press("Take bearings", total="21").follow("On to Sanctum").press("Record", total="30")
    assert (isarn.character("Amiel")["at"], isarn.last.gm_only) == ("Sanctum", True)
    assert pat.open().text(".group h3") == "Haven"


def test_a_villain_travels_in_secret_and_is_not_taken_along_by_the_party(isarn, gm):
    villain = isarn.do("character", name="Ghoul", at="Haven", gm_only=True).play.introduced
    assert gm.open().follow("New trip").value("who") == [isarn.id(name) for name in PARTY]
    assert gm.value("gm_only") == []
    assert gm.open("act/trip/", who=villain).value("gm_only") == ["on"]


def test_undoing_a_trip_offers_to_take_back_the_place_that_it_added(gm):
    gm.open("act/trip/", to="Well", new_place="public", miles=1, total=20).press("Record").press("Undo")
    assert "This still stands: Well was added" in gm.text("#outcome")
    assert "still stands" not in gm.press("Take that back too").text("#outcome")
    assert "Well" not in gm.open("places/").text("#places")


def test_a_player_is_told_of_the_place_that_their_undo_leaves(pat):
    pat.open("act/trip/", to="Well", new_place="public", miles=1, total=20).press("Record").press("Undo")
    assert pat.text("#outcome").endswith("with a Public entrance. The GM can strike it out. Dismiss")


@pytest.mark.parametrize(("typed", "name"), [({}, "Public exit 1"), ({"start_name": "The Grate"}, "The Grate")])
def test_a_trip_sets_out_from_an_unnamed_exit(isarn, pat, typed, name):
    isarn.trip(total=1)
    isarn.do("bearings", who="Amiel", total=15)
    isarn.trip(to="an exit", miles=0)
    assert "DC 16" in pat.open("act/trip/", to="Sanctum", miles=1).text("#forecast")
    sent = pat.filled("Record", total="16", **typed)
    pat.send(*sent)
    entries = isarn.entries
    assert f"from {name} to Sanctum" in pat.send(*sent).text("#outcome")
    assert (isarn.character("Brune")["at"], isarn.entries) == ("Sanctum", entries)


@pytest.mark.parametrize("address", ["act/trip/", "planner/"])
@pytest.mark.parametrize("way", [{"from": "Haven", "to": "Sanctum"}, {"place": "Sanctum"}])
def test_a_gm_only_block_is_mentioned_to_the_gm_alone(isarn, gm, pat, address, way):
    isarn.do("block", gm_only=True, **way)
    assert "Sanctum is blocked." in gm.open(address, to="Sanctum", miles=1).text()
    assert "is blocked" not in pat.open(address, to="Sanctum", miles=1).text()


@pytest.mark.parametrize("npc", [True, False])
def test_a_gm_only_trip_is_not_among_the_usual_ones(isarn, gm, npc):
    isarn.trip()
    usual = gm.open().text(".usual")
    isarn.do("character", name="Spy", at="Sanctum", npc=npc, gm_only=True)
    for to in ("Haven", "Sanctum", "Quarry Gate"):
        isarn.trip(who="Spy", to=to, gm_only=True)
    assert gm.open().text(".usual") == usual


def test_a_successor_joins_a_lost_party_and_leaves_with_it(isarn, gm):
    isarn.trip(total=1)
    gm.open(f"characters/{isarn.id('Brune')}/successor/").press("Take over", name="Cosme")
    assert "Lost: Amiel and Cosme" in gm.open().text()
    isarn.do("bearings", who="Cosme", total=15)
    isarn.trip(who=["Amiel", "Cosme"])
    assert isarn.character("Cosme")["at"] == "Sanctum"


def test_journeys_between_secret_places_are_not_told_as_there_and_back(isarn, pat):
    for den in ("Den One", "Den Two", "Den Three"):
        isarn.do("place", name=den, entrance="secret")
        isarn.do("discover", who="Brune", place=den)
    isarn.trip(who="Brune", from_="Den One", to="Den Two", total=60)
    isarn.trip(who="Brune", to="Den Three", total=60)
    assert "Brune made 2 trips, each from a secret place to another." in pat.open("sessions/1/").text()


def test_the_dc_follows_the_ticks_that_say_where_they_live(isarn, gm):
    for name in ("Den", "Vault"):
        isarn.do("place", name=name, entrance="secret")
    before = gm.open("act/trip/", from_="Den", to="Vault", miles=1).text("#forecast dd")
    refreshed(gm, lives=["from", "to"])
    ticked = [box["value"] for box in gm.page.select("[name=lives][checked]")]
    assert (before[:3] != "11 ", gm.text("#forecast dd")[:3], ticked) == (True, "11 ", ["from", "to"])


def test_a_name_that_cannot_be_a_place_is_said_so_before_the_roll(gm):
    gm.open("act/trip/", to="Brune", new_place="public", miles=1)
    assert "Brune is a character, not a place." in gm.text("#forecast")
