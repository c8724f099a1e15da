"""Sessions, however a sheet numbers, labels or dates them."""

import datetime

import pytest

from tests.sheets.builders import actions, bring_in, gm_view, read, workbook


def sheet(heading, *cells):
    return f"{heading};Notes\n" + "".join(f"{cell};Something\n" for cell in cells)


def sessions(sheet, *fields):
    return [tuple(each.get(name) for name in fields) for each in actions(sheet) if each["action"] == "session"]


@pytest.mark.parametrize(
    "night",
    [
        sheet("Date", "2026-03-14 23:40", "2026-03-15 00:20", "2026-03-15T01:05:00Z"),
        sheet("Date", "14 Mar 2026 11:40 pm", "15 Mar 2026 12:20 AM"),
        sheet("Date", "46095.986", "46096.014"),
        workbook(Log=[["Date", "Notes"], *([datetime.datetime(2026, 3, *at), "Dark"] for at in ((14, 23), (15, 1)))]),
    ],
    ids=["ISO", "in words", "serials", "workbook"],
)
def test_rows_past_midnight_are_of_the_same_night(night):
    assert sessions(night, "date") == [("2026-03-14",)]
    assert read(night)[1].remarks[0].startswith("Past midnight")


def test_six_hours_apart_is_another_session():
    nights = sheet("Date", "2026-03-14 23:40", "2026-03-15 00:20", "2026-03-15 06:20", "2026-03-16")
    assert sessions(nights, "date") == [("2026-03-14",), ("2026-03-15",), ("2026-03-16",)]


@pytest.mark.parametrize("cell", ["Ep. 3", "Episode 3", "E03", "S3", "Game #3", "3rd", "3.0"])
def test_a_number_is_read_past_the_word_before_it(cell):
    assert (sessions(sheet("Session", cell), "number", "title"), read(sheet("Session", cell))[1].remarks) == (
        [(3, None)],
        [],
    )


def test_a_part_of_a_session_stays_in_it_and_the_preview_says_so():
    parts = sheet("Session", "3", "3b", "3 (cont.)", "4", "4.5", "5 part 1")
    assert sessions(parts, "number") == [(3,), (4,), (5,)]
    assert "“4.5” is read as part of session 4: row 6." in read(parts)[1].remarks


def test_labels_are_numbered_in_order_and_become_titles(campaign):
    labelled = sheet("Session", "C2E001", "", "C2E001", "C2E002")
    assert "numbered in order" in bring_in(campaign, labelled).remarks[0]
    assert bring_in(campaign, labelled + "C2E002;More\nC3E001;Something\n").rows == 2
    assert [item.text for item in gm_view(campaign).journal.all() if item.action == "session"] == [
        "Session 1 began: C2E001",
        "Session 2 began: C2E002",
        "Session 3 began: C3E001",
    ]


def test_a_label_keeps_its_session_through_a_new_date_and_leads_its_title():
    labelled = sheet("Session;Title;Date", "C2E1;Rats;2026-03-14", "C2E1;Rats;2026-03-21")
    assert sessions(labelled, "title") == [("C2E1: Rats",)]


def test_a_label_with_no_number_to_spare_and_a_range_are_part_of_the_session_they_follow():
    assert sessions(sheet("Session", "2", "One-shot", "3", "4-5", "6"), "number") == [(2,), (3,), (4,), (6,)]
    assert read(sheet("Session", "2", "One-shot", "3"))[1].remarks == [
        "“One-shot” is read as part of session 2: row 3."
    ]
    assert sessions(sheet("Session", "2", "One-shot", "4"), "number", "title")[1] == (3, "One-shot")


@pytest.mark.parametrize(
    "newest_first",
    [
        "Session,Notes\n2,d\n2,c\n1,b\n1,a",
        "Session,Notes\n2,c\n,d\n1,a\n,b",
        "Who,Notes\nSession 2\n,c\n,d\nSession 1\n,a\n,b",
        "Date,Notes\n2026-03-21,d\n2026-03-21,c\n2026-03-14,b\n2026-03-14,a",
        "Date,Notes\n2026-03-21 22:00,d\n2026-03-21 21:00,c\n2026-03-15 00:10,b\n2026-03-14 23:00,a",
        "Session,From,To,Notes\n2,Mill,Gate,c\n2,Gate,Well,d\n1,Stair,Gate,a\n1,Gate,Mill,b",
    ],
)
def test_a_sheet_with_its_newest_rows_first_is_read_in_the_order_of_play(newest_first):
    assert [each.get("text") or each.get("note") for each in actions(newest_first)] == [None, "a", "b", None, "c", "d"]
    assert "from the bottom up" in read(newest_first)[1].remarks[0]
