"""Template tags that put notes and threads where they are needed. Every template has them without loading them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django import template
from django.template import Context
from django.utils.safestring import SafeString, mark_safe

from campaign.exchange.recaps import Note
from campaign.journal import JournalItem
from campaign.rules import links
from campaign.rules.names import kind_of
from campaign.rules.state import State
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.games.seam import pages_for
from tracker.history.markup import Mention, html_of
from tracker.web.design import address_of

MOST_NOTES = 20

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
def note_text(context: Context, item: JournalItem, most: int | None = None) -> SafeString:
    """A note, cut to about `most` characters, with its links."""
    slug = context["viewer"].campaign.slug
    return _drawn(slug, item.play.action.text, item.play.names, item.name, item.known, most)


@register.simple_tag(takes_context=True)
def also_about(context: Context, item: JournalItem, besides: str | None = None) -> list[Mention]:
    """The subjects of a note that its text does not link to already."""
    if not item.about:
        return []
    known, text = item.known, item.play.action.text
    linked = [piece.subject for piece in links.pieces(text, item.play.names) if isinstance(piece, links.Link)]
    shown = {known.canonical(each) for each in (*linked, besides or "")}
    return list(_mentions(context["viewer"].campaign.slug, [s for s in item.about if s not in shown], item.name, known))


@register.simple_tag(takes_context=True)
def open_threads(context: Context, most: int | None = None) -> list[OpenThread]:
    """Newest first."""
    viewer: Viewer = context["viewer"]
    state, public = viewer.state, viewer.deciding().threads
    return [
        OpenThread(
            thread.id,
            thread.gist(state),
            _drawn(viewer.campaign.slug, thread.text, thread.about, state.name, state, most),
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


def _mentions(slug: str, subjects: Iterable[str], name: Callable[[str], str], known: State) -> tuple[Mention, ...]:
    """A subject that the reader does not know of gets no link."""

    def address(subject: str) -> str:
        has_page = known.has(subject) and kind_of(subject) != "entrance"
        return address_of(kind_of(subject), slug, known.canonical(subject)) if has_page else ""

    return tuple(Mention(each, name(each), address(each)) for each in subjects)


def _drawn(
    slug: str, text: str, subjects: Iterable[str], name: Callable[[str], str], known: State, most: int | None
) -> SafeString:
    if most is not None and len(shorter := links.beginning(text, most)) < len(text):
        text = f"{shorter.rstrip()}…"
    return mark_safe(html_of(text, _mentions(slug, (each for each in subjects if each in text), name, known)))
