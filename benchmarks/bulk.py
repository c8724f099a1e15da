"""Whether export, restore and rebuild take time in proportion to length, and the same memory."""

import time

from benchmarks.campaigns import Campaigns
from benchmarks.processes import status_of, this_site
from benchmarks.timing import report_ratio
from tests.support.sites import Site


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


def _run(site: Site, *arguments: str) -> tuple[float, int]:
    start, running, peak = time.perf_counter(), site.start(*arguments), 0
    while running.process.poll() is None:
        peak = max(peak, status_of(running.process.pid, "VmHWM"))
        time.sleep(0.02)
    assert running.process.returncode == 0, running.output
    return time.perf_counter() - start, peak // 1024
