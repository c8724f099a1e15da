"""A fifth of a long correction's work would be snapshots that nothing needs. A background job makes them afterwards."""

import time
from copy import copy

from django.db import connection

from campaign.jobs.queue import enqueue
from campaign.log import head
from campaign.log.codec import codec_of
from campaign.log.retrying import check_uncorrected
from campaign.log.story import order_of
from campaign.models import Campaign
from campaign.projections import lines
from campaign.projections.projector import Projector, is_spare
from campaign.projections.snapshots import pack
from campaign.projections.states import states_through

TASK = "spare-snapshots"
LONG = 5000
"""Lines. A correction that tells more than this again makes no spare snapshots."""
AT_A_TIME = 200
"""The most that are written under the lock."""
PAUSE = 0.02
"""Seconds. SQLite keeps no queue for its lock, so another writer gets in only if it looks while that is free."""


def put_off(campaign: Campaign, projector: Projector) -> dict[str, bytes]:
    """Gives the snapshots that are to be written now."""
    if len(projector.spare) <= AT_A_TIME and projector.spare <= projector.snapshots.keys():
        return projector.snapshots
    enqueue(TASK, {"after": lines.order_before(campaign, min(projector.spare))}, campaign=campaign)
    return {order: data for order, data in projector.snapshots.items() if order not in projector.spare}


def make(campaign: Campaign, after: str) -> None:
    """For the story after that order. Raises `Overtaken` if it is corrected meanwhile."""
    states, codec = states_through(campaign, after), codec_of(campaign)
    began = copy(campaign)
    for chunk in lines.in_chunks(began, after, order_of(began.head), LONG):
        made = {}
        for line in chunk:
            states.advance(() if line.retracted else codec.events(line.events, line.version), gm_only=line.gm_only)
            if is_spare(states):
                made[line.order] = pack(states)
        with head.locked(campaign):
            check_uncorrected(campaign, began)
            campaign.snapshots.filter(order__in=made).delete()  # A rebuild may have come first.
            lines.add(campaign, [], made)
        if connection.vendor == "sqlite":
            time.sleep(PAUSE)
