"""Yes and no, rolls and dates, as people type them in a cell. Each reader raises or asks rather than guess."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import msgspec
from dateutil import parser

from campaign.exchange.imports.preview import Ask, Question
from campaign.rules.quantities import DECIMAL, Unreadable, plain, read_number
from campaign.rules.refusals import quoted

YES = {"yes", "y", "x", "true", "t", "1", "1.0", "✓", "✔", "✅", "☑", "☒", "oui", "ja", "si", "sí"}
NO = {"no", "n", "false", "f", "0", "0.0", "☐", "none", "non", "nein"}
NOTHING = {"n/a", "n.a.", "na", "null"}
FORGOTTEN = {"", "unknown", "unk", "forgot", "forgotten", "not recorded", "no roll"}  # with any question marks

FACE = r"(?:nat(?:ural)?\.?|rolled|d20:?) ?"
SUM = rf"(?:{FACE})?\d+(?: ?[+-] ?\d+)+"
WORKED_TOTALS = (
    re.compile(rf"=? ?(?P<sum>{SUM})(?: ?= ?(?P<total>-?\d+))?"),
    re.compile(rf"(?P<total>-?\d+) ?[(\[](?:(?P<sum>{SUM})|{FACE}\d+!?)[)\]]"),
)

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = ("day-first", "month-first", "year-first")
IN_ONE_ORDER = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|^\D*\d{4}")
SERIAL = re.compile(r"[3-6]\d{4}([.,]\d+)?")  # what a spreadsheet stores, from 1982 to 2091
SERIAL_ZERO = datetime.datetime(1899, 12, 30)
LONGEST_DATE = 50


def read_yes_or_no(cell: str) -> bool:
    word = unicodedata.normalize("NFKC", cell).casefold().strip(" .!\ufe0f")
    if word not in YES | NO:
        raise Unreadable("is neither yes nor no")
    return word in YES


def read_record(cell: str, *, many: bool, or_name: bool) -> object:
    """A value with parts of its own, such as a calendar: by name where it has one, and otherwise as JSON."""
    if or_name and not (cell.startswith(("{", "[")) or DECIMAL.fullmatch(cell)):
        return [name.strip() for name in re.split(r"[,;\n]", cell) if name.strip()] if many else cell
    try:
        return msgspec.json.decode(cell, type=dict[str, object] | list[object])
    except (msgspec.DecodeError, RecursionError):
        raise Unreadable(f"is not {'a name or ' * or_name}JSON") from None


def read_exact_names(cell: str) -> list[str]:
    try:
        return msgspec.json.decode(cell, type=list[str])
    except msgspec.DecodeError:
        raise Unreadable("is not a JSON list of names") from None


def is_forgotten(cell: str) -> bool:
    return cell.casefold().strip("?？. ") in FORGOTTEN


def read_total(cell: str) -> int | float:
    """A roll, which may show its working: "14+6", or "21 (nat 17)"."""
    text = plain(cell)
    if not (match := next(filter(None, (pattern.fullmatch(text) for pattern in WORKED_TOTALS)), None)):
        return read_number(cell, whole=True)
    if not match["sum"]:
        return int(match["total"])
    total = sum(map(int, re.findall(r"[+-]?\d+", re.sub(rf"{FACE}| ", "", match["sum"]))))
    if match["total"] and int(match["total"]) != total:
        raise Unreadable(f"does not add up: its parts come to {total}")
    return total


def read_date(cell: str, order: str) -> datetime.date:
    """It is a `datetime` if an hour is written beside it."""
    readings = _readings(cell)
    if order in readings:
        return readings[order]
    if readings:
        raise Unreadable(f"is not written {order.replace('-', ' ')}, as the other dates are")
    raise Unreadable("is not a date with a day, a month and a year, such as 2026-03-14")


def find_order(cells: Iterable[str]) -> tuple[str, str]:
    """The order that a column's dates are written in, and a remark if that took any inference."""
    column = {cell: readings for cell in dict.fromkeys(cells) if (readings := _readings(cell))}
    fits = {order: sum(order in readings for readings in column.values()) for order in ORDERS}
    orders = [order for order in ORDERS if fits[order] == max(fits.values())]
    doubtful = next((cell for cell, readings in column.items() if len({readings.get(o) for o in orders}) > 1), None)
    if doubtful is None:
        return orders[0], ""
    rising = [order for order in orders if _rises([dates[order] for dates in column.values() if order in dates])]
    if len(rising) == 1:
        return rising[0], f"Dates are read {rising[0].replace('-', ' ')}, the only way that keeps them in order."
    options = {order: _in_words(column[doubtful].get(order), order) for order in orders}
    raise Ask(Question("dates", f"Which date is {quoted(doubtful)}?", options))


def _rises(dates: list[datetime.date]) -> bool:
    return all(earlier.toordinal() <= later.toordinal() for earlier, later in pairwise(dates))


def _in_words(date: datetime.date | None, order: str) -> str:
    written = order.replace("-", " ")
    return f"{date.day} {date:%B %Y} ({written})" if date else f"A slip: the dates are written {written}"


@lru_cache(maxsize=4096)  # dateutil is slow, and row after row has one date: this saves two fifths of an import.
def _readings(cell: str) -> dict[str, datetime.date]:
    """The date that each order would make of the cell."""
    text = unicodedata.normalize("NFKC", cell).casefold().removesuffix(".") if len(cell) <= LONGEST_DATE else ""
    if SERIAL.fullmatch(text):
        moment = SERIAL_ZERO + datetime.timedelta(days=float(text.replace(",", ".")))
        return dict.fromkeys(ORDERS, moment.date() if text.isdecimal() else moment)
    if IN_ONE_ORDER.search(text):
        return dict.fromkeys(ORDERS, date) if (date := _parsed(text, "")) else {}
    if not (first := re.search(r"(\d+) ?(\D) ?(\d+)", text)):
        return {}
    readings = {}
    for order in ORDERS if first[2] == "-" else (DAY_FIRST, MONTH_FIRST):
        # Where the order that it is given makes no date, dateutil takes another.
        if date := _parsed(text, order):
            leading = {DAY_FIRST: (date.day, date.month), MONTH_FIRST: (date.month, date.day)}
            if leading.get(order, (date.year % 100, date.month)) == (int(first[1]), int(first[3])):
                readings[order] = date
    if first[2] == "." and DAY_FIRST in readings:  # Those who write dates with points put the day first.
        readings.pop(MONTH_FIRST, None)
    return readings


def _parsed(text: str, order: str) -> datetime.date | None:
    """dateutil fills a missing part from a default, so two defaults that agree show that none was missing."""
    hints = parser.parserinfo(dayfirst=order == DAY_FIRST, yearfirst=order == YEAR_FIRST)
    defaults = datetime.datetime(2000, 1, 1, 0), datetime.datetime(2004, 3, 3, 1)
    with suppress(ValueError, ArithmeticError):
        one, other = (parser.parse(text, hints, default=default, ignoretz=True) for default in defaults)
        if one.date() == other.date() and one.year >= 1900:
            return one if one == other else one.date()
    return None
