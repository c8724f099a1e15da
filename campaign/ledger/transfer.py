"""A whole log out of one campaign and into a new one, for archives."""

from collections.abc import Iterable, Iterator
from itertools import islice

from django.db import IntegrityError

from campaign.log import entries, head
from campaign.log.codec import codec_of
from campaign.log.entries import CHUNK, StoredEntry, chain_faults
from campaign.models import Campaign, Entry
from campaign.projections.rebuild import rebuild
from campaign.rules.refusals import UNSTORABLE, Invalid


def entries_of(campaign: Campaign) -> Iterator[StoredEntry]:
    return entries.in_order(campaign.entries.filter(position__lte=campaign.head))


def load_entries(campaign: Campaign, log: Iterable[StoredEntry]) -> None:
    """Fill an empty campaign, a chunk at a time. It leaves the projections to `play_through` or the first reader."""
    assert campaign.head == 0
    source = iter(log)
    while chunk := list(islice(source, CHUNK)):
        for entry in chunk:
            _check(campaign, entry)
        for fault in chain_faults(chunk, campaign.head, campaign.seal):
            raise Invalid(fault)
        with head.locked(campaign):
            _load(campaign, chunk)
            campaign.projection_version = 0
            head.save(campaign)


def play_through(campaign: Campaign) -> None:
    """The long part of loading. Call it outside any transaction, so that other campaigns can write meanwhile."""
    try:
        rebuild(campaign)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        # The seals held, so someone remade them around entries that no release could have decided.
        raise Invalid("Its entries do not make a story that can be played through.") from error


def _load(campaign: Campaign, chunk: list[StoredEntry]) -> None:
    try:
        entries.append(campaign, chunk)
    except IntegrityError:
        raise Invalid("Two of its entries have the same id.") from None
    campaign.head, campaign.seal = chunk[-1].position, chunk[-1].seal
    campaign.last_correction = max([campaign.last_correction, *(e.position for e in chunk if e.correction)])
    campaign.table_version += sum(not entry.gm_only for entry in chunk)
    campaign.raise_private_versions(entry.author for entry in chunk if entry.is_private)


_LONGEST = {field.name: field.max_length for field in Entry._meta.fields if field.max_length}


def _check(campaign: Campaign, entry: StoredEntry) -> None:
    for column in entries.COLUMNS:
        text = getattr(entry, column)
        if isinstance(text, str) and (UNSTORABLE.search(text) or len(text) > _LONGEST.get(column, len(text))):
            raise Invalid(f"Entry {entry.position} is damaged: its “{column}” cannot be stored.")
    if not (entry.uid and entry.recorded_at.tzinfo and 1970 < entry.recorded_at.year < 9999):
        raise Invalid(f"Entry {entry.position} is damaged: it lacks an id or a time.")
    if entry.correction and entry.play:  # A later amendment may keep the story from ever reading it.
        codec_of(campaign).play(entry.play, entry.position)
