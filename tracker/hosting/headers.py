"""How replies are compressed and cached."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers

from tracker.hosting.health import Handler

TWO_MONTHS = 60 * 24 * 3600
TEXT = ("text/html", "text/css", "text/javascript", "image/svg+xml", "application/json")


class CompressText(GZipMiddleware):
    """Pictures, fonts and archives are compressed already."""

    def process_request(self, request: HttpRequest) -> None:
        # Compressing marks an ETag as weak, and WhiteNoise would not know it again with that mark.
        if etag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = etag.removeprefix("W/")

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code != 206 and response.get("Content-Type", "").startswith(TEXT):
            return super().process_response(request, response)
        return response


class KeptPage(HttpResponse):
    """A page that the browser keeps for two months, and opens without asking whatever has become of its cookies."""


def keep_private(get_response: Handler) -> Handler:
    """A page is one person's view of this moment, and htmx gets a fragment from the same address."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if isinstance(response, KeptPage):
            response["Cache-Control"] = f"private, max-age={TWO_MONTHS}, must-revalidate"
            del response["Vary"]
        else:
            response.setdefault("Cache-Control", "private, no-cache")
            patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware
