"""One `serve` process with a long campaign: its start, its live pages, its memory and its database."""

import asyncio
import statistics
from itertools import cycle, islice

from django.db import connection
from django.urls import reverse

from benchmarks.campaigns import THERE_AND_BACK, long
from benchmarks.screens import Table
from benchmarks.servers import browser, peak_megabytes, recorder, this_site
from benchmarks.timing import percentile, report, seconds
from campaign.models import Entry
from tests.support.sites import Site
from tracker.accounts.models import Member

PAGES = ["dashboard", "journal", "sessions", "resume", "charts", "pocket", "places", "paths", "map", "rules"]


def measure() -> None:
    gm = long()
    _database()
    with this_site() as site:
        starts = [_from_the_command_to_a_page(site, gm) for _ in range(5)]
        report("From the command to the first page", statistics.median(starts), " s", most=1.5)

        server = site.serve()
        with browser(server.url, gm) as pages, recorder(server.url, gm) as record:
            for route in islice(cycle(PAGES), 500):
                pages.get(reverse(route, args=[gm.campaign.slug])).raise_for_status()
                for trip in THERE_AND_BACK * 2:
                    record(trip)
        report("Peak memory, over 500 page views and 2,000 actions", peak_megabytes(server), " MB", most=200)

        waits = asyncio.run(_taps(Table(server.url, gm)))
        aside = f"median {statistics.median(waits) * 1000:.0f} ms"
        report("From a tap to the last of five screens, p95", percentile(waits, 95) * 1000, " ms", 300, aside=aside)


def _database() -> None:
    """The text is each entry's action, result and events, as the log holds them."""
    text = sum(
        len(f"{play or ''}{events or ''}".encode()) for play, events in Entry.objects.values_list("play", "events")
    )
    with connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        [size] = cursor.fetchone()
    report(
        "The database / the text in it", size / text, "x", most=4, aside=f"{size / 1e6:.1f} MB / {text / 1e6:.1f} MB"
    )


def _from_the_command_to_a_page(site: Site, gm: Member) -> float:
    with browser("", gm) as pages:
        table = reverse("dashboard", args=[gm.campaign.slug])
        taken = seconds(lambda: pages.get(site.serve().url + table).raise_for_status())
    site.processes[-1].stop()
    return taken


async def _taps(table: Table) -> list[float]:
    await table.open()
    waits = []
    for _ in range(60):
        await asyncio.sleep(0.3)
        waits.append(max(await table.act()))
    table.close()
    return waits
