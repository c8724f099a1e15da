"""Whether export, restore and rebuild take time in proportion to length, and the same memory; and a long import."""

import time
from itertools import cycle, islice, pairwise

from benchmarks.campaigns import CAST, PLACES, SESSION, Campaigns
from benchmarks.live_play import live_play
from benchmarks.processes import status_of, this_site
from benchmarks.timing import report, report_ratio, seconds, shown
from campaign import ledger
from campaign.campaigns import find_campaign
from tests.accounts.seats import make_gm
from tests.support.sites import Site
from tracker.accounts.models import Member

SHEET_ROWS = 10_000


def measure(campaigns: Campaigns) -> None:
    names = campaigns.long.campaign.name, campaigns.middling.campaign.name
    with this_site() as site:
        for task, command in {
            "Export": lambda name: ("export", name, "--format", "archive", "-o", f"{name}.zip"),
            "Restore": lambda name: ("restore", f"{name}.zip", "--name", f"{name} again"),
            "Rebuild": lambda name: ("rebuild", name),
        }.items():
            (long, long_peak), (short, short_peak) = (_run(site, *command(name)) for name in names)
            report_ratio(f"{task}: ten times the entries", long, short, f"peak {long_peak} / {short_peak} MB")
        with live_play(campaigns.short) as waits:
            _run(site, "restore", f"{names[0]}.zip", "--name", "During play")
        report("Longest wait of a write during the long restore", shown(max(waits)))
        (site.folder / "sheet.csv").write_text(_sheet(), "utf-8")
        site.run("new", "Imported", "--game", "catacombs")
        report(f"Import of {SHEET_ROWS:,} rows", shown(_run(site, "import", "Imported", "sheet.csv")[0]))
        imported = make_gm(find_campaign("Imported"))
        (site.folder / "more.csv").write_text(_sheet(first_session=SHEET_ROWS // SESSION + 1), "utf-8")
        with live_play(imported) as waits:
            _run(site, "import", "Imported", "more.csv", "--earlier", "separate")
        report("Longest wait of a write during another, in live play", shown(max(waits)))
        _take_back_the_latest_import(imported)


def _take_back_the_latest_import(gm: Member) -> None:
    request = {"action": "retract", "batch": gm.campaign.entries.exclude(batch="").latest("position").batch}
    with live_play(gm) as waits:
        taken = seconds(lambda: ledger.record(gm.campaign, gm.actor, request))
    report("Taking that import back, in live play", shown(taken))
    report("  the longest wait of a write meanwhile", shown(max(waits)))


def _sheet(first_session: int = 1) -> str:
    party, paths = " & ".join(CAST), islice(pairwise(cycle(PLACES)), SHEET_ROWS)
    trips = (f"{first_session + row // SESSION},{party},{start},{end},2,40" for row, (start, end) in enumerate(paths))
    return "\n".join(["Session,Party,From,To,Miles,Roll", *trips])


def _run(site: Site, *arguments: str) -> tuple[float, int]:
    start, running, peak = time.perf_counter(), site.start(*arguments), 0
    while running.process.poll() is None:
        peak = max(peak, status_of(running.process.pid, "VmHWM"))
        time.sleep(0.02)
    assert running.process.returncode == 0, running.output
    return time.perf_counter() - start, peak // 1024
