"""A file as tabs of text, within the limits: CSV, TSV, pasted cells or XLSX, told apart by content and not by name."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from campaign.exchange.imports.preview import Question
from campaign.exchange.imports.text import MEGABYTE, ZIP, check_size, decode
from campaign.rules.refusals import Invalid

# Each limit is far above a real campaign's.
MAX_UNPACKED_BYTES = 50 * MEGABYTE
MAX_ROWS = 50_000
MAX_COLUMNS = 100
MAX_TABS = 100
MAX_VALUE = 2000  # characters in any cell but a note

COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
ODD_SPACES = re.compile(r"[\u00a0\u2009\u202f]")
FORMULA_GUARD = re.compile(r"""(?:^|(?<=[;\t\n]))'(?=[ \u3000"]*[=+\-@＝＋－＠])""")  # as our own CSV has it
DASHES = "-–—"

OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook, or one with a password",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"<?xml": "an XML file",
    b"<!DOCTYPE": "a web page",
    b"<html": "a web page",
}

SEPARATORS = "\t,;|"
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
CODE_FENCE = re.compile(r"```\w*\s*")
LINE_END = re.compile(r"[\r\n]")
SAMPLE_CHARACTERS = 50_000
SAMPLE_ROWS = 60

# openpyxl's streaming reader passes over both of these, and each would turn a value into a blank.
MERGED_RANGE = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
FORMULA_WITH_NO_VALUE = re.compile(
    rb'<c r="[A-Z]{1,3}(\d{1,7})"(?: s="\d+")?(?: t="n")?><f[^<]{0,9000}</f>(?:<v ?/>|<v></v>)?</c>'
)
ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")  # as Excel writes a carriage return
NOT_WORKED_OUT = "A formula has never been worked out. Open the workbook and save it again."
FAR_CELL_WITH_VALUE = re.compile(rb'c r="[A-Z]{1,3}(\d{5,20})"[^<>/]{0,99}><[^/]')
# Strict Open XML says the same things under other namespaces, in which openpyxl finds no tabs.
STRICT = b"http://purl.oclc.org/ooxml/"
STRICT_NAMESPACE = re.compile(re.escape(STRICT) + rb"(spreadsheetml|officeDocument|drawingml)/")
USUAL_NAMESPACE = rb"http://schemas.openxmlformats.org/\1/2006/"


def check_row(number: int) -> None:
    if number > MAX_ROWS:
        raise Invalid(f"The sheet goes on past row {MAX_ROWS:,}. Split it, and import the parts in order.")


@dataclass
class Tab:
    name: str
    rows: dict[int, list[str]] = field(default_factory=dict)  # by the number a spreadsheet shows; none is empty
    faults: dict[int, str] = field(default_factory=dict)  # rows that the file itself gets wrong, and how
    separator: str = ""
    encoding: Question | None = None  # how a file that is not Unicode was read

    def add(self, number: int, cells: list[str]) -> None:
        check_row(number)
        if any(cells[MAX_COLUMNS:]):
            raise Invalid(f"Row {number} has more than {MAX_COLUMNS} columns. Delete the ones that you don’t need.")
        cells = [tidy(cell) if cell else "" for cell in cells[:MAX_COLUMNS]]
        if any(cells):
            self.rows[number] = cells


def tidy(cell: str) -> str:
    """What a person sees in the cell. A dash is how people write "nothing"."""
    if not (cell.isascii() and cell.isprintable()):
        cell = INVISIBLE.sub("", COLOUR_CODES.sub("", cell.replace("\r\n", "\n").replace("\r", "\n")))
        cell = unicodedata.normalize("NFC", ODD_SPACES.sub(" ", cell))
    cell = FORMULA_GUARD.sub("", cell.strip())
    return cell if cell.strip(DASHES) else ""


def read_tabs(data: bytes, count_headings: Callable[[list[str]], int], encoding: str = "") -> list[Tab]:
    """Every tab with something in it."""
    check_size(len(data))
    for signature, kind in OTHER_FILES.items():
        if data.startswith(signature):
            raise Invalid(f"This is {kind}. Save the sheet as XLSX or CSV, or paste its cells.")
    if data.startswith(ZIP):
        tabs = read_workbook(data)
    else:
        text, read_as = decode(data, encoding)
        tabs = [replace(read_delimited(text, count_headings), encoding=read_as)]
    if not any(tab.rows for tab in tabs):
        raise Invalid("The sheet is empty.")
    return [tab for tab in tabs if tab.rows]


def read_delimited(text: str, count_headings: Callable[[list[str]], int]) -> Tab:
    """`count_headings` says how much a row looks like a header, which is the best clue to the separator."""
    if hint := SEPARATOR_HINT.match(text):
        text = text[hint.end() :]
    # Spreadsheets can save thousands of empty rows below the last, which should not count against the limit.
    if end := LINE_END.search(text, len(text.rstrip(SEPARATORS + " \r\n"))):
        text = text[: end.start()]
    sample = text[:SAMPLE_CHARACTERS]
    tab = Tab("", separator=max(SEPARATORS, key=lambda separator: _fit(sample, separator, count_headings)))
    for number, cells in enumerate(_records(text, tab.separator), 1):
        if not (cells and CODE_FENCE.fullmatch(cells[0])):
            tab.add(number, cells)
    return tab


def _fit(sample: str, separator: str, count_headings: Callable[[list[str]], int]) -> tuple[int, int, int]:
    """How well a separator suits: the headings it reveals, then the rows that agree on a width, then that width."""
    rows: list[list[str]] = []
    with suppress(Invalid):
        rows.extend(cells[:MAX_COLUMNS] for cells in islice(_records(sample, separator), SAMPLE_ROWS))
    rows = [cells for cells in rows if len(cells) > 1]
    if not rows:
        return 0, 0, 0
    [(width, agreeing)] = Counter(map(len, rows)).most_common(1)
    return max(map(count_headings, rows)), agreeing, width


def _records(text: str, separator: str) -> Iterator[list[str]]:
    """Strict about quotes only where a stray one would swallow the rows below it."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=None):
            taken.append(line)
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    while True:
        number += 1
        taken.clear()
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            if sum(map(len, taken)) >= csv.field_size_limit():
                raise Invalid(f'Row {number} is too long to read. Look for a quote (") that is never closed.') from None
            if separator == "\t":  # Spreadsheets copy a cell that starts with a quote just as it is.
                number += len(taken) - 1
                yield from (line.split("\t") for line in taken)
            elif len(taken) == 1 and taken[0].count('"') % 2 == 0:
                yield next(csv.reader(taken, delimiter=separator, skipinitialspace=True))
            else:
                raise Invalid(f'Row {number} opens a quote (") that is never closed.') from None


def read_workbook(data: bytes) -> list[Tab]:
    import openpyxl  # It takes 9 MB that few processes need, so it is imported only where it is used.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            # zipfile never reads past the size that a member declares, so the sum can be trusted.
            _check_unpacked(sum(member.file_size for member in package.infolist()))
            if "xl/workbook.xml" not in package.namelist():
                raise Invalid("This is not an XLSX workbook. Open it in your spreadsheet, and save it as XLSX or CSV.")
            if STRICT in package.read("xl/workbook.xml"):
                data = _in_usual_namespaces(package)
        with zipfile.ZipFile(io.BytesIO(data)) as package, warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            return _read_tabs(workbook, package)
    except Invalid:
        raise
    except Exception as error:  # For a damaged file openpyxl raises whatever its parsers happen to.
        raise Invalid("The workbook is damaged or cut off. Open it, and save it again as XLSX or CSV.") from error


def _in_usual_namespaces(package: zipfile.ZipFile) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as copy:
        for name in set(package.namelist()):
            copy.writestr(name, STRICT_NAMESPACE.sub(USUAL_NAMESPACE, package.read(name)))
    return data.getvalue()


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Invalid(f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB. Save one tab as CSV.")


def _read_tabs(workbook: Any, package: zipfile.ZipFile) -> list[Tab]:
    if len(workbook.worksheets) > MAX_TABS:
        raise Invalid(f"The workbook has more than {MAX_TABS} tabs. Copy the ones that you need into a new one.")
    tabs: list[Tab] = []
    rows = characters = 0
    for sheet in workbook.worksheets:
        tabs.append(tab := Tab(sheet.title))
        source = package.read(sheet._worksheet_path)
        for number, cells in _filled_rows(sheet, source):
            # Cells can share one long text, so the size of the package does not bound the size of the cells.
            rows, characters = rows + 1, characters + sum(map(len, cells))
            _check_unpacked(characters)
            tab.add(number, cells)
            if rows > MAX_ROWS:
                raise Invalid(f"The tabs have more than {MAX_ROWS:,} rows between them. Save each one as CSV.")
        _fill_merged_cells(tab, source)
        tab.faults = dict.fromkeys(map(int, FORMULA_WITH_NO_VALUE.findall(source)), NOT_WORKED_OUT)
    return tabs


def _filled_rows(sheet: Any, source: bytes) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs write the wrong size, which would cut the sheet short.
    # A far row that only has a style is common, and walking all the way to it would be slow.
    check_row(max(map(int, FAR_CELL_WITH_VALUE.findall(source)), default=0))
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), MAX_ROWS + 1), 1):
        if values.count(None) < len(values):
            yield number, [_as_text(value) for value in values]


def _fill_merged_cells(tab: Tab, source: bytes) -> None:
    """A cell merged downward belongs to every row that it spans."""
    from openpyxl.utils import range_boundaries

    filled_to: dict[int, int] = {}
    ranges = {range_boundaries(reference.decode()) for reference in MERGED_RANGE.findall(source)}
    for left, top, bottom in sorted((left or 1, top or 1, bottom or 1) for left, top, _, bottom in ranges):
        value = tab.rows.get(top, [])[left - 1 : left]
        if not value or len(value[0]) > MAX_VALUE or top <= filled_to.get(left, 0):
            continue
        filled_to[left] = bottom
        for number in range(top + 1, min(bottom, MAX_ROWS) + 1):
            if cells := tab.rows.get(number):
                cells.extend([""] * (left - len(cells)))
                cells[left - 1 : left] = value


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case _:
            return str(value)
