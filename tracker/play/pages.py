"""The Table, a character's page and the Rules: every game has them, each around a part that is the game's own."""

from collections.abc import Sequence
from datetime import timedelta

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from campaign.items import JournalItem
from campaign.rules.names import kind_of
from campaign.rules.shared import ruling_in_words
from campaign.rules.state import State
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.games.seam import Context, Occasion, Query, occasion_of, pages_for, template_for
from tracker.play.forms import form_for
from tracker.play.rights import offers
from tracker.web.access import CampaignRequest, member_view
from tracker.web.errors import invalid_as_404

LATEST = 5
OCCASION_LASTS = 3
IDLE = timedelta(hours=12)
NO_PROMPTS: Context = {"guided_start": "", "next_session": 0, "is_back": False, "namesakes": ()}
"""A template takes several times as long over a variable that is missing."""


def dashboard_context(viewer: Viewer, query: Query | None = None, *, read_only: bool = False) -> Context:
    """The context of the template `play/board.html`."""
    game, read_only = viewer.game.key, read_only or viewer.is_past
    pages = pages_for(game)
    latest = viewer.journal.latest(LATEST)
    is_idle = _is_idle(viewer, latest)
    occasion_entry, occasion = _occasion(viewer, () if is_idle else latest)
    context = NO_PROMPTS | {
        "viewer": viewer,
        "actor": viewer.actor,
        "read_only": read_only,
        "can": offers(viewer, read_only=read_only),
        "latest": latest,
        "is_the_table": True,
        "occasion": occasion,
        "occasion_entry": occasion_entry,
        "game_dashboard": template_for(game, "dashboard"),
    }
    if viewer.is_gm and not read_only:
        context["namesakes"] = _namesakes(viewer.state)
        if not pages.is_ready(viewer):
            context["guided_start"] = template_for(game, "start")
        elif not viewer.state.session or is_idle:
            context |= {"next_session": viewer.state.session + 1, "standing": pages.standing(viewer)}
    elif not read_only:
        context["is_back"] = viewer.state.session and is_idle
    return context | pages.dashboard(viewer, query or {})


def _occasion(viewer: Viewer, latest: Sequence[JournalItem]) -> tuple[str, Occasion | None]:
    """With its entry's id. It lasts a few entries, so that someone who was looking elsewhere does not miss it."""
    for item in () if viewer.is_past else latest[:OCCASION_LASTS]:
        if not item.gm_only and item.session == viewer.state.session and (occasion := occasion_of(item, viewer)):
            return item.id, occasion
    return "", None


def _is_idle(viewer: Viewer, latest: Sequence[JournalItem]) -> bool:
    """Preparing a session or summing one up is not playing. Nor is a counter, which a pocket page sends days late."""
    if any(item.action == "counter" for item in latest):
        latest = viewer.journal.latest(LATEST, Filters(except_kind="counter"))
    return all(
        timezone.now() - item.recorded_at >= IDLE
        for item in latest
        if not (item.role or (item.gm_only and item.thread))
    )


def _namesakes(state: State) -> list[tuple[str, str, str]]:
    """A player who names a place that is hidden from them makes a second one."""
    shared = (
        [each for each in subjects if kind_of(each) == "place"] for subjects in state.index.values() if subjects[1:]
    )
    return [(state.name(places[0]), places[-1], places[0]) for places in shared if places[1:]]


@member_view
@require_safe
def dashboard(request: CampaignRequest) -> HttpResponse:
    context = dashboard_context(request.viewer, request.GET)
    context["away_since"] = None if request.member.is_gm else _away_since(request, is_over=bool(context["is_back"]))
    session, journal = request.viewer.state.session, request.viewer.journal
    is_over = context["next_session"] or (context["guided_start"] and not journal.was_begun_here(session))
    context["to_prepare"] = session + bool(is_over)
    return render(request, "play/dashboard.html", context)


def _away_since(request: CampaignRequest, *, is_over: bool) -> int | None:
    """The last session that a player saw, if a whole one has been played without them. If not, they see this one."""
    seen, present = request.member.seen_session, request.viewer.state.session
    if seen is not None and seen < (present if is_over else present - 1):
        return seen
    if not request.onlooker:
        request.member.has_seen(present)
    return None


@member_view
@require_safe
def character(request: CampaignRequest, who: str) -> HttpResponse:
    viewer, game = request.viewer, request.campaign.game
    if (who := viewer.state.canonical(who)) not in viewer.state.characters:
        raise Http404
    context = {
        "who": who,
        "name": viewer.name(who),
        "unrevealed": not viewer.deciding().has(who),
        "retired": viewer.state.characters[who].retired,
        "died": viewer.state.characters[who].died,
        "npc": viewer.state.characters[who].npc,
        "can": offers(viewer),
        "latest": viewer.journal.latest(LATEST, Filters(character=who, in_play=True)),
        "game_character": template_for(game, "character"),
    }
    return render(request, "play/character.html", context | pages_for(game).character(viewer, who, request.GET))


@member_view
@require_safe
def rules(request: CampaignRequest) -> HttpResponse:
    """With `after`, as they stood just after that entry."""
    with invalid_as_404():
        viewer = request.viewer.after(entry) if (entry := request.GET.get("after")) else request.viewer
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
