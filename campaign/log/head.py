"""A campaign's head, the lock under which it moves, and long work that is done outside that lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.db import transaction

from campaign.models import Campaign
from campaign.rules.refusals import Invalid

T = TypeVar("T")

FIELDS = ("head", "seal", "last_correction", "table_version", "private_versions", "story_length", "projection_version")
TRIES_WITHOUT_THE_LOCK = 2


class Overtaken(Exception):
    """Someone else has changed what this work rested on, so it must be done again."""


def refresh(campaign: Campaign, *, lock: bool = False) -> None:
    row = Campaign.with_arriving.filter(pk=campaign.pk)
    # SQLite ignores this. There the transaction itself is the lock, since each begins IMMEDIATE.
    found = (row.select_for_update(no_key=True) if lock else row).values(*FIELDS)
    if not found:
        raise Invalid("This campaign has been deleted.")
    vars(campaign).update(found[0])


def save(campaign: Campaign) -> None:
    Campaign.with_arriving.filter(pk=campaign.pk).update(**{field: getattr(campaign, field) for field in FIELDS})


@contextmanager
def locked(campaign: Campaign) -> Iterator[None]:
    """A transaction in which nobody else writes to this campaign, with `campaign` up to date."""
    with transaction.atomic():
        refresh(campaign, lock=True)
        yield


def until_done(campaign: Campaign, attempt: Callable[[], T]) -> T:
    """Run `attempt`, and again if it raises `Overtaken`. The last try holds the lock, so nobody can overtake it."""
    for _ in range(TRIES_WITHOUT_THE_LOCK):
        with suppress(Overtaken):
            return attempt()
        refresh(campaign)
    with locked(campaign):
        return attempt()


def check_uncorrected(campaign: Campaign, since: Campaign) -> None:
    """Later play changes nothing that was read of the story, but a correction may have. Refresh `campaign` first."""
    if campaign.last_correction != since.last_correction:
        raise Overtaken
