"""Signing in, and staying signed in."""

import time

from django.contrib.auth import login
from django.http import HttpRequest

from tracker.accounts.models import User

RENEW_AFTER_SECONDS = 30 * 24 * 3600


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    request.session["renewed"] = int(time.time())


def stay_signed_in(request: HttpRequest) -> None:
    """Extends the session about once a month: a player with no password must never find that it has run out."""
    now = int(time.time())
    if now - request.session.get("renewed", now) > RENEW_AFTER_SECONDS:
        request.session["renewed"] = now
