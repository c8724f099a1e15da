"""Checks the log against its seals, and the projections against a replay. It changes nothing."""

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import islice
from typing import Any

from campaign import projections
from campaign.log import head
from campaign.log.codec import DamagedEntry, codec_of
from campaign.log.entries import StoredEntry, in_order
from campaign.log.retrying import check_uncorrected, until_done
from campaign.log.story import StoryLine, replay
from campaign.models import Campaign, Line, Snapshot, Term
from campaign.projections import index, lines, timings
from campaign.projections.blocks import ending_between
from campaign.projections.rebuilding import Stretch, new_projector, stretches
from campaign.projections.snapshots import Stale, unpack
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
            check_uncorrected(campaign, began)
        return faults

    head.refresh(campaign)
    return until_done(campaign, look) + _beyond_the_head(campaign)


def chain_faults(entries: Iterable[StoredEntry], position: int = 0, seal: str = "") -> Iterator[str]:
    for entry in entries:
        if entry.position != position + 1:
            yield _gap(position + 1, entry.position - 1)
        elif entry.seal != entry.seal_after(seal):
            yield f"Entry {entry.position} is damaged: it no longer matches its seal."
        position, seal = entry.position, entry.seal


def _gap(first: int, last: int) -> str:
    return f"Entry {first} is missing." if first >= last else f"Entries {first} to {last} are missing."


def _log_faults(campaign: Campaign) -> Iterator[str]:
    entries = campaign.entries.filter(position__lte=campaign.head)
    yield from chain_faults(in_order(entries))
    position, seal = entries.order_by("position").values_list("position", "seal").last() or (0, "")
    if position != campaign.head:
        yield _gap(position + 1, campaign.head)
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
    projector = new_projector(campaign)
    try:
        for stretch in stretches(campaign, projector):
            yield from _stretch_faults(campaign, stretch, projector.spare)
        if (length := projector.states.length) != campaign.story_length:
            yield f"The story has {length} lines, and is said to have {campaign.story_length}. {REMEDY}"
        if replay(campaign) != projector.states.gm:
            yield "A replay of the events alone ends in another state than the story does."
    except DamagedEntry as damage:
        yield damage.message
    except Stale:
        yield f"Part of the projections cannot be read. {REMEDY}"


def _stretch_faults(campaign: Campaign, stretch: Stretch, spare: set[str]) -> Iterator[str]:
    within = {"campaign": campaign, "order__gt": stretch.after, "order__lte": stretch.through}
    stored = {line.order: line for line in lines.lines_between(campaign, stretch.after, stretch.through)}
    own = index.unpack_terms(Line.objects.filter(**within).values_list("order", "terms"))
    terms = {(campaign.pk, term.encode(), order) for order, some in own for term in some}
    misindexed = {order for *_, order in terms.symmetric_difference(lines.term_rows(campaign, stretch.lines))}
    snapshots = dict(Snapshot.objects.filter(**within).values_list("order", "data"))
    game = codec_of(campaign).game
    for line in stretch.lines:
        if not _alike(stored.pop(line.order, None), line) or line.order in misindexed:
            yield f"The journal differs from the log at entry {line.origin}. {REMEDY}"
        kept = snapshots.pop(line.order, None)
        expected = None if kept is None and line.order in spare else stretch.snapshots.get(line.order)
        if _read(game, kept) != _read(game, expected):
            yield f"The snapshot at entry {line.origin} differs from a replay. {REMEDY}"
    if stored or snapshots:
        yield f"The projections hold something that is not in the log. {REMEDY}"
    if stretch.lines and not _is_timed(campaign, stretch):
        yield f"The game's times differ from a replay after entry {stretch.lines[0].origin}. {REMEDY}"
    if not _is_indexed(campaign, stretch):
        yield f"The search index differs from the journal. {REMEDY}"


def _is_timed(campaign: Campaign, stretch: Stretch) -> bool:
    stored = timings.stamps_around(campaign, (line.order for line in stretch.lines))
    replayed = stretch.stamps.by_order()
    return all(stored.get(line.order) == replayed.get(line.order) for line in stretch.lines)


def _is_indexed(campaign: Campaign, stretch: Stretch) -> bool:
    rows = Term.objects.filter(campaign=campaign, order__gt=stretch.after, order__lte=stretch.through)
    stored = {(block, bytes(term)): bytes(data) for block, term, data in rows.values_list("order", "term", "lines")}
    blocks = ending_between(stretch.after, stretch.through)
    return stored == {(block, term): data for block in blocks for term, data in index.rows_for(campaign, block).items()}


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
