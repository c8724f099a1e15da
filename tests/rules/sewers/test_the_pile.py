import pytest


@pytest.mark.parametrize("at", ["Gold Lane", "Wharf", "Tunnel", "Sewage Exhaust"])
def test_what_is_dropped_in_the_city_or_the_sewer_is_flushed(bare, at):
    bare.do("gain", who="Dwarf", objects=["Axe", "Axe"])
    assert bare.do("drop", who="Dwarf", at=at, objects="axe") == {"flushed": True}
    assert (bare.report["pile"], bare.character("Dwarf")["objects"]) == (["Axe"], ["Axe"])


def test_elsewhere_an_object_stays_where_it_falls(bare):
    bare.do("gain", who="Dwarf", objects="Axe")
    assert bare.do("drop", who="Dwarf", at="Ruins", objects="Axe") == {"flushed": False}
    assert (bare.report["pile"], bare.character("Dwarf")["objects"]) == ([], [])


def test_nobody_has_to_keep_an_inventory(table):
    table.do("lose", who="Dwarf", objects="Potion")
    table.do("drop", who="Dwarf", objects="Wand")
    table.do("flush", objects=["wand", "Lamp"])
    assert table.report["pile"] == ["Helmet", "Lamp", "Raft", "Wand", "Wand"]
    assert table.told == "Wand and Lamp were flushed to the pile."


def test_losing_an_object_flushes_nothing(table):
    table.do("gain", who="Dwarf", objects="Axe")
    table.do("lose", who="Dwarf", objects="Axe")
    assert (table.report["pile"], table.character("Dwarf")["objects"]) == (["Helmet", "Raft"], [])


@pytest.mark.parametrize(
    ("at", "pile"), [("Wharf", ["Axe", "Axe"]), ("Tunnel", ["Axe", "Axe"]), ("Ruins", []), (None, [])]
)
def test_a_dead_characters_objects_are_dropped(bare, at, pile):
    bare.do("character", name="Dwarf", at=at)
    bare.do("gain", who="Dwarf", objects=["Axe", "Axe"])
    bare.do("retire", who="Dwarf")
    assert "retired" in bare.objection("stench", who="Dwarf")
    bare.do("return", who="Dwarf")
    assert (bare.report["pile"], bare.character("Dwarf")["objects"]) == (pile, [])


def test_the_pile_opens_to_an_ordinary_move_to_the_exhaust(table):
    assert "is not there" in table.objection("take", who="Thief", objects="Raft")
    assert "is not there" in table.objection("browse", who="Thief", objects="Axe")
    table.do("take", who="Thief", at="Sewage Exhaust", objects="raft")
    table.do("browse", who="Thief", objects="Axe")
    assert (table.report["pile"], table.report["face_down"]) == (["Axe", "Helmet"], 1)
    assert table.character("Thief")["objects"] == ["Raft"]


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("forced", {"who": "Dwarf", "at": "Wharf"}),
        ("climb", {"who": "Dwarf", "at": "Wharf", "overrule": "A rope"}),
        ("character", {"name": "Dwarf", "at": "Sewage Exhaust"}),
    ],
)
def test_arriving_any_other_way_is_enough_only_by_a_ruling(table, action, fields):
    table.do(action, **fields)
    assert "another way" in table.objection("take", who="Dwarf", at="Sewage Exhaust", objects="Raft")
    table.do("rulings", loot_when_forced=True)
    table.do("take", who="Dwarf", objects="Raft")
    assert "is not there" in table.objection("take", who="Thief", objects="Helmet")


def test_only_what_is_face_up_can_be_taken_and_that_is_not_a_matter_for_overruling(table):
    assert "Did you mean “Helmet”" in table.invalid("take", who="Dwarf", objects="Helmt")
    assert "only 1" in table.invalid("take", who="Dwarf", objects=["Raft", "raft"], overrule="Please")


def test_no_more_cards_can_be_named_than_lie_face_down(table):
    assert "only 2" in table.invalid("browse", who="Dwarf", objects=["Axe", "Axe", "Axe"])
    table.do("browse", objects=["Axe", "Axe"])
    assert "no face-down" in table.invalid("browse", objects="Axe")


def test_a_character_carries_four_and_two_swords_are_two(table):
    table.do("gain", who="Thief", objects=["Sword"] * 4)
    assert "would make 5" in table.objection("gain", who="Thief", objects="Sword")
    assert "would make 5" in table.objection("take", who="Thief", at="Sewage Exhaust", objects="Raft")
    table.do("character", name="Thief", capacity=5)
    table.do("gain", who="Thief", objects="Sword")
    assert table.character("Thief")["objects"] == ["Sword"] * 5


def test_a_mule_carries_any_number_for_as_long_as_it_is_held(table):
    table.do("gain", who="Dwarf", objects=[*"ABCDE", "mule"])
    table.do("gain", who="Dwarf", objects="F")
    table.do("lose", who="Dwarf", objects="MULE")
    assert "would make 7" in table.objection("gain", who="Dwarf", objects="G")


def test_objects_are_shown_as_first_written(table):
    table.do("gain", who="Dwarf", objects=["Épée", "epee"])
    table.do("flush", objects="EPEE")
    assert table.character("Dwarf")["objects"] == ["Épée", "Épée"]
    assert table.report["pile"][0] == "Épée"


def test_there_is_a_limit_to_names(table, monkeypatch):
    monkeypatch.setattr("campaign.rules.sewers.fields.MOST_CARDS", 2)
    monkeypatch.setattr("campaign.rules.limits.PLACES", 1)
    table.do("flush", objects="Raft")
    assert "at most 2" in table.invalid("flush", objects="Axe")
    table.do("move", who="Dwarf", to="Ruins")
    assert "at most 1" in table.invalid("move", who="Dwarf", to="Crags")


@pytest.mark.parametrize("action", ["drop", "lose"])
def test_parting_with_the_mule_reminds_of_what_cannot_be_carried(table, action):
    table.do("gain", who="Dwarf", objects=["Mule", *"ABCDEF"])
    table.do(action, who="Dwarf", objects="A")
    assert "must drop" not in table.told
    table.do(action, who="Dwarf", objects="Mule")
    assert table.told.endswith("Without a Mule, Dwarf must drop 1 more object.")
