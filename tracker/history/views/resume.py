"""Where were we? Everything that is needed to begin the next session, on one page."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.exchange.recaps import Recap
from tracker.history.paging import page_of_sessions
from tracker.web.access import CampaignRequest, member_view
from tracker.web.seam import pages_for

SESSIONS_LOOKED_BACK = 3


@member_view
@require_safe
def resume(request: CampaignRequest) -> HttpResponse:
    viewer = request.viewer
    latest = page_of_sessions(viewer, None, size=SESSIONS_LOOKED_BACK).recaps
    recap = next(filter(_was_played, latest), None)
    is_begun = viewer.state.session and not (recap and recap.number == viewer.state.session)
    context = {
        "recap": recap,
        "notes": [note for note in recap.notes if not (note.is_entry and note.told.thread == "open")] if recap else [],
        "standing": pages_for(viewer.game.key).standing(viewer),
        "next_session": viewer.is_gm and not is_begun and viewer.state.session + 1,
    }
    return render(request, "history/resume.html", context)


def _was_played(recap: Recap) -> bool:
    """One that holds only threads has been prepared, and is still to come."""
    return any(not item.thread for item in recap.entries)
