"""Lines of the story for pages that sum up thousands: no author, no corrections, and nothing decoded until needed."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from campaign.journal.reader import Reader
from campaign.journal.times import timed_sessions
from campaign.log.story import StoryLine, order_of
from campaign.projections.timings import Stamp, timing_of
from campaign.rules.events import Event
from campaign.rules.play import Play
from campaign.rules.timing import Timing


class Brief:
    __slots__ = ("_events", "_line", "_stamp", "_viewer", "action", "id", "session")

    def __init__(self, viewer: Reader, line: StoryLine, stamp: Stamp | None = None) -> None:
        self._viewer, self._line, self._stamp = viewer, line, stamp
        self._events: list[Event] | None = None
        self.id, self.action, self.session = line.uid, line.action, line.session

    @property
    def play(self) -> Play[Any]:
        """For code to read. It holds names as they were written, so it is never sent to a player."""
        return self._viewer.codec.play(self._line.play, self._line.version)

    @property
    def events(self) -> list[Event]:
        if self._events is None:
            self._events = self._viewer.codec.events(self._line.events, self._line.version)
        return self._events

    @property
    def timing(self) -> Timing | None:
        return timing_of(self._stamp, for_gm=self._viewer.is_gm)


def briefs_of(viewer: Reader, first: int, last: int) -> list[Brief]:
    """Every standing line of those sessions that this reader may see."""
    end = order_of(viewer.campaign.head) if viewer.point is None else viewer.point
    found, stamps = timed_sessions(viewer, first, last)
    found.sort(key=attrgetter("order"))
    return [Brief(viewer, line, stamps.get(line.order)) for line in found if line.order <= end]


def retrace(viewer: Reader, briefs: Sequence[Brief]) -> Iterator[tuple[Brief, Any]]:
    """Each of an unbroken run of lines, with the state that it leaves. It is one state, changed in place.

    For a player it is the table's and is not redacted, which would copy it. So take from it only figures, and only
    about what they can see today.
    """
    if briefs:
        states = viewer.before(briefs[0].id).states
        state = states.gm if viewer.is_gm else states.table
        for brief in briefs:
            for event in brief.events:
                event.apply(state)
            yield brief, state
