import math
import random
from fractions import Fraction
from itertools import combinations, pairwise, permutations

import pytest
from msgspec import structs, to_builtins

from campaign.rules.catacombs.navigation import Trip
from campaign.rules.catacombs.planner import best_odds, estimate_wear, every_way, safest_chain
from campaign.rules.catacombs.state import path_between
from campaign.rules.catacombs.tables import ISARN
from tests.rules.table import Table

PARTY = ["Ada", "Bo", "Cy"]


def asking(table, who, origin, to, **fields):
    return Trip(who=tuple(map(table.id, who)), origin=table.id(origin), to=table.id(to), **fields)


def decided(table, trip, **roll):
    """What the rules make of it, with the table left as it was."""
    before, table.state = table.state, table.state.copy()
    fields = {name: value for name, value in to_builtins(trip).items() if name != "action"}
    result = table.do("trip", **fields | roll | {"overrule": "to count it"})
    table.state = before
    return result


def chain_between(table, origin, to, who=("Ada",), **fields):
    return safest_chain(table.state, table.id(origin), asking(table, who, origin, to, **fields))


def stops_of(table, chain):
    return [table.state.name(leg.course.trip.to) for leg in chain.legs]


@pytest.mark.parametrize(
    ("rulings", "to", "tallied", "fields"),
    [
        ({"ends": "both"}, "Logical", 0, {"miles": 2.5, "river": True, "aid": 2}),
        ({"ends": "harder", "miles": "up"}, "Secret", 0, {"miles": 0.2, "entrance": "logical", "close": "close"}),
        ({"speed_steps": "each", "trips_to_wear": 4}, "Obscure", 4, {"miles": 3, "bonus": -3, "pace": "hustle"}),
    ],
)
def test_each_chance_is_the_share_of_the_twenty_faces_that_the_rules_decide_that_way(
    table, rulings, to, tallied, fields
):
    table.do("rulings", **rulings)
    table.do("discover", who="Ada", place="Secret", associate=True)
    if tallied:
        table.do("tally", who="Bo", from_="Gate", to=to, trips=tallied)
    ways = every_way(table.state, asking(table, PARTY, "Gate", to, **fields))
    assert len(ways) == (15 if to == "Secret" else 12)
    for odds in ways:
        trip = odds.course.trip
        faces = [decided(table, trip, d20=face) for face in range(1, 21)]
        assert {face["dc"] for face in faces} == {odds.dc}
        assert odds.arriving * 20 == sum(face["outcome"] == "arrived" for face in faces)
        assert odds.gaining_speed * 20 == sum(
            Fraction(face["speed"]) > ISARN.route_table[trip.route].speed for face in faces
        )
        assert odds.changing_path * 20 == sum(face["path_changed"] for face in faces)
        assert odds.ten_is_enough == (decided(table, trip, take10=True)["outcome"] == "arrived")
    assert any(0 < odds.arriving < 1 for odds in ways)
    assert any(odds.changing_path for odds in ways) == bool(tallied)


def test_the_odds_of_one_trip_are_those_worked_by_hand(table):
    odds = best_odds(table.state, asking(table, PARTY, "Gate", "Logical", miles=2.5))
    assert (table.state.name(odds.course.navigator), odds.dc) == ("Cy", 17)
    assert (odds.arriving, odds.gaining_speed) == (Fraction(13, 20), Fraction(8, 20))
    assert odds.course.distance.average == 1750


def test_whoever_has_worn_the_path_in_can_be_a_better_navigator_than_the_most_skilled(table):
    table.do("tally", who="Ada", from_="Gate", to="Obscure", trips=10)
    odds = best_odds(table.state, asking(table, PARTY, "Gate", "Obscure", miles=4, route="discreet"))
    assert (table.state.name(odds.course.navigator), odds.dc, odds.changing_path) == ("Ada", 20, Fraction(9, 20))


def test_a_secret_exit_is_left_to_someone_who_has_found_it(table):
    trip = asking(table, PARTY, "Gate", "Secret", miles=0)
    assert "must be discovered" in best_odds(table.state, trip).objections[0]
    table.do("discover", who="Bo", place="Secret")
    odds = best_odds(table.state, trip)
    assert (table.state.name(odds.course.navigator), odds.objections) == ("Bo", [])


@pytest.mark.parametrize(("miles", "skill", "bonus"), [(0, "engineering", 5), (1, None, 1)])
def test_untrained_engineering_is_suggested_only_where_the_rules_allow_it(table, miles, skill, bonus):
    odds = best_odds(table.state, asking(table, ["Bo"], "Gate", "Public", miles=miles))
    assert (odds.course.trip.skill, odds.bonus) == (skill, bonus)


def test_nor_is_it_where_it_is_the_tables_first_skill(table):
    table.do("house_rules", skills=["engineering", "survival"])
    odds = best_odds(table.state, asking(table, ["Bo"], "Gate", "Public", miles=2))
    assert (odds.course.trip.skill, odds.objections) == ("survival", [])


def test_no_row_pays_for_closeness_that_buys_nothing(table):
    ways = every_way(table.state, asking(table, ["Ada"], "Gate", "Secret", miles=1, close="very_close"))
    assert [odds.course.trip.close for odds in ways[:5]] == ["very_close", "very_close", "close", None, None]


def test_there_are_no_odds_until_the_miles_are_known(table):
    assert every_way(table.state, asking(table, PARTY, "Gate", "Public")) == []


def test_two_well_worn_legs_beat_one_direct_trip(table):
    table.do("tally", who="Ada", from_="Gate", to="Obscure", trips=10)
    table.do("tally", who="Ada", from_="Obscure", to="Logical", trips=10)
    chain = chain_between(table, "Gate", "Logical", miles=1, route="illicit")
    assert (stops_of(table, chain), chain.arriving) == (["Obscure", "Logical"], Fraction(17, 20) ** 2)


def test_of_two_chains_as_safe_as_each_other_the_one_with_fewer_trips_is_given(table):
    for one, other in combinations(["Gate", "Obscure", "Logical"], 2):
        table.do("tally", who="Ada", from_=one, to=other, trips=10)
    assert stops_of(table, chain_between(table, "Gate", "Logical")) == ["Logical"]


def test_a_chain_stops_only_where_a_traveller_knows_the_way(table):
    table.do("scale", length=1, miles=1)
    for x, place in enumerate(["Gate", "Public", "Logical"]):
        table.do("pin", place=place, x=6 * x, y=0)
    assert chain_between(table, "Gate", "Logical") is None
    table.do("discover", who="Ada", place="Public")
    assert stops_of(table, chain_between(table, "Gate", "Logical")) == ["Public", "Logical"]


def test_on_a_crowded_map_a_chain_still_stops_far_out_of_the_way(table):
    table.do("scale", length=1, miles=1)
    table.do("character", name="Ada", survival=12)
    crowd = {f"Cellar {number}": (0, 0) for number in range(600)}
    for place, (x, y) in (crowd | {"Gate": (0, 0), "Public": (5, 5), "Logical": (10, 0)}).items():
        table.do("place", name=place)
        table.do("pin", place=place, x=x, y=y)
        table.do("discover", who="Ada", place=place)
    assert stops_of(table, chain_between(table, "Gate", "Logical")) == ["Public", "Logical"]


def city(dice, places):
    table, names = Table("catacombs"), [f"Place {number}" for number in range(places)]
    table.do("rulings", miles=dice.choice(["up", "down"]), ends=dice.choice(["both", "harder"]))
    table.do("scale", length=100, miles=1)
    for who in PARTY:
        table.do("character", name=who, survival=dice.randint(4, 12), engineering=dice.randint(0, 12))
    for name in names:
        table.do("place", name=name, entrance=dice.choice([*ISARN.entrance_table, "public", "public"]))
        table.do("pin", place=name, x=dice.randint(0, 800), y=dice.randint(0, 800), bank=dice.choice(["left", "right"]))
        table.do("discover", who=dice.choice(PARTY), place=name, associate=dice.random() < 0.5)
    for _ in range(places // 2):
        one, other = dice.sample(names, 2)
        table.do("tally", who=dice.choice(PARTY), from_=one, to=other, trips=dice.choice([3, 10]))
        one, other = dice.sample(names, 2)
        known = {"miles": dice.randint(0, 6), "river": dice.random() < 0.5}
        table.do("trip", who="Ada", from_=one, to=other, outcome="arrived", overrule="as played", **known)
    return table, names


@pytest.mark.parametrize("seed", range(25))
def test_the_safest_chain_is_as_safe_as_the_best_of_every_possible_one(seed):
    table, names = city(random.Random(seed), 7)
    legs = {leg: best_odds(table.state, asking(table, PARTY, *leg)) for leg in permutations(names, 2)}
    chances = {leg: 0 if odds.objections else odds.arriving for leg, odds in legs.items()}
    for stop in {*names} - {names[1]}:
        last_legs = every_way(table.state, asking(table, PARTY, stop, names[1]), ["public"])
        chances[stop, names[1]] = max(0 if odds.objections else odds.arriving for odds in last_legs)
    orders = (order for length in range(6) for order in permutations(names[2:], length))
    best = max(math.prod(chances[leg] for leg in pairwise([names[0], *order, names[1]])) for order in orders)
    chain = chain_between(table, names[0], names[1], PARTY)
    assert (chain.arriving if chain else 0) == best


def prospect(table, who="Ada", route="public"):
    return estimate_wear(table.state, table.id(who), path_between(table.id("Gate"), table.id("Public")), route)


def test_the_expected_attempts_are_the_arrivals_to_go_over_the_chance_of_each(table, trip):
    trip(miles=3, total=30)
    assert (prospect(table).arrivals, prospect(table).attempts) == (9, 9 / Fraction(14, 20))
    table.do("rulings", trips_to_wear=20, miles="up")
    assert prospect(table, route="illicit").attempts == 19 / Fraction(4, 20)
    assert prospect(table, route="discreet").attempts is None


def test_a_path_being_relearnt_is_attempted_at_the_full_dc(table, trip):
    trip(miles=3, total=30)
    table.do("tally", who="Ada", from_="Gate", to="Public", trips=9)
    assert prospect(table).attempts == 0
    table.do("collapse", from_="Gate", to="Public")
    assert prospect(table).attempts == 3 / Fraction(14, 20)


def test_arrivals_that_are_owed_still_count_after_the_ruling_is_raised(table, trip, wear):
    table.do("tally", who="Ada", from_="Gate", to="Public", trips=10)
    table.do("collapse", from_="Gate", to="Public")
    table.do("rulings", trips_to_wear=11)
    for _ in range(prospect(table).arrivals):
        assert wear("Ada")[1] != "well-worn"
        trip()
    assert wear("Ada")[1] == "well-worn"


def test_the_dc_is_the_same_both_ways_as_the_expected_attempts_assume(table):
    there = asking(table, ["Ada"], "Logical", "Obscure", miles=2)
    back = structs.replace(there, origin=there.to, to=there.origin)
    assert best_odds(table.state, there).dc == best_odds(table.state, back).dc == 32
