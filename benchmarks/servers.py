"""Real `wellworn` processes on the site that is being measured, and clients of theirs."""

import os
import re
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import httpx
from django.conf import settings
from django.db import connection

from benchmarks.campaigns import THERE_AND_BACK, Request
from benchmarks.timing import seconds
from tests.accounts.seats import client_for
from tests.support.sites import Process, Site
from tracker.accounts.models import Member
from tracker.api.tokens import make_token

BETWEEN_TRIPS = 0.2


@contextmanager
def this_site() -> Iterator[Site]:
    site = Site(Path(tempfile.mkdtemp(dir=settings.DATA_DIR.parent)), settings.DATA_DIR)
    site.env = dict(os.environ)
    try:
        yield site
    finally:
        for process in site.processes:
            process.stop()


def peak_megabytes(server: Process) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(r"^VmHWM:\s+(\d+)", status, re.MULTILINE)[0]) / 1024


def cookies_of(member: Member) -> dict[str, str]:
    return {name: cookie.value for name, cookie in client_for(member).cookies.items()}


def browser(url: str, member: Member) -> httpx.Client:
    return httpx.Client(base_url=url, cookies=cookies_of(member), timeout=600, trust_env=False)


@contextmanager
def recorder(url: str, gm: Member) -> Iterator[Callable[[Request], object]]:
    """Gives a function that records an action through the API."""
    headers = {"Authorization": f"Bearer {make_token(gm, 'Measuring')}"}
    with httpx.Client(base_url=url, headers=headers, timeout=600, trust_env=False) as api:
        yield lambda action: api.post(f"/api/campaigns/{gm.campaign.slug}/actions", json=action).raise_for_status()


@contextmanager
def live_play(record: Callable[[Request], object]) -> Iterator[list[float]]:
    """Records five trips a second from another thread, and gives how long each one took."""
    waits, over, trips = [], threading.Event(), cycle(THERE_AND_BACK)

    def play() -> None:
        try:
            while not over.wait(BETWEEN_TRIPS):
                waits.append(seconds(lambda: record(next(trips))))
        finally:
            connection.close()

    table = threading.Thread(target=play)
    table.start()
    try:
        yield waits
    finally:
        over.set()
        table.join()
