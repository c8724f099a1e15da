"""CSV, TSV, and cells pasted from a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from campaign.exchange.sheets.grid import Tab
from campaign.exchange.sheets.limits import MAX_COLUMNS
from campaign.rules.refusals import Invalid

SEPARATORS = "\t,;|"
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
CODE_FENCE = re.compile(r"```\w*\s*")
LINE_END = re.compile(r"[\r\n]")
SAMPLE_CHARACTERS = 50_000
SAMPLE_ROWS = 60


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
