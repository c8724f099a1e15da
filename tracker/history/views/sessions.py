"""The list of sessions, the page of one, and both laid out for paper."""

from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.exchange.recaps import Recap, recap_of
from campaign.journal import Filters, JournalItem
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.history.paging import page_of_sessions, page_or_404
from tracker.history.timeline import timelines
from tracker.play.inputs import is_yes
from tracker.web.access import CampaignRequest, member_view
from tracker.web.handouts import Audience, audience_for

LISTED, PRINTED, LINES = 24, 100, 60


@member_view
@require_safe
def sessions(request: CampaignRequest) -> HttpResponse:
    page = page_of_sessions(request.viewer, request.GET.get("after"), size=LISTED)
    return render(request, "history/sessions.html", {"page": page})


@member_view
@require_safe
def session(request: CampaignRequest, number: int) -> HttpResponse:
    viewer, own = request.viewer, Filters(session=number)
    recap = _recap_or_404(viewer, number)
    context = {
        "recap": recap,
        "timelines": timelines(recap),
        "page": page_or_404(viewer, own, request.GET.get("after"), size=LINES, newest_first=False),
        "earlier": _beyond(viewer, own, forwards=False),
        "later": _beyond(viewer, own, forwards=True),
    }
    return render(request, "history/session.html", context)


@member_view
@require_safe
def print_session(request: CampaignRequest, number: int) -> HttpResponse:
    audience = _audience(request)
    context = {"recaps": [_recap_or_404(audience.viewer, number)], "alone": True}
    return _print(request, audience, context, session=number)


@member_view
@require_safe
def print_campaign(request: CampaignRequest) -> HttpResponse:
    audience = _audience(request)
    page = page_of_sessions(audience.viewer, request.GET.get("after"), size=PRINTED, newest_first=False)
    return _print(request, audience, {"recaps": page.recaps, "page": page})


def _print(request: CampaignRequest, audience: Audience, context: dict[str, Any], **part: int) -> HttpResponse:
    as_markdown = urlencode({"format": "markdown", "secrets": int(audience.viewer.is_gm), **part})
    return render(request, "history/print.html", context | {"audience": audience, "as_markdown": as_markdown})


def _audience(request: CampaignRequest) -> Audience:
    return audience_for(request.member, secrets=is_yes(request.GET.get("secrets")))


def _recap_or_404(viewer: Viewer, number: int) -> Recap:
    try:
        return recap_of(viewer, number)
    except Invalid:
        raise Http404 from None


def _beyond(viewer: Viewer, session: Filters, *, forwards: bool) -> JournalItem | None:
    """The entry just past one end of a session. Numbers can be skipped, so this is how its neighbours are found."""
    if not (at_the_end := viewer.journal.page(session, size=1, newest_first=forwards).lines):
        return None
    return next(iter(viewer.journal.page(after=at_the_end[0].id, size=1, newest_first=not forwards).lines), None)
