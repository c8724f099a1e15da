import pytest


@pytest.mark.parametrize(("place", "dc"), [("Public", 15), ("Logical", 20), ("Unusual", 25), ("Obscure", 30)])
def test_meeting_the_dc_to_know_an_entrance_makes_it_known_for_good(table, place, dc):
    assert table.do("recall", who="Ada", place=place, total=dc - 1)["known"] is False
    assert table.do("recall", who="Ada", place=place, total=dc)["known"] is True
    table.do("recall", who="Ada", place=place, total=1)
    assert table.character("Ada")["knows"] == [place]


def test_unusual_and_obscure_entrances_need_training_in_the_skill_used(table):
    assert table.do("recall", who="Bo", place="Logical", total=20)["known"]
    assert "training" in table.objection("recall", who="Bo", place="Unusual", total=40)
    assert "training" in table.objection("recall", who="Ada", place="Obscure", total=40, skill="engineering")


def test_a_try_for_a_secret_entrance_is_an_objection_and_succeeds_if_overruled(table):
    assert "found in play" in table.objection("recall", who="Cy", place="Secret", total=99)
    assert table.do("recall", who="Cy", place="Secret", total=1, overrule="a vision")["known"]


def test_the_dwellers_bonus_adds_to_recalls_and_bearings_but_not_to_trips_or_totals(table, trip):
    assert table.do("recall", who="Cy", place="Public", d20=2)["total"] == 15
    assert table.do("recall", who="Cy", place="Public", total=2)["total"] == 2
    assert trip(who="Cy", total=None, d20=1)["total"] == 10
    assert table.do("bearings", who="Cy", d20=2) == {"total": 15, "exits": ["public"], "nearest": True}


@pytest.mark.parametrize(
    ("who", "total", "exits"),
    [
        ("Ada", 14, []),
        ("Ada", 20, ["public", "logical"]),
        ("Ada", 99, ["public", "logical", "unusual", "obscure"]),
        ("Bo", 99, ["public", "logical"]),
    ],
)
def test_bearings_find_the_exits_that_the_roll_and_training_allow(table, trip, who, total, exits):
    trip(who=who, total=1)
    assert table.do("bearings", who=who, total=total)["exits"] == exits


def test_the_lost_take_bearings_before_each_new_trip_and_any_travellers_will_do(table, trip, wear):
    party = {"who": ["Ada", "Bo"], "from_": None}
    trip(**party, total=1)
    assert "take bearings" in trip(table.objection, **party)
    table.do("bearings", who="Bo", total=0)
    assert trip(**party, total=20)["outcome"] == "lost"
    assert "take bearings" in trip(table.objection, **party)
    table.do("bearings", who="Ada", total=0)
    assert "from Lost" in trip(table.invalid, **party, miles=None)
    assert trip(**party, miles=0, total=20)["dc"] == 20
    assert (table.character("Bo")["at"], wear("Ada")) == ("Public", None)


def test_the_lost_and_the_found_do_not_act_as_each_other(table, trip):
    trip(total=1)
    table.do("bearings", who="Ada", total=15)
    assert "Bo is not Lost" in trip(table.objection, who=["Ada", "Bo"], from_="lost")
    assert "Ada is Lost" in trip(table.objection, who=["Bo", "Ada"])
    assert "Ada is Lost" in table.objection("move", who="Ada", to="Gate")
    assert "Bo is not" in table.objection("bearings", who="Bo", total=15)


def test_a_placement_ends_lost(table, trip):
    trip(total=1)
    table.do("character", name="ada", at="Logical")
    assert [table.character("Ada")[key] for key in ("at", "lost", "heading", "survival")] == ["Logical", False, None, 6]
