import pytest


def test_meeting_the_dc_arrives_and_one_less_is_lost(table, trip):
    assert trip(total=11)["outcome"] == "arrived"
    assert table.character("Ada")["at"] == "Public"
    assert trip(who=["Bo", "Cy"], total=10)["outcome"] == "lost"
    assert [table.character("Cy")[key] for key in ("at", "lost", "heading")] == [None, True, "Public"]


def test_a_natural_one_or_twenty_is_nothing_special(trip):
    assert trip(total=None, d20=1, bonus=4)["outcome"] == "arrived"
    assert trip(total=None, d20=20, route="discreet")["outcome"] == "lost"


@pytest.mark.parametrize(
    ("roll", "total"),
    [
        ({"d20": 7}, 13),
        ({"take10": True, "aid": 2, "bonus": -1}, 19),
        ({"total": 12, "aid": 3, "bonus": 5}, 12),
        ({"d20": "roll"}, 23),
    ],
)
def test_bonuses_are_added_to_a_face_and_never_to_a_total(table, trip, roll, total):
    table.dice = [17]
    assert trip(**{"total": None} | roll)["total"] == total


@pytest.mark.parametrize(("who", "total"), [("Ada", 16), ("Bo", 11), ("Cy", 19)])
def test_engineering_is_assumed_only_when_trained_and_higher(trip, who, total):
    assert trip(who=who, total=None, take10=True)["total"] == total


def test_untrained_engineering_is_an_objection_above_dc_ten(table, trip):
    assert "needs training" in trip(table.objection, who="Bo", skill="engineering")
    assert trip(who="Bo", skill="engineering", miles=0.5)["dc"] == 10


@pytest.mark.parametrize(
    ("fields", "minutes"),
    [
        ({"miles": 3, "total": 13}, 120),
        ({"miles": 3, "total": 17}, 120),
        ({"miles": 3, "total": 18}, 80),
        ({"miles": 3, "total": 13, "pace": "hustle"}, 60),
        ({"miles": 3, "total": 13, "who": ["Ada", "Bo"]}, 180),
        ({"miles": 3, "total": 12}, 60),
        ({"miles": 3, "total": 12, "minutes": 7}, 7),
        ({"miles": 0.0625, "total": 10}, 3),
        ({"miles": 1.0125, "total": 11}, 41),
        ({"miles": 0.0625, "total": 9}, 1),
    ],
)
def test_time_is_exact_and_halves_round_up(table, trip, fields, minutes):
    assert trip(**fields)["minutes"] == minutes == table.character("Ada")["minutes"]


@pytest.mark.parametrize(
    ("ruling", "total", "speed"), [("one", 60, "1/4"), ("each", 40, "1/4"), ("each", 41, "1/2"), ("each", 90, "3/4")]
)
def test_steps_of_speed_follow_the_ruling(table, trip, ruling, total, speed):
    table.do("rulings", speed_steps=ruling)
    assert trip(route="discreet", total=total)["speed"] == speed


def test_long_trips_bring_reminders_and_nothing_more(trip):
    assert trip(pace="hustle", minutes=60)["reminders"] == trip(minutes=480)["reminders"] == []
    assert "nonlethal" in trip(pace="hustle", minutes=61)["reminders"][0]
    assert "forced march" in trip(minutes=481)["reminders"][0]


def test_the_exits_distance_is_rolled_or_typed_on_arrival_only(table, trip):
    table.dice = [2, 5, 4]
    assert trip()["feet"] == 3500
    assert trip(to="Obscure", total=30)["feet"] == 400
    assert trip(feet=120)["feet"] == 120
    assert trip(total=1, feet=120)["feet"] is None


def test_only_a_places_own_entrance_is_learnt_and_the_exit_only_on_arriving(table, trip):
    trip(who=["Ada"], entrance="logical", exit="logical", total=30)
    trip(who=["Bo"], total=1)
    trip(who=["Cy"])
    assert [table.character(name)["knows"] for name in ("Ada", "Bo", "Cy")] == [[], ["Gate"], ["Gate", "Public"]]


def test_a_move_teaches_nothing_and_counts_for_nothing(table):
    table.do("move", who="Ada", to="Logical", underground=True)
    assert [table.character("Ada")[key] for key in ("at", "knows", "paths", "minutes")] == ["Logical", [], [], 0]


def test_an_outcome_alone_needs_no_miles_and_takes_no_time(trip, wear):
    result = trip(total=None, miles=None, outcome="arrived")
    assert (result["minutes"], result["total"], wear("Ada")[0]) == (0, None, 1)


def test_an_outcome_against_the_dice_is_an_objection_and_stands_if_overruled(table, trip):
    assert "against DC 11" in trip(table.objection, total=3, outcome="arrived")
    result = trip(total=30, outcome="lost", overrule="a cave-in")
    assert (result["outcome"], result["speed"], result["minutes"]) == ("lost", "1/2", 20)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"to": "Gate"}, "somewhere else"),
        ({"navigator": "Bo"}, "one of the travellers"),
        ({"d20": 3}, "one way only"),
        ({"total": None}, "Give a total"),
        ({"to": "Bo"}, "not a place"),
        ({"to": "Nowhere", "miles": 50}, "no place called"),
        ({"miles": 50, "total": None}, "Give a total"),
    ],
)
def test_an_impossible_trip_is_invalid_even_where_it_is_also_an_objection(table, trip, fields, cause):
    assert cause in trip(table.invalid, **fields)


def test_a_trip_starts_where_the_navigator_is(table, trip):
    table.do("character", name="Di")
    assert "not known where Di is" in trip(table.invalid, who="Di", from_=None)
    trip(who=["Di", "Ada"], navigator="Ada", from_=None)
    assert table.character("Di")["paths"][0]["between"] == ["Gate", "Public"]


def test_the_result_is_one_sentence(table, trip):
    table.do("tally", who="Cy", from_="Gate", to="Public", trips=9)
    trip(who=["Ada", "Bo", "Cy"], miles=3, total=19, feet=0)
    assert table.told == (
        "Ada led Bo and Cy from Gate to Public by a Public route. "
        "Beat DC 13 by 6: three-quarter speed, 2 h at Bo's pace. Cy has worn this path in."
    )


def test_survival_is_the_usual_skill_when_trained_engineering_is_no_higher(table, trip):
    table.do("character", name="Cy", survival=9)
    trip(who="Cy", total=None, take10=True)
    assert table.last.action.skill == "survival"


def test_overruling_needs_a_reason(table, trip):
    assert "9 miles" in trip(table.objection, miles=10, overrule="  ")
