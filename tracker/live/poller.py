"""The one poller in a process. It watches the campaigns that have a stream open, with one thread and one connection."""

import asyncio
import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import close_old_connections, connection

from campaign.models import Campaign
from tracker.accounts.models import Member
from tracker.live import bell
from tracker.live.tickets import SEAT_FIELDS, Ticket, fingerprint, version_of

SECONDS_BETWEEN_LOOKS = 0.1
SECONDS_BETWEEN_HURRIED_LOOKS = 0.02
SECONDS_BETWEEN_SEAT_CHECKS = 1.0

logger = logging.getLogger(__name__)


class Watch:
    """One open stream. It keeps only the newest version, so a slow reader costs no memory."""

    def __init__(self, ticket: Ticket) -> None:
        self.ticket = ticket
        self.version: str | None = ticket.version
        """None once the stream has ended."""
        self.changed = asyncio.Event()

    def move_to(self, version: str | None) -> None:
        if self.version is not None:
            self.version = version
            self.changed.set()

    def end(self) -> None:
        self.move_to(None)


class Poller:
    """Runs in the server's event loop for as long as anything is watched."""

    def __init__(self) -> None:
        self._watches: set[Watch] = set()
        self._task: asyncio.Task[None] | None = None
        self._hurried = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="live-poller")
        self._next_seat_check = 0.0
        self._troubled = False

    @contextmanager
    def watching(self, ticket: Ticket) -> Iterator[Watch]:
        watch = Watch(ticket)
        self._watches.add(watch)
        if not self._task or self._task.done():
            self._hurried = asyncio.Event()
            self._task = asyncio.create_task(self._run())
        try:
            yield watch
        finally:
            self._watches.remove(watch)

    def hurry(self) -> None:
        """Look now. Any thread may call this."""
        if (task := self._task) and not task.done():
            with suppress(RuntimeError):  # The loop has just closed.
                task.get_loop().call_soon_threadsafe(self._hurried.set)

    def end_streams(self) -> None:
        for watch in self._watches:
            watch.end()

    async def _run(self) -> None:
        listening = settings.REDIS_URL and asyncio.create_task(bell.listen(settings.REDIS_URL, self._hurried.set))
        try:
            while self._watches:
                self._hurried.clear()
                await self._look()
                await asyncio.sleep(SECONDS_BETWEEN_HURRIED_LOOKS)
                with suppress(TimeoutError):
                    async with asyncio.timeout(SECONDS_BETWEEN_LOOKS - SECONDS_BETWEEN_HURRIED_LOOKS):
                        await self._hurried.wait()
        finally:
            if listening:
                listening.cancel()
            self._thread.submit(lambda: connection.close())

    async def _look(self) -> None:
        if every_seat := time.monotonic() >= self._next_seat_check:
            self._next_seat_check = time.monotonic() + SECONDS_BETWEEN_SEAT_CHECKS
        try:
            news = await asyncio.wrap_future(self._thread.submit(_news, list(self._watches), every_seat))
        except Exception as error:
            if not self._troubled:
                logger.warning("Live updates are held up until the database answers: %r", error)
            self._troubled = True
            return
        self._troubled = False
        for watch, version in news.items():
            watch.move_to(version)


def _news(watches: list[Watch], every_seat: bool) -> dict[Watch, str | None]:
    """The new version of each watch that is behind, and None for each whose ticket is void."""
    try:
        news = _behind(watches)
        # Seats are read after heads, so nobody hears of an entry that was made after they lost the right to.
        return news | dict.fromkeys(_void(watches if every_seat else list(news)))
    finally:
        close_old_connections()


def _behind(watches: list[Watch]) -> dict[Watch, str | None]:
    campaigns = Campaign.objects.filter(pk__in={watch.ticket.campaign for watch in watches})
    versions = {
        (pk, is_gm): version_of(head, table_version, is_gm=is_gm)
        for pk, head, table_version in campaigns.values_list("pk", "head", "table_version")
        for is_gm in (True, False)
    }
    now = ((watch, versions.get((watch.ticket.campaign, watch.ticket.is_gm))) for watch in watches)
    return {watch: version for watch, version in now if version != watch.version}


def _void(watches: list[Watch]) -> list[Watch]:
    if not watches:
        return []
    members = Member.objects.filter(campaign__in={watch.ticket.campaign for watch in watches})
    seats = {pk: fingerprint(fields) for pk, *fields in members.values_list("pk", *SEAT_FIELDS)}
    return [watch for watch in watches if seats.get(watch.ticket.member) != watch.ticket.seat]


poller = Poller()
