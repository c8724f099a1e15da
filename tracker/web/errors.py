"""The pages for a request that cannot be answered."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import REASON_BAD_ORIGIN, REASON_BAD_REFERER
from django.template.loader import render_to_string

from campaign.rules.refusals import Invalid
from campaign.storage.failures import describe_outage

ICONS = {403: "lock", 404: "signpost", 429: "hourglass", 503: "hourglass"}
WRONG_ORIGIN = tuple(reason.split("%s")[0] for reason in (REASON_BAD_ORIGIN, REASON_BAD_REFERER))
SET_THE_ADDRESS = "If you run this site, set WELLWORN_URL to the address that people type to reach it, and restart it."


class Gone(Http404):
    """For an address that is good only for a while. Its words say what to do, and are the same for any such address."""


@contextmanager
def invalid_as_404() -> Iterator[None]:
    """For looking up what an address names, where a refusal means that there is no such page."""
    try:
        yield
    except Invalid:
        raise Http404 from None


def error_page(request: HttpRequest, status: int, title: str, message: str) -> HttpResponse:
    """Needs no database or session, except that a member who strays inside a campaign keeps its navigation."""
    headers = {"Cache-Control": "private, no-store"}
    if request.path.startswith("/api/"):
        refusal = {"ok": False, "kind": "invalid" if status < 500 else "unavailable", "message": message}
        return JsonResponse(refusal, status=status, headers=headers)
    inside = status in (403, 404) and hasattr(request, "actor")
    context = {
        "frame": "campaign.html" if inside else "base.html",
        "status": status,
        "symbol": ICONS.get(status, "triangle-alert"),
        "title": title,
        "message": message,
    }
    page = render_to_string("errors/error.html", context, request if inside else None)
    response = HttpResponse(page, status=status, headers=headers)
    if status == 400:
        # htmx would take a 400 for a form with its errors marked, and swap this whole page in where the form was.
        response["HX-Reswap"] = "none"
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return error_page(request, 400, "Wrong address", f"Wellworn does not answer to this name. {SET_THE_ADDRESS}")
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return error_page(request, 400, "Too much to carry", "That was more than one form can hold. Nothing was saved.")
    return error_page(request, 400, "That made no sense", "The request was garbled. Go back and try it again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 403, "The way is barred", str(exception) or "You may not do that here.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, Gone):
        return error_page(request, 404, "No longer here", str(exception))
    # The words never vary, so that what is hidden cannot be told from what is absent.
    return error_page(request, 404, "A dead end", "There is nothing at this address, or nothing that is yours to see.")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's handler of last resort, and so the only one that also hears of an outage met by a middleware."""
    if outage := describe_outage(sys.exception()):
        response = error_page(request, 503, "Try again", f"{outage} Everything already recorded is safe.")
        response["Retry-After"] = "5"
        return response
    message = "Something went wrong on our side. Everything already recorded is safe, and the server’s log says more."
    return error_page(request, 500, "The roof came down", message)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(WRONG_ORIGIN):
        return error_page(request, 403, "Wrong address", f"That form was sent from another address. {SET_THE_ADDRESS}")
    message = "Nothing was saved. Go back, reload the page and send it again. Wellworn needs cookies to be allowed."
    return error_page(request, 403, "That form went stale", message)
