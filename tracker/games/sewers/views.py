"""The Sewers' own pages: the spaces, and the games that are over. A space has no id, so its address has its name."""

from typing import NamedTuple, get_args

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.rules import limits
from campaign.rules.names import fold
from campaign.rules.play import Namer
from campaign.rules.sewers import tables
from campaign.rules.sewers.state import Sewers, Tale
from campaign.rules.sewers.turns import tell_tale
from campaign.search import Filters
from tracker.games.seam import only_in
from tracker.games.sewers.board import cells, in_play, pile_of
from tracker.play.rights import offers
from tracker.web.access import CampaignRequest, member_view

SPACES_A_PAGE = 50
LATEST = 10
GAMES_A_PAGE = 20


@member_view
@only_in("sewers")
@require_safe
def spaces(request: CampaignRequest) -> HttpResponse:
    state = request.viewer.state_as(Sewers)
    sought = request.GET.get("q", "")[: limits.NAME]
    found = [cell for cell in cells(state, in_play(state)).values() if fold(sought) in fold(cell.space.name)]
    found.sort(key=lambda cell: get_args(tables.Board).index(cell.space.board))
    page = Paginator(found, SPACES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "sewers/spaces.html", {"page": page, "sought": sought})


@member_view
@only_in("sewers")
@require_safe
def space_page(request: CampaignRequest) -> HttpResponse:
    viewer = request.viewer
    state = viewer.state_as(Sewers)
    if (space := state.space(request.GET.get("name", "")[: limits.NAME])) is None:
        raise Http404
    cast = in_play(state)
    context = {
        "space": space,
        "here": [piece for piece in cast if piece.character.at and piece.character.at.name == space.name],
        "cards": [card for card in state.enemies if card.at == space.name],
        "across": tables.across(space.name),
        "climbs_to": state.through_manhole(space),
        "pile": pile_of(state) if space.name == tables.EXHAUST else None,
        "cast": cast,
        "can": offers(viewer),
        "latest": viewer.journal.latest(LATEST, Filters(search=space.name)),
    }
    return render(request, "sewers/space.html", context)


class Ending(NamedTuple):
    tale: Tale
    winner: str
    sentences: list[str]


def ending_of(state: Sewers, tale: Tale) -> Ending:
    return Ending(tale, state.name(tale.winner) if tale.winner else "", list(tell_tale(tale, Namer(state.name))))


@member_view
@only_in("sewers")
@require_safe
def games(request: CampaignRequest) -> HttpResponse:
    state = request.viewer.state_as(Sewers)
    page = Paginator(list(reversed(state.tales.values())), GAMES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "sewers/games.html", {"page": page, "endings": [ending_of(state, tale) for tale in page]})
