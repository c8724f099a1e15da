"""A campaign's head, and the lock under which it moves."""

from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter

from django.db import connection, transaction

from campaign.log import sql
from campaign.models import Campaign
from campaign.rules.refusals import Invalid

FIELDS = ("head", "seal", "last_correction", "table_version", "story_length", "projection_version")

_READ = sql.Prepared(f"SELECT {', '.join(FIELDS)} FROM campaign_campaign WHERE id = %s")
_READ_AND_LOCK = sql.Prepared(f"{_READ} FOR NO KEY UPDATE")
_WRITE = sql.Prepared(f"UPDATE campaign_campaign SET {', '.join(f'{field} = %s' for field in FIELDS)} WHERE id = %s")
_values = attrgetter(*FIELDS, "pk")


def refresh(campaign: Campaign, *, lock: bool = False) -> None:
    # On SQLite the transaction itself is the lock, since each begins IMMEDIATE.
    rows = sql.select(_READ_AND_LOCK if lock and connection.features.has_select_for_update else _READ, campaign.pk)
    if not rows:
        raise Invalid("This campaign has been deleted.")
    for field, value in zip(FIELDS, rows[0], strict=True):
        setattr(campaign, field, value)


def save(campaign: Campaign) -> None:
    sql.execute(_WRITE, *_values(campaign))


@contextmanager
def locked(campaign: Campaign) -> Iterator[None]:
    """A transaction in which nobody else writes to this campaign, with `campaign` up to date."""
    with transaction.atomic():
        refresh(campaign, lock=True)
        yield
