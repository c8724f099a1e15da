"""Restoring an archive as a new campaign: all of it, or nothing and the reason."""

import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TypeVar

import msgspec
from django.db import transaction

from campaign.campaigns import arriving, delete_campaign, open_campaign
from campaign.exchange.archive import format
from campaign.exchange.archive.format import Label, Manifest, Package, Record, altered, attachments
from campaign.ledger.transfer import load_entries, play_through
from campaign.log.codec import Codec, codec_of
from campaign.log.entries import StoredEntry
from campaign.models import Campaign
from campaign.rules.game import all_games
from campaign.rules.play import Namer
from campaign.rules.refusals import Invalid, Refusal, quoted

T = TypeVar("T")


class Archive:
    """An archive whose version and checksums have been checked. Its entries are checked as they are restored."""

    def __init__(self, file: IO[bytes]) -> None:
        self._package = Package(file)
        text = self._package.read(format.MANIFEST)
        # A newer release may have packed the rest in another way, which must not be reported as damage.
        _check_label(_decode(text, Label, format.MANIFEST))
        self._package.verify()
        self.manifest = _decode(text, Manifest, format.MANIFEST)
        if self.manifest.game not in (game.key for game in all_games()):
            raise _from_a_newer_release(f"its game is {quoted(self.manifest.game)}")
        if self.manifest.entries > format.MOST_ENTRIES:
            raise Invalid(f"An archive may hold at most {format.MOST_ENTRIES:,} entries.")
        own = (format.MANIFEST, format.ENTRIES, format.CHECKSUMS)
        self._files = [_file(name) for name in self._package.names if name not in own]

    def restore(self, name: str | None = None, claim: Callable[[Campaign], None] = lambda campaign: None) -> Campaign:
        """The new campaign has no members, unless `claim` seats some: it runs in the transaction that makes it."""
        manifest = self.manifest
        name = manifest.name if name is None else name
        codec = codec_of(Campaign(game=manifest.game))
        for entry in self._entries():
            _check_telling(codec, entry)
        # SQLite has one writer for the whole site, so the entries go in a few at a time, while nobody can see them.
        with TemporaryDirectory() as scratch, arriving(name, manifest.game) as campaign:
            files = self._unpack_files(Path(scratch))
            load_entries(campaign, self._entries())
            if (campaign.head, campaign.seal) != (manifest.entries, manifest.seal):
                raise altered(f"its log does not end at entry {manifest.entries:,}, as its manifest says")
            for attachment, paths in files.items():
                attachments[attachment].unpack(campaign, paths)
            with transaction.atomic():
                campaign.players_may_record = manifest.players_may_record
                open_campaign(campaign)
                claim(campaign)
        finish_restoring(campaign)
        return campaign

    def _entries(self) -> Iterator[StoredEntry]:
        size = 0
        with self._package.open(format.ENTRIES) as lines:
            for number, line in enumerate(iter(partial(lines.readline, format.MOST_ENTRY_BYTES), b""), 1):
                if number > self.manifest.entries:
                    raise altered("it has more entries than its manifest says")
                size = len(line) if number % 1000 == 1 else size + len(line)
                if size > format.MOST_BYTES_A_THOUSAND or len(line) == format.MOST_ENTRY_BYTES:
                    raise Invalid(f"The entries up to number {number:,} are larger than an archive’s may be.")
                yield _decode(line, Record, f"entry {number}").as_entry()

    def _unpack_files(self, folder: Path) -> dict[str, dict[str, Path]]:
        unpacked: dict[str, dict[str, Path]] = defaultdict(dict)
        for number, file in enumerate(self._files):
            # Numbered, so that no name from the archive ever reaches the file system.
            path = unpacked[file["attachment"]][file["name"]] = folder / str(number)
            with self._package.open(file[0]) as member, path.open("wb") as copy:
                shutil.copyfileobj(member, copy)
        return unpacked


def finish_restoring(campaign: Campaign) -> None:
    """The whole log is stored by now, so if this is cut short, the campaign's first reader does it instead."""
    try:
        play_through(campaign)
    except Refusal:
        delete_campaign(campaign)
        raise


def _check_telling(codec: Codec, entry: StoredEntry) -> None:
    """Anyone can remake the seals, and an entry that cannot be told would break every page that lists it."""
    if entry.play:
        play, namer = codec.play(entry.play, entry.position), Namer(str.strip)
        rule = codec.game.rule_for(play.action)
        try:
            rule.narrate(play, namer)
            rule.arithmetic(play, namer)
            codec.game.recap.is_milestone(play)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            raise altered(f"entry {entry.position} makes no sense") from None


def _check_label(label: Label) -> None:
    if label.format != format.FORMAT or label.version < 1:
        raise Invalid(format.NOT_AN_ARCHIVE)
    if label.version > format.VERSION:
        raise _from_a_newer_release(f"its format is version {label.version}, and this release reads {format.VERSION}")


def _file(name: str) -> re.Match[str]:
    found = re.fullmatch(format.FILE_PATH, name)
    if found is None:
        raise altered(f"{quoted(name)} does not belong in it")
    if found["attachment"] not in attachments:
        raise _from_a_newer_release(f"it holds {quoted(name)}")
    return found


def _decode(text: bytes, shape: type[T], what: str) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        raise altered(f"{what} cannot be read") from None


def _from_a_newer_release(clue: str) -> Invalid:
    return Invalid(f"This archive is from a newer release of Wellworn: {clue}. Upgrade, then restore it.")
