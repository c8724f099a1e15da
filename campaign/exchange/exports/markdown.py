"""Recaps and pages as Markdown, in which none of the users' words is read as markup."""

import re
from collections.abc import Callable, Iterator
from typing import IO

from campaign.exchange.recaps import Recap, recap_of, recaps
from campaign.items import JournalItem
from campaign.pages import Pages
from campaign.rules.names import fold_name
from campaign.rules.prose import listed
from campaign.viewer import Viewer

# A colon means something only in a link or an emoji's name, and an ampersand only in an entity. A time is neither.
_MARKUP = re.compile(r"[\\`*_~|<>\[\]#@]|:(?=//|(?!\d\d:)[\w+-]+:)|&(?=#?\w+;)|^[-+]")
_NUMBERED_LIST = re.compile(r"^(\d+)([.)])(?=\s|$)")


def plain(text: str) -> str:
    """One line of Markdown that reads as exactly this text."""
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _NUMBERED_LIST.sub(r"\1\\\2", escaped)


def quotation(markdown: str) -> str:
    """Someone's own Markdown, without its HTML, in a block that an unclosed fence of theirs cannot run out of."""
    return "\n".join(f"> {line}".rstrip() for line in markdown.replace("<", "&lt;").splitlines())


def write_recap(viewer: Viewer, session: int | None, out: IO[bytes], copy: str = "") -> None:
    out.write(f"# {plain(viewer.campaign.name)}\n".encode())
    if copy:
        out.write(f"\n*{plain(copy)}*\n".encode())
    for recap in recaps(viewer) if session is None else [recap_of(viewer, session)]:
        for block in (*recap_blocks(recap, _signed), *_notes(recap)):
            out.write(f"\n{block}\n".encode())
    for block in _pages(viewer) if session is None else ():
        out.write(f"\n{block}\n".encode())


def recap_blocks(recap: Recap, summary: Callable[[JournalItem], str], most: int | None = None) -> Iterator[str]:
    """Blocks of Markdown: its tale, its moments, the rest, and its figures. `summary` writes the users' own words.

    `most` is the number of characters that it cuts them to, if it does.
    """
    yield f"## {plain(recap.heading)}"
    played = f"Played {recap.date.day} {recap.date:%B %Y}" if recap.date else ""
    if dates := [*filter(None, (played, recap.game_date and f"In the game: {recap.game_date}"))]:
        yield plain(" · ".join(dates))
    yield from map(summary, recap.summaries)
    if recap.tale:
        yield plain(" ".join(moment.text for moment in recap.tale))
    moments = [moment.text for moment in recap.moments_beside(most)]
    for heading, sentences in (("Moments", moments), *recap.sections):
        if sentences:
            yield f"### {plain(heading)}"
            yield "\n".join(f"- {plain(sentence)}" for sentence in sentences)
    if recap.figures:
        yield plain(" · ".join(f"{label}: {value}" for label, value in recap.figures))


def _signed(item: JournalItem) -> str:
    return f"{_author(item)}:\n\n{_quoted(item)}"


def _author(item: JournalItem) -> str:
    return f"*{plain(item.author_name)}{' (GM only)' * item.gm_only}*"


def _quoted(item: JournalItem, field: str = "text") -> str:
    return quotation(item.reading(field).portable(lambda link: plain(link.words)))


def _pages(viewer: Viewer) -> Iterator[str]:
    pages, heading = Pages(viewer), ["## Pages"]
    for page in sorted(viewer.state.described(), key=lambda page: fold_name(viewer.state.title(page))):
        public, secret, _ = pages.descriptions(page)
        for item in filter(None, (public, secret, *pages.displaced(page))):
            yield from heading
            heading = []
            yield f"### {plain(item.page_title)}{' (GM only)' * item.gm_only}"
            yield _quoted(item)


def _notes(recap: Recap) -> Iterator[str]:
    if recap.notes:
        yield "### Notes"
    for note in recap.notes:
        item = note.told
        on = f", on “{plain(note.on)}”" if note.on else ""
        about = f", about {plain(listed(map(item.name, item.about)))}" if note.is_entry and item.about else ""
        thread = f" ({item.thread} thread)" if note.is_entry and item.thread else ""
        yield f"{_author(item)}{on}{about}{thread}:"
        yield _quoted(item, "text" if note.is_entry else "note")
    if recap.preparation:
        yield "### Preparation"
        yield from map(_signed, recap.preparation)
