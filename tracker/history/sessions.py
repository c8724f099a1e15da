"""By session: the list, the page of one, both on paper, Where were we?, Catch up, preparation and the charts."""

from itertools import accumulate, groupby, islice
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.exchange.recaps import Note, Recap, notes_in, read_together, recap_of, tell_together
from campaign.items import JournalItem
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.games.seam import pages_for
from tracker.history.addresses import page_or_404
from tracker.history.timeline import timelines
from tracker.play.inputs import is_yes
from tracker.web.access import CampaignRequest, audience_for, gm_view, member_view
from tracker.web.errors import invalid_as_404

SESSIONS_LISTED, LINES = 12, 60

PRINTED_ENTRIES, PRINTED_CHARACTERS = 240, 60_000
"""The most that one page lays out for paper, which is about twenty sheets."""

SESSIONS_LOOKED_BACK = 3

SESSIONS_CAUGHT_UP, CHANGES = 6, 20

MOST_CARRIED = 100

SESSIONS_CHARTED, CHARTS = 40, 12


class Sessions(NamedTuple):
    recaps: list[Recap]
    next: str | None


def page_of_sessions(viewer: Viewer, after: str | None, *, size: int) -> Sessions:
    """Whatever came before the first session is listed as one, last."""
    page = page_or_404(viewer, Filters(kind="session"), after, size=size)
    recaps = [Recap(viewer, opening) for opening in page.lines if not opening.retracted]
    if not page.next and viewer.journal.latest(1, Filters(session=0)):
        recaps.append(Recap(viewer, None))
    return Sessions(recaps, page.next)


@member_view
@require_safe
def sessions(request: CampaignRequest) -> HttpResponse:
    page = page_of_sessions(request.viewer, request.GET.get("after"), size=SESSIONS_LISTED)
    tell_together(page.recaps)
    return render(request, "history/sessions.html", {"page": page})


@member_view
@require_safe
def session(request: CampaignRequest, number: int) -> HttpResponse:
    viewer, own = request.viewer, Filters(session=number)
    recap = _recap_or_404(viewer, number)
    page = page_or_404(viewer, own, request.GET.get("after"), size=LINES, newest_first=False)
    context = {
        "recap": recap,
        "timelines": timelines(recap),
        "page": page,
        # A summary is at the head of its session's page, and preparation has a page of its own.
        "lines": [item for item in page.lines if item.retracted or not item.role],
        "earlier": _beyond(viewer, own, forwards=False),
        "later": _beyond(viewer, own, forwards=True),
    }
    return render(request, "history/session.html", context)


def _recap_or_404(viewer: Viewer, number: int) -> Recap:
    with invalid_as_404():
        return recap_of(viewer, number)


def _beyond(viewer: Viewer, session: Filters, *, forwards: bool) -> JournalItem | None:
    """The entry just past one end of a session. Numbers can be skipped, so this is how its neighbours are found."""
    if not (at_the_end := viewer.journal.page(session, size=1, newest_first=forwards).lines):
        return None
    return next(iter(viewer.journal.page(after=at_the_end[0].id, size=1, newest_first=not forwards).lines), None)


class Printed(NamedTuple):
    """As much of one session as is on the page."""

    recap: Recap
    entries: list[JournalItem]
    notes: list[Note]
    is_continued: bool


class Printout(NamedTuple):
    parts: list[Printed]
    next: str | None


def page_to_print(viewer: Viewer, after: str | None, session: int | None) -> Printout:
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
        entries = [item for item in group if item.action != "session" and not item.role]
        parts.append(Printed(Recap(viewer, opening), entries, notes_in(group), is_continued))
    tell_together([part.recap for part in parts if not part.is_continued])
    return Printout(parts, groups[-1][-1].id if has_more else None)


@member_view
@require_safe
def printout(request: CampaignRequest, number: int | None = None) -> HttpResponse:
    """Of one session, or of them all."""
    part = {} if number is None else {"session": _recap_or_404(request.viewer, number).number}
    audience = audience_for(request.member, secrets=is_yes(request.GET.get("secrets")))
    context = {
        "page": page_to_print(audience.viewer, request.GET.get("after"), number),
        "alone": bool(part),
        "audience": audience,
        "as_markdown": urlencode({"format": "markdown", "secrets": int(audience.viewer.is_gm), **part}),
    }
    return render(request, "history/print.html", context)


@member_view
@require_safe
def resume(request: CampaignRequest) -> HttpResponse:
    viewer = request.viewer
    latest = page_of_sessions(viewer, None, size=SESSIONS_LOOKED_BACK).recaps
    recap = next(filter(_was_played, latest), None)
    is_begun = viewer.state.session and not (recap and recap.number == viewer.state.session)
    context = {
        "recap": recap,
        "notes": [note for note in recap.notes if not (note.is_entry and note.told.thread == "open")] if recap else [],
        "standing": pages_for(viewer.game.key).standing(viewer),
        "next_session": viewer.is_gm and not is_begun and viewer.state.session + 1,
    }
    return render(request, "history/resume.html", context)


def _was_played(recap: Recap) -> bool:
    """One that holds only threads has been prepared, and is still to come."""
    return any(not item.thread for item in recap.entries) or bool(recap.summaries)


@member_view
@require_safe
def catch_up(request: CampaignRequest, number: int) -> HttpResponse:
    """From the start of that session to now."""
    viewer, after, member = request.viewer, request.GET.get("after"), request.member
    first = _recap_or_404(viewer, number)
    recaps, cursor = ([], after) if after else ([first], first.opening.id if first.opening else None)
    size = SESSIONS_CAUGHT_UP - len(recaps)
    page = page_or_404(viewer, Filters(kind="session"), cursor, size=size, newest_first=False)
    recaps += [Recap(viewer, opening) for opening in page.lines if not opening.retracted]
    tell_together(recaps)
    if not (request.onlooker or page.next or member.seen_session is None):
        member.has_seen(viewer.state.session)
    before = viewer.at_session(number - 1)
    counts = (
        (viewer.name(who), [*viewer.game.recap.counts(before.state, viewer.state, who)])
        for who in viewer.state.characters
        if who in viewer.actor.characters
    )
    closings = viewer.journal.latest(CHANGES + 1, Filters(kind="close", standing=True))
    threads = {
        "Opened": [entry for entry in viewer.open_threads if entry not in before.open_threads],
        "Closed": [item.play.action.entry for item in closings if item.session >= number],
    }
    # A state also holds the threads of which this reader may read nothing, and the journal leaves those out.
    readable = {how: viewer.journal.among(entries) for how, entries in threads.items()}
    context = {
        "first": first,
        "page": Sessions(recaps, page.next),
        "counts": [(name, changes[:CHANGES], len(changes[CHANGES:])) for name, changes in counts],
        "threads": [(how, items[-CHANGES:], len(items) > CHANGES) for how, items in readable.items() if items],
    }
    return render(request, "history/catch_up.html", context)


@gm_view
@require_safe
def preparation(request: CampaignRequest, number: int) -> HttpResponse:
    viewer, present = request.viewer, request.viewer.state.session
    prepared = [item for item in viewer.journal.filed() if item.role == "preparation"]
    if number > max([present + 1, *(item.filed_under for item in prepared)]):
        raise Http404
    earlier = sorted((item for item in prepared if item.filed_under < number), key=lambda item: -item.filed_under)
    # Nothing is copied forward, so what is still undone is shown only where it can yet be done.
    carried = ((item, box, words) for item in earlier for box, words in item.unticked()) if number >= present else ()
    context = {
        "number": number,
        "is_played": bool(viewer.journal.sessions([number])),
        "notes": [item for item in prepared if item.filed_under == number],
        "carried": [*islice(carried, MOST_CARRIED + 1)],
        "most_carried": MOST_CARRIED,
    }
    return render(request, "history/preparation.html", context)


@member_view
@require_safe
def charts(request: CampaignRequest) -> HttpResponse:
    viewer = request.viewer
    sessions = page_of_sessions(viewer, request.GET.get("after"), size=SESSIONS_CHARTED)
    # A correction can leave two entries beginning one session, until the GM settles the dispute.
    recaps = list({recap.number: recap for recap in sessions.recaps[::-1]}.values())
    read_together(recaps)
    galleries = pages_for(viewer.game.key).charts(viewer, recaps, request.GET) if recaps else []
    paged = [
        (gallery, Paginator(gallery.charts, CHARTS).get_page(request.GET.get("page")))
        for gallery in galleries
        if gallery.charts or gallery.choices
    ]
    return render(request, "history/charts.html", {"galleries": paged, "recaps": recaps, "earlier": sessions.next})
