"""The shape of an archive. A change here needs a new VERSION, and a reader that still opens every older one."""

from datetime import datetime
from typing import Annotated, Self

from msgspec import Meta, Raw, Struct

from campaign.log.entries import StoredEntry

FORMAT = "wellworn-archive"
VERSION = 1
SUFFIX = ".wellworn"

MANIFEST = "manifest.json"
ENTRIES = "entries.jsonl"
CHECKSUMS = "SHA256SUMS"
FILE_PATH = r"files/(?P<attachment>[a-z0-9-]{1,40})/(?P<name>[a-z0-9][a-z0-9._-]{0,99})"

MOST_ENTRIES = 1_000_000
MOST_FILES = 1_000
MOST_UNPACKED_BYTES = 2_000_000_000
MOST_ENTRY_BYTES = 16_000_000
# The log is read a thousand entries at a time, so this is what bounds the memory that it takes.
MOST_BYTES_A_THOUSAND = 100_000_000

Moment = Annotated[datetime, Meta(tz=True)]
NULL = Raw(b"null")


class Label(Struct):
    """What every version's manifest has, so that any release can tell whether it can read the rest."""

    format: str
    version: int
    release: str = ""


class Manifest(Label, kw_only=True, forbid_unknown_fields=True):
    name: str
    game: str
    players_may_record: bool
    entries: Annotated[int, Meta(ge=0)]
    seal: str


class Record(Struct, forbid_unknown_fields=True):
    """One entry. Its three JSON documents are carried byte for byte, since the seal is made from those bytes."""

    position: int
    id: str
    author: str
    author_name: str
    recorded_at: Moment
    gm_only: bool
    batch: str
    digest: str
    correction: Raw
    play: Raw
    events: Raw
    seal: str

    @classmethod
    def of(cls, entry: StoredEntry) -> Self:
        documents = (Raw(text) if text else NULL for text in (entry.correction, entry.play, entry.events))
        correction, play, events = documents
        return cls(
            position=entry.position,
            id=entry.uid,
            author=entry.author,
            author_name=entry.author_name,
            recorded_at=entry.recorded_at,
            gm_only=entry.gm_only,
            batch=entry.batch,
            digest=entry.digest,
            correction=correction,
            play=play,
            events=events,
            seal=entry.seal,
        )

    def as_entry(self) -> StoredEntry:
        documents = ("" if raw == NULL else str(raw, "utf-8") for raw in (self.correction, self.play, self.events))
        correction, play, events = documents
        return StoredEntry(
            position=self.position,
            uid=self.id,
            author=self.author,
            author_name=self.author_name,
            recorded_at=self.recorded_at,
            gm_only=self.gm_only,
            batch=self.batch,
            digest=self.digest,
            correction=correction,
            play=play,
            events=events,
            seal=self.seal,
        )
