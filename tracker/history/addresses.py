"""Entries in addresses, by id and as a list's cursor. Whoever records an entry may choose any text as its id."""

import base64
import re

from django.http import Http404

from campaign.items import JournalItem
from campaign.journal import Page
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.web.errors import invalid_as_404

_PLAIN = re.compile(r"[A-Za-z0-9_-]+")


class EntryConverter:
    """Percent-encoding would not do: servers decode a slash before routing, and browsers resolve an id of two dots."""

    regex = f"~?{_PLAIN.pattern}"

    def to_url(self, entry: str) -> str:
        return segment_of(entry)

    def to_python(self, segment: str) -> str:
        return base64.urlsafe_b64decode(f"{segment[1:]}==").decode() if segment.startswith("~") else segment


def segment_of(entry: str) -> str:
    return entry if _PLAIN.fullmatch(entry) else "~" + base64.urlsafe_b64encode(entry.encode()).decode().rstrip("=")


def number_or_404(typed: str) -> int:
    """A session's number, from a query."""
    if not (typed.isascii() and typed.isdigit() and len(typed) < 10):
        raise Http404
    return int(typed)


def item_or_404(viewer: Viewer, entry: str) -> JournalItem:
    with invalid_as_404():
        return viewer.journal.get(entry)


def page_or_404(viewer: Viewer, filters: Filters, after: str | None, *, size: int, newest_first: bool = True) -> Page:
    with invalid_as_404():
        return viewer.journal.page(filters, after=after, newest_first=newest_first, size=size)
