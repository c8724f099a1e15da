"""Server-Sent Events that tell an open page which version of its campaign there is.

An ordinary view decides who may listen, and puts a ticket in its reply. `Streams` keeps that reply open outside
Django, where an idle client costs no thread and no connection. One poller in each process finds the new versions.
"""

import asyncio
import logging
import time
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from django.db import close_old_connections, connection

from campaign.ledger.listeners import on_commit
from campaign.models import Campaign
from tracker.accounts.models import Member
from tracker.web.access import CampaignRequest

HEADER = "Wellworn-Ticket"
HEARTBEAT_SECONDS = 10.0
SECONDS_BETWEEN_POLLS = 0.1
SECONDS_BETWEEN_HURRIED_POLLS = 0.02
SECONDS_BETWEEN_SEAT_CHECKS = 1.0

logger = logging.getLogger(__name__)


class Ticket(msgspec.Struct, frozen=True):
    """What a view hands to the server when it lets someone follow a campaign."""

    campaign: int
    member: int
    seat: str
    """A checksum of the member's rights. The ticket is void once they change."""
    is_gm: bool
    """Whether the page shows the GM's view. The TV display and "View as" do not, though a GM holds the ticket."""
    reader: str
    """The id of the actor whose view it is."""
    version: str

    @classmethod
    def of(cls, request: CampaignRequest) -> "Ticket":
        campaign, member, is_gm = request.campaign, request.onlooker or request.member, request.actor.is_gm
        seat = _checksum([member.role, member.characters, campaign.players_may_record])
        return cls(campaign.pk, member.pk, seat, is_gm, request.actor.id, request.viewer.version)

    def label(self, version: str = "") -> str:
        """What a page and its stream both call a version, so that the page can tell whether it is behind."""
        return f"{version or self.version}.{self.seat}"


def _checksum(rights: Iterable[object]) -> str:
    return f"{zlib.crc32(msgspec.json.encode(list(rights))):x}"


class Streams:
    """An ASGI wrapper that turns a reply with a ticket into a stream."""

    def __init__(self, app: Any) -> None:
        self.app = app

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        ticket: Ticket | None = None
        header = HEADER.lower().encode()

        async def send_or_hold_open(message: dict[str, Any]) -> None:
            nonlocal ticket
            if ticket:
                return
            if given := dict(message.get("headers", ())).get(header):
                ticket = msgspec.json.decode(given, type=Ticket)
                message["headers"] = [each for each in message["headers"] if each[0] not in (header, b"content-length")]
            await send(message)

        await self.app(scope, receive, send_or_hold_open)
        if ticket:
            await _stream(ticket, receive, send)


async def _stream(ticket: Ticket, receive: Any, send: Any) -> None:
    with poller.listening(ticket) as listener:
        leaving = asyncio.create_task(_end_on_disconnect(listener, receive))
        try:
            while listener.version:
                listener.changed.clear()
                event = f"event: version\ndata: {ticket.label(listener.version)}\n\n".encode()
                await send({"type": "http.response.body", "body": event, "more_body": True})
                # Saying it again shows the page, and any proxy between, that the connection is alive.
                await _wait_for(listener.changed, HEARTBEAT_SECONDS)
            await send({"type": "http.response.body"})
        finally:
            leaving.cancel()


async def _wait_for(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


async def _end_on_disconnect(listener: "Listener", receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    listener.tell(None)


class Listener:
    """One open stream. It keeps only the newest version, so a slow reader costs no memory."""

    def __init__(self, ticket: Ticket) -> None:
        self.ticket = ticket
        self.version: str | None = ticket.version
        self.changed = asyncio.Event()

    def tell(self, version: str | None) -> None:
        """None ends the stream."""
        if self.version is not None:
            self.version = version
            self.changed.set()


class Poller:
    """Reads the versions of the campaigns that have a stream open, with one thread and one connection."""

    def __init__(self) -> None:
        self.listeners: set[Listener] = set()
        self._task: asyncio.Task[None] | None = None
        self._hurried = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="live-poller")
        self._next_seat_check = 0.0
        self._failing = False

    @contextmanager
    def listening(self, ticket: Ticket) -> Iterator[Listener]:
        listener = Listener(ticket)
        self.listeners.add(listener)
        if not self._task or self._task.done():
            self._hurried = asyncio.Event()
            self._task = asyncio.create_task(self._run())
        try:
            yield listener
        finally:
            self.listeners.remove(listener)

    def hurry(self) -> None:
        """Poll now. Any thread may call this."""
        if (task := self._task) and not task.done():
            with suppress(RuntimeError):  # The loop has just closed.
                task.get_loop().call_soon_threadsafe(self._hurried.set)

    def end_streams(self) -> None:
        for listener in self.listeners:
            listener.tell(None)

    async def _run(self) -> None:
        try:
            while self.listeners:
                self._hurried.clear()
                await self._poll()
                await asyncio.sleep(SECONDS_BETWEEN_HURRIED_POLLS)
                await _wait_for(self._hurried, SECONDS_BETWEEN_POLLS - SECONDS_BETWEEN_HURRIED_POLLS)
        finally:
            self._thread.submit(lambda: connection.close())

    async def _poll(self) -> None:
        if every_seat := time.monotonic() >= self._next_seat_check:
            self._next_seat_check = time.monotonic() + SECONDS_BETWEEN_SEAT_CHECKS
        try:
            news = await asyncio.wrap_future(self._thread.submit(_news, list(self.listeners), every_seat))
        except Exception as error:
            if not self._failing:
                logger.warning("Live updates are held up until the database answers: %r", error)
            self._failing = True
            return
        self._failing = False
        for listener, version in news.items():
            listener.tell(version)


def _news(listeners: list[Listener], every_seat: bool) -> dict[Listener, str | None]:
    """The new version of each listener who is behind, and None for each whose ticket is void."""
    try:
        news = _behind(listeners)
        # Seats are read after heads, so nobody hears of an entry that was made after they lost the right to.
        return news | dict.fromkeys(_void(listeners if every_seat else list(news)))
    finally:
        close_old_connections()


def _behind(listeners: list[Listener]) -> dict[Listener, str | None]:
    campaigns = Campaign.objects.filter(pk__in={each.ticket.campaign for each in listeners})
    found = {each.pk: each for each in campaigns.only("head", "table_version", "private_versions")}

    def version(ticket: Ticket) -> str | None:
        campaign = found.get(ticket.campaign)
        return campaign.version_for(ticket.reader, is_gm=ticket.is_gm) if campaign else None

    return {each: now for each in listeners if (now := version(each.ticket)) != each.version}


def _void(listeners: list[Listener]) -> list[Listener]:
    if not listeners:
        return []
    members = Member.objects.filter(campaign__in={each.ticket.campaign for each in listeners})
    rights = members.values_list("pk", "role", "characters", "campaign__players_may_record")
    seats = {pk: _checksum(fields) for pk, *fields in rights}
    return [each for each in listeners if seats.get(each.ticket.member) != each.ticket.seat]


poller = Poller()
on_commit(poller.hurry)
