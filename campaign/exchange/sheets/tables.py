"""The table in a tab: where its header is, which rows are play, and which field each column holds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from campaign.exchange.imports.preview import Ask, Choices, Column, Question
from campaign.exchange.sheets.cells import NO, YES
from campaign.exchange.sheets.files import MAX_COLUMNS, Tab
from campaign.exchange.sheets.vocabulary import (
    GM_NOTE,
    SHARED_FIELDS,
    Vocabulary,
    says_only_secret,
    split_heading,
    word,
)
from campaign.rules.refusals import Invalid, quoted

ROWS_TO_SEARCH = 50
TOTALS = {"total", "totals", "sum", "subtotal", "grandtotal"}
FIGURE = re.compile(r"[-+\d., ]+")
JOURNAL_HEADINGS = {"whathappened", "struckout", "recordedby"}

CHOSEN, EMPTY = -1, 1000  # the best and the worst claims to a field
AUDIENCE = {"visibility", "visibleto", "audience", "access", "seenby"}  # headings whose cells may say "GM only"
SAMPLES = 3
CELLS_TO_JUDGE_BY = 30


@dataclass
class Table:
    tab: Tab
    header_row: int
    columns: list[Column] = field(default_factory=list)
    rows: dict[int, list[str]] = field(default_factory=dict)
    usable_fields: set[str] = field(default_factory=set)  # that its rows' actions have
    passed_over: dict[str, list[int]] = field(default_factory=dict)  # a reason: the rows that are left out for it

    @property
    def header(self) -> list[str]:
        return self.tab.rows[self.header_row]

    def cells_of(self, field: str) -> dict[int, str]:
        """The filled cells of that field's column, by row."""
        indexes = [column.index for column in self.columns if column.field == field]
        return {n: cells[index] for n, cells in self.rows.items() for index in indexes if any(cells[index : index + 1])}

    def fault(self, number: int) -> str:
        """Why a row's cells cannot be trusted to be under the right headings, if so."""
        surplus = self.rows[number][len(self.header) :]
        if self.tab.separator == "," and surplus:
            return "It has more cells than the header. Put quotes around any value with a comma in it."
        return self.tab.faults.get(number, "")


def choose_tabs(tabs: list[Tab], vocabulary: Vocabulary, chosen: list[str]) -> list[Tab]:
    """Two tabs that both look like play may be a log and its summary, so taking both is the GM's decision."""
    if len(tabs) == 1:
        return tabs
    if chosen:
        by_name = {tab.name.casefold(): tab for tab in tabs}
        if missing := [name for name in chosen if name.casefold() not in by_name]:
            raise Invalid(f"No tab is called {quoted(missing[0])}. There are: {', '.join(tab.name for tab in tabs)}.")
        picked = [by_name[name] for name in dict.fromkeys(map(str.casefold, chosen))]
        return sorted(picked, key=lambda tab: not vocabulary.listed_in(tab.name))  # Who and where come before play.
    likely = [tab for tab in tabs if _best_header(tab, vocabulary)[0] > 1 and len(tab.rows) > 1]
    if len(likely) == 1:
        return likely
    options = {tab.name: f"{tab.name} ({len(tab.rows):,} rows)" for tab in tabs}
    raise Ask(Question("tabs", "Which tabs should be imported?", options, several=True))


def find_table(tab: Tab, vocabulary: Vocabulary, choices: Choices) -> Table:
    table = Table(tab, choices.header_row or _best_header(tab, vocabulary)[1])
    header = tab.rows.get(table.header_row)
    if header is None:
        raise Invalid(f"Row {table.header_row} is empty, so it cannot be the header.")
    if JOURNAL_HEADINGS.issubset(map(word, header)):
        raise Invalid(
            "This is a journal that was exported for reading: it has sentences, not the details of each action. "
            "Export its sheet of actions instead or, to move or copy a campaign, export its archive and restore that."
        )
    for number, cells in tab.rows.items():
        if number == table.header_row:
            continue
        if reason := "above the header" if number < table.header_row else _not_play(cells, header):
            table.passed_over.setdefault(reason, []).append(number)
        else:
            table.rows[number] = cells
    table.usable_fields = _usable_fields(table, vocabulary, choices.columns)
    table.columns = _map_columns(table, vocabulary, choices.columns)
    return table


def _best_header(tab: Tab, vocabulary: Vocabulary) -> tuple[int, int]:
    """The most headings in any row near the top, and that row. With next to none, the first row of full width."""
    top = dict(islice(tab.rows.items(), ROWS_TO_SEARCH))
    headings = {number: vocabulary.count_headings(cells) for number, cells in top.items()}
    best = max(top, key=lambda number: headings[number])
    if headings[best] < 2:
        best = next((number for number, cells in top.items() if sum(map(bool, cells)) > 1), best)
    return headings[best], best


def _not_play(cells: list[str], header: list[str]) -> str:
    first, *rest = filled = [cell for cell in cells if cell]
    if filled == [heading for heading in header if heading]:
        return "the header again"
    if word(first) in TOTALS and all(FIGURE.fullmatch(cell) for cell in rest):
        return "totals"
    return ""


def _map_columns(table: Table, vocabulary: Vocabulary, chosen: Mapping[str, str]) -> list[Column]:
    """The GM's choices come first, then each field's own name, then its other names."""
    chosen = {column_key(label): field for label, field in chosen.items()}
    header, rows, usable = table.header, table.rows.values(), table.usable_fields
    saying_who = sum("who" in vocabulary.fields_headed(heading) for heading in header)
    columns: list[Column] = []
    claims: list[tuple[int, int, str]] = []
    for index in range(max(map(len, [header, *rows]))):
        heading = header[index] if index < len(header) else ""
        cells = list(dict.fromkeys(row[index] for row in rows if index < len(row) and row[index]))
        if not (heading or cells):
            continue
        label = _label(heading, index, columns)
        if column_key(label) in chosen:
            rank, field = CHOSEN, _known(chosen[column_key(label)], vocabulary)
        else:
            ranks = {name: rank for name, rank in vocabulary.fields_headed(heading).items() if name in usable}
            is_the_only_who = "who" in ranks and saying_who == 1  # "Names" may also be those of followers.
            field = "who" if is_the_only_who else _likeliest(list(ranks), cells, vocabulary)
            if word(heading) in AUDIENCE and any(map(says_only_secret, cells)):
                field = "gm_only"
            elif field == GM_NOTE and cells and all(cell.casefold() in YES | NO for cell in cells):
                field = ""  # Ticks under "Secret door?" make no note.
            rank = ranks.get(field, 0) if field and cells else EMPTY
        if field:
            claims.append((rank, len(columns), field))
        columns.append(Column(index, label, [cell[:60] for cell in cells[:SAMPLES]], split_heading(heading)[1]))
    taken: dict[str, Column] = {}
    for rank, position, field in sorted(claims):
        column = columns[position]
        if field in SHARED_FIELDS or taken.setdefault(field, column) is column:
            column.field = field
        elif rank == CHOSEN:
            raise Invalid(f"{quoted(taken[field].label)} and {quoted(column.label)} cannot both be “{field}”.")
    return columns


def _usable_fields(table: Table, vocabulary: Vocabulary, chosen: Mapping[str, str]) -> set[str]:
    """A column headed "Done" or "Weekday" is the table's own business, unless some row's action has such a field."""
    by_heading = [index for index, heading in enumerate(table.header) if "action" in vocabulary.fields_headed(heading)]
    indexes = range(MAX_COLUMNS) if "action" in chosen.values() else by_heading
    cells = {cell for row in table.rows.values() for index in indexes if index < len(row) and (cell := row[index])}
    named = set(filter(None, map(vocabulary.action_named, cells)))
    return vocabulary.fields_for(named) if named or vocabulary.hints.usual_action(()) else set(vocabulary.columns)


def column_key(label: str) -> str:
    return " ".join(label.casefold().split())


def _label(heading: str, index: int, earlier: list[Column]) -> str:
    from openpyxl.utils import get_column_letter  # Not until a sheet is read, as in `files.read_workbook`.

    letter = get_column_letter(index + 1)
    heading = re.sub(r"\s+", " ", heading[:80])
    if not heading:
        return f"Column {letter}"
    is_taken = any(column_key(each.label) == column_key(heading) for each in earlier)
    return f"{heading} (column {letter})" if is_taken else heading


def _known(field: str, vocabulary: Vocabulary) -> str:
    if field and field not in vocabulary.columns:
        raise Invalid(f"No field is called {quoted(field)}. The fields are: {', '.join(vocabulary.columns)}.")
    return field


def _likeliest(fields: list[str], cells: list[str], vocabulary: Vocabulary) -> str:
    """A "Result" full of numbers holds totals, and one full of words holds outcomes."""
    if len(fields) < 2:
        return next(iter(fields), "")
    if GM_NOTE in fields:
        # Taking a mark for a note would publish its row, so only sentences with no "yes" among them are notes.
        is_prose = any(len(cell.split()) > 2 for cell in cells)
        has_marks = any(cell.casefold() in YES or says_only_secret(cell) for cell in cells)
        return GM_NOTE if is_prose and not has_marks else "gm_only"
    cells = cells[:CELLS_TO_JUDGE_BY]
    fitting = [field for field in fields if 2 * sum(vocabulary.can_read(field, cell) for cell in cells) >= len(cells)]
    return (fitting or fields)[0]
