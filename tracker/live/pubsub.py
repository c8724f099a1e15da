"""Through Redis, tells the other processes to poll the database now. They would do so soon in any case."""

import asyncio
import logging
import threading
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from redis import Redis

CHANNEL = "wellworn:recorded"
TIMEOUT_SECONDS = 2.0

logger = logging.getLogger(__name__)


class Publisher:
    """Publishes from a thread of its own, so that no writer ever waits for Redis."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._wanted = False
        self._running = False

    def publish(self) -> None:
        if not settings.REDIS_URL:
            return
        with self._lock:
            self._wanted = True
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, args=[settings.REDIS_URL], name="live-publish", daemon=True).start()

    def _run(self, url: str) -> None:
        while self._take_turn():
            try:
                _client(url).publish(CHANNEL, "")
            except Exception as error:
                logger.debug("Redis was not told of an entry: %r", error)

    def _take_turn(self) -> bool:
        with self._lock:
            self._running, self._wanted = self._wanted, False
            return self._running


@cache
def _client(url: str) -> "Redis":
    from redis import Redis  # Slow to import, and most sites have no Redis.

    return Redis.from_url(url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS)


async def subscribe(url: str, heard: Callable[[], None]) -> None:
    """Until cancelled, however often Redis goes away."""
    from redis.asyncio import Redis

    while True:
        try:
            client = Redis.from_url(url, socket_connect_timeout=TIMEOUT_SECONDS, socket_keepalive=True)
            async with client, client.pubsub() as subscription:
                await subscription.subscribe(CHANNEL)
                async for _ in subscription.listen():
                    heard()
        except Exception as error:
            logger.debug("Redis cannot be heard: %r", error)
        await asyncio.sleep(TIMEOUT_SECONDS)


publisher = Publisher()
