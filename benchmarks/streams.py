"""A browser's end of the live stream, light enough to open a thousand. It does what static/js/stream.js does."""

import asyncio
import gzip
import re
import time
from collections.abc import AsyncIterator, Mapping
from ssl import SSLContext
from urllib.parse import urlsplit

SHOWN = re.compile(r'<meta name="live" content="([^"]+)"')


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
        return b"".join([part async for part in self.ask(request, headers, body)])

    def close(self) -> None:
        self.writer.close()


class Screen:
    """An open page. It fetches itself when it is told of a new version."""

    def __init__(self, origin: str, page: str, cookies: dict[str, str], tls: SSLContext | None = None) -> None:
        self.origin, self.page, self.tls = origin, page, tls
        self.headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
        self.html, self.version, self.fetches, self.bytes_heard = "", "", 0, 0
        self._shown_at, self._changed = 0.0, asyncio.Event()

    async def open(self, stream: str) -> "Screen":
        self._connection = await Connection(self.origin, self.tls).open()
        self._following = asyncio.create_task(self._follow(stream))
        await self._changed.wait()
        return self

    async def showing(self, words: str) -> float:
        """Waits until the page holds these words, and says when it came to."""
        while words not in self.html:
            self._changed.clear()
            await self._changed.wait()
        return self._shown_at

    def close(self) -> None:
        self._following.cancel()
        self._connection.close()

    async def _follow(self, stream: str) -> None:
        unread = b""
        async for part in self._connection.ask(f"GET {stream}", self.headers):
            self.bytes_heard += len(part)
            *events, unread = (unread + part).split(b"\n\n")
            newest = events[-1].decode().partition("\ndata: ")[2] if events else self.version
            self.version = self.version or newest
            if newest != self.version:
                await self._fetch()
            self._changed.set()

    async def _fetch(self) -> None:
        connection = await Connection(self.origin, self.tls).open()
        page = await connection.read(f"GET {self.page}", self.headers | {"Accept-Encoding": "gzip"})
        connection.close()
        self.fetches += 1
        self._show(gzip.decompress(page).decode())

    def _show(self, html: str) -> None:
        self.html, self.version, self._shown_at = html, next(SHOWN.finditer(html))[1], time.perf_counter()
