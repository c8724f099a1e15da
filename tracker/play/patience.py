"""A long correction is worked out over several requests, so that each can say how far it has got."""

from django.http import HttpRequest, HttpResponse

from campaign.ledger import Unfinished

PATIENCE = 2
"""Seconds of work in one request."""
MOST_ROUNDS = 30
"""Two people's corrections can keep setting each other back, so in the end one is waited out."""


def rounds_of(request: HttpRequest) -> int:
    asked = request.GET.get("round", "")
    return int(asked) if asked.isdecimal() and len(asked) < 4 else 0


def patience_of(request: HttpRequest) -> float | None:
    """A page can reload by itself, but only a script can post again."""
    can_ask_again = request.method != "POST" or "HX-Request" in request.headers
    return PATIENCE if can_ask_again and rounds_of(request) < MOST_ROUNDS else None


def not_yet(progress: Unfinished) -> HttpResponse:
    """For the outbox, which shows it and sends the same again."""
    return HttpResponse(status=202, headers={"Wellworn-Progress": f"{progress.done}/{progress.total}"})
