"""Which session each row is in, however the sheet numbers, labels or dates them."""

import datetime
import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from campaign.exchange.sheets.cells import NOTHING
from campaign.exchange.sheets.columns import Column
from campaign.exchange.sheets.dates import read_date
from campaign.exchange.sheets.vocabulary import word
from campaign.rules import limits
from campaign.rules.quantities import Unreadable, read_number
from campaign.rules.sheet_hints import Request
from campaign.rules.values import quoted

SESSION_FIELDS = ("session", "date", "title", "game_date")
SESSION_WORDS = ("title", "game_date")
NUMBERED = re.compile(
    r"(?:(?:session|sess|s|episode|ep|e|game|night)\.?)? ?(?:no\.?|#)? ?(?P<number>\d{1,6})(?:st|nd|rd|th|[.,]0+)?"
    r"(?P<part> ?[a-z]|[.,]\d\d?| ?(?:[-–/&+]|and|to) ?\d{1,6}"
    r"|,? \(?(?:part|pt\.?) ?\w{1,4}\)?|,? \(?cont(?:inued|d|\.)?\)?)?"
    r"(?:(?: ?[:–—]| -) ?(?P<title>\D.*)|\.)?",
    re.IGNORECASE,
)
ONE_NIGHT = datetime.timedelta(hours=6)


def is_divider(cell: str) -> bool:
    """Whether a cell that is alone in its row heads the rows of a session."""
    return word(cell).startswith(("session", "episode")) and bool(NUMBERED.fullmatch(cell))


def session_number(cell: str) -> int | None:
    return int(match["number"]) if (match := NUMBERED.fullmatch(cell)) else None


class Sessions:
    """Follows the rows in order, since a blank session means "as above"."""

    def __init__(self, date_order: str, numbers: Collection[int | None]) -> None:
        """`numbers` are those that the sheet gives, and so that no label can be given."""
        self.date_order, self.numbers = date_order, numbers
        self.current: Request = {}
        self.label = ""  # what the sheet calls the current session, if not a number
        self.inferred: dict[str, list[str]] = defaultdict(list)  # a remark for the preview, and the rows it is about
        self._moment: datetime.datetime | None = None
        self._began_in_secret = False

    @property
    def during(self) -> tuple[int | None, str | None]:
        return self.current.get("number"), self.label or self.current.get("date")

    def follow(
        self, row: str, cells: Mapping[str, str], columns: Mapping[str, Column], *, starts: bool, secret: bool
    ) -> tuple[Request | None, list[str]]:
        """The session that the row starts, or else the fields in which it differs from the one that it is in."""
        given: Request = {name: cells[name] for name in SESSION_WORDS if name in cells}
        label, same_night = "", False
        if "session" in cells and cells["session"].casefold() not in NOTHING:
            try:
                label, named = self._read_session(row, cells["session"])
            except Unreadable as error:
                raise columns["session"].refusal(cells["session"], error) from None
            given = named | given
        if "date" in cells:
            try:
                given["date"], same_night = self._read_date(cells["date"])
            except Unreadable as error:
                raise columns["date"].refusal(cells["date"], error) from None
        title = ": ".join(filter(None, (label, given.get("title"))))[: limits.NAME] if label else given.get("title")
        words = {name: text for name, text in (given | {"title": title}).items() if name in SESSION_WORDS and text}

        differing = [name for name, value in given.items() if value != self.current.get(name)]
        by_date = "date" in differing and not (self.label or "number" in self.current)
        if starts or "number" in differing or word(label) not in ("", word(self.label)) or (by_date and not same_night):
            self._start(row, given, label)
            self._began_in_secret = secret
            self.current |= {} if secret else words
            return self.current, list(words) if secret else []
        if self._began_in_secret and not secret:  # Everyone reads these, so they come from its first public row.
            self.current |= words
            self._began_in_secret, differing = False, [name for name in differing if name not in words]
        if by_date:
            self.inferred["Past midnight, and kept in the same night’s session"].append(row)
        return None, [name for name in differing if not (same_night if name == "date" else name == "title" and label)]

    def _start(self, row: str, given: Request, label: str) -> None:
        as_above = {"date": self.current["date"]} if "date" in self.current else {}
        following = {"number": self.current["number"] + 1} if "number" in self.current else {}
        figures = {name: value for name, value in given.items() if name not in SESSION_WORDS}
        self.current, self.label = {"action": "session"} | as_above | following | figures, label
        if label:
            self.inferred["Sessions with a label are numbered in order, and have it as their title"].append(row)

    def _read_session(self, row: str, cell: str) -> tuple[str, Request]:
        """A label, or else a number and any title after it."""
        match = NUMBERED.fullmatch(cell)
        if not match and any(map(str.isalpha, cell[: limits.NAME])):
            label, last = " ".join(cell.split()), self.current.get("number")
            if last is None or last + 1 not in self.numbers or word(label) == word(self.label):
                return label, {}
            self.inferred[f"{quoted(cell)} is read as part of session {last}"].append(row)
            return "", {}
        number = int(match["number"]) if match else read_number(cell, whole=True)
        if match and match["part"]:
            self.inferred[f"{quoted(cell)} is read as part of session {number}"].append(row)
        return "", {"number": number} | ({"title": match["title"]} if match and match["title"] else {})

    def _read_date(self, cell: str) -> tuple[str, bool]:
        """The date, and whether its hour is so near that of the row above that they are of one night."""
        date, last = read_date(cell, self.date_order), self._moment
        self._moment = now = date if isinstance(date, datetime.datetime) else None
        return f"{date:%Y-%m-%d}", bool(last and now and abs(now - last) < ONE_NIGHT)
