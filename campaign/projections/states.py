"""The states at any point of the story: a snapshot, and the few lines after it."""

import threading
from typing import Any

from cachetools import LRUCache
from django.db import transaction

from campaign import projections
from campaign.log import sql
from campaign.log.codec import codec_of
from campaign.log.retrying import Overtaken, until_done
from campaign.log.story import order_of
from campaign.models import Campaign
from campaign.projections import index
from campaign.projections.lines import STANDING, START
from campaign.projections.rebuilding import remade_if_stale
from campaign.projections.snapshots import SNAPSHOT_EVERY, Stale, States, unpack

CACHED_NAMES = 20_000
"""A state grows with its characters and places, so the cache is bounded by those. A campaign counts for 50 more."""

_cache: LRUCache[int, tuple[str, States[Any]]] = LRUCache(CACHED_NAMES, lambda kept: 50 + len(kept[1].gm.names))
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


folds_through = states_through  # As it was released.


def _read(campaign: Campaign, order: str | None) -> States[Any]:
    codec, through = codec_of(campaign), order_of(campaign.head) if order is None else order
    found = sql.select(_SNAPSHOT, through, campaign.pk)
    if not found:
        raise Overtaken  # By its deletion, which the next try reports.
    last_correction, after, snapshot = found[0]
    rows = sql.select(_EVENTS, campaign.pk, campaign.pk, after or START, through, SNAPSHOT_EVERY)
    # Later play changes nothing that was just read, but a correction may have.
    if campaign.last_correction != (rows[0][0] if rows else last_correction):
        raise Overtaken
    if campaign.projection_version != projections.VERSION or len(rows) == SNAPSHOT_EVERY:
        raise Stale
    states = unpack(codec.game, snapshot) if after else States(codec.game.state())
    for _, version, gm_only, retracted, events in rows:
        states.advance(() if retracted else codec.events(events, version), gm_only=gm_only)
    if order is None and (states.length != campaign.story_length or not index.is_there(campaign)):
        raise Stale
    return states


_SNAPSHOT = """
    SELECT c.last_correction, s."order", s.data FROM campaign_campaign c LEFT JOIN campaign_snapshot s
    ON s.campaign_id = c.id
    AND s."order" = (SELECT MAX("order") FROM campaign_snapshot WHERE campaign_id = c.id AND "order" <= %s)
    WHERE c.id = %s
"""
_EVENTS = f"""
    SELECT (SELECT last_correction FROM campaign_campaign WHERE id = %s), l.version, l.gm_only, l.retracted, e.events
    FROM {STANDING} WHERE l.campaign_id = %s AND l."order" > %s AND l."order" <= %s ORDER BY l."order" LIMIT %s
"""
