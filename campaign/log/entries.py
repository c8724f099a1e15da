"""Entries as plain structs, which cost a fraction of model instances, and the seals that chain them."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Literal

import msgspec
from django.db import connection
from django.db.models import Q, QuerySet

from campaign.models import Campaign, Entry, insert_rows

CHUNK = 1000
_MARK_OF_PRIVACY = '"private":true'
PRIVATE = Q(gm_only=True, play__contains=_MARK_OF_PRIVACY)
"""The entries that a player wrote to the GM alone. A text cannot imitate the mark, since JSON escapes its quotes."""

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
    diverged: tuple[str, ...] | None = msgspec.field(default=None, name="shaken")
    """The lines that it made come out otherwise than as played. None in what release 1.0 wrote."""
    converged: tuple[str, ...] = msgspec.field(default=(), name="steadied")
    """The lines that come out as played again."""
    undoes: str = ""
    """The id of the correction that it takes back."""
    complete: bool = False
    """Every later line was decided again to make those lists. Release 1.1 skipped some."""
    linked: bool = False
    """Its note has links, and they are stored with ids. Releases 1.0 and 1.1 left them as typed."""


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

    @property
    def is_private(self) -> bool:
        return self.gm_only and _MARK_OF_PRIVACY in self.play

    def seal_after(self, previous: str) -> str:
        """Shows up damage and careless edits. It is no signature: whoever can write entries can make seals."""
        position, uid, author, author_name, recorded_at, *rest, _seal = msgspec.structs.astuple(self)
        moment = recorded_at.astimezone(UTC).isoformat(timespec="microseconds")
        sealed = "\0".join(map(str, (previous, position, uid, author, author_name, moment, *rest)))
        return hashlib.blake2b(sealed.encode(), digest_size=16).hexdigest()


COLUMNS = StoredEntry.__struct_fields__


def stored(entries: QuerySet[Entry]) -> list[StoredEntry]:
    return [StoredEntry(*row) for row in entries.values_list(*COLUMNS)]


def entries_at(campaign: Campaign, positions: Collection[int]) -> dict[int, StoredEntry]:
    return {entry.position: entry for entry in stored(campaign.entries.filter(position__in=positions))}


def entry_called(campaign: Campaign, uid: str) -> StoredEntry | None:
    return next(iter(stored(campaign.entries.filter(uid=uid))), None)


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
    insert_rows(Entry, ("campaign_id", *COLUMNS), rows)


def chain_faults(entries: Iterable[StoredEntry], position: int = 0, seal: str = "") -> Iterator[str]:
    for entry in entries:
        if entry.position != position + 1:
            yield gap_in_words(position + 1, entry.position - 1)
        elif entry.seal != entry.seal_after(seal):
            yield f"Entry {entry.position} is damaged: it no longer matches its seal."
        position, seal = entry.position, entry.seal


def gap_in_words(first: int, last: int) -> str:
    return f"Entry {first} is missing." if first >= last else f"Entries {first} to {last} are missing."
