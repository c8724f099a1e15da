"""Pages whose cost could grow with the characters, places and sessions. Each is set against its own dashboard."""

import statistics

import httpx
from django.test import override_settings
from django.urls import reverse

from benchmarks.campaigns import SESSION, Campaigns, play
from benchmarks.pages import compare, get
from benchmarks.processes import cookies_of, status_of, this_site
from benchmarks.timing import medians, report, report_ratio, seconds, shown
from benchmarks.wide_campaigns import SESSIONS, play_wide
from campaign.rules import limits
from campaign.storage.backups.taking import take_backup
from campaign.viewer import Viewer
from tests.accounts.seats import client_for
from tracker.accounts.models import Member

ROUNDS = 3
DESTINATIONS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99)
"""How far down the list of places each is."""


@override_settings(ALLOWED_HOSTS=["testserver"])
def measure(campaigns: Campaigns) -> None:
    usual = play("Usual", SESSIONS * SESSION)
    pages = _pages(usual)
    for name in ("Sessions", "Charts"):
        compare(f"{name} / dashboard, at the usual size", get(usual, pages[name]), get(usual, pages["Dashboard"]), 10)

    wide = play_wide("Wide", characters=60, places=300, paths=450, paths_each=450)
    _compare_pages(wide, "60 characters and 300 places")

    limit = play_wide("Limit", limits.CHARACTERS, limits.PLACES, paths=5000, paths_each=750)
    pages, client = _pages(limit), client_for(limit)
    _compare_pages(limit, "at the limits", "Planner", "Map")
    plans = [seconds(get(limit, _planner(limit, share))) for share in DESTINATIONS]
    report("Planner for everyone, at the limits", f"{shown(statistics.median(plans))} (worst {shown(max(plans))})")
    (taken,), size = medians(ROUNDS, get(limit, pages["Map"])), len(client.get(pages["Map"]).content)
    report("Map, at the limits", f"{shown(taken)}, {size / 10**6:.2f} MB before compression")

    take_backup("daily")  # Or else each server would begin with its daily one.
    report("Peak memory of serve, every page at 60 characters", _peak_memory(wide, *_pages(wide)))
    report("Peak memory of serve, Charts at the limits", _peak_memory(limit, "Dashboard", "Charts"))
    report("Peak memory of serve, every page at the limits", _peak_memory(limit, *pages))


def _compare_pages(gm: Member, size: str, *with_their_own_targets: str) -> None:
    requests = {name: get(gm, address) for name, address in _pages(gm).items() if name not in with_their_own_targets}
    times = dict(zip(requests, medians(ROUNDS, *requests.values()), strict=True))
    slowest = max(times, key=times.__getitem__)
    for name in dict.fromkeys(["Charts", slowest]):
        aside = "the slowest page" * (name == slowest)
        report_ratio(f"{name} / dashboard, {size}", times[name], times["Dashboard"], aside)


def _pages(gm: Member) -> dict[str, str]:
    state, slug = Viewer.of(gm.campaign, gm.actor).state, gm.campaign.slug
    routes = {
        "Dashboard": ["dashboard"],
        "Sessions": ["sessions"],
        "Charts": ["charts"],
        "A session": ["session", state.session - 1],
        "Past dashboard": ["past-session", state.session // 2],
        "Journal": ["journal"],
        "Map": ["map"],
        "Places": ["places"],
        "Paths": ["paths"],
        "A place": ["place", state.every("place")[0]],
        "A character": ["character", next(iter(state.characters))],
        "Trip form": ["act", "trip"],
        "TV display": ["display"],
        "Pocket page": ["pocket"],
    }
    pages = {name: reverse(route, args=[slug, *rest]) for name, (route, *rest) in routes.items()}
    return pages | {"Planner": _planner(gm, 0.5)}


def _planner(gm: Member, share: float) -> str:
    places = Viewer.of(gm.campaign, gm.actor).state.every("place")
    return f"{reverse('planner', args=[gm.campaign.slug])}?to={places[int(len(places) * share)]}"


def _peak_memory(gm: Member, *names: str) -> str:
    with this_site() as site:
        server, pages = site.serve(), _pages(gm)
        with httpx.Client(base_url=server.url, cookies=cookies_of(gm), timeout=60, trust_env=False) as browser:
            for name in names:
                browser.get(pages[name]).raise_for_status()
        return f"{status_of(server.process.pid, 'VmHWM') // 1024} MB"
