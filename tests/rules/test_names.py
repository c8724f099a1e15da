import pytest

from campaign.rules import limits
from campaign.rules.names import fold
from tests.rules.table import Table


@pytest.fixture
def table():
    table = Table("catacombs")
    table.do("character", name=" Désirée ")
    table.do("place", name="Lily's Sanctum")
    return table


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Désirée", "DESIREE"),
        ("De\u0301sire\u0301e", "désirée"),
        ("Lily’s", "lily's"),
        ("Lily´s", "Lily`s"),
        (" a \u00a0b ", "A B"),
        ("Straße", "STRASSE"),
        ("Ἀθῆναι", "αθηναι"),
        ("İz", "iz"),
        ("Øre", "ore"),
        ("ŉ Gat", "'n gat"),
        ("Saʿid｀s", "Sa'id's"),
    ],
)
def test_spellings_of_one_name_match(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(("one", "other"), [("カラス", "ガラス"), ("कल", "काल"), ("Ann", "Anne")])
def test_marks_that_make_another_word_are_kept(one, other):
    assert fold(one) != fold(other)


def test_a_name_is_shown_as_first_written(table):
    table.do("character", name="desiree", speed=25)
    assert [(each["name"], each["speed"]) for each in table.report["characters"]] == [("Désirée", 25)]


def test_characters_and_places_share_one_set_of_names(table):
    assert "is a character" in table.invalid("place", name="desiree")
    assert "already a place" in table.invalid("rename", name="Désirée", to="lily’s sanctum")


def test_lost_is_not_a_legal_name(table):
    assert "cannot be a name" in table.invalid("place", name=" LOST")
    assert "cannot be a name" in table.invalid("rename", name="Lily's Sanctum", to="lost")


def test_a_rename_frees_the_old_name_and_may_change_only_the_spelling(table):
    table.do("rename", name="desiree", to="Desiree")
    table.do("rename", name="desiree", to="Colette")
    assert table.told == "Desiree was renamed Colette."
    table.do("character", name="Désirée")
    assert [each["name"] for each in table.report["characters"]] == ["Colette", "Désirée"]


def test_session_numbers_follow_on_and_must_rise(table):
    assert [table.do("session", **given)["number"] for given in ({}, {"number": 7}, {})] == [1, 7, 8]
    assert "must rise" in table.invalid("session", number=8)
    table.do("session", number=limits.SESSION)
    assert "stop at" in table.invalid("session")


def test_acting_with_a_retired_character_is_an_objection_until_they_return(table):
    assert "not retired" in table.invalid("return", who="Désirée")
    table.do("retire", who="Désirée")
    assert table.character("Désirée")["retired"]
    assert "retired" in table.objection("move", who="Désirée", to="Lily's Sanctum")
    table.do("return", who="Désirée")
    table.do("move", who="Désirée", to="Lily's Sanctum")


def test_the_cast_has_a_limit(table):
    for number in range(limits.CHARACTERS - 1):
        table.do("character", name=f"Rat {number}")
    assert "at most 200 characters" in table.invalid("character", name="One more")
