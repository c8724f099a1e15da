"""Server-Sent Events, streamed outside Django, where an idle client costs no thread and no connection.

An ordinary view decides who may listen, and puts a ticket in its reply. This wrapper keeps that reply open.
"""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec

from tracker.live.poller import Watch, poller
from tracker.live.tickets import HEADER, Ticket

HEARTBEAT_SECONDS = 10.0
TICKET = HEADER.lower().encode()


class Streams:
    def __init__(self, app: Any) -> None:
        self.app = app

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        ticket: Ticket | None = None

        async def send_or_hold_open(message: dict[str, Any]) -> None:
            nonlocal ticket
            if ticket:
                return
            if given := dict(message.get("headers", ())).get(TICKET):
                ticket = msgspec.json.decode(given, type=Ticket)
                message["headers"] = [each for each in message["headers"] if each[0] not in (TICKET, b"content-length")]
            await send(message)

        await self.app(scope, receive, send_or_hold_open)
        if ticket:
            await stream(ticket, receive, send)


async def stream(ticket: Ticket, receive: Any, send: Any) -> None:
    """Says which version there is, and nothing of what it holds: the page fetches that like any other page."""
    with poller.watching(ticket) as watch:
        leaving = asyncio.create_task(_end_on_disconnect(watch, receive))
        try:
            while watch.version:
                watch.changed.clear()
                event = f"event: version\ndata: {ticket.label(watch.version)}\n\n"
                await send({"type": "http.response.body", "body": event.encode(), "more_body": True})
                # Saying it again shows the page, and any proxy between, that the line is alive.
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        await watch.changed.wait()
            await send({"type": "http.response.body"})
        finally:
            leaving.cancel()


async def _end_on_disconnect(watch: Watch, receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    watch.end()
