"""The streams, the tags by which a page says what it shows, the TV display and the home-screen icon."""

from contextlib import suppress

import msgspec
from django import template
from django.conf import settings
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

register = template.Library()


@register.filter
def shown_version(request: CampaignRequest) -> str:
    return Ticket.of(request).label()


@register.filter
def shown_seat(request: CampaignRequest) -> str:
    """Changes with whose view this is, and with what they may do."""
    return f"{request.actor.id}.{Ticket.of(request).seat}"


@register.simple_tag
def csrf_cookie_name() -> str:
    return settings.CSRF_COOKIE_NAME


@member_view
@require_GET
def stream(request: CampaignRequest) -> HttpResponse:
    return _let_in(request)


@display_view
@require_GET
def display_stream(request: CampaignRequest) -> HttpResponse:
    _become_an_onlooker(request)
    return _let_in(request)


def _let_in(request: CampaignRequest) -> HttpResponse:
    """`streams.Streams` finds the ticket in this reply, and does the rest."""
    headers = {HEADER: msgspec.json.encode(Ticket.of(request)).decode(), "X-Accel-Buffering": "no"}
    return HttpResponse(content_type="text/event-stream", headers=headers)


def _become_an_onlooker(request: CampaignRequest) -> None:
    """Whoever signed the TV in, it shows only what every player may see."""
    request.actor, request.viewer = ONLOOKER, Viewer.of(request.campaign, ONLOOKER)


@display_view
@require_safe
def display(request: CampaignRequest) -> HttpResponse:
    _become_an_onlooker(request)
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
