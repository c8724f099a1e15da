"""Reads what is about to be shown, and the game's times for it in the same query."""

from collections.abc import Callable, Collection
from typing import TypeVar

from campaign.journal.reader import Reader
from campaign.log.entries import StoredEntry, entries_beside
from campaign.log.story import StoryLine
from campaign.projections import lines, timings
from campaign.projections.rebuilding import remade_if_stale
from campaign.projections.timings import Stamp

T = TypeVar("T")
Timed = tuple[list[T], dict[str, Stamp]]
"""The stamps are by their lines' orders."""

_ITS_LINE = "LEFT JOIN campaign_line l ON l.campaign_id = e.campaign_id + 0 AND l.uid = e.uid"
"""The `+ 0` is as in `lines.STANDING`."""


def timed_entries(viewer: Reader, positions: Collection[int]) -> Timed[StoredEntry]:
    return _timed(viewer, lambda column: entries_beside(viewer.campaign, positions, column, _ITS_LINE))


def timed_sessions(viewer: Reader, first: int, last: int) -> Timed[StoryLine]:
    """The standing lines of those sessions that this reader may see, in no order."""
    return _timed(viewer, lambda column: lines.sessions_beside(viewer.campaign, first, last, column, viewer.is_gm))


def _timed(viewer: Reader, select: Callable[[str], list[tuple[T, bytes | None]]]) -> Timed[T]:
    def read() -> Timed[T]:
        rows = select(timings.EACH_BLOCK_ONCE if timings.has_a_clock(viewer.game, viewer.now.states) else "NULL")
        return [each for each, _ in rows], timings.unpack_all(block for _, block in rows if block)

    return remade_if_stale(viewer.campaign, read)
