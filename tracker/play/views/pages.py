"""The pages that every game has, each around a part that is the game's own."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.rules.refusals import Invalid
from campaign.rules.shared import ruling_in_words
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.play.dashboard import LATEST, dashboard_context
from tracker.play.forms import form_for
from tracker.play.rights import offers
from tracker.web.access import CampaignRequest, member_view
from tracker.web.seam import Context, pages_for, template_for


@member_view
@require_safe
def dashboard(request: CampaignRequest) -> HttpResponse:
    return render(request, "play/dashboard.html", dashboard_context(request.viewer, request.GET))


@member_view
@require_safe
def character(request: CampaignRequest, who: str) -> HttpResponse:
    viewer, game = request.viewer, request.campaign.game
    if who not in viewer.state.characters:
        raise Http404
    context = {
        "who": who,
        "name": viewer.name(who),
        "unrevealed": not viewer.deciding().has(who),
        "retired": viewer.state.characters[who].retired,
        "died": viewer.state.characters[who].died,
        "npc": viewer.state.characters[who].npc,
        "can": offers(viewer),
        "latest": viewer.journal.page(Filters(character=who), newest_first=True, size=LATEST).lines,
        "game_character": template_for(game, "character"),
    }
    return render(request, "play/character.html", context | pages_for(game).character(viewer, who, request.GET))


@member_view
@require_safe
def rules(request: CampaignRequest) -> HttpResponse:
    """With `after`, as they stood just after that entry."""
    try:
        viewer = request.viewer.after(entry) if (entry := request.GET.get("after")) else request.viewer
    except Invalid:
        raise Http404 from None
    return render(request, "play/rules.html", rules_context(viewer))


def rules_context(viewer: Viewer) -> Context:
    game, rulings = viewer.game.key, viewer.state.rulings
    fields = viewer.game.fields_in(viewer.state, type(rulings)) if "rulings" in viewer.game.actions else ()
    context = {
        "game_rules": template_for(game, "rules"),
        "rulings": [
            (
                field,
                *(ruling_in_words(field.worded(each)) for each in (getattr(rulings, field.attribute), field.default)),
            )
            for field in fields
        ],
        "form": form_for(viewer, "rulings") if fields and viewer.is_gm and not viewer.is_past else None,
        "as_of": viewer.state if viewer.is_past else None,
    }
    return context | pages_for(game).rules(viewer)
