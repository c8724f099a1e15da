import pytest

ROWS = [
    (0, None, 0, []),
    (1, 2, 0, []),
    (2, 1, 0, []),
    (3, 0, -1, []),
    (4, 0, -2, []),
    (5, 0, -3, ["animal"]),
    (6, 0, -4, ["animal", "monster"]),
    (9, 0, -4, ["animal", "monster"]),
]


@pytest.mark.parametrize(("markers", "most", "combat", "evaded_by"), ROWS)
def test_each_number_of_markers_has_its_row(table, markers, most, combat, evaded_by):
    row = {"stench": markers, "max_followers": most, "combat": combat, "evaded_by": evaded_by}
    assert table.do("stench", who="Thief", change=markers or -1) == row | {"discarded": 0}
    assert row.items() <= table.character("Thief").items()


def test_counts_never_go_below_zero(table):
    assert table.do("stench", who="Thief", change=-3)["stench"] == 0
    assert table.do("followers", who="Thief", change=-3) == {"followers": 0}
    table.do("followers", who="Thief")
    table.do("stench", who="Thief")
    assert (table.character("Thief")["stench"], table.character("Thief")["followers"]) == (1, 1)


def test_followers_over_the_limit_are_discarded_for_good(table):
    table.do("followers", who="Thief", change=4)
    assert [table.do("stench", who="Thief")["discarded"] for _ in range(3)] == [2, 1, 1]
    assert table.told == "Thief gained 1 stench marker, and has 3. Discard 1 follower. Combat -1, not psychic."
    table.do("wash", who="Thief")
    assert table.character("Thief")["followers"] == 0


@pytest.mark.parametrize(("change", "discarded"), [(1, 3), (-1, 1), (-2, 0)])
def test_followers_allowed_past_the_limit_stay_until_the_stench_changes(table, change, discarded):
    table.do("stench", who="Thief", change=2)
    table.do("followers", who="Thief")
    assert "at most 1 follower" in table.objection("followers", who="Thief")
    table.do("followers", who="Thief", change=3, overrule="They have no noses")
    assert table.do("followers", who="Thief", change=-1) == {"followers": 3}
    assert table.do("stench", who="Thief", change=change)["discarded"] == discarded


@pytest.mark.parametrize(
    ("evasion", "markers", "evading"),
    [
        ("cumulative", 4, []),
        ("cumulative", 5, ["animal"]),
        ("cumulative", 6, ["animal", "monster"]),
        ("row_only", 5, ["animal"]),
        ("row_only", 6, ["monster"]),
        ("row_only", 8, ["monster"]),
    ],
)
def test_who_evades_follows_the_ruling(table, evasion, markers, evading):
    table.do("rulings", evasion=evasion)
    table.do("stench", who="Thief", change=markers)
    kinds = ("animal", "monster", "other")
    assert [kind for kind in kinds if table.do("enemy", who="Thief", name=kind, kind=kind)["evaded"]] == evading


def test_an_evading_card_stays_on_its_space_until_it_is_fought_there(table):
    table.do("stench", who="Thief", change=5)
    table.do("enemy", who="Thief", name="Boar", kind="animal")
    table.do("enemy", who="Thief", name="BOAR", kind="animal")
    table.do("enemy", who="Dwarf", name="Boar", kind="animal")
    assert table.report["enemies"] == [{"name": "Boar", "at": "Cesspool"}]
    table.do("stench", who="Thief", change=-1)
    assert table.do("enemy", who="Thief", name="boar", kind="animal") == {"evaded": False, "combat": -2}
    assert table.told == "Thief met Boar at Cesspool. Fight it, and clear its card. Combat -2, not psychic."
    assert table.report["enemies"] == []


def test_water_removes_every_marker(table):
    table.do("stench", who="Thief", change=8)
    clean = {"stench": 0, "max_followers": None, "combat": 0, "evaded_by": [], "discarded": 0}
    assert table.do("wash", who="Thief", water="Underground River") == clean
    assert table.character("Thief")["stench"] == 0


@pytest.mark.parametrize("water", ["Wharf", "the wharf", "SEWAGE EXHAUST"])
def test_the_wharf_and_the_exhaust_are_not_water(table, water):
    assert "does not count" in table.objection("wash", who="Thief", water=water)


def test_where_someone_stands_never_changes_their_stench(table):
    table.do("stench", who="Thief", change=2)
    for space in ("Underground River", "Cesspool", "Sewage Exhaust"):
        table.do("move", who="Thief", to=space)
        assert table.character("Thief")["stench"] == 2
    assert table.do("wash", who="Thief")["stench"] == 0


@pytest.mark.parametrize(
    ("action", "some", "none"),
    [
        ("stench", "Dwarf shed 2 stench markers, and has none.", "Dwarf had no stench to shed."),
        ("followers", "Dwarf lost 2 followers, and has none.", "Dwarf had no followers to lose."),
    ],
)
def test_nobody_is_said_to_lose_more_than_they_had(table, action, some, none):
    table.do(action, who="Dwarf", change=2)
    for sentence in (some, none):
        table.do(action, who="Dwarf", change=-5)
        assert table.told.startswith(sentence)


def test_a_change_of_nothing_is_refused(table):
    assert "change of 0" in table.invalid("stench", who="Thief", change=0)
