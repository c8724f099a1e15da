import pytest


@pytest.fixture
def lit(table):
    table.do("clock", at="21 Arodus 4723 20:00")
    table.do("counter", who="Ada", name="Oil", change=2, lasts="1 h")
    return table


def held(table, name="Ada"):
    return table.character(name)["counters"], table.character(name)["burning"]


def test_a_counter_needs_only_a_name_and_stops_at_0(table):
    assert table.do("counter", by=table.player("Ada"), who="Ada", name="Gold", change=400) == {"value": 400}
    table.do("counter", who="Ada", name="GOLD", change=-500)
    assert (held(table), table.told) == (({"Gold": 0}, {}), "Ada lost 400 Gold, and has none.")
    assert "your own character" in table.invalid("counter", by=table.player("Ada"), who="Bo", name="Gold")
    assert "how long one lasts" in table.invalid("counter", who="Ada", name="Oil", burns="always")


def test_counters_are_limited_and_can_be_removed(table):
    for number in range(48):
        table.do("counter", who="Ada", name=f"Key {number}")
    assert "at most 48" in table.invalid("counter", who="Ada", name="Gold")
    table.do("counter", who="Ada", name="key 0", remove=True)
    table.do("counter", who="Ada", name="Gold")
    assert "no counter called" in table.invalid("counter", who="Ada", name="Key 0", remove=True)


def test_food_that_is_made_to_last_longer_is_still_eaten_above_ground(lit):
    lit.do("counter", who="Bo", name="Bread", lasts=120, burns="always")
    lit.do("counter", who="Bo", name="Bread", change=0, lasts=240)
    lit.do("wait", minutes=1000)
    assert held(lit, "Bo")[0] == {"Bread": 0}


def test_running_out_is_said_once_to_the_owner_and_the_gm(lit, trip):
    lit.do("counter", who="Bo", name="Bread", lasts=120, burns="always")
    trip(by=lit.player("Bo"), who=["Ada", "Bo"], minutes=120)
    assert lit.last.aside == {"ran_out": [{"who": "Bo", "name": "Bread"}]}
    lit.do("counter", who="Ada", name="Oil")
    lit.do("encounter", who=["Ada", "Bo"], text="Rats", minutes=90)
    assert lit.last.aside == {"ran_out": [{"who": "Ada", "name": "Oil"}]}
    lit.do("encounter", who="Ada", text="More rats", minutes=90)
    assert (lit.last.aside, lit.game.timing(lit.state, lit.last).ran_out) == ({}, ())


def test_a_half_used_one_stays_half_used_when_it_is_made_to_last_longer(lit):
    lit.do("encounter", who="Ada", text="Rats", minutes=30)
    lit.do("counter", who="Ada", name="Oil", change=0, lasts=120)
    assert (held(lit), lit.told) == (({"Oil": 2}, {"Oil": 180}), "Ada has 2 Oil. One lasts 2 h underground.")
    lit.do("counter", who="Ada", name="Oil", change=0, lasts=0)
    assert held(lit) == ({"Oil": 2}, {})


@pytest.mark.parametrize(("duplicate", "into"), [("Ada", "Bo"), ("Bo", "Ada")])
def test_a_merge_adds_counters_up(lit, duplicate, into):
    lit.do("encounter", who="Ada", text="Rats", minutes=30)
    lit.do("counter", who="Bo", name="Oil")
    lit.do("counter", who="Bo", name="Gold", change=3)
    lit.do("merge", name=duplicate, into=into)
    assert held(lit, into) == ({"Oil": 3, "Gold": 3}, {"Oil": 150})
