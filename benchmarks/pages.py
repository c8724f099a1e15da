"""What a page costs in a long campaign. Requests pass through every middleware."""

from collections.abc import Callable
from uuid import uuid4

from django.test import override_settings
from django.urls import reverse

from benchmarks.campaigns import CAST, PLACES, long, usual
from benchmarks.timing import medians, report_ratio
from campaign.viewer import Viewer
from tests.accounts.seats import client_for, make_player
from tracker.accounts.models import Member

Request = Callable[[], None]

SEARCHES = ["smug", "amiel gate", "zebra", "patrol lost", "rats smug fog echo rope"]


@override_settings(ROOT_URLCONF="benchmarks.plain_page", ALLOWED_HOSTS=["testserver"])
def measure() -> None:
    gm, other = long(), usual()
    player = make_player(gm.campaign, CAST[1])
    # The Table does more after an arrival, so both campaigns end on one.
    for each in (gm, other):
        recording(each)()
    compare("The Table / a plain signed-in page", get(gm, "dashboard"), get(gm, "plain"), 4)
    compare("A player's Table / a plain signed-in page", get(player, "dashboard"), get(player, "plain"), 4)
    for name, route in {"The Table": "dashboard", "The journal": "journal"}.items():
        compare(f"{name}: 20,000 / 2,000 entries", get(gm, route), get(other, route), 1.25)
    compare("Recording: 20,000 / 2,000 entries", recording(gm), recording(other), 1.25)
    for member in (gm, player):
        for name, request in other_pages(member).items():
            compare(f"{member.get_role_display()}: {name} / the Table", request, get(member, "dashboard"), 6, rounds=7)


def other_pages(member: Member) -> dict[str, Request]:
    state = Viewer.of(member.campaign, member.actor).state
    who, place, other = (state.named(name)[0] for name in (CAST[1], *PLACES[:2]))
    return {
        **{route: get(member, route) for route in ("journal", "sessions", "resume", "charts", "places", "paths")},
        **{route: get(member, route) for route in ("map", "rules", "pocket", "print-campaign")},
        "a session": get(member, "session", state.session - 1),
        "Catch up": get(member, "catch-up", state.session // 2),
        "a summary's form": get(member, "act", "note", summary="true"),
        **({"Preparation": get(member, "preparation", state.session + 1)} if member.is_gm else {}),
        "a past Table": get(member, "past-session", state.session // 2),
        "a character": get(member, "character", who),
        "a place": get(member, "place", place),
        "a path": get(member, "path", place, other),
        "the trip form": get(member, "act", "trip"),
        "the planner": get(member, "planner", to=other),
        **{f"search for “{words}”": get(member, "journal", q=words) for words in SEARCHES},
    }


def compare(name: str, one: Request, other: Request, most: float, rounds: int = 40) -> None:
    medians(1, one, other)
    report_ratio(name, *medians(rounds, one, other), most=most)


def get(member: Member, route: str, *arguments: object, **query: str) -> Request:
    client, address = client_for(member), reverse(route, args=[member.campaign.slug, *arguments])

    def request() -> None:
        reply = client.get(address, query, headers={"Accept-Encoding": "gzip"})
        assert reply.status_code == 200, address
        reply.getvalue()

    return request


def recording(gm: Member) -> Request:
    client, state = client_for(gm), Viewer.of(gm.campaign, gm.actor).state
    address, ends = reverse("act", args=[gm.campaign.slug, "trip"]), [state.named(name)[0] for name in PLACES[:2]]

    def request() -> None:
        ends.reverse()
        trip = {"who": list(state.characters), "from": ends[0], "to": ends[1], "route": "public", "miles": 2}
        data = trip | {"total": 60, "overrule": "Measuring", "entry_id": uuid4().hex}
        reply = client.post(address, data, headers={"HX-Request": "true", "HX-Target": "outcome"})
        assert b"Beat DC" in reply.content, reply.text

    return request
