"""Which of a sheet's rows are new to a campaign, and where in its story they go.

A sheet is known by its rows, whatever its file is called.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile, groupby

from rapidfuzz.distance import Indel

from campaign.exchange.imports.batches import SESSION_ID, Import, ImportedRow, digest, rows_of, shown_name
from campaign.exchange.imports.preview import Ask, Choices, Preview, Question
from campaign.exchange.sheets.reading import rows_in_words
from campaign.exchange.sheets.rows import Row
from campaign.models import Line
from campaign.rules.prose import counted
from campaign.rules.refusals import quoted
from campaign.viewer import Viewer

ANSWERS = ("append", "insert", "add", "separate")

GONE_ROWS_TO_TELL = 5


@dataclass
class Comparison:
    """Rows are given by their index in the sheet."""

    sheet: str = ""
    known: dict[int, ImportedRow] = field(default_factory=dict)
    changed: list[int] = field(default_factory=list)
    inserted: list[int] = field(default_factory=list)
    moved: list[int] = field(default_factory=list)
    gone: list[ImportedRow] = field(default_factory=list)
    appended_from: int = 0

    @property
    def differs(self) -> bool:
        return bool(self.changed or self.inserted or self.moved or self.gone)


def compare(rows: Sequence[Row], imported: Sequence[ImportedRow], namesakes: Collection[str]) -> Comparison:
    """`namesakes` are sheets to compare with even if no row is shared, as after a search and replace."""
    numbered = [index for index, each in enumerate(rows) if not each.only_numbers_a_session]
    marked = [rows[index] for index in numbered]
    by_sheet: dict[str, list[ImportedRow]] = defaultdict(list)
    for each in imported:
        by_sheet[each.sheet].append(each)
    meanings: dict[ImportedRow, str] = {}
    for earlier in by_sheet.values():
        meanings |= _recognise(marked, earlier)
    related = {each.sheet for each in meanings} or set(namesakes) & by_sheet.keys()
    if not related:
        return Comparison()

    def against(earlier: Sequence[ImportedRow]) -> Comparison:
        earlier = _in_the_sheets_order(earlier, meanings, marked)
        return _align(earlier, [meanings.get(each, each.entry) for each in earlier], marked, numbered)

    # One long sheet may gather several that were imported one by one; or those may share a row only by chance.
    together = against([each for each in imported if each.sheet in related])
    alone = (against(by_sheet[sheet]) for sheet in sorted(related) if together.differs and len(related) > 1)
    return max((each for each in alone if not each.differs), key=lambda each: len(each.known), default=together)


def _recognise(rows: Sequence[Row], earlier: Sequence[ImportedRow]) -> dict[ImportedRow, str]:
    """The meaning of each imported row that this sheet still has."""
    sheet = earlier[0].sheet
    pairs = list(zip(earlier, rows, strict=False))
    if len(pairs) == len(earlier) and all(old.cells == digest(new.as_typed, sheet) for old, new in pairs):
        return {old: new.meaning for old, new in pairs}
    meanings = {digest(meaning, sheet): meaning for meaning in {each.meaning for each in rows}}
    by_meaning = {old: meanings[old.meaning] for old in earlier if old.meaning in meanings}
    if len(by_meaning) == len(earlier):
        return by_meaning
    # The same cells may be read otherwise than they were: in another order, or with a column that was left out.
    alike: dict[str, list[Row]] = defaultdict(list)
    for each in sorted(rows, key=lambda each: -each.number):
        alike[digest(each.as_typed, sheet)].append(each)
    by_cells = {}
    for old in earlier:
        if not alike[old.cells] or (new := alike[old.cells].pop()).during.number not in (None, old.session):
            return by_meaning
        by_cells[old] = new.meaning
    return by_cells


def _in_the_sheets_order(
    earlier: Sequence[ImportedRow], meanings: dict[ImportedRow, str], rows: Sequence[Row]
) -> Sequence[ImportedRow]:
    """Rows that a later import put in among the old have not moved. Nor have any, if it is we who turned them round."""
    free: dict[str | None, list[int]] = defaultdict(list)
    for index, each in enumerate(rows):
        free[each.meaning].append(index)
    turned_round = bool(rows) and rows[0].number > rows[-1].number and rows[0].label.isdecimal()
    places = {}
    for _, batch in groupby(earlier, lambda old: old.batch):
        above = -1
        for old in batch:
            alike = free[meanings.get(old)]
            if (following := 0 if turned_round else bisect_right(alike, above)) == len(alike):
                return earlier
            places[old] = above = alike.pop(following)
    return sorted(earlier, key=places.__getitem__)


def _align(earlier: Sequence[ImportedRow], old: list[str], rows: Sequence[Row], indexes: Sequence[int]) -> Comparison:
    new = [each.meaning for each in rows]
    found = Comparison(earlier[-1].sheet)
    gaps: list[tuple[range, range]] = []  # what lies between two runs of equal rows: then, and now
    old_end = new_end = 0
    for old_start, new_start, size in Indel.opcodes(old, new).as_matching_blocks():
        gaps.append((range(old_end, old_start), range(new_end, new_start)))
        found.known |= {indexes[new_start + step]: earlier[old_start + step] for step in range(size)}
        old_end, new_end = old_start + size, new_start + size

    # A row that left one gap and turned up in another has only moved.
    moved = Counter(old[n] for then, _ in gaps for n in then) & Counter(new[n] for _, now in gaps for n in now)
    left, arrived, fresh = moved.copy(), moved.copy(), list[int]()
    for then, now in gaps:
        gone = [earlier[n] for n in then if not _take(left, old[n])]
        come: list[int] = []
        for n in now:
            (found.moved if _take(arrived, new[n]) else come).append(indexes[n])
        found.changed += come[: len(gone)]
        found.gone += gone[len(come) :]
        fresh += come[len(gone) :]
    found.appended_from = max([*found.known, *found.moved, *found.changed], default=-1) + 1
    found.inserted = [index for index in fresh if index < found.appended_from]
    return found


def _take(pool: Counter[str], meaning: str) -> bool:
    pool[meaning] -= 1
    return pool[meaning] >= 0


@dataclass
class Selection:
    rows: list[Row]
    known: dict[Row, ImportedRow]
    sheet: str  # that it continues, if any
    before: str | None = None  # the entry that it goes before
    stops: dict[int, str | None] = field(default_factory=dict)  # from each of these sessions on, another entry


def select(
    viewer: Viewer, rows: list[Row], name: str, imports: list[Import], choices: Choices, preview: Preview
) -> Selection:
    starts = Line.objects.filter(campaign=viewer.campaign, action="session", retracted=False).order_by("order")
    sessions = dict(starts.values_list("session", "uid"))
    found = Comparison()
    if choices.earlier != "separate":
        standing = [each for each in imports if each.stands]
        follows_on = (rows[0].during.number or 0) >= max(sessions, default=1)
        namesakes = [each.sheet for each in standing if name and each.name == shown_name(name) and not follows_on]
        found = compare(rows, rows_of(viewer.campaign, standing), namesakes)
    # Trailing rows that only begin a session leave no mark, so the campaign's sessions say whether they are in.
    appended = list(
        dropwhile(
            lambda each: each.only_numbers_a_session and each.during.number in sessions,
            rows[found.appended_from :],
        )
    )
    preview.known_rows = len(rows) - len(appended) - len(found.inserted) - len(found.changed)
    if found.differs:
        preview.differences = list(_differences(viewer, rows, found))
        if not choices.earlier:
            raise Ask(_what_to_do(found, len(appended)))
        preview.remarks.append("Rows that were imported before stay as they are. Correct them in the journal.")
    late = _late_rows(viewer, rows, found, sessions, choices.earlier)
    selection = Selection(late + appended, {rows[index]: old for index, old in found.known.items()}, found.sheet)
    if selection.rows:
        selection.before = _place(selection, sessions, choices.before, preview)
    return selection


def _late_rows(viewer: Viewer, rows: list[Row], found: Comparison, sessions: dict[int, str], answer: str) -> list[Row]:
    """Those among the old that the GM wants too. One that stands in place of the last may begin a session."""
    indexes = {"insert": found.inserted, "add": sorted(found.inserted + found.changed)}.get(answer, [])
    if not indexes:
        return []
    last_known = max([*found.known, *found.moved], default=-1)
    begun = [item.play.as_request() for item in viewer.journal.among(list(sessions.values()))]

    def begins_a_session(index: int) -> bool:
        session = rows[index].session or {}
        known_by = ["number"] if "number" in session else ["date", "title"]
        return index > last_known and not any(
            all(old.get(key) == session.get(key) for key in known_by) for old in begun
        )

    return [rows[index] if begins_a_session(index) else _without_its_session(rows[index]) for index in indexes]


def _without_its_session(row: Row) -> Row:
    """That session has begun already, but the row must still be known again by what it said."""
    late = replace(row, session=None if row.request else row.session)
    late.meaning = row.meaning
    return late


def _differences(viewer: Viewer, rows: list[Row], found: Comparison) -> Iterator[str]:
    for indexes, how in ((found.changed, "Changed"), (found.inserted, "New among the old"), (found.moved, "Moved")):
        if indexes:
            yield f"{how}: {rows_in_words([rows[index].label for index in indexes])}."
    for item in viewer.journal.among([each.entry for each in found.gone[:GONE_ROWS_TO_TELL]]):
        yield f"No longer in the sheet: {quoted(item.text)}"
    if len(found.gone) > GONE_ROWS_TO_TELL:
        yield f"{len(found.gone) - GONE_ROWS_TO_TELL:,} more are no longer in the sheet."
    yield "To have the sheet exactly as it is now, take the earlier import back first."


def _what_to_do(found: Comparison, appended: int) -> Question:
    at_the_end = f"Add only the {counted(appended, 'new row')} at its end, and leave the rest as it was imported"
    options = {"append": at_the_end if appended else "Leave it as it was imported"}
    if found.inserted:
        options["insert"] = f"Add the {counted(len(found.inserted), 'new row')} among the old as well, after those"
    if found.changed:
        others = counted(len(found.inserted) + len(found.changed), "row")
        options["add"] = f"What has changed is new play: add the {others} as well, and keep what was imported"
    options["separate"] = "It is another sheet: import all of it"
    return Question("earlier", "This sheet was imported before, and has changed since. What should be added?", options)


def _place(selection: Selection, sessions: dict[int, str], before: bool | None, preview: Preview) -> str | None:
    """Left to itself, a sheet goes before a later session only if all of its own sessions fit in there.

    Sessions that notes began are not in its way: they gain their rows.
    """
    rows = selection.rows
    first = next((row.during.number for row in rows if row.during.number is not None), None)
    last = rows[-1].during.number
    noted = [each for each, uid in sessions.items() if (first or 0) < each <= (last or 0) and SESSION_ID.fullmatch(uid)]
    if first is None and selection.known:
        first = [*selection.known.values()][-1].session
        last = first + sum(row.session is not None for row in rows)
    later = next((number for number in sessions if number > (first or 0) and number not in noted), None)
    preview.later_session = later
    if before and later is None and not noted:
        later = next(iter(sessions), None)
    if later and not (last is not None and last < later if before is None else before):
        return None
    preview.before_session = preview.later_session = later
    if noted:
        preview.remarks.append("The sessions that came from your notes gain their rows.")
    start, *ends = *(sessions[number] for number in noted), sessions[later] if later else None
    selection.stops = dict(zip(noted, ends, strict=True))
    return start
