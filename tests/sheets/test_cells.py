import pytest

from campaign.exchange.imports.preview import Ask
from campaign.exchange.sheets.cells import find_order, read_date, read_yes_or_no
from campaign.exchange.sheets.names import likely_the_same, split_names
from campaign.rules.quantities import Unreadable


def test_yes_and_no_have_their_usual_spellings():
    assert all(map(read_yes_or_no, ["yes", "Y", "x", "TRUE", "1", "✔️", "Yes."]))
    assert not any(map(read_yes_or_no, ["no", "N", "FALSE", "0"]))
    with pytest.raises(Unreadable):
        read_yes_or_no("maybe")


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-03-14", "2026/3/14", "14/03/2026", "3/14/2026", "3/14/26", "14.03.2026", "14-03-2026", "20260314"),
        *("14 Mar 2026", "March 14th, 2026", "Sat, 14 March 2026", "14-Mar-26", "46095", "Sat 14/3/2026"),
        *("2026-03-14T19:30:00Z", "2026-03-14 19:30", "3/14/2026 7:30 PM", "14. 3. 2026.", "14 03 2026"),
    ],
)
def test_a_date_is_read_however_it_is_spelt(cell):
    assert f"{read_date(cell, find_order([cell])[0]):%Y-%m-%d}" == "2026-03-14"


@pytest.mark.parametrize(
    "cell", ["14 March", "March 2026", "14/3", "31/02/2026", "last week", "12", "3 Marpenoth 1492"]
)
def test_no_part_of_a_date_is_made_up(cell):
    with pytest.raises(Unreadable):
        read_date(cell, "day-first")


def test_one_plain_date_settles_its_whole_column():
    assert find_order(["03/04/2026", "03/18/2026"]) == ("month-first", "")
    assert find_order(["03/04/2026", "17/04/2026"]) == ("day-first", "")


def test_the_order_of_the_rows_is_a_clue_and_using_it_is_said():
    order, remark = find_order(["10/04/2026", "01/05/2026"])
    assert order == "day-first"
    assert "keeps them in order" in remark


def test_two_rows_of_one_day_are_still_in_order():
    assert find_order(["10/04/2026 14:00", "10/04/2026 19:00", "01/05/2026"])[0] == "day-first"


@pytest.mark.parametrize("cells", [["03/04/2026"], ["03/04/2026", "10/04/2026"], ["26-01-10"]])
def test_dates_with_no_clue_are_asked_about(cells):
    with pytest.raises(Ask, match=cells[0]):
        find_order(cells)


def test_a_date_in_the_other_order_from_its_column_is_named():
    with pytest.raises(Unreadable, match="not written day first"):
        read_date("03/18/2026", "day-first")


@pytest.mark.parametrize("cell", ["A, B, Sandy", "A;B;Sandy", "A & B + Sandy", "A, B, and Sandy", "A AND B\nSandy,"])
def test_names_are_split_on_every_usual_separator(cell):
    assert split_names(cell) == ["A", "B", "Sandy"]


def test_a_known_name_is_never_split_even_inside_a_list():
    known = {"salt and pepper", "brune, the bold"}
    assert split_names("Salt and Pepper", known) == ["Salt and Pepper"]
    assert split_names("Amiel, Brune, the Bold & SALT AND PEPPER", known) == [
        "Amiel",
        "Brune, the Bold",
        "SALT AND PEPPER",
    ]


@pytest.mark.parametrize(
    ("name", "other", "alike"),
    [
        ("Haven", "Jeggare's Haven", True),
        ("Jeggares Haven", "Jeggare's Haven", True),
        ("Pumphouse", "The Pump-house", True),
        ("Amile", "Amiel", True),
        ("Quary Gate", "Quarry Gate", True),
        ("North Gate", "South Gate", False),
        ("Cellar 1", "Cellar 2", False),
    ],
)
def test_near_matches_are_slips_and_short_forms_not_neighbours(name, other, alike):
    assert likely_the_same(name, [other]) == [other] * alike
