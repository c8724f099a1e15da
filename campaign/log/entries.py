"""Entries as plain structs, which cost a fraction of model instances, and the seals that chain them."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec
from django.db import connection
from django.db.models import QuerySet

from campaign.log import sql
from campaign.models import Campaign, Entry

CHUNK = 1000

CorrectionKind = Literal["retract", "restore", "amend", "insert", "keep", "reveal", "hide"]


class Correction(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: CorrectionKind
    targets: tuple[str, ...]
    """The ids of the entries that it corrects, or of the one that an insert goes before."""
    note: str = ""
    verdict: str = ""
    """What a `keep` lives with. Blank takes a `keep` back."""
    disputed: tuple[str, ...] = ()
    """As the first reply had it, for a retry."""
    shaken: tuple[str, ...] | None = None
    """The lines that it made come out otherwise than as played. None in what release 1.0 wrote."""
    steadied: tuple[str, ...] = ()
    """The lines that come out as played again."""
    undoes: str = ""
    """The id of the correction that it takes back."""


class StoredEntry(msgspec.Struct, gc=False):
    position: int
    uid: str
    author: str
    author_name: str
    recorded_at: datetime
    gm_only: bool
    batch: str
    digest: str
    correction: str = ""
    play: str = ""
    events: str = ""
    seal: str = ""

    def seal_after(self, previous: str) -> str:
        """Shows up damage and careless edits. It is no signature: whoever can write entries can make seals."""
        position, uid, author, author_name, recorded_at, *rest, _seal = msgspec.structs.astuple(self)
        moment = recorded_at.astimezone(UTC).isoformat(timespec="microseconds")
        sealed = "\0".join(map(str, (previous, position, uid, author, author_name, moment, *rest)))
        return hashlib.blake2b(sealed.encode(), digest_size=16).hexdigest()


COLUMNS = StoredEntry.__struct_fields__
_SELECTED = ", ".join(f'e."{each}"' for each in COLUMNS)
_FEW = 16
"""As many as a dashboard shows. Each number of them makes another statement to prepare."""
_IS_TAKEN = sql.Prepared("SELECT 1 FROM campaign_entry WHERE campaign_id = %s AND uid = %s")


def stored(entries: QuerySet[Entry]) -> list[StoredEntry]:
    return [StoredEntry(*row) for row in entries.values_list(*COLUMNS)]


def entries_at(campaign: Campaign, positions: Collection[int]) -> list[StoredEntry]:
    return [entry for entry, _ in entries_beside(campaign, positions, "NULL")]


def entries_beside(
    campaign: Campaign, positions: Collection[int], column: str, join: str = ""
) -> list[tuple[StoredEntry, Any]]:
    """Each with the value of one more column, which saves the caller a query. In that and the join, an entry is `e`."""
    statement = f'SELECT {_SELECTED}, {column} FROM campaign_entry e {join} WHERE e.campaign_id = %s AND e."position"'
    rows = sql.select_among(statement + " IN ({})", [*positions], campaign.pk, prepared=len(positions) <= _FEW)
    entries = [(StoredEntry(*row[:-1]), row[-1]) for row in rows]
    for entry, _ in entries:  # SQLite has no booleans, and no time zones.
        entry.gm_only = bool(entry.gm_only)
        entry.recorded_at = entry.recorded_at if entry.recorded_at.tzinfo else entry.recorded_at.replace(tzinfo=UTC)
    return entries


def entry_called(campaign: Campaign, uid: str) -> StoredEntry | None:
    # Nearly every id is new, so the question is first put in its cheapest form.
    if not sql.select(_IS_TAKEN, campaign.pk, uid):
        return None
    return stored(campaign.entries.filter(uid=uid))[0]


def in_order(entries: QuerySet[Entry]) -> Iterator[StoredEntry]:
    """Read in chunks by key, so that memory stays flat and no cursor is held open."""
    after = -1
    while chunk := stored(entries.filter(position__gt=after).order_by("position")[:CHUNK]):
        yield from chunk
        after = chunk[-1].position


def append(campaign: Campaign, entries: Sequence[StoredEntry]) -> None:
    key, adapt = campaign.pk, connection.ops.adapt_datetimefield_value
    fields = map(msgspec.structs.astuple, entries)
    rows = [(key, position, uid, author, name, adapt(at), *rest) for position, uid, author, name, at, *rest in fields]
    sql.insert(Entry, ("campaign_id", *COLUMNS), rows)
