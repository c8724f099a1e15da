"""The one poller in a process. It watches the campaigns that have a stream open, with one thread and one connection."""

import asyncio
import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.conf import settings
from django.db import close_old_connections, connection

from campaign.models import Campaign
from tracker.accounts.models import Member
from tracker.live import bell
from tracker.live.drawing import Screen, Sitting, sittings
from tracker.live.pusher import Pusher
from tracker.live.tickets import SEAT_FIELDS, Ticket, fingerprint, version_of
from tracker.live.watches import Watch

SECONDS_BETWEEN_LOOKS = 0.1
SECONDS_BETWEEN_HURRIED_LOOKS = 0.02
SECONDS_MORE_FOR_EACH_TABLE = 0.002
LONGEST_REST = 0.2
"""A look costs by the table, so a process with many takes in the news of several with each."""
SECONDS_BETWEEN_SEAT_CHECKS = 1.0

logger = logging.getLogger(__name__)


class News(NamedTuple):
    versions: dict[Watch, str | None]
    """The new version of each watch that needs nothing drawn, and None for each whose ticket is void."""
    tables: dict[int, dict[Watch, str]]
    """Of those that do, by campaign."""
    sittings: dict[Screen, Sitting]


class Poller:
    """Runs in the server's event loop for as long as anything is watched."""

    def __init__(self) -> None:
        self._watches: set[Watch] = set()
        self._task: asyncio.Task[None] | None = None
        self._hurried = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="live-poller")
        self._pusher = Pusher()
        self._next_seat_check = 0.0
        self._troubled = False

    @contextmanager
    def watching(self, ticket: Ticket, session: str = "") -> Iterator[Watch]:
        watch = Watch(ticket, session)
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
                await asyncio.sleep(rest := self._rest())
                with suppress(TimeoutError):
                    async with asyncio.timeout(SECONDS_BETWEEN_LOOKS - rest):
                        await self._hurried.wait()
        finally:
            if listening:
                listening.cancel()
            self._thread.submit(lambda: connection.close())

    def _rest(self) -> float:
        tables = {watch.ticket.campaign for watch in self._watches}
        return min(SECONDS_BETWEEN_HURRIED_LOOKS + SECONDS_MORE_FOR_EACH_TABLE * len(tables), LONGEST_REST)

    async def _look(self) -> None:
        if every_seat := time.monotonic() >= self._next_seat_check:
            self._next_seat_check = time.monotonic() + SECONDS_BETWEEN_SEAT_CHECKS
        watches = [watch for watch in self._watches if not self._pusher.is_busy_with(watch.ticket.campaign)]
        try:
            news = await asyncio.wrap_future(self._thread.submit(_news, watches, every_seat))
        except Exception as error:
            if not self._troubled:
                logger.warning("Live updates are held up until the database answers: %r", error)
            self._troubled = True
            return
        self._troubled = False
        for watch, version in news.versions.items():
            watch.move_to(version)
        for campaign, versions in news.tables.items():
            self._pusher.push(campaign, versions, news.sittings)


def _news(watches: list[Watch], every_seat: bool) -> News:
    try:
        behind = _behind(watches)
        news = News({}, {}, sittings({watch.screen for watch in behind if watch.screen}))
        for watch, version in behind.items():
            if watch.screen and (sitting := news.sittings.get(watch.screen)) and watch.ticket.holds_for(sitting.member):
                # The campaign came with the seat, and may be newer than it was a moment ago.
                campaign = sitting.member.campaign
                version = version_of(campaign.head, campaign.table_version, is_gm=watch.ticket.is_gm)
                news.tables.setdefault(campaign.pk, {})[watch] = version
            else:
                news.versions[watch] = version
        # Seats are read after heads, so nobody hears of an entry that was made after they lost the right to.
        news.versions.update(dict.fromkeys(_void(watches if every_seat else list(news.versions))))
        return news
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
