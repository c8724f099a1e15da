"""Finds the lines of the story that one person may read, in order and a page at a time."""

import operator
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db.models import QuerySet

from campaign.items import JournalItem
from campaign.log.entries import entries_at
from campaign.log.story import START, StoryLine, order_of
from campaign.models import Line
from campaign.projections import lines
from campaign.projections.terms import FILED
from campaign.rules.decider import evolve
from campaign.rules.refusals import UNSTORABLE, Invalid, quoted
from campaign.search import Filters, Search

if TYPE_CHECKING:
    from campaign.viewer import Viewer

CHUNK = 250
EVERYTHING = Filters()
_ORDER = operator.attrgetter("order")


class Page(NamedTuple):
    lines: list[JournalItem]
    next: str | None
    """The `after` of the next page: an entry's id, since a position would betray the secrets before it."""


class Journal:
    """Pages through the story by key, so that each line appears once however many are added meanwhile."""

    def __init__(self, viewer: "Viewer") -> None:
        self.viewer = viewer
        self.campaign = viewer.campaign
        self.names = viewer.now.state
        self.end = order_of(self.campaign.head) if viewer.point is None else viewer.point

    def get(self, entry: str) -> JournalItem:
        for item in self.among([entry]):
            return item
        raise Invalid(f"There is no entry {quoted(entry)}.", "entry")

    def among(self, entries: list[str]) -> list[JournalItem]:
        """Those of these entries that this reader may see, in story order."""
        found = self.viewer.lines.filter(uid__in=[uid for uid in entries if not UNSTORABLE.search(uid)])
        return self._in_story_order(found)

    def page(
        self, filters: Filters = EVERYTHING, *, after: str | None = None, newest_first: bool = True, size: int = 50
    ) -> Page:
        # A cursor outlives the hiding of its entry, and nobody knows the id of one that they never saw.
        cursor = self._cursor(after) if after else None
        found = self._find(filters, cursor, newest_first, size + 1)
        return Page(
            self._tell(found[:size], in_a_list=not filters.batch), found[size - 1].uid if len(found) > size else None
        )

    def latest(self, most: int, filters: Filters = EVERYTHING) -> list[JournalItem]:
        """Newest first."""
        return self.page(filters, size=most).lines

    def all(self, filters: Filters = EVERYTHING) -> Iterator[JournalItem]:
        """In story order, with flat memory."""
        cursor = None
        while found := self._find(filters, cursor, False, CHUNK):
            yield from self._tell(found, in_a_list=not filters.batch)
            cursor = found[-1].order

    def sessions(self, numbers: Collection[int] | None = None) -> list[JournalItem]:
        """The standing entries that began a session: all of them, or those with these numbers."""
        if numbers is None:
            return [item for item in self.all(Filters(kind="session")) if not item.retracted]
        return self._in_story_order(self.viewer.lines.filter(session__in=numbers, action="session", retracted=False))

    def was_begun_here(self, session: int) -> bool:
        """At the table, and not by an import."""
        return any(not opening.imported for opening in self.sessions([session]))

    def search(self) -> Search:
        """A search of the story up to this viewer's point."""
        return Search(self.viewer.lines.filter(order__lte=self.end), self.names, self.viewer.codec, self.viewer.actor)

    def count_disputed(self, up_to: int) -> int:
        disputed = self.viewer.lines.filter(disputed=True, order__lte=self.end)
        return len(disputed.values_list("order")[:up_to]) if self.viewer.is_gm else 0

    def told(self, first: int, last: int) -> list[JournalItem]:
        """Every standing line of those sessions."""
        # Asked to sort them or to stop at `end`, SQLite would walk the whole story.
        found = lines.read_without_entries(self.viewer.lines.filter(session__range=(first, last), retracted=False))
        return self._tell([line for line in sorted(found, key=_ORDER) if line.order <= self.end])

    def filed(self, numbers: Collection[int] | None = None, *, after: JournalItem | None = None) -> list[JournalItem]:
        """The standing notes that name the session which they are for: one of these, or any."""
        start = after._line.order if after else START
        notes = self.viewer.lines.filter(action="note", retracted=False, order__gt=start, order__lte=self.end)
        term = "" if numbers is None else f"({'|'.join(map(str, numbers))}) "
        found = notes.filter(subjects__startswith=f" {FILED}").filter(subjects__regex=f"^ {FILED}{term}")
        return self._in_story_order(found)

    def stages(self, runs: Sequence[Sequence[JournalItem]]) -> Iterator["Viewer"]:
        """Before the first of some runs of lines, which follow one another, and then after each. Only one is read."""
        stage = self.viewer.before(runs[0][0].id)
        yield stage
        for run in runs:
            states = stage.states.copy()
            for item in run:
                states.advance(item.events, gm_only=item.gm_only)
            stage = self.viewer.through(run[-1]._line.order)
            stage.states = states
            yield stage

    def replay(self, played: Sequence[JournalItem]) -> Iterator[tuple[JournalItem, Any]]:
        """Each of an unbroken run of lines, with the state that it leaves. It is one state, changed in place.

        For a player it is the table's and is not redacted, which would copy it. So take from it only figures, and only
        about what they can see today.
        """
        if played:
            states = self.viewer.before(played[0].id).states
            state = states.gm if self.viewer.is_gm else states.table
            for item in played:
                evolve(state, () if item.retracted else item.events)
                yield item, state

    def _cursor(self, entry: str) -> str:
        line = None if UNSTORABLE.search(entry) else lines.line_called(self.campaign, entry)
        if line and line.gm_only and not self.viewer.lines.filter(uid=entry).exists():
            line = None if self.campaign.entries.filter(position=line.origin, gm_only=True).exists() else line
        if line is None:
            raise Invalid(f"There is no entry {quoted(entry)}.", "after")
        return line.order

    def _find(self, filters: Filters, cursor: str | None, backwards: bool, wanted: int) -> list[StoryLine]:
        search = Search(self.viewer.lines, self.names, self.viewer.codec, self.viewer.actor)
        rows = search.matching(filters)
        if filters.relearning and (restart := self._latest_restart(filters)):
            rows = rows.filter(order__gt=restart) | self.viewer.lines.filter(order=restart)
        return lines.read_without_entries(self._beyond(rows, cursor, backwards)[:wanted])

    def _latest_restart(self, filters: Filters) -> str | None:
        """The order of the line that last made their character begin again on their path."""
        if filters.character and filters.path:
            for line in lines.read(
                self.search().matching(Filters(path=filters.path, standing=True)).order_by("-order")
            ):
                events = self.viewer.codec.events(line.events, line.version)
                if any(event.restarts(self.names, filters.character) for event in events):
                    return line.order
        return None

    def _beyond(self, rows: QuerySet[Line], cursor: str | None, backwards: bool) -> QuerySet[Line]:
        if not backwards:
            return rows.filter(order__gt=cursor or START, order__lte=self.end).order_by("order")
        before = rows.filter(order__lt=cursor) if cursor and cursor <= self.end else rows.filter(order__lte=self.end)
        return before.order_by("-order")

    def _in_story_order(self, rows: QuerySet[Line]) -> list[JournalItem]:
        return self._tell(sorted(lines.read_without_entries(rows), key=_ORDER))

    def _tell(self, found: list[StoryLine], *, in_a_list: bool = False) -> list[JournalItem]:
        entries = entries_at(self.campaign, {position for line in found for position in line.positions})
        return [JournalItem(self.viewer, line, entries, in_a_list=in_a_list) for line in found]
