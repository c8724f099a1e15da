"""A browser's end of the live stream, light enough to open a thousand."""

import asyncio
import time
from ssl import SSLContext
from urllib.parse import urlsplit


class Stream:
    def __init__(self, origin: str, path: str, cookies: dict[str, str], tls: SSLContext | None = None) -> None:
        self.address, self.path, self.tls = urlsplit(origin), path, tls
        self.cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
        self.version = b""

    async def open(self) -> "Stream":
        self.reader, self.writer = await asyncio.open_connection(self.address.hostname, self.address.port, ssl=self.tls)
        self.writer.write(
            f"GET {self.path} HTTP/1.1\r\nHost: {self.address.netloc}\r\nCookie: {self.cookie}\r\n\r\n".encode()
        )
        status = await self.reader.readline()
        assert b" 200 " in status, status
        await self.change()
        return self

    async def change(self) -> float:
        """Waits for a new version, and says when it came."""
        while line := await self.reader.readline():
            if line.startswith(b"data:") and line != self.version:
                self.version = line
                return time.perf_counter()
        raise ConnectionError("The stream ended.")

    def close(self) -> None:
        self.writer.close()
