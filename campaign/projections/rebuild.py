"""Remakes a campaign's projections from its log, a chunk at a time, while play goes on."""

from collections.abc import Callable, Iterator
from copy import copy
from itertools import islice
from typing import NamedTuple, TypeVar

from django.db.models import Q

from campaign import projections
from campaign.log import head
from campaign.log.story import END, START, StoryLine, order_of, story_from_log
from campaign.models import Campaign
from campaign.projections import lines
from campaign.projections.disputes import LoggedDisputes
from campaign.projections.projector import Projector
from campaign.projections.snapshots import Stale
from campaign.projections.terms import Terms, terms_of

T = TypeVar("T")

LINES_AT_A_TIME = 500


class Chunk(NamedTuple):
    """What the projections should hold for the orders after one and through another."""

    after: str
    through: str
    lines: list[StoryLine] = []
    terms: dict[str, Terms] = {}
    snapshots: list[tuple[StoryLine, bytes]] = []


def chunks(campaign: Campaign, projector: Projector, since: int = 0) -> Iterator[Chunk]:
    story, after = story_from_log(campaign, since), order_of(since) if since else START
    codec, disputes = projector.codec, LoggedDisputes(campaign)
    while some := list(islice(story, LINES_AT_A_TIME)):
        projector.snapshots, terms = [], {}
        for line in some:
            play = codec.play(line.play, line.version)
            projector.tell(line, play, disputes.verdict_on(projector.states, line, play))
            disputes.honour_keep(line)
            terms[line.uid] = terms_of(codec.game, line, play)
        yield Chunk(after, some[-1].order, some, terms, projector.snapshots)
        after = some[-1].order
    yield Chunk(after, order_of(campaign.head))


def rebuild(campaign: Campaign) -> None:
    """Each chunk is dropped and remade in one transaction, so a reader or a crash never meets half of one."""
    head.until_done(campaign, lambda: _rebuild(campaign))


def remade_if_stale(campaign: Campaign, read: Callable[[], T]) -> T:
    try:
        return read()
    except Stale:
        rebuild(campaign)
    return read()


def _rebuild(campaign: Campaign) -> None:
    head.refresh(campaign)
    began, projector = copy(campaign), Projector(campaign)
    for chunk in chunks(began, projector):
        with head.locked(campaign):
            head.check_uncorrected(campaign, began)
            _replace(campaign, chunk)
    with head.locked(campaign):
        head.check_uncorrected(campaign, began)
        for chunk in chunks(campaign, projector, since=began.head) if campaign.head > began.head else ():
            _replace(campaign, chunk)
        _replace(campaign, Chunk(order_of(campaign.head), END))
        campaign.story_length, campaign.projection_version = projector.states.length, projections.VERSION
        head.save(campaign)


def _replace(campaign: Campaign, chunk: Chunk) -> None:
    within = Q(order__gt=chunk.after, order__lte=chunk.through)
    campaign.snapshots.filter(within).delete()
    campaign.lines.filter(within).delete()
    campaign.lines.filter(uid__in=chunk.terms).delete()  # Any that had strayed to another order.
    lines.add(campaign, chunk.lines, chunk.terms)
    lines.add_snapshots(campaign, chunk.snapshots)
