"""200 campaigns and 1,000 open pages on the served layout: nginx with TLS, two web servers, a worker and Redis."""

import asyncio
import gc
import random
import statistics
import time
from ssl import SSLContext
from typing import NamedTuple

import httpx
from django.db import connection
from django.urls import reverse

from benchmarks.campaigns import CAST, PLACES, Campaigns, play
from benchmarks.processes import cookies_of, status_of, this_site
from benchmarks.streams import Stream
from benchmarks.timing import report, shown
from campaign.storage.backups.taking import take_backup
from tests.accounts.seats import make_player
from tests.support.processes import free_port
from tests.support.proxy import nginx
from tests.support.services import Redis
from tracker.api.tokens import make_token

TABLES = 200
PLAYERS = 4
RATES = (2, 5, 10, 15, 20)
SECONDS_AT_EACH = 20
TRIP = {"action": "trip", "who": CAST, "from": PLACES[0], "to": PLACES[1], "miles": 2, "total": 60, "overrule": "Load"}


class Table(NamedTuple):
    actions: str
    dashboard: str
    token: str
    streams: list[Stream]


def measure(campaigns: Campaigns) -> None:
    if connection.vendor != "postgresql":
        return
    port, *server_ports = (free_port() for _ in range(3))
    origin = f"https://localhost:{port}"
    with this_site() as site, Redis(site.folder) as redis, nginx(site.folder, port, server_ports) as tls:
        tables = [_seat(number, origin, tls) for number in range(TABLES)]
        take_backup("daily")  # Or else the worker would begin with it.
        site.env |= {"WELLWORN_URL": origin, "WELLWORN_REDIS_URL": redis.url}
        servers = [site.start("serve", "--port", each) for each in server_ports]
        site.start("worker")
        for server in servers:
            server.wait_for("running at")
        asyncio.run(_load(tables, origin, tls))
        memory = max(status_of(server.process.pid, "VmHWM") for server in servers) // 1024
        report(f"  peak memory of a web server, {TABLES} campaigns open", f"{memory} MB")


def _seat(number: int, origin: str, tls: SSLContext) -> Table:
    gm = play(f"Table {number}", 150)
    slug = gm.campaign.slug
    members = [gm, *(make_player(gm.campaign, who) for who in CAST[:PLAYERS])]
    streams = [Stream(origin, reverse("stream", args=[slug]), cookies_of(member), tls) for member in members]
    return Table(f"/api/campaigns/{slug}/actions", reverse("dashboard", args=[slug]), make_token(gm, "Load"), streams)


async def _load(tables: list[Table], origin: str, tls: SSLContext) -> None:
    streams = [await stream.open() for table in tables for stream in table.streams]
    dice, idle = random.Random(3), list(tables)
    async with httpx.AsyncClient(base_url=origin, verify=tls, timeout=30, trust_env=False) as client:
        for table in tables:
            await _act(client, table)
        gc.freeze()  # This process holds the earlier measures' objects, and a pause to sweep them is not the site's.
        for rate in RATES:
            turns = []
            for _ in range(rate * SECONDS_AT_EACH):
                await asyncio.sleep(dice.expovariate(rate))
                if idle:
                    table = idle.pop(0)
                    turns.append(asyncio.create_task(_act(client, table)))
                    turns[-1].add_done_callback(lambda _, table=table: idle.append(table))
            results = await asyncio.gather(*turns, return_exceptions=True)
            waits = [wait for result in results if isinstance(result, list) for wait in result]
            errors, cuts = sum(not isinstance(each, list) for each in results), statistics.quantiles(waits, n=100)
            figure = f"p50 {shown(cuts[49])}, p99 {shown(cuts[98])}, {errors} errors"
            report(f"Club, {len(streams):,} streams: {rate} actions a second to screen", figure)
            if errors:
                break
    for stream in streams:
        stream.close()


async def _act(client: httpx.AsyncClient, table: Table) -> list[float]:
    """From sending an action until each of the table's screens has heard of it and fetched its dashboard."""

    async def screen(stream: Stream) -> float:
        await stream.change()
        (await client.get(table.dashboard, headers={"Cookie": stream.cookie})).raise_for_status()
        return time.perf_counter() - start

    start = time.perf_counter()
    sending = client.post(table.actions, json=TRIP, headers={"Authorization": f"Bearer {table.token}"})
    reply, *waits = await asyncio.wait_for(asyncio.gather(sending, *map(screen, table.streams)), 30)
    reply.raise_for_status()
    return waits
