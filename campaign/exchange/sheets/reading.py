"""From a file to its rows, with an account of everything that was left out on the way."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from campaign.exchange.imports.preview import Ask, Choices, Preview
from campaign.exchange.sheets.cells import find_order, read_date
from campaign.exchange.sheets.files import read_tabs
from campaign.exchange.sheets.rows import Row, RowReader, Sessions, is_divider, session_number
from campaign.exchange.sheets.tables import Table, choose_tabs, column_key, find_table
from campaign.exchange.sheets.vocabulary import Vocabulary, hints_at_secrecy
from campaign.rules.prose import listed
from campaign.rules.quantities import Unreadable
from campaign.rules.refusals import Invalid, quoted

ROWS_TO_NAME = 6
REMARKS_TO_MAKE = 50


def read_sheet(data: bytes, vocabulary: Vocabulary, choices: Choices, preview: Preview) -> list[Row]:
    """The preview is filled in step by step, so that after a question or a refusal it shows how far reading got."""
    tabs = read_tabs(data, vocabulary.count_headings, choices.encoding)
    preview.tabs, preview.encoding = [tab.name for tab in tabs], tabs[0].encoding
    chosen = choose_tabs(tabs, vocabulary, choices.tabs)
    preview.chosen_tabs = [tab.name for tab in chosen]
    preview.left_out += [f"The tab {quoted(name)}." for name in preview.tabs if name not in preview.chosen_tabs]

    tables = [find_table(tab, vocabulary, choices) for tab in chosen]
    preview.header_row = tables[0].header_row
    preview.columns = list({column.label: column for table in tables for column in table.columns}.values())
    preview.usable_fields = {column.field for column in preview.columns if column.field}
    preview.usable_fields.update(*(table.usable_fields for table in tables))
    preview.left_out += [f"The column {quoted(c.label)}." for c in preview.columns if c.samples and not c.field]
    for label in choices.columns if choices.columns_must_exist else ():
        if not any(column_key(label) == column_key(column.label) for column in preview.columns):
            raise Invalid(f"No column is headed {quoted(label)}.")
    for table in tables:
        _check_table(table)

    dated = any(column.field == "game_date" and column.samples for column in preview.columns)
    preview.has_game_dates = dated and vocabulary.hints.set_clock is not None
    if choices.clock and not preview.has_game_dates:
        why = "No column holds game dates" if vocabulary.hints.set_clock else "This game has no clock"
        preview.remarks.append(f"{why}, so the clock is not set.")
    dates = (cell for table in tables for cell in table.cells_of("date").values())
    date_order, remark = (choices.dates, "") if choices.dates else find_order(dates)
    if remark:
        preview.remarks.append(remark)
    for table in tables:
        preview.remarks += _put_in_order_of_play(table, date_order)
    numbers = {session_number(cell) for table in tables for cell in _session_cells(table).values()}
    sessions = Sessions(date_order, numbers)
    reader = RowReader(vocabulary, sessions, sets_clock=choices.clock and preview.has_game_dates)
    secret = _secret_tabs(preview)
    rows = [
        row
        for each in tables
        for row in reader.read(each, name_the_tab=len(tables) > 1, secret=each.tab.name in secret)
    ]
    preview.left_out += _left_out(tables, rows)
    inferred = islice(reader.sessions.inferred.items(), REMARKS_TO_MAKE)
    preview.remarks += [f"{remark}: {rows_in_words(labels)}." for remark, labels in inferred]
    if not rows:
        raise Invalid("No row has anything to record.")
    return rows


def check_there_is_a_table(data: bytes, vocabulary: Vocabulary) -> None:
    """Refuses a file that no answer, and no choice of tab, header or columns, could make readable."""
    try:
        tabs = read_tabs(data, vocabulary.count_headings)
    except Ask:
        return
    if len(tabs) == 1 and not (table := find_table(tabs[0], vocabulary, Choices())).rows:
        _check_table(table)


def rows_in_words(labels: Sequence[str]) -> str:
    shown = list(labels[:ROWS_TO_NAME])
    if len(labels) > ROWS_TO_NAME:
        shown.append(f"{len(labels) - ROWS_TO_NAME:,} more")
    return f"{'row' if len(labels) == 1 else 'rows'} {listed(shown)}"


def _check_table(table: Table) -> None:
    where = f" of {quoted(table.tab.name)}" if table.tab.name else ""
    if not any(column.field for column in table.columns):
        raise Invalid(
            f"No heading in row {table.header_row}{where} is one that this game knows. "
            "Say which field each column holds, or name the columns as the example sheet does."
        )
    if not table.rows:
        raise Invalid(f"There is nothing below the header in row {table.header_row}{where}.")


def _secret_tabs(preview: Preview) -> list[str]:
    """A tab called "GM notes" is secret beside others. An only tab's name just says whose file it is."""
    secret = [name for name in preview.chosen_tabs if hints_at_secrecy(name) and len(preview.tabs) > 1]
    preview.remarks += [f"Every row of {quoted(name)} is GM-only, because of that tab’s name." for name in secret]
    return secret


def _session_cells(table: Table) -> dict[int, str]:
    alone = ((number, filled[0]) for number, cells in table.rows.items() if len(filled := [*filter(None, cells)]) == 1)
    return dict(sorted((table.cells_of("session") | {n: cell for n, cell in alone if is_divider(cell)}).items()))


def _put_in_order_of_play(table: Table, date_order: str) -> list[str]:
    """Turns a table round if its sessions, or else its dates, only ever fall. Returns a remark if so."""
    named, dated = _session_cells(table), dict[int, str]()
    with suppress(Unreadable):
        dated = {n: read_date(cell, date_order).isoformat() for n, cell in table.cells_of("date").items()}
    numbers = [number for cell in named.values() if (number := session_number(cell)) is not None]
    keys: list[Any] = numbers if len(set(numbers)) > 1 else list(dated.values())
    if len(set(keys)) < 2 or keys != sorted(keys, reverse=True) or table.cells_of("number"):
        return []
    heads = named if len(set(named.values())) > 1 else dated
    sessions: list[list[int]] = []
    for number in table.rows:
        if not sessions or (number in heads and heads[number] != heads.get(sessions[-1][0])):
            sessions.append([])
        sessions[-1].append(number)
    # Within a session the rows run downward if blanks mean "as above", or each trip starts where the one above ended.
    start, end = table.cells_of("from"), table.cells_of("to")
    pairs = [pair for session in sessions for pair in pairwise(session)]
    onward = sum((end.get(upper) == start.get(lower)) - (end.get(lower) == start.get(upper)) for upper, lower in pairs)
    if len(heads) < len(table.rows) or onward > 0:
        table.rows = {number: table.rows[number] for session in reversed(sessions) for number in session}
        return ["The newest session comes first, so the sessions are read from the bottom up, and each from its top."]
    table.rows = dict(reversed(table.rows.items()))
    return ["The newest row comes first, so the rows are read from the bottom up."]


def _left_out(tables: list[Table], rows: list[Row]) -> list[str]:
    labels: dict[str, list[str]] = defaultdict(list)
    for table in tables:
        of_tab = f" of {table.tab.name}" if len(tables) > 1 else ""
        for reason, numbers in table.passed_over.items():
            labels[reason] += (f"{number}{of_tab}" for number in numbers)
    whole_rows = [f"{rows_in_words(each).replace('row', 'Row', 1)}: {reason}." for reason, each in labels.items()]
    labels.clear()
    for row in rows:
        for remark in row.unused:
            labels[remark].append(row.label)
    return whole_rows + [f"A cell in {rows_in_words(each)}: {remark}." for remark, each in labels.items()]
