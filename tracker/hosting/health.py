"""GET /health. A middleware, so that a probe needs neither the site's host name nor HTTPS."""

from collections.abc import Callable
from tempfile import TemporaryFile

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from campaign.models import Campaign

Handler = Callable[[HttpRequest], HttpResponseBase]

# Enough to record a few entries.
LEAST_ROOM = 2**18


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
