"""What several forms need: noticing another's change, showing a refusal, and showing a new link or token only once."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render

from campaign.rules.refusals import Refusal
from tracker.web.access import UserRequest

COOKIE = f"{settings.COOKIE_PREFIX}-once"
LIFE_SECONDS = 120


class ChangesForm(forms.Form):
    """It carries what it first showed, so that only what this person changed need be saved."""

    was = forms.JSONField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial = {**self.initial, "was": self.initial or None}

    def clean_was(self) -> dict[str, Any]:
        """A program may leave it out, and then means all that it sent."""
        was = self.cleaned_data["was"]
        return was if isinstance(was, dict) else {}

    @property
    def changes(self) -> dict[str, Any]:
        was = self.cleaned_data["was"]
        return {name: value for name, value in self.cleaned_data.items() if name != "was" and value != was.get(name)}


@contextmanager
def showing_refusal(form: forms.BaseForm, otherwise: str | None = None) -> Iterator[None]:
    """Ends the block at a refusal, and marks the form's field that it names, or else `otherwise` or the whole form."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else otherwise, refusal.message)


def redirect_to_show(request: UserRequest, page: str, **made: object) -> HttpResponse:
    response = redirect(page)
    response.set_signed_cookie(
        COOKIE,
        json.dumps(made),
        salt=_salt(request, page),
        max_age=LIFE_SECONDS,
        path=page,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def render_showing(request: UserRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """The template is given `made`, if this is the first sight of the page since something was."""
    made = request.get_signed_cookie(COOKIE, None, _salt(request, request.path), LIFE_SECONDS)
    response = render(request, template, context | {"made": made and json.loads(made)}, status=status)
    if made:
        response.delete_cookie(COOKIE, request.path)
    return response


def _salt(request: UserRequest, page: str) -> str:
    return f"{request.user.pk}:{page}"
