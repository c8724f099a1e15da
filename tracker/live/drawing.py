"""Draws open pages with their own views, so that what is pushed is what the same person would be sent for asking."""

import logging
import re
import time
from collections.abc import Collection, Iterable
from functools import lru_cache
from importlib import import_module
from io import BytesIO
from typing import Any, NamedTuple, cast
from urllib.parse import unquote_to_bytes, urlsplit

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import PermissionDenied
from django.core.handlers.wsgi import WSGIRequest
from django.http import Http404, HttpResponse
from django.urls import resolve
from django.utils import timezone
from django_htmx.middleware import HtmxDetails

from tracker.accounts.models import Member
from tracker.web.access import CampaignRequest
from tracker.web.together import drawing_together

SECONDS_FOR_A_PAGE = 0.25
SECONDS_FOR_A_TABLE = 1.0
"""Of processor time. Past these, browsers fetch their own pages, and other tables are not kept waiting."""

FRAME = "live/frame.html"
LINE_END = "</a>\n"
"""Nearly every row of a page has a link. To cut at every tag would be eight times the work of comparing."""
LIVE = b'<meta name="live"'
TOKENS = re.compile(r'(<input type="hidden" name="(?:csrfmiddlewaretoken|entry_id)" value=")\w+')

logger = logging.getLogger(__name__)
_resolve = lru_cache(maxsize=1024)(resolve)


class Screen(NamedTuple):
    """All that a drawing depends on. Tabs that agree on it share one."""

    member: int
    actor: str
    session: str
    address: str


class Sitting(NamedTuple):
    """Who is at a screen, as the database has them now."""

    member: Member
    session: dict[str, Any]


class Drawing(NamedTuple):
    lines: list[str]
    is_slow: bool


def sittings(screens: Collection[Screen]) -> dict[Screen, Sitting]:
    """Of those screens that are still signed in to a seat, in two queries for all of them."""
    if not screens:
        return {}
    members = Member.objects.select_related("campaign", "user").in_bulk({screen.member for screen in screens})
    current = Session.objects.filter(pk__in={screen.session for screen in screens}, expire_date__gt=timezone.now())
    decode = import_module(settings.SESSION_ENGINE).SessionStore().decode
    sessions = {key: decode(data) for key, data in current.values_list("pk", "session_data")}
    return {
        screen: Sitting(member, session)
        for screen in screens
        if (member := members.get(screen.member))
        and (session := sessions.get(screen.session))
        and session.get(SESSION_KEY) == str(member.user_id)
        and session.get(HASH_SESSION_KEY) == member.user.get_session_auth_hash()
    }


def draw_table(table: Iterable[tuple[Screen, Sitting]]) -> dict[Screen, Drawing | None]:
    """None for a page that cannot be pushed. Those for which there was no time are left out."""
    drawings: dict[Screen, Drawing | None] = {}
    deadline = time.thread_time() + SECONDS_FOR_A_TABLE
    with drawing_together():
        for screen, sitting in table:
            if time.thread_time() < deadline:
                drawings[screen] = _draw(screen, sitting)
    return drawings


def _draw(screen: Screen, sitting: Sitting) -> Drawing | None:
    request, began = _request(screen, sitting), time.thread_time()
    try:
        request.resolver_match = match = _resolve(request.path_info)
        reply = match.func(request, *match.args, **match.kwargs)
    except (Http404, PermissionDenied):
        return None
    except Exception as error:
        # The browser now asks for the page itself, and that request is logged in full.
        logger.debug("A live page was not drawn: %r", error)
        return None
    if not isinstance(reply, HttpResponse) or reply.status_code != 200 or LIVE not in reply.content:
        return None
    if request.actor.id != screen.actor:
        return None
    lines = TOKENS.sub(r"\1", reply.text).split(LINE_END)
    return Drawing(lines, time.thread_time() - began > SECONDS_FOR_A_PAGE)


def _request(screen: Screen, sitting: Sitting) -> CampaignRequest:
    """As the middleware would have left it. The view's own guards still decide whether this person may see it."""
    address = urlsplit(screen.address)
    environ = {
        "REQUEST_METHOD": "GET",
        "HTTP_HOST": address.netloc,
        "PATH_INFO": unquote_to_bytes(address.path).decode("latin-1"),
        "QUERY_STRING": address.query,
        "wsgi.url_scheme": address.scheme,
        "wsgi.input": BytesIO(),
    }
    request = cast(CampaignRequest, WSGIRequest(environ))
    request.user, request.seat, request.htmx = sitting.member.user, sitting.member, HtmxDetails(request)
    request.session, request.frame = cast(Any, dict(sitting.session)), FRAME
    return request
