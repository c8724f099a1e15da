"""Whether a page costs the same in a long campaign as in a short one. Requests pass through every middleware."""

from collections.abc import Callable
from itertools import cycle
from uuid import uuid4

from django.db import connection
from django.test import override_settings
from django.urls import reverse

from benchmarks.campaigns import PLACES, Campaigns
from benchmarks.timing import medians, report_ratio
from campaign.viewer import Viewer
from tests.accounts.seats import client_for
from tracker.accounts.models import Member

ROUNDS = 40
Request = Callable[[], None]


@override_settings(ROOT_URLCONF="benchmarks.plain_page", ALLOWED_HOSTS=["testserver"])
def measure(campaigns: Campaigns) -> None:
    # A dashboard does more after an arrival, so both end on one.
    for gm in (campaigns.short, campaigns.long):
        _record(gm)()
    dashboard, plain = (
        _page("dashboard")(campaigns.short),
        get(campaigns.short, f"/plain/{campaigns.short.campaign.slug}/"),
    )
    compare("Dashboard / a plain page", dashboard, plain)
    for name, request in {
        "Dashboard": _page("dashboard"),
        "Journal page": _page("journal"),
        "Search for a common word": _page("journal", "?q=smug"),
        "Search for two names": _page("journal", "?q=amiel+gate"),
        "Search that matches nothing": _page("journal", "?q=zebra"),
        "Search for two common words that never meet": _page("journal", "?q=amiel+smug"),
        "Search for many places and a word that never meet": _page("journal", "?q=gate+smug"),
        "Search for five common words": _page("journal", "?q=rats+smug+fog+echo+rope"),
        "Past dashboard": _past,
        "Recording an action": _record,
    }.items():
        compare(f"{name}: long / short", request(campaigns.long), request(campaigns.short))


def compare(name: str, one: Request, other: Request, rounds: int = ROUNDS) -> None:
    medians(3, one, other)
    report_ratio(name, *medians(rounds, one, other), aside=f"queries {_queries(one)} / {_queries(other)}")


def _queries(request: Request) -> int:
    made: list[str] = []

    def count(execute: Callable[..., object], sql: str, *rest: object) -> object:
        made.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(count):
        request()
    return len(made)


def get(gm: Member, *addresses: str) -> Request:
    client, turns = client_for(gm), cycle(addresses)

    def request() -> None:
        assert client.get(next(turns), headers={"Accept-Encoding": "gzip"}).status_code == 200

    return request


def _page(route: str, query: str = "") -> Callable[[Member], Request]:
    return lambda gm: get(gm, reverse(route, args=[gm.campaign.slug]) + query)


def _past(gm: Member) -> Request:
    last = Viewer.of(gm.campaign, gm.actor).state.session
    return get(gm, *(reverse("past-session", args=[gm.campaign.slug, last * tenths // 10]) for tenths in range(5, 10)))


def _record(gm: Member) -> Request:
    client, state = client_for(gm), Viewer.of(gm.campaign, gm.actor).state
    address, ends = reverse("act", args=[gm.campaign.slug, "trip"]), [state.named(name)[0] for name in PLACES[:2]]

    def request() -> None:
        ends.reverse()
        trip = {"who": list(state.characters), "from": ends[0], "to": ends[1], "route": "public", "miles": 2}
        data = trip | {"total": 60, "overrule": "Measuring", "entry_id": uuid4().hex}
        reply = client.post(address, data, headers={"HX-Request": "true", "HX-Target": "outcome"})
        assert b"Beat DC" in reply.content, reply.text

    return request
