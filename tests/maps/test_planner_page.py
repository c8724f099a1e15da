from fractions import Fraction

import pytest

from tests.maps.city import do, id_of
from tracker.games.catacombs.planner import percent

PLANNER = "/c/isarn/planner/"


def plan(client, **query):
    return client.get(PLANNER, query).context["plan"]


def test_a_player_names_a_destination_and_gets_every_route_against_every_exit(player):
    made = plan(player, to="Wharf")
    assert (made.ends, made.distance) == (
        "Gate to Wharf",
        "2.5 miles, measured on the map. It passes under the Kantele.",
    )
    assert [way.odds.dc for way in made.ways] == [17, 22, 27, 32, 27, 32, 37, 42, 37, 42, 47, 52]
    first = made.ways[0]
    assert first.chances == {"arriving": "50%", "faster": "25%", "changing": "0%"}
    assert (first.forecast.navigator, first.forecast.time, first.faster_time) == ("Amiel", "2 h 30 min", "1 h 40 min")


@pytest.mark.parametrize(
    "asked", [{}, {"miles": "0", "river": "false", "pace": "hustle", "close": "close", "entrance": "logical", "aid": 2}]
)
def test_each_row_opens_the_trip_form_with_the_same_dc_chance_and_time(campaign, player, asked):
    do(campaign, "trip", who="Amiel", from_="Wharf", to="Gate", route="illicit", total=40)
    made = plan(player, to="Wharf", **asked)
    for way in (made.ways[0], made.ways[3], made.ways[9]):
        shown, meant = player.get(way.address).context["form"].forecast, way.forecast
        assert (shown.dc, shown.chance, shown.time) == (meant.dc, meant.chance, meant.time)


def test_the_page_gives_the_chain_and_the_attempts_to_wear_a_path_in(campaign, player):
    for end in ("Gate", "Wharf"):
        do(campaign, "tally", who="Amiel", from_=end, to="Baths", trips=10)
    page = player.get(PLANNER, {"to": "Wharf"})
    assert "2 trips get them there without being Lost <strong>100%</strong> of the time, against 50%" in page.text
    assert "keeps to Public routes" in page.text
    assert [(each.progress.title, each.prospect.attempts) for each in page.context["unworn"]] == [("Gate – Wharf", 20)]


def test_a_players_chain_avoids_a_secret_place_that_only_a_companion_knows(campaign, gm, player):
    do(campaign, "place", name="Lair", entrance="secret")
    for end in ("Gate", "Wharf"):
        do(campaign, "tally", who="Brune", from_=end, to="Lair", trips=10)
    assert [leg.ends for leg in plan(gm, to="Wharf").legs] == ["Gate to Lair", "Lair to Wharf"]
    assert [leg.ends for leg in plan(player, to="Wharf").legs] == ["Gate to Wharf"]


def test_the_gm_plans_a_public_trip_on_what_the_table_knows_and_a_secret_one_in_secret(campaign, gm):
    do(campaign, "pin", place="Wharf", x=100, y=100, gm_only=True)
    do(campaign, "character", name="Villain", at="Gate", gm_only=True)
    do(campaign, "clock", at="21 Arodus 4723")
    do(campaign, "deadline", name="The tide at [[Wharf]]", at="noon")
    public, secret = (plan(gm, who=id_of(campaign, who), to="Wharf") for who in ("Amiel", "Villain"))
    assert (public.course.miles, secret.course.miles) == (2.5, 0)
    assert ["gm_only=true" in each.ways[0].address for each in (public, secret)] == [False, True]


def test_a_player_may_plan_for_others_but_is_offered_no_form_for_them(campaign, player):
    assert plan(player, who=id_of(campaign, "Brune"), to="Wharf").ways[0].address == ""


def test_the_lost_are_planned_for_once_the_miles_are_given(campaign, player):
    do(campaign, "trip", who=["Amiel", "Brune"], to="Wharf", total=1)
    assert "Give the miles" in player.get(PLANNER, {"to": "Gate"}).text
    made = plan(player, to="Gate", miles=0)
    assert (made.ways[0].odds.dc, made.chain) == (20, None)
    assert "must take bearings" in made.objections[0]


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        ({"to": "Warf"}, "Did you mean"),
        ({"to": "Gate"}, "must end somewhere else"),
        ({"to": "Wharf", "miles": "far"}, "is not a number"),
        ({"to": "Wharf", "miles": "101"}, "100"),
        ({"to": "Wharf", "route": "scenic"}, "scenic"),
        ({"to": "Wharf", "who": "Nobody"}, "no character called"),
    ],
)
def test_a_question_that_makes_no_sense_is_answered_with_the_cause(gm, asked, why):
    page = gm.get(PLANNER, asked)
    assert page.context["plan"] is None
    assert why in page.text.partition('role="alert"')[2].partition("</div>")[0]


def test_a_chance_is_never_rounded_to_a_certainty_or_to_nothing():
    chances = [Fraction(9999, 10_000), Fraction(1, 8000), Fraction(0), Fraction(1)]
    assert list(map(percent, chances)) == ["99.9%", "under 0.1%", "0%", "100%"]


@pytest.mark.parametrize("asked", [{}, {"entrance": "logical", "close": "close", "aid": 1}])
def test_the_table_the_chain_and_the_wearing_in_give_one_answer(campaign, gm, asked):
    do(campaign, "place", name="Cellar", entrance="unusual")
    do(campaign, "place", name="Nook", entrance="obscure")
    do(campaign, "character", name="Amiel", survival=14, at="Cellar")
    page = gm.get(PLANNER, {"who": id_of(campaign, "Amiel"), "to": "Nook", "miles": 2} | asked)
    made, chance = page.context["plan"], "75%" if asked else "65%"
    assert made.ways[0].chances["arriving"] == chance
    assert (made.direct_chance, made.chain_chance, page.context["unworn"][0].chance) == (chance, chance, chance)


def test_a_city_of_very_many_ways_shows_one_route_at_a_time(campaign, gm):
    do(campaign, "house_rules", routes=[{"name": f"Way {number}", "dc": number} for number in range(60)])
    assert {way.route for way in plan(gm, to="Wharf").ways} == {"Way 0"}
    assert [way.odds.dc for way in plan(gm, to="Wharf", route="Way 9").ways] == [16, 21, 26, 31]
