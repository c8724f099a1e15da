"""Importing a sheet that was imported before."""

import pytest

from campaign.exchange.imports.batches import row_id
from campaign.exchange.imports.importer import File
from campaign.exchange.imports.preview import Choices
from campaign.exchange.sheets.importer import SheetImport
from campaign.models import Campaign
from campaign.rules.actor import COMMAND_LINE
from tests.sheets.builders import bring_in, do, gm_view, grid, read, story, trips, workbook

HEADER = "Session,Who,From,To,Result\n"
OUT, BACK, ASIDE = ",Amiel,Stair,Gate,arrived\n", ",Amiel,Gate,Stair,arrived\n", ",Amiel,Gate,Well,arrived\n"
SHEET = HEADER + "1" + OUT + OUT + BACK + "2" + OUT
COUNT = "Amiel: Gate – Stair"


@pytest.fixture
def first(campaign):
    return bring_in(campaign, SHEET, "trips.csv")


def test_two_identical_rows_are_two_trips(campaign, first):
    assert trips(campaign) == {COUNT: 4}


@pytest.mark.parametrize(
    "again",
    [SHEET, SHEET.upper().replace("ARRIVED", "Success").replace(",", ";"), workbook(Log=[["Ours"], *grid(SHEET)])],
    ids=["the same file", "respelt", "as a workbook"],
)
def test_the_same_sheet_again_adds_nothing(campaign, first, again):
    head = campaign.head
    done = bring_in(campaign, again, "copy.txt")
    assert (done.is_readable, done.rows, done.known_rows, gm_view(campaign).campaign.head) == (True, 0, 4, head)


def test_the_same_file_adds_nothing_even_if_its_columns_are_mapped_otherwise(campaign):
    sheet = "Who,From,To,Result,Weather\nAmiel,Stair,Gate,arrived,Wet"
    bring_in(campaign, sheet, columns={"Weather": "note"})
    assert bring_in(campaign, sheet).known_rows == 1
    assert trips(campaign) == {COUNT: 1}


def test_a_grown_sheet_adds_only_its_new_rows_even_when_they_repeat_the_last(campaign, first):
    done = bring_in(campaign, SHEET + OUT + "3" + BACK)
    assert (done.rows, done.known_rows) == (2, 4)
    assert story(campaign, "trip") == [(session, "trip") for session in (1, 1, 1, 2, 2, 3)]
    assert bring_in(campaign, SHEET + OUT + "3" + BACK).rows == 0


def test_a_sheet_that_ends_on_an_empty_session_grows_from_there(campaign):
    bring_in(campaign, SHEET + "3,,,,\n")
    assert bring_in(campaign, SHEET + "3,,,,\n").known_rows == 5
    bring_in(campaign, SHEET + "3,,,,\n" + BACK)
    assert story(campaign, "session", "trip")[-2:] == [(3, "session"), (3, "trip")]


def test_next_weeks_sheet_is_another_sheet_though_it_has_the_same_name_and_trips(campaign, first):
    assert bring_in(campaign, HEADER + "3" + OUT + OUT, "trips.csv").rows == 2


def test_one_sheet_that_gathers_two_earlier_ones_adds_only_the_rest(campaign, first):
    bring_in(campaign, HEADER + "3" + BACK)
    assert bring_in(campaign, SHEET + "3" + BACK + "4" + OUT).rows == 1


@pytest.mark.parametrize(
    ("sheet", "difference"),
    [
        (HEADER + "1" + OUT + ASIDE + BACK + "2" + OUT, "Changed: row 3."),
        (HEADER + "1" + OUT + OUT + BACK + "2" + ASIDE, "Changed: row 5."),
        (HEADER + "1" + OUT + ASIDE + OUT + BACK + "2" + OUT, "New among the old: row 3."),
        (HEADER + "1" + OUT + OUT + "2" + OUT, "No longer in the sheet: “Amiel"),
        (HEADER + "1" + OUT + BACK + OUT + "2" + OUT, "Moved: row"),
        (SHEET.replace("Amiel", "Amiel the Bold"), "Changed: rows 2, 3, 4 and 5."),
    ],
)
def test_anything_but_appended_rows_is_asked_about(campaign, first, sheet, difference):
    asked = bring_in(campaign, sheet, "trips.csv")
    assert asked.question.choice == "earlier"
    assert asked.differences[0].startswith(difference)
    assert trips(campaign) == {COUNT: 4}

    bring_in(campaign, sheet + "3" + BACK, "trips.csv", earlier="append")
    assert trips(campaign) == {COUNT: 5}


def test_a_row_put_in_among_the_old_is_added_once_if_the_gm_says_so(campaign, first):
    sheet = HEADER + "1" + OUT + ASIDE + OUT + BACK + "2" + OUT
    assert bring_in(campaign, sheet, earlier="insert").before_session == 2
    again = bring_in(campaign, sheet)
    assert (again.is_readable, again.rows) == (True, 0)
    assert bring_in(campaign, sheet + BACK).rows == 1
    assert trips(campaign) == {COUNT: 5, "Amiel: Gate – Well": 1}


def test_a_sheet_with_its_newest_rows_first_grows_at_the_top(campaign):
    bring_in(campaign, HEADER + "2" + BACK + "1" + OUT)
    assert bring_in(campaign, HEADER + "3" + OUT + "2" + BACK + "1" + OUT).rows == 1


def test_the_gm_may_say_that_a_like_sheet_is_another(campaign):
    sheet = "Who,From,To,Trips\nAmiel,Stair,Gate,3"
    bring_in(campaign, sheet)
    bring_in(campaign, sheet, earlier="separate")
    assert bring_in(campaign, sheet).rows == 0
    assert trips(campaign) == {COUNT: 6}


def test_an_import_taken_back_leaves_nothing_and_can_be_made_again(campaign, first):
    do(campaign, "retract", batch=first.batch)
    assert (story(campaign), gm_view(campaign).state.names) == ([], {})
    assert bring_in(campaign, SHEET, "trips.csv").rows == 4
    assert trips(campaign) == {COUNT: 4}


def test_a_row_struck_out_by_itself_does_not_come_back(campaign, first):
    do(campaign, "retract", entry=gm_view(campaign).journal.page().lines[0].id)
    bring_in(campaign, SHEET)
    assert trips(campaign) == {COUNT: 3}


def test_new_rows_follow_an_earlier_merge_and_a_later_rename(campaign):
    bring_in(campaign, SHEET, merges={"Gate": "Quarry Gate"})
    do(campaign, "rename", name="Amiel", to="Amiel the Bold")
    assert bring_in(campaign, SHEET + BACK).new_names == []
    assert trips(campaign) == {"Amiel the Bold: Quarry Gate – Stair": 5}


def test_an_import_that_is_run_again_after_a_crash_is_done_once(campaign):
    sheet = File("", b"Who,From,To,Trips\nAmiel,Stair,Gate,3")
    runs = [SheetImport(campaign, COMMAND_LINE, sheet, Choices(earlier="separate")).commit() for _ in range(2)]
    assert runs[0].batch == runs[1].batch
    assert trips(campaign) == {COUNT: 3}


@pytest.mark.parametrize("moment", ["Playing the rows", "Writing the record"])
def test_two_imports_of_one_sheet_at_once_add_it_once(campaign, moment):
    sheet = "Who,From,To,Trips\nAmiel,Stair,Gate,3"

    def overtake(done, total, step):
        if step == moment:
            bring_in(Campaign.objects.get(), sheet)

    assert not SheetImport(campaign, COMMAND_LINE, File("", sheet.encode()), Choices(), overtake).commit().batch
    assert trips(campaign) == {COUNT: 3}


@pytest.mark.parametrize(("heading", "numbers"), [("Session", "123"), ("Date", [f"2026-01-1{n}" for n in "345"])])
@pytest.mark.parametrize(("last", "session"), [(1, 2), (2, 3)])
def test_a_row_in_place_of_the_last_can_be_added_once(campaign, heading, numbers, last, session):
    start = HEADER.replace("Session", heading) + numbers[0] + OUT
    bring_in(campaign, start + numbers[1] + BACK)
    sheet = start + numbers[last] + ASIDE
    assert "add" in bring_in(campaign, sheet).question.options
    assert [bring_in(campaign, sheet, earlier="add").rows for _ in range(2)] == [1, 0]
    assert trips(campaign) == {COUNT: 2, "Amiel: Gate – Well": 1}
    assert story(campaign, "trip")[-1] == (session, "trip")


def test_a_row_is_known_by_the_digests_that_earlier_releases_stored():
    rows, _ = read(
        "Session,Date,Title,Who,From,To,Miles,Roll,Secret,Notes\n"
        "1,2026-01-16,Rats,Amiel & Brune,Stair,Gate,2.5,17,no,Wet\n,,,,,,,,yes,A plot"
    )
    assert [row_id(each.meaning, each.as_typed, "k")[:25] for each in rows] == [
        "re9616b3360d9026c2257d2ae",
        "rf5b304921ad65ea1388da470",
    ]
