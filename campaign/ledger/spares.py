"""Most of what a long correction writes is snapshots that nothing needs. They go in once the lock has been let go."""

import time
from copy import copy

from django.db import connection, transaction

from campaign.log import head
from campaign.models import Campaign
from campaign.projections import lines
from campaign.projections.projector import Projector

AT_A_TIME = 200
PAUSE = 0.02
"""Seconds. SQLite keeps no queue for its lock, so another writer gets in only if it looks while that is free."""


def put_off(campaign: Campaign, projector: Projector) -> dict[str, bytes]:
    """Gives the snapshots that are to be written now."""
    if len(projector.spare) <= AT_A_TIME:
        return projector.snapshots
    committed = copy(campaign)
    later = [(order, projector.snapshots[order]) for order in sorted(projector.spare, reverse=True)]
    transaction.on_commit(lambda: _write(committed, later), robust=True)
    return {order: data for order, data in projector.snapshots.items() if order not in projector.spare}


def _write(campaign: Campaign, snapshots: list[tuple[str, bytes]]) -> None:
    last_correction = campaign.last_correction
    for start in range(0, len(snapshots), AT_A_TIME):
        if connection.vendor == "sqlite":
            time.sleep(PAUSE)
        some = dict(snapshots[start : start + AT_A_TIME])
        with head.locked(campaign):
            if campaign.last_correction != last_correction:
                return
            campaign.snapshots.filter(order__in=some).delete()  # A rebuild may have come first.
            lines.add(campaign, [], some)
