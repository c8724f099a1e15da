"""A one-tap button says who goes, which way and how, and records just that."""

import pytest
from django.urls import reverse

from tests.play.isarn import PARTY, Isarn
from tests.play.visitor import Visitor, words

pytestmark = pytest.mark.once


def names(isarn, ids):
    return [isarn.viewer.name(each) for each in ids]


def test_the_usual_trip_keeps_its_ends_and_closeness_in_either_direction(isarn, gm):
    isarn.do("place", name="Haven", entrance="unusual")
    dc = isarn.trip(entrance="public", exit="public", close="close").result["dc"]
    gm.open().follow("Sanctum to Haven")
    assert "in by a close Public entrance, out by a Public exit" in gm.text("#forecast")
    gm.press("Record", total="30")
    assert isarn.last.play.result["dc"] == dc == 17
    assert "in by a close Public entrance, out by a Public exit" in isarn.last.text


def test_the_usual_trip_takes_those_who_stand_together_and_names_them(isarn, gm):
    isarn.do("character", name="Colette", at="Sanctum")
    isarn.do("move", who="Brune", to="Sanctum")
    isarn.trip(who="Amiel")
    assert gm.open().text(".usual .ready") == "Sanctum to Haven Amiel, Brune and Colette"
    assert names(isarn, gm.follow("Sanctum to Haven").value("who")) == ["Amiel", "Brune", "Colette"]


def test_a_hustle_is_not_repeated(isarn, gm):
    isarn.trip(pace="hustle")
    gm.open().follow("Sanctum to Haven").press("Record", total="30")
    assert isarn.last.play.action.pace == "walk"
    assert "at a hustle" in gm.open("act/trip/", to="Sanctum", pace="hustle").text("#forecast")


@pytest.mark.parametrize(("here", "there"), [("Haven", "Sanctum"), ("Sanctum", "Haven")])
def test_a_path_s_page_starts_from_where_they_are(isarn, gm, here, there):
    isarn.trip()
    isarn.do("move", who=PARTY, to=here)
    gm.open("paths/").follow("Haven – Sanctum").follow("Trip from").press("Record", total="30")
    assert f"from {here} to {there}" in isarn.last.text


def test_whoever_has_worn_the_path_in_navigates_it(isarn, gm):
    isarn.trip(navigator="Amiel", route="illicit", miles=9, total=40)
    isarn.do("tally", who="Brune", from_="Haven", to="Sanctum", trips=9)
    assert names(isarn, gm.open().follow("Sanctum to Haven").value("navigator")) == ["Brune"]
    gm.press("Work out the DC", navigator="Amiel")
    assert gm.text(".better") == "Brune would do better: 55% against DC 10."


def test_a_failed_try_for_an_exit_leaves_no_place_and_both_ends_at_half_the_miles(isarn, gm):
    isarn.trip(total=5, miles=3)
    gm.open().press("Take bearings", total="15").follow("A Public exit").press("Record", to="Grate", total="2")
    gm.press("Take bearings", total="15")
    assert [gm.open().follow(way).value("miles") for way in ("On to Sanctum", "Back to Haven")] == [["1.5"], ["1.5"]]
    gm.open().follow("A Public exit").press("Record", total="20")
    assert "ft away" not in isarn.last.text
    assert (gm.text(".group h3"), len(isarn.viewer.state.places)) == ("An unnamed Public exit", 3)


def test_an_exit_can_be_named_later_by_a_correction(isarn, gm):
    isarn.trip(total=5)
    gm.open().press("Take bearings", total="20").follow("A Logical exit").press("Record", total="30")
    amended(isarn, gm, isarn.last, to="Grate")
    assert isarn.viewer.report()["places"][-1]["entrance"] == "logical"
    assert isarn.character("Brune")["at"] == "Grate"


def test_the_card_says_who_has_taken_bearings_and_offers_the_others_the_roll(isarn, gm):
    isarn.trip(total=5)
    gm.open().press("Take bearings", total="15")
    assert "Amiel took the bearings" in gm.text(".lost")
    assert (gm.text(".lost summary"), names(isarn, gm.value("who"))) == ("Take bearings for Brune", ["Brune"])


def test_those_who_start_at_a_secret_hideout_live_there(db):
    isarn = Isarn(opening=[])
    Visitor(isarn.gm).open().press("Add the place", name="Den", entrance="secret").press(
        "Add the character", name="Amiel"
    )
    assert isarn.character("Amiel")["associate_of"] == ["Den"]


def test_the_objection_to_a_secret_start_offers_that_they_live_there(isarn, gm, pat):
    isarn.do("place", name="Haven", entrance="secret")
    assert "They live" not in pat.open("act/trip/", to="Sanctum", miles=1).text()
    gm.open("act/trip/", to="Sanctum", miles=1).press("Record", total="16").press("They live here")
    assert (isarn.last.play.result["dc"], isarn.character("Brune")["associate_of"]) == (16, ["Haven"])


def amended(isarn, gm, entry, **typed):
    gm.open(reverse("amend", args=[isarn.campaign.slug, entry.id])).press("Preview", **typed).press("Confirm")
    return isarn.viewer.journal.get(entry.id).play


def test_a_corrected_destination_has_its_figures_worked_out_again(isarn, gm):
    isarn.do("place", name="Sanctum", entrance="obscure")
    isarn.trip(miles=4, river=True, total=60)
    isarn.trip(from_="Haven", to="Quarry Gate", miles=1)
    wrong = isarn.trip(from_="Haven", to="Quarry Gate", miles=None, feet=5000, total=60)
    play = amended(isarn, gm, wrong, to="Sanctum")
    assert (play.action.miles, play.action.river, play.result["feet"] <= 600) == (4, True, True)


def test_a_correction_keeps_the_distance_while_the_exit_is_the_same(isarn, gm):
    assert amended(isarn, gm, isarn.trip(feet=1234), total="31").result["feet"] == 1234


def test_a_corrected_navigator_rolls_their_own_skill(isarn, gm):
    isarn.do("character", name="Brune", engineering=12, trained="engineering")
    assert amended(isarn, gm, isarn.trip(total=None, d20=10), navigator="Brune").result["total"] == 22


def test_the_last_way_of_giving_the_roll_wins(isarn, gm):
    trip = isarn.trip(total=None, take10=True)
    assert amended(isarn, gm, trip, total="25").result["total"] == 25
    assert amended(isarn, gm, trip, take10=True).result["total"] == 18
    gm.open("act/trip/", to="Haven").press("Take 10", total="3")
    assert isarn.last.play.result["total"] == 18


def test_take_10_is_offered_once_and_outlasts_an_objection(isarn, gm):
    gm.open("act/trip/", to="Sanctum", miles=10)
    assert len(gm.page.select("[name=take10]")) == 1
    gm.press("Take 10").press("Record it anyway", overrule="Far")
    assert isarn.last.play.action.take10


def test_an_emptied_speed_is_the_default(isarn, gm):
    gm.open("act/character/", name=isarn.id("Brune")).press("Record", speed="")
    assert isarn.character("Brune")["speed"] == 30


def test_a_merge_is_offered_only_where_there_are_two(db):
    isarn = Isarn(opening=[{"action": "place", "name": "Haven"}])
    assert "Merge" not in Visitor(isarn.gm).open("act/").text()
    isarn.do("place", name="Havn")
    assert "Merge" in Visitor(isarn.gm).open("act/").text()


def test_a_player_has_a_map_once_it_shows_them_something(isarn, gm, pat):
    def tabs(visitor):
        return [words(tab) for tab in visitor.open().page.select(".tabs a")]

    isarn.do("pin", place="Haven", x=1, y=1, gm_only=True)
    assert ("Map" in tabs(gm), "Map" in tabs(pat)) == (True, False)
    isarn.do("pin", place="Sanctum", x=1, y=1)
    assert "Map" in tabs(pat)


def test_the_planner_folds_away_the_ways_with_no_chance(gm):
    gm.open("planner/", to="Sanctum", miles=2)
    chances = [words(cell) for cell in gm.page.select(".card > .ways .chance")]
    assert (len(chances), "0%" in chances, gm.text("#hopeless summary")) == (6, False, "6 ways with no chance")


def test_usual_trips_that_start_where_nobody_stands_are_behind_one_link(isarn, gm):
    isarn.trip()
    assert gm.open().text(".usual span") == "Haven"
    assert gm.follow("From elsewhere").text(".usual span") == "Haven Sanctum"
    assert "From elsewhere" not in gm.text()
