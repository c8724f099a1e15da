"""An archive's shape, and its ZIP file. A change here needs a new VERSION, and a reader for every older one."""

import hashlib
import os
import re
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Annotated, Any, Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from msgspec import Meta, Raw, Struct, field
from msgspec.structs import asdict

from campaign.log.entries import StoredEntry
from campaign.models import Campaign
from campaign.rules.refusals import Invalid, quoted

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
DOCUMENTS = ("correction", "play", "events")
NULL = "null"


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
    uid: str = field(name="id")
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
        documents: dict[str, Any] = {name: Raw(getattr(entry, name) or NULL) for name in DOCUMENTS}
        return cls(**asdict(entry) | documents)

    def as_entry(self) -> StoredEntry:
        texts = {name: str(getattr(self, name), "utf-8") for name in DOCUMENTS}
        documents: dict[str, Any] = {name: "" if text == NULL else text for name, text in texts.items()}
        return StoredEntry(**asdict(self) | documents)


@dataclass(frozen=True)
class Attachment:
    """`pack` gives contents by file name. `unpack` gets them back in the restore's transaction, and may refuse them."""

    name: str
    pack: Callable[[Campaign], Mapping[str, bytes]]
    unpack: Callable[[Campaign, dict[str, Path]], None]


attachments: dict[str, Attachment] = {}


def register(attachment: Attachment) -> None:
    attachments[attachment.name] = attachment


NOT_AN_ARCHIVE = "This is not a Wellworn archive. Those end in .wellworn, and come from a campaign’s Export page."
MOST_LISTING_BYTES = 300 * MOST_FILES

_ZIP_START, _ZIP_END, _ZIP64_END = b"PK\x03\x04", b"PK\x05\x06", b"PK\x06\x07"
_END_RECORD = struct.Struct("<4s16x4s8xI6x")
_CHECKSUM = re.compile(r"^([0-9a-f]{64})  (\S+)$", re.MULTILINE)
# All that the standard library raises for a damaged ZIP.
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, RuntimeError, ValueError, struct.error, zlib.error)


def altered(detail: str) -> Invalid:
    return Invalid(f"This archive has been altered or damaged: {detail}.")


def write_package(out: IO[bytes], members: Iterable[tuple[str, Iterable[bytes]]]) -> None:
    """`out` may be a pipe."""
    with ZipFile(out, "w", ZIP_DEFLATED) as package:
        checksums, size = [], 0
        for name, chunks in members:
            checksum = hashlib.sha256()
            with package.open(name, "w") as member:
                for chunk in chunks:
                    checksum.update(chunk)
                    if (size := size + member.write(chunk)) > MOST_UNPACKED_BYTES:
                        raise Invalid("This campaign is too large for an archive. `wellworn backup` has no limit.")
            checksums.append(f"{checksum.hexdigest()}  {name}\n")
        package.writestr(ZipInfo(CHECKSUMS), "".join(checksums))


class Package:
    def __init__(self, file: IO[bytes]) -> None:
        _check_ends(file)
        with _reading():
            self._zip = ZipFile(file)
        members = self._zip.infolist()
        self.names = [member.filename for member in members if not member.filename.endswith("/")]
        if MANIFEST not in self.names:
            raise Invalid(NOT_AN_ARCHIVE)
        if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
            raise Invalid(f"An archive may unpack to at most {MOST_UNPACKED_BYTES // 10**9} GB.")
        # The other methods unpack without any limit on memory.
        if any(m.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or m.header_offset < 0 for m in members):
            raise altered("it is not packed as Wellworn packs it")

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self.names:
            raise altered(f"{quoted(name)} is missing")
        with _reading(), self._zip.open(name) as member:
            yield member

    def read(self, name: str) -> bytes:
        """For the small members."""
        with self.open(name) as member:
            return member.read(MOST_LISTING_BYTES)

    def verify(self) -> None:
        listing = _CHECKSUM.findall(self.read(CHECKSUMS).decode(errors="replace"))
        checksums = {name: checksum for checksum, name in listing}
        for name in self.names:
            if name != CHECKSUMS and (name not in checksums or self.names.count(name) > 1):
                raise altered(f"{quoted(name)} does not belong in it")
        for name, checksum in checksums.items():
            with self.open(name) as member:
                if hashlib.file_digest(member, "sha256").hexdigest() != checksum:  # type: ignore[call-overload]
                    raise altered(f"{quoted(name)} does not match its checksum")


def _check_ends(file: IO[bytes]) -> None:
    """`ZipFile` reads the whole list of members into memory, so its size is checked first."""
    file.seek(0)
    if file.read(len(_ZIP_START)) != _ZIP_START:
        raise Invalid(NOT_AN_ARCHIVE)
    file.seek(max(0, file.seek(0, os.SEEK_END) - _END_RECORD.size))
    zip64, end, listing_bytes = _END_RECORD.unpack(file.read().rjust(_END_RECORD.size, b"\0"))
    if end != _ZIP_END:
        raise Invalid("This archive is cut off, or its end was altered. Copy or download it again.")
    if zip64 == _ZIP64_END or listing_bytes > MOST_LISTING_BYTES:
        raise altered("it holds far more files than a campaign has")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise altered("it cannot be unpacked") from None
