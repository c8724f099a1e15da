"""The charts of a run of sessions."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tracker.history.paging import page_of_sessions
from tracker.web.access import CampaignRequest, member_view
from tracker.web.seam import pages_for

SESSIONS, CHARTS = 40, 12


@member_view
@require_safe
def charts(request: CampaignRequest) -> HttpResponse:
    viewer = request.viewer
    sessions = page_of_sessions(viewer, request.GET.get("after"), size=SESSIONS)
    # A correction can leave two entries beginning one session, until the GM settles the dispute.
    recaps = list({recap.number: recap for recap in sessions.recaps[::-1]}.values())
    galleries = pages_for(viewer.game.key).charts(viewer, recaps, request.GET) if recaps else []
    paged = [
        (gallery, Paginator(gallery.charts, CHARTS).get_page(request.GET.get("page")))
        for gallery in galleries
        if gallery.charts or gallery.choices
    ]
    return render(request, "history/charts.html", {"galleries": paged, "recaps": recaps, "earlier": sessions.next})
