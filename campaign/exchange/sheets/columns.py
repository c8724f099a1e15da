"""Which field each column holds, by its heading and, where a heading could mean two things, by its cells."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from campaign.exchange.sheets.cells import NO, YES
from campaign.exchange.sheets.limits import MAX_COLUMNS
from campaign.exchange.sheets.vocabulary import (
    GM_NOTE,
    SHARED_FIELDS,
    Vocabulary,
    says_only_secret,
    split_heading,
    word,
)
from campaign.rules.quantities import Unreadable
from campaign.rules.refusals import Invalid
from campaign.rules.values import quoted

CHOSEN, EMPTY = -1, 1000  # the best and the worst claims to a field
AUDIENCE = {"visibility", "visibleto", "audience", "access", "seenby"}  # headings whose cells may say "GM only"
SAMPLES = 3
CELLS_TO_JUDGE_BY = 30


class Column(Struct):
    index: int
    label: str  # its heading, or its letter where the heading is missing or taken
    samples: list[str]
    unit: str = ""
    field: str = ""  # none: it is left out

    def refusal(self, cell: str, why: Unreadable) -> Invalid:
        return Invalid(f"{self.label}: {quoted(cell)} {why}.")


def map_columns(
    header: Sequence[str], rows: Sequence[Sequence[str]], vocabulary: Vocabulary, chosen: Mapping[str, str]
) -> list[Column]:
    """The GM's choices come first, then each field's own name, then its other names."""
    chosen = {_key(label): field for label, field in chosen.items()}
    usable = usable_fields(header, rows, vocabulary, chosen)
    saying_who = sum("who" in vocabulary.fields_headed(heading) for heading in header)
    columns: list[Column] = []
    claims: list[tuple[int, int, str]] = []
    for index in range(max(map(len, [header, *rows]))):
        heading = header[index] if index < len(header) else ""
        cells = list(dict.fromkeys(row[index] for row in rows if index < len(row) and row[index]))
        if not (heading or cells):
            continue
        label = _label(heading, index, columns)
        if _key(label) in chosen:
            rank, field = CHOSEN, _known(chosen[_key(label)], vocabulary)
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


def usable_fields(
    header: Sequence[str], rows: Sequence[Sequence[str]], vocabulary: Vocabulary, chosen: Mapping[str, str]
) -> Collection[str]:
    """A column headed "Done" or "Weekday" is the table's own business, unless some row's action has such a field."""
    by_heading = [index for index, heading in enumerate(header) if "action" in vocabulary.fields_headed(heading)]
    indexes = range(MAX_COLUMNS) if "action" in chosen.values() else by_heading
    cells = {cell for row in rows for index in indexes if index < len(row) and (cell := row[index])}
    named = set(filter(None, map(vocabulary.action_named, cells)))
    return vocabulary.fields_for(named) if named or vocabulary.hints.usual_action(()) else vocabulary.columns


def check_all_exist(labels: Iterable[str], columns: Sequence[Column]) -> None:
    for label in labels:
        if not any(_key(label) == _key(column.label) for column in columns):
            raise Invalid(f"No column is headed {quoted(label)}.")


def _key(label: str) -> str:
    return " ".join(label.casefold().split())


def _label(heading: str, index: int, earlier: list[Column]) -> str:
    from openpyxl.utils import get_column_letter  # Not until a sheet is read, as in `files.read_tabs`.

    letter = get_column_letter(index + 1)
    heading = re.sub(r"\s+", " ", heading[:80])
    if not heading:
        return f"Column {letter}"
    return f"{heading} (column {letter})" if any(_key(c.label) == _key(heading) for c in earlier) else heading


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
