"""Places and paths: their long lists, searched and paged, and a page for each."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.rules import limits
from campaign.rules.catacombs.places import miles_between
from campaign.rules.catacombs.state import Catacombs, Path
from campaign.rules.catacombs.tables import label
from campaign.rules.names import fold_name, near_matches
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.games.catacombs.entrances import doors_of
from tracker.games.catacombs.usual_trips import both_ways
from tracker.games.catacombs.wear import count_of, grid_of, matching, most_trips, path_name
from tracker.games.catacombs.whereabouts import deciding_state, groups_of, tokens_of
from tracker.games.seam import Context, Query, only_in
from tracker.play.inputs import labels_of
from tracker.play.pages import LATEST
from tracker.play.rights import offers
from tracker.web.access import CampaignRequest, member_view

T = TypeVar("T")
PAGE_SIZE = 20


def searched_for(query: Query) -> str:
    return str(query.get("q", "")).strip()[: limits.NAME]


def page_of(items: Sequence[T], query: Query) -> "Page[T]":
    return Paginator(items, PAGE_SIZE).get_page(query.get("page"))


@member_view
@only_in("catacombs")
@require_safe
def places(request: CampaignRequest) -> HttpResponse:
    state = request.viewer.state_as(Catacombs)
    search, knower = searched_for(request.GET), state.characters.get(request.GET.get("known_to", ""))
    labels = labels_of(state, state.places.keys() & knower.knows if knower else state.places)
    entered = {door.place for each, door in state.entrances.items() if fold_name(search) in fold_name(state.name(each))}
    found = [place for place, name in labels.items() if fold_name(search) in fold_name(name) or place in entered]
    if search and not found:
        near = near_matches(search, labels.values())
        found = [place for name in near for place in state.named(name) if place in labels]
    page = page_of(found, request.GET)
    here = {group.place: group.tokens for group in groups_of(state, tokens_of(request.viewer).values())}
    context = {
        "search": search,
        "knower": knower and state.name(request.GET["known_to"]),
        "page": page,
        "rows": [(place, labels[place], label(state.places[place].entrance), here.get(place, ())) for place in page],
        "can": offers(request.viewer),
    }
    return render(request, "catacombs/places.html", context)


@member_view
@only_in("catacombs")
@require_safe
def place(request: CampaignRequest, place_id: str) -> HttpResponse:
    viewer = request.viewer
    state = viewer.state_as(Catacombs)
    if (place_id := state.canonical(place_id)) not in state.places:
        raise Http404
    context = {
        "place_id": place_id,
        "name": state.name(place_id),
        "unrevealed": not viewer.deciding().has(place_id),
        "doors": doors_of(viewer, place_id),
        "here": [token for who, token in tokens_of(viewer).items() if state.characters[who].at == place_id],
        "latest": viewer.journal.latest(LATEST, Filters(place=place_id, in_play=True)),
        "can": offers(viewer),
    }
    leading_here = (path for path in _busiest_first(state) if place_id in path)
    return render(request, "catacombs/place.html", context | _listed(viewer, leading_here, request.GET))


@member_view
@only_in("catacombs")
@require_safe
def paths(request: CampaignRequest) -> HttpResponse:
    state = request.viewer.state_as(Catacombs)
    context = _listed(request.viewer, _busiest_first(state), request.GET) | {"can": offers(request.viewer)}
    return render(request, "catacombs/paths.html", context)


@member_view
@only_in("catacombs")
@require_safe
def path(request: CampaignRequest, place_id: str, other_id: str) -> HttpResponse:
    viewer = request.viewer
    state = viewer.state_as(Catacombs)
    if not (ends := state.path(place_id, other_id)) or not state.places.keys() >= {*ends}:
        raise Http404
    table, happened = deciding_state(viewer), page_of(state.encounters.get(ends, ())[::-1], request.GET)
    miles = miles_between(state, *ends)
    walkers = (who for who, traveller in state.characters.items() if ends in traveller.trips)
    trips = both_ways(viewer, groups_of(state, tokens_of(viewer).values()), ends, state)
    context = {
        "path": ends,
        "title": path_name(state, ends),
        "ends": sorted((state.name(end), end) for end in ends),
        "length": "" if miles is None else state.house.length(miles),
        "counts": [count_of(state, who, ends, state.name(who)) for who in walkers],
        "trips": [offer for offer in trips if offer.ready] or trips,
        "blocked": ends in state.blocked,
        "secretly_blocked": ends in state.blocked and ends not in table.blocked,
        "unrevealed": not all(map(table.has, ends)),
        "page": happened,
        "encounters": viewer.journal.among(list(happened))[::-1],
        "latest": viewer.journal.latest(LATEST, Filters(path=ends)),
        "can": offers(viewer),
    }
    return render(request, "catacombs/path.html", context)


def _busiest_first(state: Catacombs) -> list[Path]:
    trips = most_trips(state)
    return sorted(trips, key=lambda path: -trips[path])


def _listed(viewer: Viewer, among: Iterable[Path], query: Query) -> Context:
    state = viewer.state_as(Catacombs)
    search = searched_for(query)
    page = page_of(matching(state, among, search), query)
    tokens = tokens_of(viewer).values()
    walkers = [
        token for token in tokens if not token.npc or any(path in state.characters[token.id].trips for path in page)
    ]
    return {"search": search, "page": page, "grid": grid_of(state, walkers, page)}
