"""A page for any name, the list of them all, and the tags that put the same parts on a character's or a place's."""

from collections import Counter
from itertools import groupby
from urllib.parse import urlencode

from django import template
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template import Context
from django.views.decorators.http import require_safe

from campaign.items import JournalItem
from campaign.pages import Descriptions, Listed, Mentions, Pages
from campaign.rules import limits
from campaign.rules.names import fold, fold_name, near_matches
from campaign.rules.refusals import UNSTORABLE
from campaign.viewer import Viewer
from tracker.history.addresses import item_or_404, number_or_404
from tracker.history.notes import address_of_page
from tracker.web.access import CampaignRequest, member_view
from tracker.web.errors import invalid_as_404

NAMES = 200
MOST_KINDS = 20
NO_KIND = "Others"

register = template.Library()


@member_view
@require_safe
def page(request: CampaignRequest) -> HttpResponse:
    viewer = _at_the_moment_asked_for(request)
    pages, today = Pages(viewer), Pages(request.viewer)
    with invalid_as_404():
        subject = today.called(request.GET.get("name", ""))
    if request.viewer.state.has(subject) and not viewer.is_past:
        kept = {name: request.GET[name] for name in ("did", "as", "of") if name in request.GET}
        return redirect(f"{address_of_page(viewer, subject)}?{urlencode(kept)}".removesuffix("?"))
    name, described = today.title(subject), pages.described(subject)
    context = {
        "viewer": viewer,
        "subject": subject if request.viewer.state.has(subject) else name,
        "name": name,
        "kind": described and described.kind,
        "exists": not viewer.is_past or pages.exists(subject),
        "unrevealed": viewer.is_gm and not viewer.is_past and not _is_heard_of(request, name),
        "then": urlencode(viewer.moment),
        "is_plain": True,
    }
    return render(request, "pages/page.html", context)


@member_view
@require_safe
def pages(request: CampaignRequest) -> HttpResponse:
    viewer = _at_the_moment_asked_for(request)
    letters, kind = (UNSTORABLE.sub("", request.GET.get(each, ""))[: limits.NAME].strip() for each in ("q", "kind"))
    found = _matching(Pages(viewer).all(), letters)
    kinds = Counter(map(_heading, found))
    found = [each for each in found if kind in ("", _heading(each))]
    found.sort(key=lambda each: (not each.kind, _heading(each)))
    shown = Paginator(found, NAMES).get_page(request.GET.get("page"))
    context = {
        "viewer": viewer,
        "letters": letters,
        "kind": kind,
        "kinds": sorted(kinds.most_common(MOST_KINDS), key=lambda each: (each[0] == NO_KIND, each)),
        "page": shown,
        "groups": [
            (heading, [(row, address_of_page(viewer, row.page)) for row in rows])
            for heading, rows in groupby(shown, _heading)
        ],
    }
    return render(request, "pages/list.html", context)


@member_view
@require_safe
def names(request: CampaignRequest) -> HttpResponse:
    """What [[ offers besides characters and places. It is asked for only once that has been typed."""
    state, found = request.viewer.state, Pages(request.viewer).all()
    offered = [name for each in found for name in (*[each.name] * (not state.has(each.page)), *each.aliases)]
    public = {fold_name(each.name) for each in found if not each.is_secret} | request.viewer.deciding().aliases.keys()
    return JsonResponse({"names": [[name, fold_name(name) not in public] for name in offered]})


@register.simple_tag(takes_context=True)
def descriptions_of(context: Context, subject: str) -> Descriptions:
    return Pages(context["viewer"]).descriptions(subject)


@register.simple_tag(takes_context=True)
def mentions_of(context: Context, subject: str) -> Mentions:
    query = context["request"].GET
    with invalid_as_404():
        return Pages(context["viewer"]).mentions(subject, after=query.get("after"), newest_first="latest" in query)


@register.simple_tag(takes_context=True)
def url_here(context: Context) -> str:
    """Where a form comes back to."""
    request = context["request"]
    return f"{request.path}?{urlencode({'name': request.GET['name']})}" if "name" in request.GET else request.path


@register.filter
def note_links_to(item: JournalItem, subject: str) -> bool:
    """If so, the note is among that page's mentions."""
    return any(link.subject == subject for link in item.reading("note").links)


@register.filter
def has_pages(viewer: Viewer) -> bool:
    return bool(viewer.state.pages) or viewer.journal.search().links_to_any_name()


def _at_the_moment_asked_for(request: CampaignRequest) -> Viewer:
    entry, number = request.GET.get("entry"), request.GET.get("session", "")
    if entry:
        past = request.viewer.after(item_or_404(request.viewer, entry).id)
    elif number:
        past = request.viewer.at_session(number_or_404(number))
    else:
        return request.viewer
    past.moment = {"entry": entry} if entry else {"session": number}
    return past


def _is_heard_of(request: CampaignRequest, name: str) -> bool:
    theirs = Pages(request.viewer.as_the_table())
    return theirs.exists(theirs.names.page_called(name))


def _heading(row: Listed) -> str:
    return row.kind.capitalize() or NO_KIND


def _matching(rows: list[Listed], letters: str) -> list[Listed]:
    """By any part of a name or an alias, and failing that by a slip."""
    wanted = fold(letters)
    if found := [row for row in rows if any(wanted in fold_name(name) for name in (row.name, *row.aliases))]:
        return found
    near = near_matches(letters, (row.name for row in rows))
    return [row for row in rows if row.name in near]
