"""Checks the log against its seals, and the projections against a replay. It changes nothing."""

from collections.abc import Iterator
from copy import copy
from itertools import islice
from typing import Any

from campaign import projections
from campaign.log import head
from campaign.log.codec import DamagedEntry, codec_of
from campaign.log.entries import chain_faults, gap_in_words, in_order
from campaign.log.story import StoryLine, replay
from campaign.models import Campaign
from campaign.projections import lines
from campaign.projections.projector import Projector
from campaign.projections.rebuild import Chunk, chunks
from campaign.projections.snapshots import Stale, unpack
from campaign.projections.terms import Terms
from campaign.rules.game import Game

MOST_FAULTS = 50
REMEDY = "“wellworn rebuild” remakes it."


def verify(campaign: Campaign) -> list[str]:
    """What is wrong, in words. Nothing if all is well."""

    def look() -> list[str]:
        began = copy(campaign)
        faults = list(islice(_log_faults(began), MOST_FAULTS)) or list(islice(_projection_faults(began), MOST_FAULTS))
        if faults:
            head.refresh(campaign)
            head.check_uncorrected(campaign, began)
        return faults

    head.refresh(campaign)
    return head.until_done(campaign, look) + _beyond_the_head(campaign)


def _log_faults(campaign: Campaign) -> Iterator[str]:
    entries = campaign.entries.filter(position__lte=campaign.head)
    yield from chain_faults(in_order(entries))
    position, seal = entries.order_by("position").values_list("position", "seal").last() or (0, "")
    if position != campaign.head:
        yield gap_in_words(position + 1, campaign.head)
    elif seal != campaign.seal:
        yield f"Entry {position} is not the one that the campaign last recorded."


def _beyond_the_head(campaign: Campaign) -> list[str]:
    last = campaign.entries.order_by("position").values_list("position", flat=True).last() or 0
    head.refresh(campaign)
    return [f"Entry {last} lies beyond the campaign's head, {campaign.head}."] if last > campaign.head else []


def _projection_faults(campaign: Campaign) -> Iterator[str]:
    if not campaign.projection_version:
        yield "Its restore stopped before the journal was made. The log is whole, and “wellworn rebuild” finishes it."
        return
    if campaign.projection_version != projections.VERSION:
        yield f"The projections were made by another release. {REMEDY}"
        return
    projector = Projector(campaign)
    try:
        for chunk in chunks(campaign, projector):
            yield from _chunk_faults(campaign, chunk)
        if (length := projector.states.length) != campaign.story_length:
            yield f"The story has {length} lines, and is said to have {campaign.story_length}. {REMEDY}"
        if replay(campaign) != projector.states.gm:
            yield "A replay of the events alone ends in another state than the story does."
    except DamagedEntry as damage:
        yield damage.message


def _chunk_faults(campaign: Campaign, chunk: Chunk) -> Iterator[str]:
    game, rows = codec_of(campaign).game, lines.between(campaign, chunk.after, chunk.through)
    stored = {line.order: line for line in lines.read(rows)}
    terms = {uid: Terms(*columns) for uid, *columns in rows.values_list("uid", *Terms._fields)}
    within = campaign.snapshots.filter(order__gt=chunk.after, order__lte=chunk.through)
    snapshots = dict(within.values_list("order", "data"))
    replayed = {line.order: data for line, data in chunk.snapshots}
    for line in chunk.lines:
        if not _alike(stored.pop(line.order, None), line) or terms.get(line.uid) != chunk.terms[line.uid]:
            yield f"The journal differs from the log at entry {line.origin}. {REMEDY}"
        if _read(game, snapshots.pop(line.order, None)) != _read(game, replayed.get(line.order)):
            yield f"The snapshot at entry {line.origin} differs from a replay. {REMEDY}"
    if stored or snapshots:
        yield f"The projections hold something that is not in the log. {REMEDY}"


def _alike(stored: StoryLine | None, line: StoryLine) -> bool:
    """A dispute is worded by the rules of the day, so only whether it has words is compared."""
    if stored and stored.dispute and line.dispute:
        stored.dispute = line.dispute
    return stored == line


def _read(game: Game[Any], snapshot: bytes | memoryview | None) -> object:
    try:
        return snapshot if snapshot is None else unpack(game, bytes(snapshot))
    except Stale:
        return Stale
