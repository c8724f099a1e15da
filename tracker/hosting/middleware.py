"""What every request passes through: the health check, limits on size, compression, caching and cookies."""

from collections.abc import Callable
from tempfile import TemporaryFile

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.messages.storage.fallback import FallbackStorage
from django.contrib.messages.storage.session import SessionStorage
from django.contrib.sessions.middleware import SessionMiddleware
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers

from campaign.models import Campaign
from tracker.hosting.bodies import body_limit
from tracker.web import errors

Handler = Callable[[HttpRequest], HttpResponseBase]

# Enough to record a few entries.
LEAST_ROOM = 2**18

TWO_MONTHS = 60 * 24 * 3600
COMPRESSIBLE = ("text/html", "text/css", "text/javascript", "image/svg+xml", "application/json")


def answer_health(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        return health() if request.path in ("/health", "/health/") else get_response(request)

    return middleware


def health() -> JsonResponse:
    database, redis = database_health(), redis_health()
    status = "down" if database == "down" else "degraded" if redis == "down" else "ok"
    return JsonResponse(
        {"status": status, "database": database, "redis": redis},
        status=503 if status == "down" else 200,
        headers={"Cache-Control": "no-store"},
    )


def database_health() -> str:
    try:
        Campaign.objects.exists()
        # A database on a full disk can still be read.
        with TemporaryFile(dir=settings.DATA_DIR) as probe:
            probe.write(bytes(LEAST_ROOM))
    except (DatabaseError, OSError):
        return "down"
    return "ok"


def redis_health() -> str:
    if not settings.REDIS_URL:
        return "unused"
    import redis  # Slow to import, and most sites have no Redis.

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as client:
            client.ping()
    except redis.RedisError:
        return "down"
    return "ok"


def refuse_oversized(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        limit = body_limit(request.content_type or "")
        if int(request.META.get("CONTENT_LENGTH") or 0) <= limit:
            return get_response(request)
        message = f"That is more than the {limit // 2**20} MB that can be sent at once. Nothing was saved."
        return errors.error_page(request, 413, "Too much to carry", message)

    return middleware


def explain_wrong_method(get_response: Handler) -> Handler:
    """Django's own reply is a blank page, and Ninja's is not JSON."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.status_code != 405:
            return response
        message = f"This address takes only {response['Allow']} requests. Nothing was changed."
        explained = errors.error_page(request, 405, "Not this way", message)
        explained["Allow"] = response["Allow"]
        return explained

    return middleware


class CompressText(GZipMiddleware):
    """Pictures, fonts and archives are compressed already."""

    def process_request(self, request: HttpRequest) -> None:
        # Compressing marks an ETag as weak, and WhiteNoise would not know it again with that mark.
        if etag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = etag.removeprefix("W/")

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code != 206 and response.get("Content-Type", "").startswith(COMPRESSIBLE):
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


class Sessions(SessionMiddleware):
    """Takes over from cookies with Django's names, so that nobody who holds those is signed out.

    They are never deleted, since they may be another site's.
    """

    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        if token := request.COOKIES.get("csrftoken"):
            request.COOKIES.setdefault(settings.CSRF_COOKIE_NAME, token)
        if settings.SESSION_COOKIE_NAME not in request.COOKIES and (key := request.COOKIES.get("sessionid")):
            request.session = self.SessionStore(key)
            request.session.modified = bool(request.session.keys())


class MessageCookie(CookieStorage):
    cookie_name = f"{settings.COOKIE_PREFIX}-messages"


class Messages(FallbackStorage):
    storage_classes = (MessageCookie, SessionStorage)
