from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from tracker.accounts.models import Role, User
from tracker.accounts.sessions import POCKETS_TO_EMPTY, go_on_signing_out
from tracker.digest.assets import read_static
from tracker.digest.pocket import edition_for, pocket_assets, pocket_page
from tracker.hosting.headers import KeptPage
from tracker.web.access import CampaignRequest, member_view, viewed_player


def pocket(request: HttpRequest, slug: str) -> HttpResponseBase:
    if request.method == "POST" and POCKETS_TO_EMPTY in request.session:
        return go_on_signing_out(request)
    return _pocket(request, slug=slug)


@member_view
@require_safe
def _pocket(request: CampaignRequest) -> HttpResponse:
    policy = pocket_assets(request.member).policy
    headers = {
        "Content-Security-Policy": (
            f"{policy}; img-src 'self' data:; connect-src 'self'; manifest-src 'self'; frame-ancestors 'self'"
        ),
        "X-Frame-Options": "SAMEORIGIN",  # WebKit takes its copy in a frame.
        "Wellworn-Version": edition_for(request.member)["version"],
    }
    # A GM who is viewing as a player must not keep that player's page in place of their own.
    reply = HttpResponse if request.onlooker else KeptPage
    return reply(pocket_page(request.member), headers=headers)


@require_safe
def editions(request: HttpRequest) -> HttpResponse:
    """The pocket pages that this device may keep, as they now stand. For a stranger there are none."""
    seats = (
        request.user.seats.exclude(role=Role.TV).select_related("campaign") if isinstance(request.user, User) else ()
    )
    pockets = {
        reverse("pocket", args=[seat.campaign.slug]): edition_for(viewed_player(request, seat) or seat)
        for seat in seats
    }
    return JsonResponse({"pockets": pockets}, headers={"Cache-Control": "private, no-store"})


@require_safe
def worker(request: HttpRequest) -> HttpResponse:
    """Not under /static/, since a service worker sees only the addresses below its own."""
    return HttpResponse(read_static("js/digest/worker.js"), content_type="text/javascript")
