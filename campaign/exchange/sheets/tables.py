"""Finds the table in a tab, below any title, and the tabs of a workbook that hold one."""

import re
from dataclasses import dataclass, field
from itertools import islice

from campaign.exchange.sheets.choices import Ask, Choices, Question
from campaign.exchange.sheets.columns import Column, map_columns
from campaign.exchange.sheets.grid import Tab
from campaign.exchange.sheets.vocabulary import Vocabulary, word
from campaign.rules.refusals import Invalid
from campaign.rules.values import quoted

ROWS_TO_SEARCH = 50
TOTALS = {"total", "totals", "sum", "subtotal", "grandtotal"}
FIGURE = re.compile(r"[-+\d., ]+")
JOURNAL_HEADINGS = {"whathappened", "struckout", "recordedby"}


@dataclass
class Table:
    tab: Tab
    header_row: int
    columns: list[Column] = field(default_factory=list)
    rows: dict[int, list[str]] = field(default_factory=dict)
    passed_over: dict[str, list[int]] = field(default_factory=dict)  # a reason: the rows that are left out for it

    def cells_of(self, field: str) -> dict[int, str]:
        """The filled cells of that field's column, by row."""
        indexes = [column.index for column in self.columns if column.field == field]
        return {n: cells[index] for n, cells in self.rows.items() for index in indexes if any(cells[index : index + 1])}

    def fault(self, number: int) -> str:
        """Why a row's cells cannot be trusted to be under the right headings, if so."""
        surplus = self.rows[number][len(self.tab.rows[self.header_row]) :]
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
    table.columns = map_columns(header, list(table.rows.values()), vocabulary, choices.columns)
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
