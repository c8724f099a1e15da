"""A table's rows as actions, each with the session that it starts, if any."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from campaign.exchange.sheets.cells import NOTHING
from campaign.exchange.sheets.columns import Column
from campaign.exchange.sheets.limits import MAX_VALUE
from campaign.exchange.sheets.sessions import SESSION_FIELDS, Sessions, is_divider
from campaign.exchange.sheets.tables import Table
from campaign.exchange.sheets.vocabulary import GM_NOTE, Vocabulary, says_only_secret, word
from campaign.rules.fields import Field
from campaign.rules.prose import yes_or_no
from campaign.rules.quantities import Unreadable
from campaign.rules.refusals import Invalid, Refusal
from campaign.rules.sheet_hints import Request
from campaign.rules.values import quoted

PUBLIC = {"public", "all", "everyone", "players", "party", "table"}
DITTO = {'"', "''", "“", "”", "〃", "ditto", "as above"}


@dataclass
class Row:
    label: str  # "7", or "7 of Trips" where there are several tabs
    cells: list[str]
    number: int = 0
    gm_note: str = ""  # to be recorded after it
    session: Request | None = None  # the session that it starts
    during: tuple[int | None, str | None] = (None, None)  # its session's number, and label or date
    request: Request | None = None  # its lists of names are not split yet, since that takes the campaign's names
    problem: str = ""
    unused: tuple[str, ...] = ()  # remarks on filled cells that its action has no use for
    game_date: str = ""  # where it differs from the last, and the GM has asked that it set the clock

    @property
    def only_numbers_a_session(self) -> bool:
        return not (self.request or self.problem) and self.during[0] is not None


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
