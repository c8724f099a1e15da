"""The story as a sheet that can be imported: a row for each standing action, and a column for each field."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from campaign.exchange.sheets.names import split_names
from campaign.rules import links
from campaign.rules.actions import Close, Note, Rename
from campaign.rules.fields import REFERENCES, fields_of
from campaign.rules.listing import Listing
from campaign.rules.prose import in_words, yes_or_no
from campaign.search import Filters
from campaign.viewer import Viewer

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
    threads: dict[str, partial[str]] = {}

    def name(subject: str) -> str:
        return names.get(subject) or viewer.name(subject)

    for item in viewer.journal.all(Filters()):
        if item.retracted:
            continue
        play, request = item.play, item.play.as_request()
        if play.introduced:
            names[play.introduced] = play.names[play.introduced]
        for field in fields_of(viewer.game.actions[item.action]):
            may_hold_ids = field.kind in REFERENCES or field.name == "name" or field.is_open
            if may_hold_ids and (given := request.get(field.name)):
                spelt = [name(each) if each in play.names else each for each in (given if field.many else [given])]
                request[field.name] = spelt if field.many else spelt[0]
            elif field.may_be_blank and request.get(field.name) == "":
                request[field.name] = "none"  # An empty cell would leave it as it was.
        match play.action:
            case Rename(name=subject, to=new):
                names[subject] = new
            case Note(text=text, thread=is_thread):
                request["text"] = links.typed(text, play.names, name)
                if is_thread:
                    threads[item.id] = partial(links.written, links.beginning(text, THREAD_WORDS), play.names, name)
            case Close(entry=entry) if entry in threads:
                request["entry"] = threads.pop(entry)()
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
