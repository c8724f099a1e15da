"""The list of spaces, and a page for each. A space has no id, so its address carries its name."""

from typing import get_args

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.rules import limits
from campaign.rules.names import fold
from campaign.rules.sewers import tables
from campaign.rules.sewers.state import Sewers
from campaign.search import Filters
from tracker.games.sewers.cast import in_play
from tracker.games.sewers.cross_section import cells, pile_of
from tracker.play.rights import offers
from tracker.web.access import CampaignRequest, member_view
from tracker.web.seam import only_in

PAGE = 50
LATEST = 10


@member_view
@only_in("sewers")
@require_safe
def index(request: CampaignRequest) -> HttpResponse:
    state = request.viewer.state_as(Sewers)
    sought = request.GET.get("q", "")[: limits.NAME]
    found = [cell for cell in cells(state, in_play(state)).values() if fold(sought) in fold(cell.space.name)]
    found.sort(key=lambda cell: get_args(tables.Board).index(cell.space.board))
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    return render(request, "sewers/spaces.html", {"page": page, "sought": sought})


@member_view
@only_in("sewers")
@require_safe
def detail(request: CampaignRequest) -> HttpResponse:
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
        "latest": viewer.journal.page(Filters(search=space.name), newest_first=True, size=LATEST).lines,
    }
    return render(request, "sewers/space.html", context)
