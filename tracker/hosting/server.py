"""The web server that `serve` runs."""

import os
import socket

import uvicorn
from django.conf import settings

from tracker.live.streams import poller


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        # On Windows this option would let a second server take a port that is in use.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        listener.bind((host, port))
        listener.listen(2048)
    except OSError:
        listener.close()
        raise
    return listener


class Server(uvicorn.Server):
    def __init__(self) -> None:
        super().__init__(
            uvicorn.Config(
                "tracker.asgi:application",
                interface="asgi3",
                # Windows' default loop closes the listening socket when a single accept fails (CPython issue 93821).
                loop="asyncio:SelectorEventLoop",
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,  # A link that signs someone in is a path, so paths are not logged.
                server_header=False,
                forwarded_allow_ips=settings.TRUSTED_PROXIES,
                timeout_graceful_shutdown=1,
            )
        )
        self.config.load()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        poller.end_streams()
        await super().shutdown(sockets)
