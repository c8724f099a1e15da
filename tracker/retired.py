"""What release 1.0 offered and the site no longer uses. `former_names` leads here; write nothing new against it."""

from collections.abc import Collection
from itertools import count
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, JsonResponse

from campaign import ledger
from campaign.ledger import Receipt
from campaign.rules.catacombs.state import Catacombs, Habit
from campaign.rules.catacombs.tables import LOST, ROUTES, WELL_WORN_DC, EntranceKind
from campaign.rules.prose import listed
from campaign.viewer import Viewer
from tracker.games.catacombs.again import USUAL_PATHS
from tracker.games.catacombs.whereabouts import LostGroup
from tracker.history.review import Correction, Review
from tracker.web import errors
from tracker.web.access import CampaignRequest

WELL_WORN = f"Well-worn: DC {listed((str(route.dc + WELL_WORN_DC) for route in ROUTES.values()), 'or')}"


class Offer(NamedTuple):
    """A button that opens the trip form, filled in."""

    label: str
    fields: dict[str, Any]
    origin: str = ""
    ready: bool = False
    """Its travellers are at its start."""


def ways_out(state: Catacombs, group: LostGroup) -> list[Offer]:
    lost, party = group.lost, {"who": group.who, "from": LOST}
    ends = {lost.origin: "Back to", lost.heading: "On to"}
    known = [
        Offer(f"{verb} {state.name(place)}", party | {"to": place, "route": lost.route})
        for place, verb in reversed(ends.items())
        if place in state.places
    ]
    found = [
        Offer(
            f"{'An' if kind[0] in 'ou' else 'A'} {kind.title()} exit",
            party | {"to": _name_for_exit(state, kind), "new_place": kind, "miles": 0},
        )
        for kind in group.exits or ()
    ]
    return [*known, *found, Offer("Somewhere else", party)]


def _name_for_exit(state: Catacombs, kind: EntranceKind) -> str:
    # It names nowhere nearby, since the GM's neighbouring place may be a secret from the table.
    return next(name for number in count(1) if not state.named(name := f"{kind.title()} exit {number}"))


def usual_trips(state: Catacombs, tokens: Collection[str], among: Collection[str]) -> list[list[Offer]]:
    """Recent paths of the characters `among`, each both ways. Those that start where someone stands come first."""
    free = {who: state.characters[who].at for who in tokens if not state.characters[who].lost}
    stands = {at for who, at in free.items() if who in among}
    able = free.keys() & among
    recent = [(path, habit) for path, habit in reversed(state.habits.items()) if not able.isdisjoint(habit.who)]
    recent.sort(key=lambda each: stands.isdisjoint(each[0]))
    return [
        sorted((_again(state, habit, *way, free) for way in (path, path[::-1])), key=lambda offer: not offer.ready)
        for path, habit in recent[:USUAL_PATHS]
    ]


def _again(state: Catacombs, habit: Habit, origin: str, to: str, free: dict[str, str | None]) -> Offer:
    there = [who for who in habit.who if free.get(who) == origin]
    who = there or [who for who in habit.who if who in free]
    fields = {
        "who": who,
        "navigator": habit.navigator if habit.navigator in who else None,
        "from": origin,
        "to": to,
        "route": habit.route,
        "pace": None if habit.pace == "walk" else habit.pace,
    }
    return Offer(state.name(to), fields, state.name(origin), bool(there))


def put_forward(request: CampaignRequest, correction: Correction, *, may_confirm: bool) -> Review | Receipt:
    """Record it if what was posted confirms its present preview, or else preview it. Raises any refusal."""
    campaign, actor, token = request.campaign, request.actor, request.POST.get("confirm")
    if not (token and may_confirm):
        preview = ledger.preview(campaign, actor, correction)
        return preview.receipt if preview.receipt.repeated else Review(Viewer.of(campaign, actor), preview)
    try:
        return ledger.confirm(campaign, actor, correction, token)
    except ledger.Outdated as outdated:
        return Review(Viewer.of(campaign, actor), outdated.preview, outdated=True)


def refuse(request: HttpRequest, status: int, kind: str, title: str, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"ok": False, "kind": kind, "message": message}, status=status)
    return errors.error_page(request, status, title, message)
