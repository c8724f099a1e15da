"""However a sheet was saved, it reads as the clean one does, or the cause is named."""

import csv
import datetime
import io
import re
import zipfile

import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from campaign.exchange.imports.preview import Ask
from campaign.exchange.imports.text import MAX_BYTES
from campaign.exchange.sheets import files
from campaign.exchange.sheets.vocabulary import hints_for
from campaign.rules.game import all_games, get_game
from campaign.rules.refusals import Invalid
from tests.sheets.builders import actions, delimited, grid, problems, read, workbook

TRIP = [["Who", "From", "To", "Result"], ["Désirée", "Jeggare’s Haven", "Gate", "arrived"]]


def respelt(rows, pattern, spell):
    return [[spell(cell) if re.fullmatch(pattern, cell) else cell for cell in row] for row in rows]


def dated(rows, spelling):
    return respelt(rows, r"\d{4}-\d\d-\d\d", lambda cell: format(datetime.date.fromisoformat(cell), spelling))


def typed(rows):
    return respelt(rows, r"[\d.]+|\d{4}-\d\d-\d\d", lambda c: datetime.date.fromisoformat(c) if "-" in c else float(c))


SAVED_AS = {
    "semicolons": lambda rows: delimited(rows, ";"),
    "tabs": lambda rows: delimited(rows, "\t"),
    "bars": lambda rows: delimited(rows, "|"),
    "all quoted": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL),
    "old Mac line ends": lambda rows: delimited(rows, lineterminator="\r"),
    "a separator hint": lambda rows: b"sep=;\r\n" + delimited(rows, ";"),
    "a code fence": lambda rows: b"```csv\n" + delimited(rows) + b"```\n",
    **{
        encoding: lambda rows, encoding=encoding: delimited(rows, "\t", encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "windows-1252")
    },
    "decimal commas": lambda rows: delimited(respelt(rows, r"\d+\.\d+", lambda cell: cell.replace(".", ",")), ";"),
    "units": lambda rows: delimited(respelt(rows, r"\d+\.\d+", lambda cell: f"{cell} mi")),
    "ticks": lambda rows: delimited(respelt(rows, "yes", lambda cell: "x")),
    "shouted headings": lambda rows: delimited([[heading.upper() for heading in rows[0]], *rows[1:]]),
    "stray spaces": lambda rows: delimited(respelt(rows, ".*", lambda cell: f" {cell}\u00a0 ")),
    "dashes for blanks": lambda rows: delimited(respelt(rows, "", lambda cell: "–")),
    "empty rows": lambda rows: delimited([each for row in rows for each in (row, [], [""] * len(row))]),
    "a header on row 10": lambda rows: delimited([["Our campaign, so far"], ["Date", "today"], *[[]] * 7, *rows]),
    "the header repeated": lambda rows: delimited([*rows[:3], rows[0], *rows[3:]]),
    "a totals row": lambda rows: delimited([*rows, ["Total", "", "", "12.5"]]),
    "columns reversed": lambda rows: delimited([row[::-1] for row in rows]),
    **{
        spelling: lambda rows, spelling=spelling: delimited(dated(rows, spelling))
        for spelling in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%A, %B %d, %Y")
    },
    "XLSX": lambda rows: workbook(Log=typed(rows)),
    "XLSX of text": lambda rows: workbook(Log=rows),
    "XLSX with other tabs": lambda rows: workbook(About=[["Read me"]], Log=[[], *(["", *r] for r in rows)], Loot=[[1]]),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("game", [game.key for game in all_games()])
def test_each_way_of_saving_the_example_reads_as_the_clean_file_does(game, saved_as):
    clean = hints_for(get_game(game)).example.replace("Brune", "Brüné")
    assert actions(SAVED_AS[saved_as](grid(clean)), game) == actions(clean, game)


@pytest.mark.parametrize(
    ("encoding", "name"), [("windows-1251", "Амиэль"), ("mac-roman", "Désirée"), ("cp932", "アミエル")]
)
def test_a_file_that_is_not_unicode_is_offered_in_the_other_encodings(encoding, name):
    sheet = delimited([TRIP[0], [name, "Stair", "Gate", "arrived"]], encoding=encoding)
    assert read(sheet)[1].encoding.options[encoding].startswith(name)
    assert actions(sheet, encoding=encoding)[0]["who"] == name


@pytest.mark.parametrize("note", ["traitor", "Hélène", "Амиэль", "½"])
def test_nothing_is_said_of_a_unicode_files_encoding(note):
    assert read(f"Action,Title,Secret,Notes\nsession,Plot,yes,{note}\n")[1].encoding is None


def test_letters_that_windows_1252_does_not_have_are_asked_about():
    with pytest.raises(Ask) as asked:
        read(delimited([TRIP[0], ["Šťastný", "Stair", "Gate", "arrived"]], encoding="windows-1250"))
    assert asked.value.question.options["windows-1250"].startswith("Šťastný")


def test_a_file_in_two_encodings_shows_its_mangled_letters():
    assert "DÃ©sir" in read(delimited(TRIP) + delimited(TRIP[1:], encoding="windows-1252"))[1].encoding.text


def test_a_quote_left_open_does_not_swallow_the_rows_below():
    with pytest.raises(Invalid, match="Row 2 opens a quote"):
        read('Who,To,Notes\nAmiel,Gate,"oh no\nBrune,Gate,\nColette,Gate,"fine"\n')


def test_pasted_cells_may_start_with_a_quote_or_span_lines():
    pasted = 'Who\tTo\tNotes\nAmiel\tGate\t"Run!" she said\nBrune\tGate\t"one\ntwo"\n'
    assert [action["note"] for action in actions(pasted)] == ['"Run!" she said', "one\ntwo"]


def test_an_unquoted_decimal_comma_does_not_shift_the_row_unnoticed():
    assert "more cells than the header" in problems("Who,To,Miles,Roll,Notes\nAmiel,Gate,2,5,17,\n")["2"]


def test_a_cell_merged_downward_belongs_to_each_of_its_rows():
    rows = [["Who", "To", "Route"], ["Amiel", "Gate", "Illicit"], ["Amiel", "Stair"], ["Amiel", "Gate"]]
    assert [each.get("route") for each in actions(workbook(["C2:C3"], Log=rows))] == ["illicit", "illicit", None]


def test_a_formula_that_was_never_worked_out_is_not_read_as_a_blank():
    assert "formula" in problems(workbook(Log=[["Who", "To", "Miles"], ["Amiel", "Gate", "=1+1"]]))["2"]


def test_two_tabs_that_both_look_like_play_are_asked_about():
    book = workbook(Trips=TRIP, Places=[["Name", "Entrance"], ["Gate", "Logical"]], Summary=TRIP)
    with pytest.raises(Ask, match="Which tabs"):
        read(book)
    rows, preview = read(book, tabs=["trips", "Places"])
    assert [(row.label, row.request["action"]) for row in rows] == [("2 of Places", "place"), ("2 of Trips", "trip")]
    assert preview.left_out == ["The tab “Summary”."]


def test_cells_that_share_one_long_text_count_toward_the_unpacked_size(monkeypatch):
    monkeypatch.setattr("campaign.exchange.sheets.files.MAX_UNPACKED_BYTES", 200_000)
    plain = zipfile.ZipFile(io.BytesIO(workbook(Log=[["Who", "Notes"], *[["Amiel", "long"]] * 50])))
    strings = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"a" * 10_000}</t></si></sst>'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as package:
        package.writestr("xl/sharedStrings.xml", strings)
        for name in plain.namelist():
            part = plain.read(name).decode().replace('t="inlineStr"><is><t>long</t></is>', 't="s"><v>0</v>')
            listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
            package.writestr(name, part.replace("</Types>", listed))
    assert len(data.getvalue()) < 200_000
    with pytest.raises(Invalid, match="unpacks to more than"):
        read(data.getvalue())


def zipped(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr(name, content)
    return data.getvalue()


REFUSED = {
    "The sheet is empty": lambda: b"\n , ,\n",
    "nothing below the header": lambda: b"Who,To\n",
    "No heading in row 1": lambda: b"a,b\n1,2\n",
    "a PDF": lambda: b"%PDF-1.7",
    "old Excel": lambda: b"\xd0\xcf\x11\xe0\xa1",
    "not text": lambda: bytes(range(256)),
    "not an XLSX": lambda: zipped("content.xml", "<a/>"),
    "damaged or cut off": lambda: workbook(Log=TRIP)[:-200],
    "larger than 10 MB": lambda: b"a" * (MAX_BYTES + 1),
    "unpacks to more than": lambda: zipped("xl/workbook.xml", bytes(files.MAX_UNPACKED_BYTES + 1)),
    "past row 50,000": lambda: b"Who,To\n" + b"a,b\n" * files.MAX_ROWS,
    "more than 100 columns": lambda: b"Who," * 200,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(cause):
    with pytest.raises(Invalid, match=cause):
        read(REFUSED[cause]())


def rewritten(book, *replacements):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as package, zipfile.ZipFile(data, "w") as copy:
        for name in package.namelist():
            content = package.read(name).decode()
            for old, new in replacements:
                content = content.replace(old, new)
            copy.writestr(name, content)
    return data.getvalue()


def test_a_carriage_return_that_excel_escaped_is_a_line_break():
    book = rewritten(workbook(Log=[["Notes", "Who"], ["one|\ntwo|three"]]), ("|", "_x000D_"))
    assert actions(book) == [{"action": "note", "text": "one\ntwo\nthree"}]


def test_a_strict_open_xml_workbook_is_read():
    strict = rewritten(
        workbook(Log=TRIP),
        (SHEET_MAIN_NS, "http://purl.oclc.org/ooxml/spreadsheetml/main"),
        ("http://schemas.openxmlformats.org/officeDocument/2006/", "http://purl.oclc.org/ooxml/officeDocument/"),
        ("<workbook ", '<workbook conformance="strict" '),
    )
    assert actions(strict) == actions(delimited(TRIP))
