"""Template tags that put text and threads where they are needed. Every template has them without loading them."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlencode

from django import template
from django.template import Context
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from campaign.items import JournalItem, Version
from campaign.rules.names import kind_of
from campaign.rules.notes import Thread
from campaign.rules.secret_passages import without_secrets
from campaign.rules.text import Link, Reading
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.games.seam import pages_for
from tracker.play.forms import words_digest
from tracker.play.tags import may, recording
from tracker.web.design import address_of, icon
from tracker.web.lazy import MadeOnDemand

MOST_NAMED = 10
NOTES_LOOKED_AT, MOST_PASSAGES, OPENING = 6, 3, 200
BOX = '<button role="checkbox" aria-checked="{}" aria-label="Done">{}</button>'
READ_ON = '<a class="read-on" href="{}">Read all</a>'
FOLD = '<div class="fold"><div>{}</div><details><summary>Read all</summary></details></div>'
FOLDED_OVER = 1500
_TAG = re.compile(r"<[^<>]*>\s*")
_BOX = re.compile(r"\[[ xX]\]")
_GAP = "\0"
"""Marks where a text goes in its sentence. No name can hold it."""

register = template.Library()


class Notes(NamedTuple):
    lines: list[JournalItem]
    has_more: bool


class Passage(NamedTuple):
    html: SafeString
    is_secret: bool


class OpenThread(NamedTuple):
    id: str
    gist: str
    html: SafeString
    gm_only: bool


@register.simple_tag(takes_context=True)
def passages_on(context: Context, place: str) -> list[Passage]:
    """What the latest notes say of it, the GM's first. One that is about it and never names it gives its opening."""
    viewer: Viewer = context["viewer"]
    notes = viewer.journal.latest(NOTES_LOOKED_AT, Filters(about=place, kind="note", standing=True))
    found = (
        (item, reading)
        for item in sorted(notes, key=lambda item: item.private or not (item.gm_only or item.author == viewer.actor.id))
        for reading in item.reading().passages(lambda link: link.subject == place) or [item.reading("text", OPENING)]
    )
    return [
        Passage(drawn(reading, viewer), item.gm_only or without_secrets(reading.written) != reading.written)
        for item, reading in islice(found, MOST_PASSAGES)
    ]


@register.simple_tag(takes_context=True)
def naming_what_is_revealed(context: Context, item: JournalItem) -> Notes:
    """The public entries that link to whoever or whatever this one brings in."""
    subject = item.play.introduced
    linking = context["request"].viewer.journal.all(Filters(about=subject, standing=True)) if subject else ()
    found = [*islice((each for each in linking if not each.gm_only), MOST_NAMED + 1)]
    return Notes(found[:MOST_NAMED], has_more=len(found) > MOST_NAMED)


@register.simple_tag(takes_context=True)
def prose(context: Context, item: Version, field: str = "text", most: int | None = None) -> SafeString:
    """One of an entry's texts. If that is over about `most` characters, its opening and a link to the rest."""
    viewer, reading = context["viewer"], item.reading(field, most)
    html = drawn(reading, viewer, _ticker(context, item, field))
    if not (reading.is_cut and isinstance(item, JournalItem)):
        return html
    link = format_html(READ_ON, address_of("entry", viewer.campaign.slug, item.id))
    return mark_safe(f"{html[:-5]} {link}</p>" if html.endswith("</p>\n") else f"{html}<p>{link}</p>")


@register.simple_block_tag
def fold(content: SafeString) -> SafeString:
    """Shows only the top of something long until it is tapped. All of it is in the page, to be found and printed."""
    return format_html(FOLD, content) if len(_TAG.sub("", content)) > FOLDED_OVER else content


@register.simple_tag(takes_context=True)
def one_box(context: Context, item: JournalItem, index: int, words: Reading) -> SafeString:
    """An item of a list, away from its text. To tick it is to tick it there."""
    box = _ticker(context, item, "text")
    return drawn(words, context["viewer"], box and (lambda _, ticked: box(index, ticked)))


def _ticker(context: Context, item: Version, field: str) -> Callable[[int, bool], str] | None:
    """Draws each box of a text as a button, for whoever may edit it."""
    if not (isinstance(item, JournalItem) and item.revision and not item.retracted and "request" in context):
        return None

    @cache
    def words() -> str:
        return words_digest(item.play.texts()[field])

    def box(index: int, ticked: bool) -> str:
        button = format_html(BOX, str(ticked).lower(), icon("check"))
        sent = {"entry": item.id, "field": field, "box": index, "words": words(), "ticked": not ticked}
        return recording(context, button, "amend", if_needed=True, **sent, **{"class": "box"})

    return box if may(context, "amend") else None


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
    return mark_safe(reading.html(lambda link: _address_of_link(viewer, link), box))


def _address_of_link(viewer: Viewer, link: Link) -> str:
    """Blank if it leads nowhere."""
    return "" if kind_of(link.subject) == "entrance" else address_of_page(viewer, link.subject or link.name)


def address_of_page(viewer: Viewer, page: str) -> str:
    """A character's or a place's own page shows only the present. A page of the past links to others of its day."""
    if viewer.now.state.has(page) and not viewer.moment:
        return address_of(kind_of(page), viewer.campaign.slug, page)
    return f"{address_of('page', viewer.campaign.slug)}?{urlencode({'name': page, **viewer.moment})}"


@register.simple_tag(takes_context=True)
def also_about(context: Context, item: JournalItem, besides: str | None = None) -> list[tuple[str, str]]:
    """The name and address of each subject of a note that its text does not link to already."""
    if not getattr(item.play.action, "subjects", ()):
        return []
    shown = {item.known.canonical(besides or ""), *(link.subject for link in item.reading().links)}
    return [(item.name(each), address_of_page(context["viewer"], each)) for each in item.about if each not in shown]


@register.simple_tag(takes_context=True)
def open_threads(context: Context, most: int | None = None) -> Sequence[OpenThread]:
    """Newest first."""
    viewer: Viewer = context["viewer"]
    state, public = viewer.state, viewer.deciding().threads

    def shown(thread: Thread) -> OpenThread:
        has_boxes = viewer.is_gm and _BOX.search(thread.play.action.text)
        ticker = _ticker(context, viewer.journal.get(thread.id), "text") if has_boxes else None
        html = drawn(thread.reading(state, most), viewer, ticker)
        return OpenThread(thread.id, thread.gist(state), html, gm_only=thread.id not in public)

    return MadeOnDemand(shown, viewer.threads()[::-1])


@register.filter
def arrived_at(item: JournalItem | None, viewer: Viewer) -> str | None:
    """The place that an entry brought someone to."""
    return None if item is None or item.retracted else pages_for(viewer.game.key).arrival(item)


@register.filter
def afterword(item: JournalItem | None, viewer: Viewer) -> str:
    return "" if item is None or item.retracted else pages_for(viewer.game.key).afterword(viewer, item)


@register.filter
def called_by(subject: str, viewer: Viewer) -> str:
    return viewer.name(subject)
