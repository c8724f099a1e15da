import textwrap
from itertools import groupby
from typing import Any

from django.core.management import CommandParser

from campaign.exchange.recaps import session_name
from campaign.items import Corrected, JournalItem
from campaign.management.base import ProductCommand
from campaign.management.reading import add_reading_arguments, harmless, json_line, viewer_for
from campaign.pages import Pages
from campaign.rules.prose import listed, sentences
from campaign.search import Filters


class Command(ProductCommand):
    help = "Read the story, oldest entry first."

    def add_arguments(self, parser: CommandParser) -> None:
        add_reading_arguments(parser, "only this session")
        parser.add_argument("--search", default="", metavar="TEXT", help="the beginnings of words that an entry says")
        parser.add_argument("--about", metavar="NAME", help="only what links to this name, describes it or is about it")

    def handle(self, *, session: int | None, search: str, about: str | None = None, **options: Any) -> None:
        viewer = viewer_for(options)
        subject = None if about is None else Pages(viewer).called(about, "about")
        story = viewer.journal.all(Filters(session=session, search=search, about=subject))
        if options["json"]:
            for item in story:
                self.stdout.write(json_line(item.report()))
            return
        for number, entries in groupby(story, lambda item: item.session):
            self.stdout.write(session_name(number))
            for item in entries:
                self.stdout.write(harmless(_in_words(item)))


def _in_words(item: JournalItem) -> str:
    marks = (
        "[struck out] " * item.retracted + "[GM only] " * item.gm_only + f"[{item.thread} thread] " * bool(item.thread)
    )
    when = sentences(f"{item.timing.moment}.", item.passed) if item.timing else ""
    asides = {
        "In the game": when,
        "About": listed(map(item.name, item.about)),
        "Note": item.note,
        "Overruled": item.overrule,
        "Inserted": item.reason,
        "Disputed": item.dispute,
    }
    lines = [
        f"{marks}{item.text} ({item.id})",
        *(f"{label}: {aside}" for label, aside in asides.items() if aside),
        *map(_correction_in_words, item.corrections()),
    ]
    return "  " + textwrap.indent("\n".join(lines), "    ").lstrip()


def _correction_in_words(done: Corrected) -> str:
    what = "Amended" if done.kind == "amend" and not done.undoes else done.title
    return sentences(
        f"{what} by {done.author_name} on {done.recorded_at:%Y-%m-%d} ({done.id}).",
        f"It read: “{done.replaced.text}”" if done.replaced else None,
        done.reason and f"Reason: {done.reason}",
    )
