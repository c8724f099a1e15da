"""Has a table's pages drawn when it changes, on a few threads of their own, and hands them to its streams."""

import asyncio
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import close_old_connections

from tracker.live.drawing import Drawing, Screen, Sitting, draw_table
from tracker.live.watches import Watch

THREADS = 2
SECONDS_FOR_A_TURN = 0.1
SECONDS_BETWEEN_DRAWINGS = 0.15
"""Of one table, so that a burst of entries is drawn a few times and not once for each."""


class Turns:
    """Two drawings at once share one interpreter, and slow each other. So only one that is held up is overtaken."""

    def __init__(self) -> None:
        self._lock, self._ends_at = threading.Lock(), 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        if not self._lock.acquire(timeout=max(0, self._ends_at - time.monotonic())):
            yield
            return
        self._ends_at = time.monotonic() + SECONDS_FOR_A_TURN
        try:
            yield
        finally:
            self._lock.release()


class Pusher:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="live-drawing")
        self._turns = Turns()
        self._pushing: dict[int, asyncio.Task[None]] = {}

    def is_busy_with(self, campaign: int) -> bool:
        return campaign in self._pushing

    def push(self, campaign: int, versions: Mapping[Watch, str], sittings: Mapping[Screen, Sitting]) -> None:
        self._pushing[campaign] = task = asyncio.create_task(self._push(versions, sittings))
        task.add_done_callback(lambda _: self._pushing.pop(campaign))

    async def _push(self, versions: Mapping[Watch, str], sittings: Mapping[Screen, Sitting]) -> None:
        table = {watch.screen: sittings[watch.screen] for watch in versions if watch.screen}
        drawings = await asyncio.wrap_future(self._threads.submit(self._draw, table))
        for watch, version in versions.items():
            if not watch.screen or watch.screen not in drawings:
                watch.move_to(version)
                continue
            drawing = drawings[watch.screen]
            watch.move_to(version, drawing.lines if drawing else None)
            # One slow drawing may only have been loading the templates, or the campaign.
            if not drawing or (drawing.is_slow and watch.was_slow):
                watch.screen = None
            else:
                watch.was_slow = drawing.is_slow
        await asyncio.sleep(SECONDS_BETWEEN_DRAWINGS)

    def _draw(self, table: Mapping[Screen, Sitting]) -> dict[Screen, Drawing | None]:
        try:
            with self._turns.take():
                return draw_table(table.items())
        finally:
            close_old_connections()
