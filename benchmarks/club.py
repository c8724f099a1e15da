"""Fifty tables of five screens, behind nginx with TLS: two web servers, a worker, PostgreSQL and Redis."""

import asyncio
import random
import statistics
import time

from django.db import connection

from benchmarks.campaigns import play
from benchmarks.screens import Table
from benchmarks.servers import peak_megabytes, this_site
from benchmarks.timing import percentile, report
from tests.support.processes import free_port
from tests.support.proxy import nginx
from tests.support.services import Redis

TABLES = 50
BETWEEN_ACTIONS = 10
ACTIONS_EACH = 6


def measure() -> None:
    port, *server_ports = (free_port() for _ in range(3))
    origin = f"https://localhost:{port}"
    with this_site() as site, Redis(site.folder) as redis, nginx(site.folder, port, server_ports) as tls:
        tables = [Table(origin, play(f"Table {number}", 400), tls) for number in range(TABLES)]
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # As autovacuum would have, had this taken months and not a minute.
        site.env |= {"WELLWORN_URL": origin, "WELLWORN_REDIS_URL": redis.url}
        servers = [site.start("serve", "--port", each) for each in server_ports]
        site.start("worker")
        for server in servers:
            server.wait_for("running at")
        waits = asyncio.run(_evening(tables))
        aside = f"median {statistics.median(waits):.2f} s, of {len(waits):,}"
        report(f"A club of {TABLES} tables: from a tap to a screen, p99", percentile(waits, 99), " s", 1, aside=aside)
        report("  peak memory of a web server", max(map(peak_megabytes, servers)), " MB")


async def _evening(tables: list[Table]) -> list[float]:
    for table in tables:
        await table.open()
    dice, start = random.Random(3), time.perf_counter()
    played = await asyncio.gather(*(_play(table, start + dice.uniform(0, BETWEEN_ACTIONS)) for table in tables))
    for table in tables:
        table.close()
    return [wait for waits in played for wait in waits]


async def _play(table: Table, first: float) -> list[float]:
    """An action falls due however far behind the site is, and its wait is counted from then."""
    waits = []
    for due in (first + turn * BETWEEN_ACTIONS for turn in range(ACTIONS_EACH)):
        await asyncio.sleep(due - time.perf_counter())
        late = time.perf_counter() - due
        waits += [late + wait for wait in await table.act()]
    return waits
