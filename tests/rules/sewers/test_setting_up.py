import pytest

FACES = {
    1: ["Lower Rainwater Drain"] * 2 + ["Upper Rainwater Drain"] * 2 + ["Tunnel", "Catacombs"],
    2: ["Walkway", "Walkway", "Hidden Passage", "Staircase", "Staircase", "Underground River"],
    3: ["Dirt Water"] + ["Old Sewer Canal"] * 2 + ["Right Sewer Canal"] * 2 + ["Left Sewer Canal"],
}


@pytest.mark.parametrize("face", range(1, 7))
def test_one_d6_places_each_manhole(bare, face):
    manholes = bare.do("setup", dice=[face] * 3)["manholes"]
    assert [manhole["sewer"] for manhole in manholes] == [FACES[number][face - 1] for number in (1, 2, 3)]
    assert bare.report["manholes"] == manholes


def test_rolled_dice_are_stored_as_they_fell(bare):
    bare.dice = [5, 6, 2]
    manholes = bare.do("setup", dice="roll")["manholes"]
    assert [manhole["street"] for manhole in manholes] == ["The Pentagram", "North Side Alley", "Street of Temples"]
    assert bare.last.as_request()["dice"] == [5, 6, 2]


@pytest.mark.parametrize("dice", [None, 3, [1, 2], [1, 2, 3, 4], [0, 1, 2], [1, 2, 7], "throw"])
def test_setting_up_takes_exactly_three_faces(bare, dice):
    assert "dice" in bare.invalid("setup", dice=dice)


def test_four_cards_start_the_pile_and_the_unnamed_lie_face_down(table):
    assert (table.report["pile"], table.report["face_down"]) == (["Helmet", "Raft"], 2)
    assert "at most 4" in table.invalid("setup", dice="roll", objects=list("ABCDE"))


def test_setting_up_again_begins_a_new_game(table):
    table.do("character", name="Thief", capacity=6)
    table.do("gain", who="Thief", objects="Wand")
    table.do("stench", who="Thief", change=5)
    table.do("followers", who="Dwarf")
    table.do("enemy", who="Thief", name="Boar", kind="animal")
    table.do("setup", dice=[6, 6, 6], objects="Armour")
    assert (table.report["pile"], table.report["face_down"], table.report["enemies"]) == (["Armour"], 3, [])
    for each in table.report["characters"]:
        assert (each["at"], each["board"], each["stench"], each["followers"], each["objects"]) == (None, None, 0, 0, [])
    assert table.character("Thief")["capacity"] == 6
    assert table.told.startswith("A new game began")


def test_the_first_setup_leaves_characters_where_they_were_put(bare):
    bare.do("character", name="Dwarf", at="Wharf")
    bare.do("setup", dice=[1, 1, 1])
    assert bare.character("Dwarf")["at"] == "Wharf"


def test_a_game_spans_sessions(table):
    before = table.report
    table.do("session")
    assert table.report == before


def test_setting_up_cannot_be_secret(bare):
    assert "GM-only" in bare.invalid("setup", dice="roll", gm_only=True)
