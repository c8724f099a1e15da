"""A table's rows as actions, and the session that each is in, however the sheet numbers, labels or dates them."""

import datetime
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from campaign.exchange.imports.preview import Column
from campaign.exchange.sheets.cells import NOTHING, read_date
from campaign.exchange.sheets.files import MAX_VALUE
from campaign.exchange.sheets.names import split_names
from campaign.exchange.sheets.tables import Table
from campaign.exchange.sheets.vocabulary import GM_NOTE, Vocabulary, says_only_secret, word
from campaign.rules import limits
from campaign.rules.fields import Field
from campaign.rules.names import fold_name
from campaign.rules.prose import yes_or_no
from campaign.rules.quantities import Unreadable, read_number
from campaign.rules.refusals import Invalid, Refusal, quoted
from campaign.rules.sheet_hints import Request

PUBLIC = {"public", "all", "everyone", "players", "party", "table"}
DITTO = {'"', "''", "“", "”", "〃", "ditto", "as above"}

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


class During(NamedTuple):
    """The session that a row is in."""

    number: int | None = None
    label_or_date: str | None = None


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
    def during(self) -> During:
        return During(self.current.get("number"), self.label or self.current.get("date"))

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


@dataclass(eq=False)
class Row:
    """A later import knows it again by its `meaning`, or failing that by how it was typed."""

    label: str  # "7", or "7 of Trips" where there are several tabs
    cells: list[str]
    number: int = 0
    gm_note: str = ""  # to be recorded after it
    session: Request | None = None  # the session that it starts
    during: During = field(default_factory=During)
    request: Request | None = None  # its lists of names are not split yet, since that takes the campaign's names
    problem: str = ""
    unused: tuple[str, ...] = ()  # remarks on filled cells that its action has no use for
    game_date: str = ""  # where it differs from the last, and the GM has asked that it set the clock

    @property
    def only_numbers_a_session(self) -> bool:
        return not (self.request or self.problem) and self.during.number is not None

    @cached_property
    def meaning(self) -> str:
        """The same however the file is saved and its values are spelt."""
        said = (self.request or {}) | ({GM_NOTE: self.gm_note} if self.gm_note else {})
        plain = {name: _plain(value) if isinstance(value, str) else value for name, value in said.items()}
        return json.dumps([self.during, self.session, plain, self.problem and self.cells], sort_keys=True)

    @property
    def as_typed(self) -> str:
        """The same however the columns are mapped."""
        return "\t".join(filter(None, self.cells))


def _plain(text: str) -> str:
    return text if len(text) > MAX_VALUE else " ".join(split_names(fold_name(text)))


class RowReader:
    def __init__(self, vocabulary: Vocabulary, sessions: Sessions, *, sets_clock: bool = False) -> None:
        self.vocabulary = vocabulary
        self.hints = vocabulary.hints
        self.sessions = sessions
        self.sets_clock = sets_clock
        self._game_date = self._clock = ""

    def read(self, table: Table, *, name_the_tab: bool, secret: bool) -> Iterator[Row]:
        """In a `secret` tab every row is GM-only."""
        columns = {"gm_only": Column(0, "GM only", [])} | {each.field: each for each in table.columns if each.field}
        above: dict[int, str] = {}
        for number, cells in table.rows.items():
            label = f"{number} of {table.tab.name}" if name_the_tab else str(number)
            row = Row(label, cells, number, problem=table.fault(number))
            above = _filled(cells, table.columns, above)
            said = [(column, above[column.index]) for column in table.columns if column.index in above]
            filled = {column.field: cell for column, cell in said if column.field != GM_NOTE}
            row.gm_note = "\n\n".join(cell for column, cell in said if column.field == GM_NOTE)
            try:
                # Of several columns that mark secret rows, any one is enough.
                marks = [self._is_marked(column, cell) for column, cell in said if column.field == "gm_only"]
                if secret or marks:
                    filled["gm_only"] = yes_or_no(secret or any(marks))
                if not row.problem:
                    self._read_row(row, dict(filled), columns, table.tab.name, secret=secret or any(marks))
                if row.gm_note and not row.request:
                    row.request, row.gm_note = {"action": "note", "text": row.gm_note, "gm_only": True}, ""
            except Refusal as refusal:
                row.problem = refusal.message
            row.during = self.sessions.during
            if row.problem or row.session or row.request:
                yield self._with_its_time(row, filled)
            else:
                self._game_date = filled.get("game_date", self._game_date)
                table.passed_over.setdefault("nothing to record", []).append(number)

    def _is_marked(self, column: Column, cell: str) -> bool:
        if cell.casefold() in NOTHING | PUBLIC:
            return False
        # "?" is no value in other columns, but here it must not pass for "no".
        flag = replace(self.vocabulary.columns["gm_only"], required=True)
        return says_only_secret(cell) or bool(self._read_cell(flag, cell, column))

    def _with_its_time(self, row: Row, filled: dict[str, str]) -> Row:
        """A repeated date leaves the clock to run. A GM-only row never sets it, since the players would see that."""
        if self.sets_clock and not (row.request and row.request.get("gm_only")):
            self._game_date = filled.get("game_date", self._game_date)
            if self._game_date != self._clock and self._game_date.casefold() not in NOTHING:
                row.game_date = self._clock = self._game_date
        return row

    def _read_row(
        self, row: Row, filled: dict[str, str], columns: dict[str, Column], tab: str, *, secret: bool
    ) -> None:
        first, *rest = (cell for cell in row.cells if cell)
        if not rest and is_divider(first) and not row.gm_note:
            filled, columns = {"session": first}, {"session": Column(0, "Session", [])}
        about_session = {name: filled.pop(name) for name in SESSION_FIELDS if name in filled}
        action = self.vocabulary.action_named(filled["action"]) if "action" in filled else ""
        if action == "session" and "number" in filled:
            about_session["session"], columns = filled.pop("number"), columns | {"session": columns["number"]}
        starts = action == "session"
        row.session, differing = self.sessions.follow(row.label, about_session, columns, starts=starts, secret=secret)
        if secret and "title" in differing and "title" in about_session:
            row.gm_note = "\n\n".join(filter(None, (about_session["title"], row.gm_note)))
            differing.remove("title")
        unread = (name for name in differing if not (name == "game_date" and self.sets_clock))
        labels = (columns[name].label for name in unread if name in columns)
        row.unused += tuple(
            f"{quoted(label)} is read only on a session’s first{' public' * secret} row" for label in labels
        )
        if "action" in filled:
            implied = self.vocabulary.implied_by(filled["action"])
            filled, columns = implied | filled, dict.fromkeys(implied, columns["action"]) | columns
            action = self._read_cell(self.vocabulary.action, filled.pop("action"), columns["action"])
        elif filled.keys() - {"gm_only"}:
            action = self._usual_action(filled, tab)
        else:
            return
        request = self._request(row, action, filled, columns)
        if action == "session" and row.session:
            row.session.update(request)
        else:
            row.request = request

    def _usual_action(self, filled: dict[str, str], tab: str) -> str:
        if filled.keys() <= {"note", "text", "gm_only", "about", "thread"} and filled.keys() & {"note", "text"}:
            return "note"
        if action := self.vocabulary.listed_in(tab) or self.hints.usual_action(filled):
            return action
        raise Invalid("The row does not say what happened. Give it an action, in a column headed Action.")

    def _request(self, row: Row, action: str, filled: dict[str, str], columns: dict[str, Column]) -> Request:
        fields = self.vocabulary.actions[action]
        request: Request = {"action": action}
        sources: dict[str, Column] = {}
        for name, tick in self.hints.ticks.items():
            if name in columns and tick.field in fields and tick.field not in filled:
                cell = filled.pop(name, "no")
                ticked = word(cell) == name or self._read_cell(self.vocabulary.columns[name], cell, columns[name])
                request[tick.field] = tick.yes if ticked else tick.no
        for name, cell in filled.items():
            stand_in = self.vocabulary.stand_ins[action].get(name)
            target = stand_in if stand_in and stand_in not in filled and stand_in not in request else name
            field = fields.get(target) or self.vocabulary.columns[target]
            # Only in a sheet that names its actions can an earlier row have added to the choices.
            if field.is_open and "action" not in columns:
                field = replace(field, is_open=False)
            if phrase := self.vocabulary.phrase(field, cell):
                target, cell, field = phrase, "yes", self.vocabulary.columns[phrase]
            if field.kind == "text" or cell.casefold() not in NOTHING:
                # What the action has no use for need not be readable.
                readable = target in fields or self.vocabulary.can_read(target, cell)
                value = self._read_cell(field, cell, columns[name]) if readable else cell
                if value is not None and (value is not False or field.default is None):
                    request[target], sources[target] = value, columns[name]
        settled = {name: value for name, value in self.hints.settle(request).items() if name in fields}
        unused = (column.label for name, column in sources.items() if name not in settled)
        row.unused += tuple(f"this {action} has no use for {quoted(label)}" for label in unused)
        return {"action": action} | settled

    def _read_cell(self, field: Field, cell: str, column: Column) -> Any:
        try:
            return self.vocabulary.read(field, cell, column.unit)
        except Unreadable as error:
            raise column.refusal(cell, error) from None


def _filled(cells: list[str], columns: list[Column], above: dict[int, str]) -> dict[int, str]:
    """The row's cells that are read, by column, with ditto marks read as the cell above."""
    filled = {}
    for column in columns:
        cell = cells[column.index] if column.field and column.index < len(cells) else ""
        if cell.casefold() in DITTO and len(above.get(column.index, "")) <= MAX_VALUE:
            cell = above.get(column.index, "")
        if cell:
            filled[column.index] = cell
    return filled
