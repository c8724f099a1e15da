"""The journal, and one entry of it."""

from itertools import groupby
from operator import attrgetter

from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.exchange.recaps import Recap
from campaign.journal import Corrected, JournalItem, Page
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.history.addresses import told_or_404
from tracker.history.search import SearchForm
from tracker.web.access import CampaignRequest, member_view

LINES = 40
UNDONE_TOGETHER = {"restore": "retract", "reveal": "hide"}


@member_view
@require_safe
def journal(request: CampaignRequest) -> HttpResponse:
    form = SearchForm(request.viewer, request.GET)
    page = _find(form, request.GET.get("after"))
    if page is None:
        return render(request, "history/journal.html", {"form": form}, status=400)
    if "" in request.GET.values() or "other" in request.GET:
        return HttpResponseRedirect(f"{request.path}?{form.query()}".removesuffix("?"))
    context = {
        "form": form,
        "page": page,
        "groups": _by_session(request.viewer, page.lines),
        "in_force": form.in_force(),
        "undoable": _undoable(request),
    }
    return render(request, "history/journal.html", context)


@member_view
@require_safe
def entry(request: CampaignRequest, entry: str) -> HttpResponse:
    viewer = request.viewer
    item = told_or_404(viewer, entry)
    corrections = item.corrections()
    context = {
        "item": item,
        "corrections": corrections,
        "undoable": _undoable(request),
        "undoable_corrections": _latest_of_each_kind(item, corrections) if viewer.is_gm else [],
        "earlier": viewer.journal.page(after=entry, size=1).lines,
        "later": viewer.journal.page(after=entry, size=1, newest_first=False).lines,
    }
    return render(request, "history/entry.html", context)


def _find(form: SearchForm, after: str | None) -> Page | None:
    try:
        if not form.is_valid():
            return None
        # Settling the earliest dispute may settle the rest.
        return form.viewer.journal.page(form.filters, after=after, size=LINES, newest_first=not form.filters.disputed)
    except Invalid as invalid:
        form.add_error("q" if invalid.field == "search" else None, invalid.message)
        return None


def _by_session(viewer: Viewer, lines: list[JournalItem]) -> list[tuple[int, Recap | None, list[JournalItem]]]:
    openings = viewer.journal.sessions({item.session for item in lines})
    recaps = {opening.session: Recap(viewer, opening) for opening in openings}
    return [(number, recaps.get(number), list(group)) for number, group in groupby(lines, attrgetter("session"))]


def _undoable(request: CampaignRequest) -> str | None:
    """A GM can strike out any entry, so only a player is offered their latest."""
    return None if request.actor.is_gm else request.viewer.undoable


def _latest_of_each_kind(item: JournalItem, corrections: list[Corrected]) -> list[str]:
    """Undoing goes back through them, one at a time, and never forward again."""
    latest: dict[str, str] = {}
    undone: set[str] = set()
    for each in reversed(corrections):
        if each.id in undone:
            continue
        if each.undoes:
            undone.add(each.undoes)
        else:
            latest.setdefault(UNDONE_TOGETHER.get(each.kind, each.kind), each.id)
    return [each for kind, each in latest.items() if kind == "retract" or not item.retracted]
