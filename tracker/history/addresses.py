"""An entry's id, and a list's page, in an address. Whoever records an entry may choose any text as its id."""

import base64
import re
from itertools import accumulate, groupby
from operator import attrgetter
from typing import NamedTuple

from django.http import Http404

from campaign.exchange.recaps import Note, Recap, notes_in, read_together
from campaign.journal import JournalItem, Page
from campaign.rules.refusals import Invalid
from campaign.search import Filters
from campaign.viewer import Viewer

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


def told_or_404(viewer: Viewer, entry: str) -> JournalItem:
    try:
        return viewer.journal.get(entry)
    except Invalid:
        raise Http404 from None


PRINTED_ENTRIES, PRINTED_CHARACTERS = 240, 60_000
"""The most that one page lays out for paper, which is about twenty sheets."""


class Printed(NamedTuple):
    """As much of one session as is on the page."""

    recap: Recap
    entries: list[JournalItem]
    notes: list[Note]
    is_continued: bool


class Printout(NamedTuple):
    parts: list[Printed]
    next: str | None


class Sessions(NamedTuple):
    recaps: list[Recap]
    next: str | None


def page_or_404(viewer: Viewer, filters: Filters, after: str | None, *, size: int, newest_first: bool = True) -> Page:
    try:
        return viewer.journal.page(filters, after=after, newest_first=newest_first, size=size)
    except Invalid:
        raise Http404 from None


def page_of_sessions(viewer: Viewer, after: str | None, *, size: int) -> Sessions:
    """Whatever came before the first session is listed as one, last."""
    page = page_or_404(viewer, Filters(kind="session"), after, size=size)
    recaps = [Recap(viewer, opening) for opening in page.lines if not opening.retracted]
    if not page.next and viewer.journal.page(Filters(session=0), size=1).lines:
        recaps.append(Recap(viewer, None))
    read_together(recaps)
    return Sessions(recaps, page.next)


def page_to_print(viewer: Viewer, after: str | None, session: int | None = None) -> Printout:
    """Whole sessions, unless one is too long for a page by itself."""
    page = page_or_404(viewer, Filters(session=session, standing=True), after, size=PRINTED_ENTRIES, newest_first=False)
    sizes = accumulate((sum(len(note.text) for note in notes_in([item])) for item in page.lines), initial=0)
    items = [item for item, before in zip(page.lines, sizes, strict=False) if before < PRINTED_CHARACTERS]
    has_more = bool(page.next) or len(items) < len(page.lines)
    groups = [list(group) for _, group in groupby(items, attrgetter("session"))]
    if has_more and len(groups) > 1:
        groups.pop()
    openings = {item.session: item for item in viewer.journal.sessions([group[0].session for group in groups])}
    parts = []
    for group in groups:
        opening = openings.get(group[0].session)
        is_continued = bool(after) and group is groups[0] and group[0].action != "session"
        entries = [item for item in group if item.action != "session"]
        parts.append(Printed(Recap(viewer, opening), entries, notes_in(group), is_continued))
    return Printout(parts, groups[-1][-1].id if has_more else None)
