"""Remakes a campaign's projections from its log, a stretch at a time, while play goes on."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import islice
from typing import NamedTuple, TypeVar

from campaign import projections
from campaign.log import head
from campaign.log.codec import codec_of
from campaign.log.retrying import check_uncorrected, until_done
from campaign.log.story import StoryLine, corrections_of, order_of, story_from_log
from campaign.models import Campaign, Line, Snapshot, Term
from campaign.projections import index, lines, timings
from campaign.projections.blocks import END, START, ending_between
from campaign.projections.doubts import Doubts
from campaign.projections.projector import Projector
from campaign.projections.snapshots import Stale, States
from campaign.projections.timings import Stamps
from campaign.projections.verdicts import AS_PLAYED

T = TypeVar("T")

STRETCH = 500


class Stretch(NamedTuple):
    """What the projections should hold for the orders after one and through another."""

    after: str
    through: str
    lines: list[StoryLine] = []
    snapshots: dict[str, bytes] = {}
    stamps: Stamps = Stamps()


def new_projector(campaign: Campaign) -> Projector:
    codec = codec_of(campaign)
    return Projector(codec, States(codec.game.state()))


def stretches(campaign: Campaign, projector: Projector, since: int = 0) -> Iterator[Stretch]:
    story, after = story_from_log(campaign, since), order_of(since) if since else START
    doubts = Doubts(() if since else corrections_of(campaign))
    while some := list(islice(story, STRETCH)):
        projector.snapshots, projector.stamps = {}, Stamps()
        for line in some:
            projector.tell(line, None if doubts.about(line) else AS_PLAYED)
            doubts.honour_keep(line)
        yield Stretch(after, some[-1].order, some, projector.snapshots, projector.stamps)
        after = some[-1].order
    yield Stretch(after, order_of(campaign.head))


def rebuild(campaign: Campaign) -> None:
    """Each stretch is dropped and remade in one transaction, so a reader or a crash never meets half of one."""
    until_done(campaign, lambda: _rebuild(campaign))


def remade_if_stale(campaign: Campaign, read: Callable[[], T]) -> T:
    try:
        return read()
    except Stale:
        rebuild(campaign)
    return read()


def _rebuild(campaign: Campaign) -> None:
    head.refresh(campaign)
    began, projector = copy(campaign), new_projector(campaign)
    for stretch in stretches(began, projector):
        terms = [lines.packed_terms(projector.codec, line) for line in stretch.lines]
        with head.locked(campaign):
            check_uncorrected(campaign, began)
            _replace(campaign, stretch, terms)
    with head.locked(campaign):
        check_uncorrected(campaign, began)
        for stretch in stretches(campaign, projector, since=began.head):
            _replace(campaign, stretch)
        _replace(campaign, Stretch(order_of(campaign.head), END))
        campaign.story_length, campaign.projection_version = projector.states.length, projections.VERSION
        head.save(campaign)


def _replace(campaign: Campaign, stretch: Stretch, terms: Sequence[bytes] = ()) -> None:
    after, through = stretch.after, stretch.through
    lines.clear(campaign, after, through, [Line, Term, Snapshot])
    lines.remove(campaign, stretch.lines)  # Any that had strayed to another order.
    lines.add(campaign, stretch.lines, stretch.snapshots, terms)
    timings.replace(campaign, after, through, stretch.stamps)
    index.remake(campaign, ending_between(after, min(through, order_of(campaign.head))))
