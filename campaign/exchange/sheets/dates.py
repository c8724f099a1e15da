"""Dates in their usual spellings. Whether 03/04 is in March is settled by the whole column, or asked."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from dateutil import parser

from campaign.exchange.sheets.choices import Ask, Question
from campaign.rules.quantities import Unreadable
from campaign.rules.values import quoted

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = ("day-first", "month-first", "year-first")
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
TIME = r"(?:[t, ]+\d{1,2}:\d\d[\d:.]* ?(?:[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?)?"
NUMERIC = re.compile(rf"{WEEKDAY}(\d{{1,4}}) ?([-/. ]) ?(\d{{1,2}}) ?\2 ?(\d{{1,4}})\.?{TIME}")
COMPACT = re.compile(r"(19|20)\d{6}")
SERIAL = re.compile(r"[3-6]\d{4}([.,]\d+)?")  # what a spreadsheet stores, from 1982 to 2091
SERIAL_ZERO = datetime.date(1899, 12, 30)
MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
HOUR = re.compile(r"(?<![\d:+-])(\d{1,2}):([0-5]\d)[\d:.]* ?([ap]m)?")
LONGEST_DATE = 50


def read_date(cell: str, order: str) -> datetime.date:
    readings = _readings(cell)
    if order in readings:
        return readings[order]
    if readings:
        raise Unreadable(f"is not written {order.replace('-', ' ')}, as the other dates are")
    raise Unreadable("is not a date with a day, a month and a year, such as 2026-03-14")


def read_time(cell: str) -> datetime.time | None:
    """The hour written beside a date that has been read, if any."""
    text = unicodedata.normalize("NFKC", cell).casefold()
    if (serial := SERIAL.fullmatch(text)) and serial[1]:
        return datetime.time(*divmod(int(float("0." + serial[1][1:10]) * 24 * 60), 60))
    if not (match := HOUR.search(text)):
        return None
    hour = int(match[1]) % 12 + 12 * (match[3] == "pm") if match[3] else int(match[1])
    return datetime.time(hour, int(match[2])) if hour < 24 else None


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
    return all(earlier <= later for earlier, later in pairwise(dates))


def _in_words(date: datetime.date | None, order: str) -> str:
    written = order.replace("-", " ")
    return f"{date.day} {date:%B %Y} ({written})" if date else f"A slip: the dates are written {written}"


def _readings(cell: str) -> dict[str, datetime.date]:
    """The date that each order would make of the cell."""
    if len(cell) > LONGEST_DATE:
        return {}
    text = unicodedata.normalize("NFKC", cell).casefold()
    if numeric := NUMERIC.fullmatch(text):
        return _numeric(*numeric.groups())
    date = None
    if SERIAL.fullmatch(text):
        date = SERIAL_ZERO + datetime.timedelta(days=int(text[:5]))
    elif COMPACT.fullmatch(text):
        date = _date(text[:4], text[4:6], text[6:])
    elif MONTH_NAME.search(text):
        date = _with_month_name(text)
    return dict.fromkeys(ORDERS, date) if date else {}


def _numeric(first: str, separator: str, second: str, third: str) -> dict[str, datetime.date]:
    if len(first) == 4:
        date = _date(first, second, third)
        return dict.fromkeys(ORDERS, date) if date else {}
    readings = {DAY_FIRST: _date(third, second, first)}
    if separator != "." or not readings[DAY_FIRST]:  # Those who write dates with points put the day first.
        readings[MONTH_FIRST] = _date(third, first, second)
    if separator == "-" and len(third) == 2:
        readings[YEAR_FIRST] = _date(first, second, third)
    return {order: date for order, date in readings.items() if date}


def _date(year: str, month: str, day: str) -> datetime.date | None:
    if len(year) == 2:
        year = ("19" if int(year) > 68 else "20") + year
    with suppress(ValueError):
        return datetime.date(int(year), int(month), int(day)) if int(year) >= 1900 else None
    return None


def _with_month_name(text: str) -> datetime.date | None:
    """dateutil fills a missing part from a default, so two defaults that agree show that none was missing."""
    defaults = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)
    with suppress(ValueError, ArithmeticError):
        one, other = (parser.parse(text, default=default, ignoretz=True).date() for default in defaults)
        return one if one == other and one.year >= 1900 else None
    return None
