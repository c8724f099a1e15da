"""200 campaigns and 1,000 open pages on the served layout: nginx with TLS, two web servers, a worker and Redis.

The screens leave out a browser's refreshing of its pocket page, which waits for a table to go quiet.
"""

import asyncio
import gc
import json
import random
import statistics
import time
from itertools import count
from ssl import SSLContext

from django.db import connection
from django.urls import reverse

from benchmarks.campaigns import CAST, PLACES, WORDS, Campaigns, play
from benchmarks.processes import cookies_of, machine_time, processor_time, status_of, this_site
from benchmarks.streams import Connection, Screen
from benchmarks.timing import report, shown
from campaign.models import Campaign
from campaign.storage.backups.taking import take_backup
from tests.accounts.seats import make_player
from tests.support.processes import free_port
from tests.support.proxy import nginx
from tests.support.services import Redis
from tracker.api.tokens import make_token

TABLES = 200
PLAYERS = 4
RATES = (10, 20, 30, 40, 45, 50, 55, 60)
SECONDS_AT_EACH = 10
NOTES = 0.13

_marks = count(100_000)


class Table:
    """A GM and four players, each with a character of their own and the dashboard open."""

    def __init__(self, number: int, origin: str, tls: SSLContext) -> None:
        gm = play(f"Table {number}", 150)
        Campaign.objects.filter(pk=gm.campaign.pk).update(clock_offered=True)
        self.slug, self.dice, self.place = gm.campaign.slug, random.Random(number), 0
        members = [gm, *(make_player(gm.campaign, who) for who in CAST[:PLAYERS])]
        self.screens = [Screen(origin, reverse("dashboard", args=[self.slug]), cookies_of(m), tls) for m in members]
        self.api, self.headers = Connection(origin, tls), {"Authorization": f"Bearer {make_token(gm, 'Load')}"}

    async def open(self) -> None:
        await asyncio.gather(*(screen.open(reverse("stream", args=[self.slug])) for screen in self.screens))

    async def warm_up(self) -> None:
        await self.api.open()  # Any sooner, and nginx might tire of waiting for its first request.
        await self.act()

    async def act(self) -> list[float]:
        """From sending an action until each of the table's screens holds its words."""
        mark, start = f"Mark {next(_marks)}", time.perf_counter()
        async with asyncio.timeout(30):
            action = json.dumps(self._next_action(mark)).encode()
            await self.api.read(f"POST /api/campaigns/{self.slug}/actions", self.headers, action)
            return [await screen.showing(mark) - start for screen in self.screens]

    def _next_action(self, mark: str) -> dict[str, object]:
        """Mostly the whole party's trip to a neighbouring place, which changes every part of every dashboard."""
        if self.dice.random() < NOTES:
            return {"action": "note", "text": " ".join([mark, *self.dice.choices(WORDS, k=10)])}
        origin, self.place = self.place, (self.place + self.dice.choice([-2, -1, 1, 2])) % len(PLACES)
        ends = {"from": PLACES[origin], "to": PLACES[self.place]}
        return {"action": "trip", "who": CAST, **ends, "miles": 2, "total": 60, "overrule": mark}


def measure(campaigns: Campaigns) -> None:
    if connection.vendor != "postgresql":
        return
    port, *server_ports = (free_port() for _ in range(3))
    origin = f"https://localhost:{port}"
    with this_site() as site, Redis(site.folder) as redis, nginx(site.folder, port, server_ports) as tls:
        tables = [Table(number, origin, tls) for number in range(TABLES)]
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
        take_backup("daily")  # Or else the worker would begin with it.
        site.env |= {"WELLWORN_URL": origin, "WELLWORN_REDIS_URL": redis.url}
        servers = [site.start("serve", "--port", each) for each in server_ports]
        site.start("worker")
        for server in servers:
            server.wait_for("running at")
        pids = [server.process.pid for server in servers]
        asyncio.run(_load(tables, pids))
        memory = max(status_of(pid, "VmHWM") for pid in pids) // 1024
        report(f"  peak memory of a web server, {TABLES} campaigns open", f"{memory} MB")


async def _load(tables: list[Table], pids: list[int]) -> None:
    screens = [screen for table in tables for screen in table.screens]
    for table in tables:
        await table.open()
    for some in range(0, len(tables), 10):
        await asyncio.gather(*(table.warm_up() for table in tables[some : some + 10]))
    gc.freeze()  # This process holds the earlier measures' objects, and a pause to sweep them is not the site's.
    for rate in RATES:
        before = _meters(pids, screens)
        results = await _play_at(rate, tables)
        in_all, on_the_web, heard = (
            (now - then) / len(results) for now, then in zip(_meters(pids, screens), before, strict=True)
        )
        waits = [wait for result in results if isinstance(result, list) for wait in result]
        errors, cuts = sum(not isinstance(each, list) for each in results), statistics.quantiles(waits, n=100)
        cost = f"{shown(in_all)} of the machine, {shown(on_the_web)} of the web servers, {heard / 1000:.1f} kB a screen"
        figure = f"p50 {shown(cuts[49])}, p99 {shown(cuts[98])}, {errors} errors; {cost}"
        report(f"Club, {len(screens):,} streams: {rate} actions a second to screen", figure)
        if errors or cuts[98] > 2:
            break
    report("  pages that screens had to fetch", str(sum(screen.fetches for screen in screens)))
    for each in (*screens, *(table.api for table in tables)):
        each.close()


def _meters(pids: list[int], screens: list[Screen]) -> tuple[float, float, float]:
    heard = sum(screen.bytes_heard for screen in screens) / (1 + PLAYERS)
    return machine_time(), sum(map(processor_time, pids)), heard


async def _play_at(rate: int, tables: list[Table]) -> list[list[float] | BaseException]:
    """Actions fall due at random, however far behind the site is. One that finds no table free is an error."""
    dice, idle, start = random.Random(3), list(tables), time.perf_counter()

    async def turn(due: float) -> list[float]:
        await asyncio.sleep(due - time.perf_counter())
        table, late = idle.pop(0), time.perf_counter() - due
        waits = await table.act()
        idle.append(table)
        return [late + wait for wait in waits]

    times = (start + dice.uniform(0, SECONDS_AT_EACH) for _ in range(rate * SECONDS_AT_EACH))
    return await asyncio.gather(*map(turn, times), return_exceptions=True)
