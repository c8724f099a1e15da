"""The dashboard as it stood after any session or any entry."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from campaign.viewer import Viewer
from tracker.history.addresses import item_or_404, number_or_404
from tracker.play.pages import dashboard_context
from tracker.web.access import CampaignRequest, member_view


@member_view
@require_safe
def choose(request: CampaignRequest) -> HttpResponse:
    """Where the slider sends its number. With none, the session before this one."""
    asked = request.GET.get("session", str(max(0, request.viewer.state.session - 1)))
    return redirect("past-session", request.campaign.slug, number_or_404(asked))


@member_view
@require_safe
def after_session(request: CampaignRequest, number: int) -> HttpResponse:
    if number > request.viewer.state.session:
        raise Http404
    return _show(request, request.viewer.at_session(number), number, is_whole=True)


@member_view
@require_safe
def after_entry(request: CampaignRequest, entry: str) -> HttpResponse:
    item = item_or_404(request.viewer, entry)
    return _show(request, request.viewer.after(entry), item.session)


def _show(request: CampaignRequest, past: Viewer, notch: int, *, is_whole: bool = False) -> HttpResponse:
    past = past.in_todays_names()
    latest = iter(past.journal.latest(2))
    last, earlier = next(latest, None), next(latest, None)
    onward = request.viewer.journal.page(after=last.id if last else None, newest_first=False, size=1)
    later = next(iter(onward.lines), None)
    session = past.state.session
    moment = {
        "last": last,
        "earlier": earlier,
        "later": later,
        "session": session,
        "title": past.state.session_title,
        "is_end": later is None or later.session != session,
        # A step to a whole session is captioned with its title, and any other with its last entry.
        "is_titled": is_whole and past.state.session_title,
        "notch": notch,
        "notches": request.viewer.state.session,
    }
    return render(request, "history/past.html", dashboard_context(past, request.GET) | {"moment": moment})
