"""The states at any point of the story: a snapshot, and the few lines after it."""

import threading
from typing import Any

from cachetools import LRUCache
from django.db import transaction

from campaign import projections
from campaign.log.codec import codec_of
from campaign.log.head import Overtaken, until_done
from campaign.log.story import START, order_of
from campaign.models import Campaign
from campaign.projections import lines, snapshots
from campaign.projections.rebuild import remade_if_stale
from campaign.projections.snapshots import Stale, States

CACHED_NAMES = 20_000
"""A state grows with its names and pages, so the cache is bounded by those. A campaign counts for 50 more,
and one that is larger than the whole cache has it to itself."""

_cache: LRUCache[int, tuple[str, States[Any]]] = LRUCache(
    CACHED_NAMES, lambda kept: min(CACHED_NAMES, 50 + len(kept[1].gm.names) + len(kept[1].gm.pages))
)
_cache_lock = threading.Lock()


def present(campaign: Campaign) -> States[Any]:
    """The states at the campaign's head. They are shared, so copy them before changing them."""
    with _cache_lock:
        seal, states = _cache.get(campaign.pk, (None, None))
    if states is None or seal != campaign.seal:
        states = states_through(campaign, None)
        remember(campaign, states)
    return states


def remember(campaign: Campaign, states: States[Any]) -> None:
    key, kept = campaign.pk, (campaign.seal, states)

    def publish() -> None:
        with _cache_lock:
            _cache[key] = kept

    # An empty campaign has no seal, so nothing would tell its state from that of another with the same id.
    if campaign.seal:
        transaction.on_commit(publish)


def states_through(campaign: Campaign, order: str | None) -> States[Any]:
    """The states after the line at `order`, or at the head. Projections that prove stale are remade first."""
    return remade_if_stale(campaign, lambda: until_done(campaign, lambda: _read(campaign, order)))


def _read(campaign: Campaign, order: str | None) -> States[Any]:
    codec, through = codec_of(campaign), order_of(campaign.head) if order is None else order
    earlier = campaign.snapshots.filter(order__lte=through).order_by("-order")
    after, snapshot = earlier.values_list("order", "data").first() or (START, None)
    since = lines.between(campaign, after, through)[: snapshots.SNAPSHOT_EVERY]
    rows = list(since.values_list("version", "gm_only", "retracted", lines.of_its_entry("events")))
    # Later play changes nothing that was just read, but a correction may have.
    if not Campaign.with_arriving.filter(pk=campaign.pk, last_correction=campaign.last_correction).exists():
        raise Overtaken
    # That many lines after a snapshot show that the next is missing.
    if campaign.projection_version != projections.VERSION or len(rows) == snapshots.SNAPSHOT_EVERY:
        raise Stale
    states = States(codec.game.state()) if snapshot is None else snapshots.unpack(codec.game, bytes(snapshot))
    for version, gm_only, retracted, events in rows:
        states.advance(() if retracted else codec.events(events, version), gm_only=gm_only)
    if order is None and states.length != campaign.story_length:
        raise Stale
    return states
