"""Template tags that put text and threads where they are needed. Every template has them without loading them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django import template
from django.template import Context
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from campaign.exchange.recaps import Note
from campaign.journal import JournalItem, Version
from campaign.rules.names import kind_of
from campaign.rules.text import Link, Reading
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.games.seam import pages_for
from tracker.web.design import address_of

MOST_NOTES = 20
_GAP = "\0"
"""No name can hold it."""

register = template.Library()


class Notes(NamedTuple):
    """The latest about one character or place, newest first."""

    lines: list[JournalItem]
    has_more: bool

    @property
    def secret(self) -> list[JournalItem]:
        return [item for item in self.lines if item.gm_only]

    @property
    def public(self) -> list[JournalItem]:
        return [item for item in self.lines if not item.gm_only]


class Mention(NamedTuple):
    name: str
    address: str


class OpenThread(NamedTuple):
    id: str
    gist: str
    html: SafeString
    gm_only: bool


@register.simple_tag(takes_context=True)
def notes_about(context: Context, subject: str | None, most: int = MOST_NOTES) -> Notes:
    if not subject:
        return Notes([], has_more=False)
    page = context["viewer"].journal.page(Filters(about=subject, standing=True), size=most)
    return Notes(page.lines, has_more=bool(page.next))


@register.simple_tag(takes_context=True)
def prose(context: Context, item: Version, field: str = "text", most: int | None = None) -> SafeString:
    """One of an entry's texts, cut to about `most` characters."""
    return drawn(item.reading(field, most), context["viewer"])


@register.simple_tag(takes_context=True)
def sentence(context: Context, item: JournalItem, most: int | None = None) -> SafeString:
    """What an entry says. A text that ends it is drawn as any other is, and runs on from it if it can."""
    if item.taken_back or not item.reading("text", 1):
        return mark_safe(f"<p>{escape(item.text)}</p>")
    before, _, after = item.sentence_around(_GAP).partition(_GAP)
    html = prose(context, item, "text", most)
    opening = f"<p>{escape(before)}{html[3:]}" if html.startswith("<p>") else f"<p>{escape(before)}</p>{html}"
    return mark_safe(f'<div class="prose">{opening}{escape(after)}</div>')


@register.filter
def drawn(reading: Reading, viewer: Viewer, box: Callable[[int, bool], str] | None = None) -> SafeString:
    return mark_safe(reading.html(lambda link: address_of_link(viewer, link), box))


def address_of_link(viewer: Viewer, link: Link) -> str:
    """Blank if it leads nowhere."""
    kind = kind_of(link.subject)
    return address_of(kind, viewer.campaign.slug, link.subject) if link.subject and kind != "entrance" else ""


@register.simple_tag(takes_context=True)
def also_about(context: Context, item: JournalItem, besides: str | None = None) -> list[Mention]:
    """The subjects of a note that its text does not link to already."""
    if not getattr(item.play.action, "subjects", ()):
        return []
    shown = {item.known.canonical(besides or ""), *(link.subject for link in item.reading().links)}
    others = (Link(item.name(each), "", each) for each in item.about if each not in shown)
    return [Mention(link.name, address_of_link(context["viewer"], link)) for link in others]


@register.simple_tag(takes_context=True)
def open_threads(context: Context, most: int | None = None) -> list[OpenThread]:
    """Newest first."""
    viewer: Viewer = context["viewer"]
    state, public = viewer.state, viewer.deciding().threads
    return [
        OpenThread(
            thread.id,
            thread.gist(state),
            drawn(thread.reading(state, most), viewer),
            gm_only=thread.id not in public,
        )
        for thread in reversed(viewer.threads())
    ]


@register.filter
def arrived_at(item: JournalItem | None, viewer: Viewer) -> str | None:
    """The place that an entry brought someone to."""
    return None if item is None or item.retracted else pages_for(viewer.game.key).arrival(item)


@register.filter
def afterword(item: JournalItem | None, viewer: Viewer) -> str:
    return "" if item is None or item.retracted else pages_for(viewer.game.key).afterword(viewer, item)


@register.filter
def less_preparation(notes: Iterable[Note]) -> list[Note]:
    """An open GM-only thread is for a session to come, whichever it was written in."""
    return [note for note in notes if not (note.told.gm_only and note.told.thread == "open")]


@register.filter
def called_by(subject: str, viewer: Viewer) -> str:
    return viewer.name(subject)
