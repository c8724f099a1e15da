"""The imports in a campaign's log.

The log is their only memory, so it survives an archive: a batch says which sheet it came from, and each row's entry
has an id that begins with digests of that row.
"""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from itertools import dropwhile
from typing import NamedTuple

from django.db.models import Count, Min, Q

from campaign.models import Campaign, Line
from campaign.projections import states

BATCH = re.compile(r"(?P<name>.*) #(?P<sheet>[0-9a-f]{16})-(?P<token>[0-9a-f]{12})")
ROW_ID = re.compile(r"r([0-9a-f]{12})([0-9a-f]{12})[0-9a-f]{10}")
SESSION_ID = re.compile(r"ms[0-9a-f]{16}")  # of one that an import of notes began
LONGEST_NAME = 60
PASTED = "Pasted cells"


@dataclass(frozen=True)
class Import:
    batch: str
    name: str
    sheet: str  # the same for every import of one growing sheet
    token: str
    entries: int
    stands: bool  # A row struck out by itself was still imported, and must not come back with the next import.
    author: str
    recorded_at: datetime


class ImportedRow(NamedTuple):
    entry: str
    batch: str
    sheet: str
    session: int
    meaning: str
    cells: str


def name_batch(name: str, sheet: str, token: str) -> str:
    return f"{shown_name(name) or PASTED} #{sheet or secrets.token_hex(8)}-{token[:12]}"


def shown_name(name: str) -> str:
    return "".join(filter(str.isprintable, name)).strip()[:LONGEST_NAME]


def sheet_of(batch: str) -> str:
    return match["sheet"] if (match := BATCH.fullmatch(batch)) else ""


def digest(text: str, sheet: str) -> str:
    """Keyed, because players see entries' ids and could otherwise try out guesses at a secret place's name."""
    return hashlib.blake2b(text.encode(errors="replace"), key=sheet.encode(), digest_size=6).hexdigest()


def row_id(meaning: str, cells: str, sheet: str) -> str:
    """It ends at random, since two rows may be alike, and an import that was taken back keeps its ids."""
    return f"r{digest(meaning, sheet)}{digest(cells, sheet)}{secrets.token_hex(5)}"


def imports_of(campaign: Campaign) -> list[Import]:
    """Oldest first. For the GM alone."""
    states.present(campaign)  # which remakes the lines if they are stale
    batches = (
        Line.objects.filter(campaign=campaign)
        .exclude(batch="")
        .values_list("batch")
        .annotate(first=Min("origin"), size=Count("uid"), live=Count("uid", filter=Q(retracted=False)))
    )
    sizes = {first: (size, live) for _, first, size, live in batches}
    found = []
    for entry in campaign.entries.filter(position__in=sizes).order_by("position"):
        match = BATCH.fullmatch(entry.batch)
        name, sheet, token = match.groups() if match else (entry.batch, "", "")
        size, live = sizes[entry.position]
        found.append(Import(entry.batch, name, sheet, token, size, live > 0, entry.author_name, entry.recorded_at))
    return found


def is_taken_back(campaign: Campaign, batch: str) -> bool:
    return any(each.batch == batch and not each.stands for each in imports_of(campaign))


def successor_of(campaign: Campaign, batch: str) -> Import | None:
    """For an import that was taken back, the latest since that stands: it may have brought the same rows in again."""
    own, *later = dropwhile(lambda each: each.batch != batch, imports_of(campaign))
    return None if own.stands else next((each for each in reversed(later) if each.stands), None)


def rows_of(campaign: Campaign, imports: list[Import]) -> list[ImportedRow]:
    """In the order in which they were imported."""
    sheets = {each.batch: each.sheet for each in imports}
    lines = Line.objects.filter(campaign=campaign, batch__in=sheets).exclude(batch="").order_by("origin")
    return [
        ImportedRow(uid, batch, sheets[batch], session, match[1], match[2])
        for uid, batch, session in lines.values_list("uid", "batch", "session")
        if (match := ROW_ID.fullmatch(uid))
    ]
