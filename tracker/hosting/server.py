"""The web server that `serve` runs, and opening its site in the browser of whoever started it."""

import asyncio
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import uvicorn
from django.conf import settings
from django.core.management import CommandError

from tracker.live.streams import poller


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Not `socket.create_server`: asyncio sends small replies without delay only on a socket that names its protocol.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        # On Windows this option would let a second server take a port that is in use.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        listener.bind((host, port))
        listener.listen(2048)
    except (OSError, TypeError) as error:
        listener.close()
        reason = getattr(error, "strerror", error)
        raise CommandError(f"Cannot listen on {host}:{port} ({reason}). Try another --port or --host.") from error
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
                timeout_graceful_shutdown=3,
            )
        )
        self.config.load()

    def stop_on_signals(self) -> None:
        """For good, and not only while it runs, so that a second Ctrl-C cannot cut the last backup short."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)
        # This one says that the terminal has closed. Under `nohup` it is ignored, and stays so.
        if os.name == "posix" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, self.handle_exit)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        poller.end_streams()
        asyncio.get_running_loop().call_later(1, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """A sleeping phone neither reads the end of its stream nor sends the rest of its request."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def offer_to_open(url: str, tell: Callable[[str], None]) -> None:
    """Only at a terminal, and the server does not wait for the answer."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        return
    if sys.platform != "win32":
        # Otherwise the system would stop a server that was started with `&` for reading the keyboard.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    tell("Press Enter to open it in your browser.")
    threading.Thread(target=_open_on_enter, args=[url, tell], daemon=True).start()


def _open_on_enter(url: str, tell: Callable[[str], None]) -> None:
    with suppress(OSError):
        # Not input(), which may hold a lock that Python needs in order to stop.
        if os.read(sys.stdin.fileno(), 1024) and not webbrowser.open(url):
            tell(f"No browser could be started. Open {url} in one yourself.")
