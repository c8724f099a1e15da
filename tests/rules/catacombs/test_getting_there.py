"""Every way of getting there takes time: the exit's walk, the streets, being Lost, and a pursuer's start."""

from fractions import Fraction
from itertools import product

import pytest

from campaign.rules.catacombs.navigation import Trip
from campaign.rules.catacombs.planner import best_odds


@pytest.fixture
def evening(table):
    table.do("character", name="Captain", npc=True, at="Gate")
    table.do("clock", calendar="days", at="Day 1 18:00")
    table.do("session")
    return table


def time(table, name):
    return "{day} {time}".format(**table.character(name)["time"])


@pytest.mark.parametrize(
    ("fields", "walk", "ends"),
    [
        ({}, 10, "1 18:50"),
        ({"who": ["Ada", "Bo"]}, 15, "1 19:15"),
        ({"pace": "hustle"}, 5, "1 18:25"),
        ({"feet": 132}, 1, "1 18:41"),
        ({"minutes": 30}, 0, "1 18:30"),
        ({"total": 2}, 0, "1 18:20"),
    ],
)
def test_the_walk_from_the_exit_is_at_the_slowest_ones_full_pace(evening, trip, fields, walk, ends):
    assert (trip(**{"feet": 2640} | fields)["walk_minutes"], time(evening, "Ada")) == (walk, ends)


def test_the_walk_is_told_only_with_a_clock_and_a_ruling_turns_it_off(table, trip):
    trip(feet=2640)
    assert table.told.endswith("They came up 2,640 ft away.")
    table.do("clock", calendar="days", at="Day 1 18:00")
    trip(feet=2640)
    assert table.told.endswith("They came up 2,640 ft away, 10 min on foot.")
    table.do("rulings", exit_walk=False)
    assert (trip(feet=2640)["walk_minutes"], table.character("Ada")["minutes"]) == (0, 120)


@pytest.mark.parametrize("minutes", [80, 84, 90, 102, 103, 124, 135, 143])
def test_the_chance_of_being_in_time_is_that_of_playing_every_throw(evening, minutes):
    ada, gate, public = map(evening.id, ("Ada", "Gate", "Public"))
    start, in_time = evening.state, 0
    for face, *dice in product(range(1, 21), range(1, 7), range(1, 7)):
        evening.state, evening.dice = start.copy(), dice
        arrived = evening.do("trip", who="Ada", to="Public", miles=3, d20=face)["outcome"] == "arrived"
        in_time += arrived and evening.state.now <= start.now + minutes
    odds = best_odds(start, Trip(who=(ada,), origin=gate, to=public, miles=3))
    assert odds.arriving_by(start.now + minutes) == Fraction(in_time, 720)


def test_the_streets_take_their_distance_and_trips_remember_it(evening):
    assert evening.do("move", who="Ada", to="Public") == {"minutes": 0}
    assert evening.do("move", who="Ada", to="Gate", miles=1.5) == {"minutes": 30}
    assert evening.told == "Ada walked 1.5 miles to Gate in 30 min."
    assert evening.do("move", who=["Ada", "Bo"], to="Public", pace="hustle") == {"minutes": 23}
    assert evening.do("move", who="Ada", to="Gate", minutes=0) == {"minutes": 0}
    assert evening.do("trip", who="Ada", to="Public", total=11)["minutes"] == 60
    assert "not both" in evening.invalid("move", who="Ada", to="Gate", miles=1, km=1)


def test_a_streets_distance_comes_from_the_map_and_outlasts_a_merge(evening):
    evening.do("scale", length=100, miles=1)
    for place, x in (("Gate", 0), ("Public", 300)):
        evening.do("pin", place=place, x=x, y=0)
    assert evening.do("move", who="Ada", to="Public") == {"minutes": 60}
    evening.do("move", who="Ada", to="Logical", km=1.609344)
    evening.do("merge", name="Obscure", into="Unusual")
    assert evening.do("move", who="Ada", to="Public") == {"minutes": 20}


def test_a_walk_gives_a_player_no_distance_from_a_place_that_they_do_not_know(evening):
    evening.do("move", who="Bo", from_="Secret", to="Public", miles=3)
    assert "Secret" in evening.invalid("move", by=evening.player("Ada"), who="Ada", from_="Secret", to="Public")


def fail_from_lost(table, **fields):
    table.do("bearings", who="Ada", total=16)
    return table.do("trip", who="Ada", to="an exit", exit="public", **{"miles": 0, "total": 3} | fields)["minutes"]


def test_three_failed_tries_from_lost_take_three_hours(evening, trip):
    trip(total=2)
    assert [fail_from_lost(evening) for _ in range(3)] == [60, 60, 60]
    ada = evening.state.characters[evening.id("Ada")]
    assert (time(evening, "Ada"), ada.lost_for, ada.lost.tries) == ("1 21:20", 180, 3)
    assert (fail_from_lost(evening, miles=6), fail_from_lost(evening, minutes=5)) == (120, 5)
    evening.do("rulings", lost_minutes=0)
    assert fail_from_lost(evening) == 0
    fail_from_lost(evening, total=30)
    trip(total=2)
    assert (ada.lost_for, ada.lost.tries) == (0, 0)


def test_with_no_clock_a_failed_try_takes_what_it_always_did(table, trip):
    trip(total=2)
    assert fail_from_lost(table) == 0
    assert "clock" in table.invalid("move", who="Bo", to="Public", leaves="22:10")


def test_a_pursuer_who_sets_out_at_ten_past_ten_does_not_arrive_before_the_alarm(evening, trip):
    evening.do("wait", minutes=10)
    trip(minutes=240)
    evening.do("move", who="Captain", to="Public", miles=1)
    assert (time(evening, "Captain"), evening.last.aside) == (
        "1 22:30",
        {"race": "Ada got there first, 20 min before Captain."},
    )


def test_a_pursuer_keeps_his_own_time_until_the_next_session(evening, trip):
    evening.do("move", who="Captain", to="Public", miles=1)
    trip(feet=0)
    assert evening.last.aside == {"race": "Captain got there first, 20 min before Ada."}
    evening.do("move", who="Captain", to="Gate")
    assert time(evening, "Captain") == "1 18:40"
    evening.do("wait", who="Ada", minutes=120)
    evening.do("session")
    trip(who="Captain", feet=0)
    assert (time(evening, "Captain"), evening.last.aside) == ("1 21:20", {})


@pytest.mark.parametrize(
    ("leaves", "arrives"),
    [
        ("23:50", "2 00:10"),
        ("00:30", "2 00:50"),
        ("midnight", "2 00:20"),
        ("now", "2 01:20"),
        ("Day 3 06:00", "3 06:20"),
    ],
)
def test_leaves_is_an_hour_of_that_night_or_a_date(evening, leaves, arrives):
    evening.do("wait", who="Ada", until="01:00")
    evening.do("move", who="Captain", to="Public", miles=1, leaves=leaves)
    assert time(evening, "Captain") == arrives


@pytest.mark.parametrize(("leaves", "arrives"), [("in 10 minutes", "1 18:30"), ("tomorrow 06:00", "2 06:20")])
def test_leaves_is_read_as_a_deadline_is(evening, leaves, arrives):
    evening.do("move", who="Captain", to="Public", miles=1, leaves=leaves)
    assert time(evening, "Captain") == arrives
    assert f"They left {leaves[:6]}" in evening.told


def test_nobody_leaves_before_their_own_time(evening):
    assert "already Day 1, 18:00" in evening.invalid("move", who="Captain", to="Public", leaves="17:00")
    assert "Write it like" in evening.invalid("move", who="Captain", to="Public", leaves="soonish")


@pytest.mark.parametrize("each", [False, True])
def test_a_pursuer_who_has_waited_alone_sets_out_at_his_own_time(evening, trip, each):
    trip(minutes=60)
    evening.do("wait", who="Captain", minutes=10, each=each)
    evening.do("move", who="Captain", to="Public", minutes=10)
    assert evening.last.aside == {"race": "Captain got there first, 40 min before Ada."}
