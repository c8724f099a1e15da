from collections.abc import Callable
from contextlib import suppress
from functools import wraps

import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import NoReverseMatch, reverse
from django.views.decorators.http import require_GET, require_safe

from campaign.rules.actor import ONLOOKER
from campaign.viewer import Viewer
from tracker.live.streams import HEADER, Ticket
from tracker.play.pages import dashboard_context
from tracker.web.access import CampaignRequest, display_view, member_view

Page = Callable[[CampaignRequest], HttpResponse]


def for_the_whole_table(view: Page) -> Page:
    """Whoever signed the TV in, it shows only what every player may see."""

    @wraps(view)
    def redacted(request: CampaignRequest) -> HttpResponse:
        request.actor, request.viewer = ONLOOKER, Viewer.of(request.campaign, ONLOOKER)
        return view(request)

    return redacted


def _let_in(request: CampaignRequest) -> HttpResponse:
    """`streams.Streams` finds the ticket in this reply, and does the rest."""
    headers = {HEADER: msgspec.json.encode(Ticket.of(request)).decode(), "X-Accel-Buffering": "no"}
    return HttpResponse(content_type="text/event-stream", headers=headers)


stream = member_view(require_GET(_let_in))
display_stream = display_view(require_GET(for_the_whole_table(_let_in)))


@display_view
@require_safe
@for_the_whole_table
def display(request: CampaignRequest) -> HttpResponse:
    # A message that is waiting for the GM may name a secret.
    context = dashboard_context(request.viewer, read_only=True) | {"messages": ()}
    item = next((item for item in context["latest"] if not item.retracted), None)
    return render(request, "live/display.html", context | {"item": item})


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    """A campaign's icon opens its pocket page. Any other, having no `start_url`, opens the page it was added from."""
    icons = [
        {"src": static(f"icons/{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {"name": "Wellworn", "scope": "/", "icons": icons, "theme_color": "#2b2217", "background_color": "#2b2217"}
    with suppress(NoReverseMatch):
        app["id"] = app["start_url"] = reverse("pocket", args=[request.GET.get("campaign", "")])
    return JsonResponse(app | {"display": "minimal-ui"}, content_type="application/manifest+json")
