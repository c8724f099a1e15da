import pytest

STRAIGHT_DOWN = {
    "The Pentagram": "Tunnel",
    "High Temple Square": "Catacombs",
    "Flask Street": "Walkway",
    "Imperial Avenue": "Hidden Passage",
    "Gold Lane": "Staircase",
    "North Side Alley": "Underground River",
    "Guilds' Street": "Dirt Water",
    "Street of Temples": "Old Sewer Canal",
    "Town Square": "Sewer Container",
    "Wharf": "Sewage Exhaust",
    "Droppings Lane": "Cesspool",
}
TWINS = {
    "South Side Alley": ("Lower Rainwater Drain", "Upper Rainwater Drain"),
    "Speakers' Corner": ("Right Sewer Canal", "Left Sewer Canal"),
}


def test_a_manhole_is_climbed_down_and_up(table):
    assert table.do("climb", who="Dwarf") == {"at": "Walkway", "board": "sewer"}
    assert table.told == "Dwarf climbed down from Flask Street. Encounter Walkway."
    assert table.do("climb", who="Dwarf") == {"at": "Flask Street", "board": "city"}


def test_under_a_street_with_two_spaces_the_manhole_joins_only_the_one_rolled(table):
    assert table.do("climb", who="Dwarf", at="South Side Alley")["at"] == "Lower Rainwater Drain"
    assert "none at Upper Rainwater Drain" in table.objection("climb", who="Dwarf", at="Upper Rainwater Drain")


def test_a_climb_with_no_manhole_follows_the_table_once_overruled(table):
    assert "needs a manhole" in table.objection("climb", who="Thief")
    assert table.do("climb", who="Thief", overrule="A rope")["at"] == "Droppings Lane"


@pytest.mark.parametrize("overrule", [None, "A rope"])
@pytest.mark.parametrize("at", ["Speakers' Corner", "Crags"])
def test_a_climb_that_the_table_cannot_answer_is_invalid(table, at, overrule):
    assert "no manhole" in table.invalid("climb", who="Thief", at=at, overrule=overrule)


def test_nobody_climbs_before_the_board_is_set_up(bare):
    assert "set up" in bare.invalid("climb", who="Dwarf", at="Flask Street")


@pytest.mark.parametrize(("street", "sewer"), STRAIGHT_DOWN.items())
def test_a_forced_move_follows_the_table_both_ways(bare, street, sewer):
    assert bare.do("forced", who="Dwarf", at=street)["at"] == sewer
    assert bare.do("forced", who="Dwarf")["at"] == street
    assert "to" not in bare.last.as_request()


@pytest.mark.parametrize(("street", "twins"), TWINS.items())
def test_being_forced_from_a_street_with_two_spaces_asks_which_even_at_a_manhole(table, street, twins):
    for sewer in twins:
        assert sewer in table.invalid("forced", who="Dwarf", at=street)
        assert table.do("forced", who="Dwarf", at=street, to=sewer)["at"] == sewer
        assert table.do("forced", who="Dwarf")["at"] == street


def test_a_card_may_force_someone_anywhere(bare):
    assert bare.do("forced", who="Dwarf", to="Tunnel")["board"] == "sewer"
    assert bare.do("forced", who="Dwarf", to="Chapel")["board"] == "elsewhere"
    assert "Nothing is known" in bare.invalid("forced", who="Dwarf")


def test_the_board_of_a_forced_move_is_its_destinations(table):
    table.do("move", who="Dwarf", to="Bank", board="city")
    assert table.do("forced", who="Dwarf", at="Bank", to="Rat Nest", board="sewer")["board"] == "sewer"
    assert table.state.space("Bank").board == "city"


@pytest.mark.parametrize(
    ("who", "to", "way"), [("Dwarf", "Walkway", "into"), ("Thief", "Wharf", "out of"), ("Thief", "Crags", "out of")]
)
def test_an_ordinary_move_neither_enters_nor_leaves_the_sewer(table, who, to, way):
    assert f"{way} the Sewer" in table.objection("move", who=who, to=to)
    assert table.do("move", who=who, to=to, overrule="Teleport")["at"] == to


def test_a_first_move_or_a_placement_may_be_anywhere(bare):
    assert bare.do("move", who="Dwarf", to="Tunnel")["board"] == "sewer"
    bare.do("character", name="Dwarf", at="Wharf")
    assert bare.character("Dwarf")["board"] == "city"


def test_distance_is_never_checked(table):
    assert table.do("move", who="Thief", to="Tunnel")["at"] == "Tunnel"
    assert table.do("move", who="Dwarf", to="Crown of Command")["board"] == "elsewhere"


def test_a_printed_space_is_on_its_own_board_however_it_is_spelt(table):
    assert table.do("move", who="Dwarf", to=" GUILDS’ street", board="sewer") == {
        "at": "Guilds' Street",
        "board": "city",
    }


def test_another_space_is_on_the_board_last_given_and_shown_as_first_written(table):
    assert table.do("move", who="Dwarf", to="Café")["board"] == "elsewhere"
    table.do("move", who="Dwarf", to="cafe", board="city")
    table.do("move", who="Dwarf", to="Wharf")
    assert table.do("move", who="Dwarf", to="CAFE") == {"at": "Café", "board": "city"}


NEEDING_A_SPACE = [
    ("climb", {}),
    ("forced", {}),
    ("drop", {"objects": "Axe"}),
    ("enemy", {"name": "Imp", "kind": "other"}),
]


@pytest.mark.parametrize(("action", "fields"), NEEDING_A_SPACE)
def test_some_actions_need_a_position(table, action, fields):
    table.do("character", name="Monk")
    assert "not on a space" in table.invalid(action, who="Monk", **fields)


@pytest.mark.parametrize(("action", "fields"), [*NEEDING_A_SPACE, ("take", {"objects": "Raft"})])
def test_the_move_that_comes_first_is_an_ordinary_one(table, action, fields):
    assert "into the Sewer" in table.objection(action, who="Dwarf", at="Sewage Exhaust", **fields)
    assert table.character("Dwarf")["at"] == "Flask Street"
