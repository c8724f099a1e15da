"""Which of a sheet's rows are new to a campaign, and where in its story they go."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

from campaign.exchange.sheets.batches import Import, ImportedRow, rows_of, shown_name
from campaign.exchange.sheets.choices import Ask, Choices, Question
from campaign.exchange.sheets.earlier import Comparison, MarkedRow, compare
from campaign.exchange.sheets.preview import Preview
from campaign.exchange.sheets.reading import rows_in_words
from campaign.models import Line
from campaign.rules.prose import counted
from campaign.rules.values import quoted
from campaign.viewer import Viewer

GONE_ROWS_TO_TELL = 5


@dataclass
class Selection:
    rows: list[MarkedRow]
    known: list[tuple[MarkedRow, ImportedRow]]
    sheet: str  # that it continues, if any
    before: str | None = None  # the entry that it goes before


def select(
    viewer: Viewer, rows: list[MarkedRow], name: str, imports: list[Import], choices: Choices, preview: Preview
) -> Selection:
    starts = Line.objects.filter(campaign=viewer.campaign, action="session", retracted=False).order_by("order")
    sessions = dict(starts.values_list("session", "uid"))
    found = Comparison()
    if choices.earlier != "separate":
        standing = [each for each in imports if each.stands]
        follows_on = (rows[0].row.during[0] or 0) >= max(sessions, default=1)
        namesakes = [each.sheet for each in standing if name and each.name == shown_name(name) and not follows_on]
        found = compare(rows, rows_of(viewer.campaign, standing), namesakes)
    # Trailing rows that only begin a session leave no mark, so the campaign's sessions say whether they are in.
    appended = list(
        dropwhile(
            lambda each: each.row.only_numbers_a_session and each.row.during[0] in sessions,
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
    selection = Selection(late + appended, [(rows[index], old) for index, old in found.known.items()], found.sheet)
    if selection.rows:
        selection.before = _place(selection, sessions, choices.before, preview)
    return selection


def _late_rows(
    viewer: Viewer, rows: list[MarkedRow], found: Comparison, sessions: dict[int, str], answer: str
) -> list[MarkedRow]:
    """Those among the old that the GM wants too. One that stands in place of the last may begin a session."""
    indexes = {"insert": found.inserted, "add": sorted(found.inserted + found.changed)}.get(answer, [])
    if not indexes:
        return []
    last_known = max([*found.known, *found.moved], default=-1)
    begun = [item.play.as_request() for item in viewer.journal.among(list(sessions.values()))]

    def begins_a_session(index: int) -> bool:
        session = rows[index].row.session or {}
        known_by = ["number"] if "number" in session else ["date", "title"]
        return index > last_known and not any(
            all(old.get(key) == session.get(key) for key in known_by) for old in begun
        )

    return [rows[index] if begins_a_session(index) else _without_its_session(rows[index]) for index in indexes]


def _without_its_session(marked: MarkedRow) -> MarkedRow:
    """That session has begun already, but the row must still be known again by what it said."""
    late = MarkedRow(replace(marked.row, session=None if marked.row.request else marked.row.session))
    late.meaning = marked.meaning
    return late


def _differences(viewer: Viewer, rows: list[MarkedRow], found: Comparison) -> Iterator[str]:
    for indexes, how in ((found.changed, "Changed"), (found.inserted, "New among the old"), (found.moved, "Moved")):
        if indexes:
            yield f"{how}: {rows_in_words([rows[index].row.label for index in indexes])}."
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
    """Left to itself, a sheet goes before a later session only if all of its own sessions fit in there."""
    rows = [each.row for each in selection.rows]
    first = next((row.during[0] for row in rows if row.during[0] is not None), None)
    last = rows[-1].during[0]
    if first is None and selection.known:
        first = selection.known[-1][1].session
        last = first + sum(row.session is not None for row in rows)
    later = next((number for number in sessions if number > (first or 0)), None)
    preview.later_session = later
    if before and later is None:
        later = next(iter(sessions), None)
    if later is None or not (last is not None and last < later if before is None else before):
        return None
    preview.before_session = preview.later_session = later
    return sessions[later]
