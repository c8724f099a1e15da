"""The dashboard as one viewer sees it, now or at any moment of the past."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from campaign.journal import JournalItem
from campaign.rules.names import kind_of
from campaign.rules.state import State
from campaign.viewer import Viewer
from tracker.play.rights import offers
from tracker.web.seam import Context, Query, pages_for, template_for

LATEST = 5
IDLE = timedelta(hours=12)
NO_PROMPTS: Context = {"guided_start": "", "next_session": 0, "is_back": False, "namesakes": ()}
"""A template takes several times as long over a variable that is missing."""


def dashboard_context(viewer: Viewer, query: Query | None = None, *, read_only: bool = False) -> Context:
    """The context of the template `play/board.html`."""
    game, read_only = viewer.game.key, read_only or viewer.is_past
    pages = pages_for(game)
    latest = viewer.journal.latest(LATEST)
    context = NO_PROMPTS | {
        "viewer": viewer,
        "actor": viewer.actor,
        "read_only": read_only,
        "can": offers(viewer, read_only=read_only),
        "latest": latest,
        "game_dashboard": template_for(game, "dashboard"),
    }
    if viewer.is_gm and not read_only:
        context["namesakes"] = _namesakes(viewer.state)
        if not pages.is_ready(viewer):
            context["guided_start"] = template_for(game, "start")
        elif not viewer.state.session or _is_idle(latest):
            context |= {"next_session": viewer.state.session + 1, "standing": pages.standing(viewer)}
    elif not read_only:
        context["is_back"] = viewer.state.session and _is_idle(latest)
    return context | pages.dashboard(viewer, query or {})


def _is_idle(latest: Sequence[JournalItem]) -> bool:
    """Preparing the next session is not playing it."""
    return all(timezone.now() - item.recorded_at >= IDLE for item in latest if not (item.gm_only and item.thread))


def _namesakes(state: State) -> list[tuple[str, str, str]]:
    """A player who names a place that is hidden from them makes a second one."""
    shared = (
        [each for each in subjects if kind_of(each) == "place"] for subjects in state.index.values() if subjects[1:]
    )
    return [(state.name(places[0]), places[-1], places[0]) for places in shared if places[1:]]
