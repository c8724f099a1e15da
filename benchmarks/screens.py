"""A table and its open pages, light enough to have hundreds. A screen does what static/js/stream.js does."""

import asyncio
import gzip
import json
import random
import re
import time
from collections.abc import AsyncIterator, Mapping
from itertools import count, cycle
from ssl import SSLContext
from urllib.parse import urlsplit

from django.urls import reverse

from benchmarks.campaigns import CAST, THERE_AND_BACK, prose
from benchmarks.servers import cookies_of
from tests.accounts.seats import make_player
from tracker.accounts.models import Member
from tracker.api.tokens import make_token

_marks = count(100_000)


class Connection:
    """HTTP/1.1 with no frills, since a full client would take a tenth of the machine that is being measured."""

    def __init__(self, origin: str, tls: SSLContext | None = None) -> None:
        self.address, self.tls = urlsplit(origin), tls

    async def open(self) -> "Connection":
        self.reader, self.writer = await asyncio.open_connection(self.address.hostname, self.address.port, ssl=self.tls)
        return self

    async def ask(self, request: str, headers: Mapping[str, str], body: bytes = b"") -> AsyncIterator[bytes]:
        """The reply's body, as it comes."""
        headers = {"Host": self.address.netloc, "Content-Length": str(len(body)), **headers}
        lines = [f"{request} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        self.writer.write("\r\n".join(lines).encode() + body)
        head = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        assert head.startswith(b"http/1.1 200"), head
        if length := re.search(rb"content-length: (\d+)", head):
            yield await self.reader.readexactly(int(length[1]))
            return
        while size := int(await self.reader.readline(), 16):
            yield (await self.reader.readexactly(size + 2))[:-2]
        await self.reader.readline()

    async def read(self, request: str, headers: Mapping[str, str], body: bytes = b"") -> bytes:
        if self.reader.at_eof():  # A server closes a connection that has been idle.
            await self.open()
        return b"".join([part async for part in self.ask(request, headers, body)])

    def close(self) -> None:
        self.writer.close()


class Screen:
    """The Table page, which fetches itself whenever its stream says a new version."""

    def __init__(self, origin: str, member: Member, tls: SSLContext | None) -> None:
        self.origin, self.tls = origin, tls
        self.page, self.stream = (reverse(route, args=[member.campaign.slug]) for route in ("dashboard", "stream"))
        self.headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies_of(member).items())}
        self.html, self._shown_at, self._changed = "", 0.0, asyncio.Event()

    async def open(self) -> None:
        self._listening = await Connection(self.origin, self.tls).open()
        self._fetching = await Connection(self.origin, self.tls).open()
        self._following = asyncio.create_task(self._follow())
        await self._changed.wait()

    async def showing(self, words: str) -> float:
        """Waits until the page holds these words, and says when it came to."""
        while words not in self.html:
            self._changed.clear()
            await self._changed.wait()
        return self._shown_at

    def close(self) -> None:
        self._following.cancel()
        self._listening.close()
        self._fetching.close()

    async def _follow(self) -> None:
        shown = b""
        async for events in self._listening.ask(f"GET {self.stream}", self.headers):
            if (version := events.rpartition(b"data: ")[2].strip()) != shown and b"data: " in events:
                page = await self._fetching.read(f"GET {self.page}", self.headers | {"Accept-Encoding": "gzip"})
                shown, self.html, self._shown_at = version, gzip.decompress(page).decode(), time.perf_counter()
                self._changed.set()


class Table:
    """A GM who records through the API, and five screens: the GM's and four players'."""

    def __init__(self, origin: str, gm: Member, tls: SSLContext | None = None) -> None:
        members = [gm, *(make_player(gm.campaign, who) for who in CAST[:4])]
        self.screens = [Screen(origin, member, tls) for member in members]
        self.api, self.headers = Connection(origin, tls), {"Authorization": f"Bearer {make_token(gm, 'Measuring')}"}
        self.slug, self.dice, self.trips = gm.campaign.slug, random.Random(gm.pk), cycle(THERE_AND_BACK)

    async def open(self) -> None:
        await asyncio.gather(self.api.open(), *(screen.open() for screen in self.screens))

    async def act(self) -> list[float]:
        """From sending an action until each screen holds its words. Most are the whole party's trips."""
        mark, start = f"Mark {next(_marks)}", time.perf_counter()
        note = {"action": "note", "text": f"{mark} {prose(self.dice, 10)}"}
        action = note if self.dice.random() < 0.15 else next(self.trips) | {"overrule": mark}
        async with asyncio.timeout(30):
            await self.api.read(f"POST /api/campaigns/{self.slug}/actions", self.headers, json.dumps(action).encode())
            return [await screen.showing(mark) - start for screen in self.screens]

    def close(self) -> None:
        for each in (self.api, *self.screens):
            each.close()
