"""The game's times for lines that are about to be shown."""

import threading
from collections.abc import Sequence

from cachetools import LRUCache, cached

from campaign.journal.reader import Reader
from campaign.log.story import StoryLine
from campaign.models import Campaign
from campaign.projections.blocks import block_of
from campaign.projections.rebuilding import remade_if_stale
from campaign.projections.timings import Stamp, has_a_clock, stamps_around

CACHED_STAMPS = 5000


def stamps_for(viewer: Reader, lines: Sequence[StoryLine]) -> dict[str, Stamp]:
    """By order. A campaign with no clock spends no query on it."""
    if not (lines and has_a_clock(viewer.game, viewer.now.states)):
        return {}
    return _stamps_in(viewer.campaign, viewer.campaign.seal, frozenset(block_of(line.order) for line in lines))


# A page may draw several lists of lines, and nearly always from the same block.
@cached(LRUCache(CACHED_STAMPS, getsizeof=lambda stamps: 1 + len(stamps)), lock=threading.Lock())
def _stamps_in(campaign: Campaign, seal: str, blocks: frozenset[str]) -> dict[str, Stamp]:
    return remade_if_stale(campaign, lambda: stamps_around(campaign, blocks))
