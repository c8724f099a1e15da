import pytest

from campaign.rules.catacombs.tables import ISARN


@pytest.mark.parametrize(
    ("route", "dc", "speed"), [("public", 10, "1/2"), ("illicit", 20, "1/4"), ("discreet", 30, "1/8")]
)
def test_each_route_has_its_dc_and_speed(trip, route, dc, speed):
    result = trip(route=route, miles=0, total=dc)
    assert (result["dc"], result["speed"], result["outcome"]) == (dc, speed, "arrived")


@pytest.mark.parametrize(
    ("kind", "adds", "dice"),
    [
        ("Public", 0, "2d6x500"),
        ("Logical", 5, "2d6x250"),
        ("Unusual", 10, "2d6x100"),
        ("Obscure", 15, "1d6x100"),
        ("Secret", 20, None),
    ],
)
def test_each_end_adds_the_places_own_kind(table, trip, kind, adds, dice):
    table.do("discover", who="Ada", place=kind)
    arriving = trip(to=kind, total=50)
    assert (arriving["dc"], arriving["exit_dice"]) == (11 + adds, dice)
    assert trip(from_=kind, to="Gate")["dc"] == 11 + adds


def test_the_parts_add_up_to_the_dc(trip):
    result = trip(from_="Logical", to="Unusual", route="illicit", miles=2.5, river=True, close="close")
    assert [part["value"] for part in result["parts"]] == [20, 5, 10, 2, 5, 5]
    assert result["dc"] == 47


def test_a_trip_may_name_another_kind_but_secret_only_where_there_is_one(table, trip):
    assert trip(to="Secret", exit="logical", entrance="unusual")["dc"] == 26
    assert "no Secret entrance" in trip(table.invalid, exit="secret")
    assert "no Secret entrance" in trip(table.invalid, entrance="secret")


def test_under_the_harder_ruling_one_end_adds_and_closeness_still_does(table, trip):
    table.do("rulings", ends="harder")
    assert trip(from_="Logical", to="Unusual", close_entrance="close")["dc"] == 10 + 10 + 1 + 5
    table.do("bearings", who="Ada", total=1)
    assert trip(from_="Lost", to="Logical")["dc"] == 10 + 10 + 1


@pytest.mark.parametrize(("ruling", "miles", "dc"), [("down", 2.9, 12), ("up", 2.1, 13), ("up", 2, 12)])
def test_miles_are_rounded_by_the_ruling(table, trip, ruling, miles, dc):
    table.do("rulings", miles=ruling)
    assert trip(miles=miles)["dc"] == dc


def test_more_than_nine_miles_is_an_objection(table, trip):
    assert "9 miles across" in trip(table.objection, miles=9.01)
    assert trip(miles=9, total=19)["outcome"] == "arrived"
    assert trip(miles=12, overrule="a portal")["dc"] == 22


@pytest.mark.parametrize(
    ("to", "close", "dc", "dice"),
    [
        ("Public", "close", 16, "2d6x250"),
        ("Public", "very_close", 21, "2d6x100"),
        ("Unusual", "very_close", 31, "1d6x100"),
        ("Obscure", "close", 31, "1d6x100"),
    ],
)
def test_closeness_is_charged_as_stated_and_stops_at_the_last_row(trip, to, close, dc, dice):
    result = trip(to=to, close=close)
    assert (result["dc"], result["exit_dice"]) == (dc, dice)


def test_a_form_offers_no_step_that_buys_nothing():
    offered = [ISARN.useful_closeness(kind) for kind in ("logical", "unusual", "obscure", "secret")]
    assert offered == [["close", "very_close"], ["close"], [], []]


def test_closeness_adds_nothing_at_a_secret_end_or_from_lost(table, trip):
    table.do("discover", who="Ada", place="Secret")
    assert trip(to="Secret", close="very_close")["dc"] == 31
    table.do("bearings", who="Ada", total=1)
    assert trip(from_="Lost", miles=0, close_entrance="close", entrance="obscure")["dc"] == 20


def test_only_the_navigators_standing_counts_at_a_secret_entrance(table, trip):
    table.do("discover", who="Bo", place="Secret", associate=True)
    table.do("discover", who="Bo", place="Secret")
    assert "Ada has not found" in trip(table.objection, who=["Ada", "Bo"], to="Secret")
    assert trip(who=["Ada", "Bo"], navigator="Bo", to="Secret")["dc"] == 11
    assert trip(who="Cy", to="Secret", overrule="a map")["dc"] == 31


def test_miles_and_river_are_remembered_from_any_trip_either_way(table, trip):
    trip(miles=3, river=True, total=1)
    assert trip(who="Bo", from_="Public", to="Gate", miles=None, total=30)["dc"] == 18
    trip(who="Bo", miles=None, river=False, total=30)
    assert trip(who="Bo", miles=None)["dc"] == 13
    assert "miles are needed" in trip(table.invalid, who="Cy", to="Logical", miles=None)
