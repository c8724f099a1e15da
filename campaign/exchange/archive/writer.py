"""Writing an archive, an entry at a time."""

import secrets
from collections.abc import Iterable, Iterator
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import IO

import msgspec
from django.conf import settings
from django.utils import timezone

from campaign.exchange.archive import format
from campaign.exchange.archive.format import Manifest, Record, attachments, write_package
from campaign.exchange.files import whole_or_not_at_all
from campaign.ledger.transfer import entries_of
from campaign.log.entries import StoredEntry
from campaign.models import Campaign
from campaign.rules.refusals import Invalid


def write_archive(campaign: Campaign, out: IO[bytes]) -> None:
    """Holds the log up to `campaign.head`, so play can go on meanwhile."""
    write_package(out, _members(campaign, _sound_entries(campaign)))


def keep_archive(campaign: Campaign) -> Path:
    """Saves one in the data folder, before a deletion. Even a damaged log is kept, as it stands."""
    folder = Path(settings.DATA_DIR) / "archives"
    path = folder / f"{campaign.slug}-{timezone.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}{format.SUFFIX}"
    try:
        folder.mkdir(exist_ok=True)
        with whole_or_not_at_all(path) as out:
            write_package(out, _members(campaign, entries_of(campaign)))
    except OSError as error:
        raise Invalid(f"Its archive could not be saved ({error.strerror}), so nothing was deleted.") from error
    return path


def _members(campaign: Campaign, entries: Iterable[StoredEntry]) -> Iterator[tuple[str, Iterable[bytes]]]:
    manifest = Manifest(
        format.FORMAT,
        format.VERSION,
        _release(),
        name=campaign.name,
        game=campaign.game,
        players_may_record=campaign.players_may_record,
        entries=campaign.head,
        seal=campaign.seal,
    )
    yield format.MANIFEST, [msgspec.json.format(msgspec.json.encode(manifest)), b"\n"]
    yield format.ENTRIES, (msgspec.json.encode(Record.of(entry)) + b"\n" for entry in entries)
    for attachment in attachments.values():
        for name, content in attachment.pack(campaign).items():
            yield f"files/{attachment.name}/{name}", [content]


def _sound_entries(campaign: Campaign) -> Iterator[StoredEntry]:
    """Better to hear of damage now than on the day that the archive is needed."""
    seal = ""
    for entry in entries_of(campaign):
        if entry.seal != entry.seal_after(seal):
            break
        seal = entry.seal
        yield entry
    if seal != campaign.seal:
        raise Invalid("The log is damaged, so its archive could not be restored. `wellworn verify` says where.")


def _release() -> str:
    try:
        return version("wellworn")
    except PackageNotFoundError:
        return ""
