"""Signing in, staying signed in, and signing out."""

import time

from django.contrib.auth import login, logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tracker.accounts.models import Member, User

RENEW_AFTER_SECONDS = 30 * 24 * 3600
POCKETS_TO_EMPTY = "pockets-to-empty"
MOST_REDIRECTS = 14
"""Safari gives up after 16 redirects."""


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    request.session["renewed"] = int(time.time())


def stay_signed_in(request: HttpRequest) -> None:
    """Extends the session about once a month: a player with no password must never find that it has run out."""
    now = int(time.time())
    if now - request.session.get("renewed", now) > RENEW_AFTER_SECONDS:
        request.session["renewed"] = now


def sign_out(request: HttpRequest) -> HttpResponse:
    """A browser drops its copy of any address that it posts to, so the same post is sent on to each pocket page.

    That needs no script, and works on plain HTTP, where Clear-Site-Data is ignored.
    """
    seats = request.user.seats.order_by("-pk") if isinstance(request.user, User) else Member.objects.none()
    slugs = list(seats.values_list("campaign__slug", flat=True)[:MOST_REDIRECTS])
    logout(request)
    request.session[POCKETS_TO_EMPTY] = slugs
    return go_on_signing_out(request)


def go_on_signing_out(request: HttpRequest) -> HttpResponse:
    if not (slugs := request.session[POCKETS_TO_EMPTY]):
        request.session.flush()
        return redirect("sign-in")
    request.session[POCKETS_TO_EMPTY] = slugs[1:]
    return redirect("pocket", slugs[0], preserve_request=True)
