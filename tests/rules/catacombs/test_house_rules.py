from fractions import Fraction
from itertools import product

import pytest

from campaign.rules.catacombs.navigation import Trip
from campaign.rules.catacombs.planner import best_odds
from campaign.rules.catacombs.tables import ISARN

KINDS = [{"name": name} for name in ("Public", "Logical", "Unusual", "Obscure")]
DRAINS = [{"name": "Storm drain", "dc": 8}, {"name": "Public", "dc": 14, "speed": "1/4"}]


def parts(result):
    return [(part["label"], part["value"]) for part in result["parts"]]


def test_isarn_is_a_preset_in_the_form_that_anyone_can_write(table):
    table.do("house_rules", preset="5e", city="Ombre", unit="km")
    table.do("house_rules", **ISARN.as_fields())
    assert (table.state.house, table.report["house_rules"]) == (ISARN, None)


def test_a_misspelt_route_is_met_with_the_likeliest(table, trip):
    assert "Did you mean “discreet”?" in trip(table.invalid, route="discrete")


def test_the_first_route_is_the_usual_one(table, trip):
    table.do("house_rules", routes=DRAINS)
    assert (
        table.told
        == "The GM changed the house rules. Routes: Storm drain (DC 8, 1/2 speed) and Public (DC 14, 1/4 speed)."
    )
    assert trip()["dc"] == 9
    assert "by a Storm drain route" in table.told
    assert trip(route="public", total=15)["dc"] == 15
    assert trip(route="STORM_DRAIN")["dc"] == 9
    assert "must be Storm drain or public, not “illicit”" in trip(table.invalid, route="illicit")


def test_every_figure_is_the_gms(table, trip):
    table.do(
        "house_rules",
        river="Ombre",
        distance_dc=2,
        river_dc=3,
        closer_dc=1,
        lost_dc=7,
        well_worn_dc=-4,
        faster_by=2,
        changes_by=1,
    )
    result = trip(miles=2.5, river=True, close="very_close", total=21)
    assert parts(result)[3:] == [("2.5 miles", 4), ("Under the Ombre", 3), ("Very close exit", 2)]
    assert result["speed"] == "3/4"
    table.do("tally", who="Ada", from_="Gate", to="Public", trips=9)
    assert trip(total=5)["path_changed"]
    table.do("bearings", who="Ada", total=15)
    assert ("From Lost", 7) in parts(trip(from_="Lost"))


def test_with_no_river_a_remembered_crossing_adds_nothing(table, trip):
    assert trip(river=True, total=20)["dc"] == 16
    table.do("house_rules", river="")
    assert (table.told, trip()["dc"]) == ("The GM changed the house rules. River: none.", 11)


@pytest.mark.parametrize("km", range(1, 21))
def test_a_whole_kilometre_is_never_a_hair_under_or_over(table, trip, km):
    table.do("house_rules", unit="km", widest=km)
    for rounded in ("down", "up"):
        table.do("rulings", miles=rounded)
        assert parts(trip(miles=None, km=km, total=50))[-1] == (f"{km} km", km)
        assert trip(miles=None, total=50)["dc"] == 10 + km
    assert f"only {km} km across" in trip(table.objection, miles=None, km=km + 0.01)


def test_kilometres_show_metres_and_the_record_keeps_miles_and_feet(table, trip):
    assert trip(miles=None, km=4.828032, total=13)["minutes"] == 120
    assert "not both" in trip(table.invalid, km=1)
    table.do("house_rules", unit="km")
    assert (trip(metres=300, total=11)["feet"], table.last.action.miles) == (984, 1)
    assert "came up 300 m away" in table.told
    table.do("scale", length=100, km=2)
    assert table.told == "The map's scale was set from a distance of 2 km."


def test_a_renamed_kind_keeps_its_places_and_its_figures(table, trip):
    trip(exit="logical", total=20)
    table.do("house_rules", entrances=[{"name": "Grate", "was": "logical"}, KINDS[0], *KINDS[2:]])
    assert [place["entrance"] for place in table.report["places"]][1:3] == ["public", "Grate"]
    assert [habit.exit for habit in table.state.habits.values()] == ["Grate"]
    assert [*table.state.house.entrance_table][-1] == "secret"
    assert trip(to="Logical", total=16)["exit_dice"] == "2d6x250"
    table.do("place", name="Mill")
    assert table.told == "Mill was added, with a Grate entrance."


def test_a_kind_of_ones_own(table, trip):
    table.do("house_rules", entrances=[*KINDS, {"name": "Manhole", "dc": 1, "know": 0, "distance": "1d4 x 30 m"}])
    table.do("place", name="Mill", entrance="manhole")
    table.dice = [3]
    result = trip(to="Mill", total=12)
    assert [result[key] for key in ("dc", "exit_dice", "feet")] == [12, "1d4x98", 294]
    trip(total=1)
    assert table.do("bearings", who="Ada", total=3)["exits"] == ["Manhole"]
    assert "Mill has an entrance of the kind Manhole" in table.invalid("house_rules", preset="isarn")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "at least one thing"),
        ({"routes": []}, "at least one row"),
        ({"routes": [{"name": "Sluice"}]}, "needs a “dc”"),
        ({"routes": [{"name": "Sluice", "dc": 1, "speed": "2/3"}]}, "row 1: “speed” must be 1/8"),
        ({"routes": [{"name": "Public"}, {"name": "PUBLIC"}]}, "two rows"),
        ({"routes": [{"name": "Sluice", "was": "Canal"}]}, "no row called “Canal”"),
        ({"routes": [{"name": name, "was": "Public"} for name in "AB"]}, "same former row"),
        ({"routes": [{"name": f"R{n}", "dc": 1} for n in range(61)]}, "at most 60"),
        ({"entrances": KINDS[:3]}, "Obscure has an entrance of the kind Obscure"),
        ({"entrances": [{"name": "Secret"}, *KINDS]}, "cannot be Secret"),
        ({"entrances": [*KINDS, {"name": "Hidden", "was": "Secret"}]}, "Secret keeps its name"),
        ({"entrances": [*KINDS, {"name": "Secret", "know": 40}]}, "No roll finds"),
        ({"entrances": [*KINDS, {"name": "Pit", "dc": 1, "distance": "far"}]}, "is no distance"),
        ({"skills": []}, "at least one row"),
        ({"faster_by": 0}, "from 1 to 100"),
        ({"encounters": {"route": "Canal", "chance": 5, "list": "Rats"}}, "must be public, illicit or discreet"),
        ({"encounters": {"route": "Public", "chance": 5, "list": "R" * 301}}, "the limit is 300"),
        ({"city": "Ombre", "gm_only": True}, "cannot be GM-only"),
    ],
)
def test_tables_that_make_no_sense_are_refused(table, fields, cause):
    assert cause in table.invalid("house_rules", **fields)
    assert table.state.house is ISARN


def test_modifiers_count_on_a_well_worn_path_and_are_told(table, trip):
    assert "Give it with its DC" in trip(table.invalid, modifiers="Flooded")
    table.do("house_rules", modifiers={"name": "High tide", "dc": 3})
    table.do("tally", who="Ada", from_="Gate", to="Public", trips=10)
    assert trip(modifiers=["high tide", {"name": "A map", "dc": -2}])["dc"] == 1
    assert "route, High tide +3, A map -2." in table.told


def test_skills_of_ones_own(table, trip):
    table.do("house_rules", preset="5e")
    table.do("character", name="Bo", bonuses={"skill": "investigation", "bonus": 7}, trained="Investigation")
    assert table.told == "Bo now has Investigation +7 and training in Investigation."
    assert trip(who="Bo", total=None, d20=10)["total"] == 17
    assert trip(who="Cy", total=None, d20=10)["total"] == 12
    assert "must be survival or Investigation" in trip(table.invalid, skill="engineering")
    assert "nobody takes 10" in trip(table.objection, total=None, take10=True)
    table.do("house_rules", skills=[{"name": "Tunnelling", "was": "Survival"}, "Investigation"])
    assert (trip(total=None, d20=10)["total"], table.character("Ada")["trained"]) == (16, ["Tunnelling"])


@pytest.mark.parametrize(("edge", "kept"), [({"advantage": True}, max), ({"disadvantage": True}, min)])
def test_the_chance_with_advantage_is_that_of_the_dice(table, trip, edge, kept):
    assert "no advantage" in trip(table.objection, **edge)
    table.do("house_rules", advantage=True)
    plan = Trip(who=(table.id("Ada"),), origin=table.id("Gate"), to=table.id("Obscure"), miles=0, **edge)
    throws = list(product(range(1, 21), repeat=2))
    assert best_odds(table.state, plan).arriving == Fraction(sum(kept(dice) + 6 >= 25 for dice in throws), 400)
    table.dice = [7, 15]
    assert trip(total=None, d20="roll", **edge)["total"] == kept(7, 15) + 6


def test_a_route_with_encounters_rolls_for_one(table, trip):
    table.do("house_rules", encounters={"route": "public", "chance": 30, "list": ["Rats", "Ghouls"]})
    assert "Rats" not in table.told
    table.do("house_rules", routes=[{"name": "Sluice", "was": "Public"}, {"name": "Discreet"}])
    for dice, route, met in (([30, 2], "Sluice", "Ghouls"), ([31], "Sluice", None), ([1, 1], "discreet", None)):
        table.dice = dice
        assert "encounter" not in trip(route=route, feet=5, total=40)
        assert table.last.aside.get("encounter") == met


def test_a_blocked_kind_of_entrance_stays_blocked_when_it_is_renamed(table, trip):
    table.do("block", place="Public", entrance="logical")
    table.do("house_rules", entrances=[KINDS[0], {"name": "Grate", "was": "logical"}, *KINDS[2:]])
    assert "blocked" in trip(table.objection, exit="Grate", total=20)


def test_the_exits_that_the_lost_have_found_follow_a_renamed_kind(table, trip):
    trip(total=1)
    assert "logical" in table.do("bearings", who="Ada", total=40)["exits"]
    table.do("house_rules", entrances=[KINDS[0], {"name": "Grate", "was": "logical"}, *KINDS[2:]])
    assert table.state.characters[table.id("Ada")].lost.exits[:2] == ("public", "Grate")


@pytest.mark.parametrize(("disadvantage", "how"), [(False, "d20, with advantage"), (True, "d20")])
def test_in_the_fifth_edition_help_gives_advantage_and_no_bonus(table, trip, disadvantage, how):
    table.do("house_rules", preset="5e")
    result = trip(total=None, d20=10, aid=3, disadvantage=disadvantage)
    assert (result["total"], table.last.detail["roll"][0][0]) == (16, how)


def test_the_fifth_edition_has_a_forced_march_and_no_harm_in_hustling(table, trip):
    table.do("house_rules", preset="5e")
    assert trip(pace="hustle", minutes=120)["reminders"] == []
    assert trip(pace="hustle", minutes=481)["reminders"] == ["Going on past 8 hours is a forced march."]


def test_the_fifth_edition_asks_for_no_training(table):
    table.do("house_rules", preset="5e")
    table.do("character", name="Bo", bonuses=[{"skill": "Investigation", "bonus": 6}])
    assert table.do("recall", who="Bo", place="Unusual", d20=10)["recalled"]


def test_nor_does_it_where_the_table_keeps_engineering(table, trip):
    table.do("house_rules", edition="5e")
    assert trip(who="Bo", total=None, d20=10)["total"] == 15


def test_the_city_keeps_its_size_in_another_unit(table, trip):
    table.do("house_rules", unit="km")
    assert trip(miles=9, total=40)["outcome"] == "arrived"
    assert "only 14.48 km across" in trip(table.objection, miles=None, km=14.5)
    table.do("house_rules", unit="miles")
    assert table.state.house.widest == 9
    table.do("house_rules", unit="km", widest=9)
    assert table.state.house.widest == 9
