import pytest


@pytest.fixture
def worn(table):
    """Well-worn for Ada and Bo, and one trip short for Cy."""
    table.do("tally", who=["Ada", "Bo", "Cy"], from_="Gate", to="Public", trips=9)
    table.do("tally", who=["Ada", "Bo"], from_="Public", to="Gate", trips=1)


def test_an_arrival_either_way_on_any_route_counts_for_each_traveller(trip, wear):
    trip(who=["Ada", "Bo"])
    trip(from_="Public", to="Gate", route="illicit", total=30)
    assert [wear(name) for name in ("Ada", "Bo", "Cy")] == [(2, "learning", 8), (1, "learning", 9), None]


def test_the_credit_ruling_can_leave_it_to_the_navigator(table, trip, wear):
    table.do("rulings", credit="navigator")
    trip(who=["Ada", "Bo"], navigator="Bo")
    assert (wear("Ada"), wear("Bo")[0]) == (None, 1)


@pytest.mark.usefixtures("worn")
def test_the_eleventh_trip_is_the_first_to_gain(trip):
    assert trip(who=["Cy", "Ada"], route="illicit", total=21)["dc"] == 21
    assert trip(who=["Cy", "Ada"], route="illicit", total=21)["dc"] == 10


@pytest.mark.usefixtures("worn")
def test_no_modifier_counts_on_a_well_worn_path_but_objections_do(table, trip):
    result = trip(route="discreet", miles=8, river=True, entrance="obscure", close="very_close", total=20)
    assert (result["dc"], result["well_worn"], result["exit_dice"]) == (20, True, "2d6x100")
    assert "9 miles" in trip(table.objection, miles=10)


@pytest.mark.usefixtures("worn")
@pytest.mark.parametrize(("total", "changed"), [(6, False), (5, True)])
def test_failing_by_five_makes_the_travellers_who_had_worn_it_owe(trip, wear, total, changed):
    assert trip(who=["Ada", "Cy"], route="illicit", total=total)["path_changed"] is changed
    assert wear("Ada") == ((10, "relearning", 3) if changed else (10, "well-worn", 0))
    assert (wear("Bo"), wear("Cy")) == ((10, "well-worn", 0), (9, "learning", 1))


@pytest.mark.usefixtures("worn")
def test_a_failure_at_the_full_dc_changes_no_count(trip, wear):
    assert trip(who=["Cy", "Ada"], total=-20)["path_changed"] is False
    assert wear("Ada") == (10, "well-worn", 0)


@pytest.mark.usefixtures("worn")
def test_arrivals_pay_off_a_collapse_and_another_starts_the_debt_afresh(table, trip, wear):
    table.do("collapse", from_="Gate", to="Public")
    assert trip()["dc"] == 11
    assert (wear("Ada"), wear("Bo"), wear("Cy")) == ((11, "relearning", 2), (10, "relearning", 3), (9, "learning", 1))
    table.do("tally", who="Bo", from_="Gate", to="Public", trips=5)
    table.do("collapse", from_="Public", to="Gate", who="Ada")
    assert (wear("Ada"), wear("Bo")) == ((11, "relearning", 3), (15, "well-worn", 0))


@pytest.mark.usefixtures("worn")
def test_the_numbers_of_trips_are_rulings(table, wear):
    table.do("rulings", trips_to_wear=20)
    assert wear("Ada") == (10, "learning", 10)
    table.do("rulings", trips_to_wear=5, trips_to_relearn=1)
    table.do("collapse", from_="Gate", to="Public")
    assert wear("Cy") == (9, "relearning", 1)


def test_a_tally_teaches_both_entrances_and_moves_nobody(table):
    table.do("tally", who="Ada", from_="Secret", to="Logical", trips=2)
    assert (table.character("Ada")["knows"], table.character("Ada")["at"]) == (["Logical", "Secret"], "Gate")
    assert "two different" in table.invalid("tally", who="Ada", from_="Gate", to="gate", trips=1)


def test_merging_adds_the_counts_up_and_drops_the_path_between_the_two(table, trip, wear):
    table.do("tally", who="Ada", from_="Gate", to="Public", trips=4)
    table.do("tally", who="Ada", from_="Logical", to="Public", trips=1)
    trip(to="Logical", miles=4, total=40)
    table.do("merge", name="Logical", into="Public")
    ada = table.character("Ada")
    assert (wear("Ada")[0], len(ada["paths"]), ada["at"], ada["knows"]) == (5, 1, "Public", ["Gate", "Public"])
    assert trip(miles=None)["dc"] == 14
    assert "no place called" in table.invalid("move", who="Ada", to="Logical")


@pytest.mark.usefixtures("worn")
def test_a_trip_overruled_to_arrive_changes_no_path(trip, wear):
    assert trip(total=-20, outcome="arrived", overrule="A guide turned up")["path_changed"] is False
    assert wear("Ada") == (11, "well-worn", 0)


def test_arrivals_that_are_owed_outlast_a_merge(table, wear):
    table.do("tally", who="Ada", from_="Gate", to="Logical", trips=10)
    table.do("collapse", from_="Gate", to="Logical")
    table.do("merge", name="Logical", into="Public")
    assert wear("Ada") == (10, "relearning", 3)
