"""Pages through the story by key, so that each line appears once however many are added meanwhile."""

import operator
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import QuerySet

from campaign.journal.filters import Filters, required_by
from campaign.journal.items import JournalItem
from campaign.journal.reader import Reader
from campaign.journal.times import timed_entries
from campaign.log.story import StoryLine, order_of
from campaign.models import Line
from campaign.projections import lines
from campaign.projections.index import Clause, Index, fitting, unpack_terms
from campaign.projections.rebuilding import remade_if_stale
from campaign.projections.snapshots import States
from campaign.rules.refusals import Invalid
from campaign.rules.values import UNSTORABLE, quoted

CHUNK = 250
EVERYTHING = Filters()
_STEP = 25
_ORDER = operator.attrgetter("order")


class Page(NamedTuple):
    lines: list[JournalItem]
    next: str | None
    """The `after` of the next page: an entry's id, since a position would betray the secrets before it."""


class Step(NamedTuple):
    told: JournalItem
    viewer: Reader
    states: States[Any]

    @property
    def state(self) -> Any:
        """Just after this line. It is good only until the next step."""
        return self.viewer.redacted(self.states)


class Journal:
    def __init__(self, viewer: Reader) -> None:
        self.viewer = viewer
        self.campaign = viewer.campaign
        self.names = viewer.now.state
        self.end = order_of(self.campaign.head) if viewer.point is None else viewer.point
        self._index = Index(self.campaign)

    def get(self, entry: str) -> JournalItem:
        for item in self.among([entry]):
            return item
        raise Invalid(f"There is no entry {quoted(entry)}.", "entry")

    def among(self, entries: list[str]) -> list[JournalItem]:
        """Those of these entries that this reader may see, in story order."""
        found = self._visible().filter(uid__in=[uid for uid in entries if not UNSTORABLE.search(uid)])
        return self._tell(sorted(_fetch(found), key=_ORDER))

    def page(
        self, filters: Filters = EVERYTHING, *, after: str | None = None, newest_first: bool = True, size: int = 50
    ) -> Page:
        # A cursor outlives the hiding of its entry, and nobody knows the id of one that they never saw.
        cursor = self._cursor(after) if after else None
        found = self._find(filters, cursor, newest_first, size + 1)
        return Page(self._tell(found[:size]), found[size - 1].uid if len(found) > size else None)

    def latest(self, most: int) -> list[JournalItem]:
        """Newest first. Every open dashboard asks this after every entry, so it is plain SQL."""
        return self._tell(lines.latest_lines(self.campaign, most, self.end, secrets=self.viewer.is_gm))

    def all(self, filters: Filters = EVERYTHING) -> Iterator[JournalItem]:
        """In story order, with flat memory."""
        cursor = None
        while found := self._find(filters, cursor, False, CHUNK):
            yield from self._tell(found)
            cursor = found[-1].order

    def sessions(self, numbers: Collection[int] | None = None) -> list[JournalItem]:
        """The standing entries that began a session: all of them, or those with these numbers."""
        if numbers is None:
            return [item for item in self.all(Filters(kind="session")) if not item.retracted]
        openings = _fetch(self._visible().filter(session__in=numbers, action="session", retracted=False))
        return self._tell(sorted(openings, key=_ORDER))

    def count_disputed(self, up_to: int) -> int:
        return lines.count_disputed(self.campaign, self.end, up_to) if self.viewer.is_gm else 0

    def walk(self, session: int | None = None) -> Iterator[Step]:
        """Every standing line of the story or of one session, each with the state that it leaves."""
        states = None
        for item in self.all(Filters(session=session)):
            if states is None:
                states = self.viewer.before(item.id).states
            if not item.retracted:
                states.advance(item.events, gm_only=False)
                yield Step(item, self.viewer, states)

    def _cursor(self, entry: str) -> str:
        line = None if UNSTORABLE.search(entry) else lines.line_called(self.campaign, entry)
        if line and line.gm_only and not self.viewer.is_gm:
            line = None if self.campaign.entries.filter(position=line.origin, gm_only=True).exists() else line
        if line is None:
            raise Invalid(f"There is no entry {quoted(entry)}.", "after")
        return line.order

    def _visible(self) -> QuerySet[Line]:
        found = Line.objects.filter(campaign=self.campaign)
        return found if self.viewer.is_gm else found.filter(gm_only=False)

    def _matching(self, filters: Filters) -> QuerySet[Line]:
        found = self._visible()
        if not self.viewer.is_gm and (filters.batch or filters.disputed):
            return found.none()
        if filters.standing:
            found = found.filter(retracted=False)
        if filters.session is not None:
            found = found.filter(session=filters.session)
        if filters.batch:
            found = found.filter(batch=UNSTORABLE.sub("\ufffd", filters.batch)).exclude(batch="")
        return found.filter(disputed=True) if filters.disputed else found

    def _find(self, filters: Filters, cursor: str | None, backwards: bool, wanted: int) -> list[StoryLine]:
        find = self._find_since_the_restart if filters.relearning else self._find_fitting
        return remade_if_stale(self.campaign, lambda: find(filters, cursor, backwards, wanted))

    def _find_fitting(self, filters: Filters, cursor: str | None, backwards: bool, wanted: int) -> list[StoryLine]:
        required = required_by(filters, self.names, self._index, for_gm=self.viewer.is_gm)
        if not required:
            return _fetch(self._beyond(self._matching(filters), cursor, backwards)[:wanted])
        if not all(required):
            return []
        # A session, an import or the disputes are few enough to check line by line.
        if filters.session is not None or filters.batch or filters.disputed:
            orders = self._sifted(self._matching(filters), required, cursor, backwards)
        else:
            orders = self._looked_up(required, cursor, backwards)
        found: list[StoryLine] = []
        stride = min(wanted, CHUNK)
        while len(found) < wanted and (some := list(islice(orders, stride))):
            found += sorted(_fetch(self._matching(filters).filter(order__in=some)), key=_ORDER, reverse=backwards)
            stride = min(stride * 4, CHUNK)
        return found[:wanted]

    def _sifted(
        self, matching: QuerySet[Line], required: list[Clause], cursor: str | None, backwards: bool
    ) -> Iterator[str]:
        while some := unpack_terms(self._beyond(matching, cursor, backwards).values_list("order", "terms")[:CHUNK]):
            yield from fitting(some, required)
            if len(some) < CHUNK:
                break
            cursor = some[-1][0]

    def _looked_up(self, required: list[Clause], cursor: str | None, backwards: bool) -> Iterator[str]:
        if not backwards:
            return self._index.orders(required, cursor or lines.START, self.end)
        found = self._index.orders(required, through=min(cursor or self.end, self.end), backwards=True)
        return (order for order in found if order != cursor)

    def _find_since_the_restart(
        self, filters: Filters, cursor: str | None, backwards: bool, wanted: int
    ) -> list[StoryLine]:
        counted = replace(filters, relearning=False)
        if (restart := self._latest_restart(filters)) is None:
            return self._find(counted, cursor, backwards, wanted)
        if backwards:
            since = [line for line in self._find(counted, cursor, True, wanted) if line.order > restart.order]
            return [*since, *[restart] * (cursor is None or cursor > restart.order)][:wanted]
        since = self._find(counted, max(cursor or lines.START, restart.order), False, wanted)
        return [*[restart] * (cursor is None or cursor < restart.order), *since][:wanted]

    def _latest_restart(self, filters: Filters) -> StoryLine | None:
        cursor, who = None, filters.character
        while who and filters.path and (found := self._find(Filters(path=filters.path), cursor, True, _STEP)):
            for line, item in zip(found, self._tell(found), strict=True):
                if not item.retracted and any(event.restarts(self.names, who) for event in item.events):
                    return line
            cursor = found[-1].order
        return None

    def _beyond(self, rows: QuerySet[Line], cursor: str | None, backwards: bool) -> QuerySet[Line]:
        if not backwards:
            return rows.filter(order__gt=cursor or lines.START, order__lte=self.end).order_by("order")
        before = rows.filter(order__lt=cursor) if cursor and cursor <= self.end else rows.filter(order__lte=self.end)
        return before.order_by("-order")

    def _tell(self, found: list[StoryLine]) -> list[JournalItem]:
        positions = {position for line in found for position in line.positions}
        stored, stamps = timed_entries(self.viewer, positions)
        entries = {entry.position: entry for entry in stored}
        return [JournalItem(self.viewer, line, entries, stamps.get(line.order)) for line in found]


def _fetch(found: QuerySet[Line]) -> list[StoryLine]:
    return [StoryLine(play="", events="", **row) for row in found.values(*lines.COLUMNS)]
