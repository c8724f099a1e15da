"""The journal and the actions as rows, and rows as CSV in which no text ever becomes a formula."""

import codecs
import csv
import json
import re
from collections import ChainMap
from collections.abc import Iterator
from datetime import UTC
from functools import partial
from typing import IO, Any

from msgspec import structs

from campaign.exchange.sheets.names import split_names
from campaign.exchange.sheets.vocabulary import hints_for
from campaign.items import JournalItem
from campaign.log.story import START
from campaign.rules.fields import REFERENCES, fields_of
from campaign.rules.game import Listing
from campaign.rules.links import typed
from campaign.rules.notes import Close, Note
from campaign.rules.prose import in_words, yes_or_no
from campaign.rules.shared import Rename
from campaign.rules.state import State
from campaign.rules.text import Reader
from campaign.search import Filters
from campaign.viewer import Viewer

WIDTHS = {
    "Session": 9,
    "Kind": 20,
    "What happened": 90,
    "Note": 30,
    "Overruled because": 20,
    "Struck out": 11,
    "Recorded by": 16,
    "Recorded at (UTC)": 20,
    "Id": 24,
}
GM_WIDTHS = {"GM only": 9, "Disputed": 30}
CLOCK_WIDTHS = {"Time in the game": 26, "Deadlines passed": 24}


def journal_listing(viewer: Viewer, session: int | None = None) -> Listing:
    widths, lines = WIDTHS | GM_WIDTHS if viewer.is_gm else WIDTHS, viewer.journal.all(Filters(session=session))
    if viewer.game_time is None:
        return Listing("Journal", widths, (_row(item, viewer.is_gm) for item in lines))
    return Listing("Journal", widths | CLOCK_WIDTHS, ([*_row(item, viewer.is_gm), *_time(item)] for item in lines))


def _time(item: JournalItem) -> list[str | int]:
    return [str(item.timing.moment), ", ".join(item.timing.crossed)] if item.timing else ["", ""]


def _row(item: JournalItem, for_gm: bool) -> list[str | int]:
    row: list[str | int] = [
        item.session,
        item.title,
        item.text,
        item.note,
        item.overrule,
        "yes" if item.retracted else "",
        item.author_name,
        f"{item.recorded_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        item.id,
    ]
    return [*row, "yes" if item.gm_only else "", item.dispute] if for_gm else row


THREAD_WORDS = 1000  # characters, by which a row names the thread that it closes
LAST = ("note", "gm_only", "overrule")
WIDE = {"text": 60, "note": 30, "who": 24, "from": 20, "to": 20, "name": 20, "at": 20}


def actions_listing(viewer: Viewer, session: int | None = None) -> Listing:
    """It reads the story twice, since only the columns that are used are written, and no row is kept."""
    used = {name: None for request in _requests(viewer, session) for name in request}
    columns = sorted({"action": None} | used, key=LAST.__contains__)
    rows = ([_cell(request.get(name)) for name in columns] for request in _requests(viewer, session))
    return Listing("Actions", {in_words(name): WIDE.get(name, 12) for name in columns}, rows)


def _requests(viewer: Viewer, session: int | None) -> Iterator[dict[str, Any]]:
    """With each name as it then was, so that the rows can be played in order, renames and all."""
    names: dict[str, str] = {}
    threads: dict[str, str] = {}
    states, hints = viewer.through(START).states, hints_for(viewer.game)

    def name(subject: str) -> str:
        return names.get(subject) or viewer.name(subject)

    for item in viewer.journal.all(Filters()):
        if item.retracted:
            continue
        before = states.gm if item.gm_only else states.table
        play = structs.replace(item.play, action=hints.as_it_fell(before, item.play))
        states.advance(item.events, gm_only=item.gm_only)
        if play.introduced:
            names[play.introduced] = play.names[play.introduced]
        request = play.reworded(
            partial(typed, name=lambda subject: names.get(subject) or viewer.state.names.get(subject))
        ).as_request()
        known = ChainMap(play.names, names)
        for field in fields_of(viewer.game.actions[item.action]):
            may_hold_ids = field.kind in REFERENCES or field.name == "name" or field.is_open
            if may_hold_ids and (given := request.get(field.name)):
                spelt = [name(each) if each in known else each for each in (given if field.many else [given])]
                request[field.name] = spelt if field.many else spelt[0]
            elif field.may_be_blank and request.get(field.name) == "":
                request[field.name] = "none"  # An empty cell would leave it as it was.
        match play.action:
            case Rename(name=subject, to=new):
                names[subject] = new
            case Note(text=text, thread=True):
                threads[item.id] = text
            case Close(entry=entry) if entry in threads:
                request["entry"] = Reader(State(), privy=True, gone=names).written(threads.pop(entry))[:THREAD_WORDS]
        if session in (None, item.session):
            yield request | ({"gm_only": True} if item.gm_only else {})


def _cell(value: object) -> str | int:
    match value:
        case None:
            return ""
        case bool():
            return yes_or_no(value)
        case int() | str():
            return value
        case list() if value and all(isinstance(each, int | str) and _is_one_name(str(each)) for each in value):
            return ", ".join(map(str, value))
    return json.dumps(value, ensure_ascii=False)


def _is_one_name(text: str) -> bool:
    return split_names(text) == [text] and not text.endswith(".")


# Spreadsheets skip leading spaces and read the full-width signs too. Where the separator is a semicolon or a tab,
# they also start a new cell in the middle of ours, quoted or not.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \u00a0\u3000\"]*[=+\-@＝＋－＠])")


def write_csv(listing: Listing, out: IO[bytes]) -> None:
    # Excel takes a file for UTF-8 only if it starts with the byte order mark.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out))
    writer.writerow(listing.widths)
    for row in listing.rows:
        writer.writerow(_FORMULA.sub(r"\1'", value) if isinstance(value, str) else value for value in row)
