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
from campaign.projections.lines import STANDING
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
    through = order_of(campaign.head) if order is None else order
    states = read_from_a_snapshot(campaign, through, through, SNAPSHOT_EVERY)
    if order is None and (states.length != campaign.story_length or not index.is_there(campaign)):
        raise Stale
    return states


def read_from_a_snapshot(campaign: Campaign, no_later_than: str, through: str, too_many: int) -> States[Any]:
    """To find `too_many` lines after the snapshot shows that one is missing."""
    codec, key = codec_of(campaign), campaign.pk
    found = sql.select(_SINCE_A_SNAPSHOT, key, no_later_than, key, key, key, no_later_than, through, too_many)
    if not found:
        raise Overtaken  # By its deletion, which the next try reports.
    (snapshot, last_correction, *_), rows = found[0], found[1:]
    # Later play changes nothing that was just read, but a correction may have.
    if campaign.last_correction != last_correction:
        raise Overtaken
    if campaign.projection_version != projections.VERSION or len(rows) == too_many:
        raise Stale
    states = States(codec.game.state()) if snapshot is None else unpack(codec.game, snapshot)
    for _, version, gm_only, retracted, events in rows:
        states.advance(() if retracted else codec.events(events, version), gm_only=gm_only)
    return states


# It is looked up twice. Named in a WITH, it would cost SQLite a temporary table, and a past state twice the time.
_LATEST = 'FROM campaign_snapshot WHERE campaign_id = %s AND "order" <= %s ORDER BY "order" DESC LIMIT 1'
# A row for the campaign and its snapshot, and then one for each line since. Both databases keep that order.
_SINCE_A_SNAPSHOT = sql.Prepared(f"""
    SELECT (SELECT data {_LATEST}), last_correction, NULL, NULL, NULL FROM campaign_campaign WHERE id = %s
    UNION ALL SELECT * FROM (
        SELECT CAST(NULL AS bytea), l.version, l.gm_only, l.retracted, e.events FROM {STANDING}
        WHERE l.campaign_id = %s AND l."order" > COALESCE((SELECT "order" {_LATEST}), '') AND l."order" <= %s
        ORDER BY l."order" LIMIT %s
    ) since
""")
