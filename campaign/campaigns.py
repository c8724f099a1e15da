"""Making, finding and deleting campaigns."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, IntegrityError, transaction
from django.utils import timezone
from django.utils.text import slugify

from campaign import projections
from campaign.log import head
from campaign.models import Campaign, Entry
from campaign.rules.fields import Field
from campaign.rules.game import get_game
from campaign.rules.names import fold
from campaign.rules.parsing import clean
from campaign.rules.prose import listed
from campaign.rules.refusals import UNSTORABLE, Invalid, did_you_mean, quoted

LONGEST_ARRIVAL = timedelta(days=1)
_NAME = Field("name", "name", "Name", required=True, default=None)


def clean_name(name: str) -> str:
    return str(clean(_NAME, name))


def create_campaign(name: str, game: str) -> Campaign:
    """Names may repeat, since refusing one would tell a GM what other tables call theirs."""
    campaign = Campaign(name=clean_name(name), game=get_game(game).key, projection_version=projections.VERSION)
    open_campaign(campaign)
    return campaign


@contextmanager
def arriving(name: str, game: str) -> Iterator[Campaign]:
    """A campaign to fill in as many transactions as it takes. Nobody can find it until `open_campaign`."""
    for abandoned in Campaign.with_arriving.filter(game="", created_at__lt=timezone.now() - LONGEST_ARRIVAL):
        delete_campaign(abandoned)
    name, game = clean_name(name), get_game(game).key
    campaign = Campaign.with_arriving.create(name=name, game="", slug=secrets.token_hex(16))
    campaign.game = game
    try:
        yield campaign
    except BaseException:
        with suppress(DatabaseError):  # Then it is left for a later sweep, and the first error is the one to tell.
            delete_campaign(campaign)
        raise


def open_campaign(campaign: Campaign) -> None:
    """Save it under an address of its own."""
    campaign.slug = stem = slugify(fold(campaign.name))[:60].strip("-_") or "campaign"
    while True:
        try:
            with transaction.atomic():
                return campaign.save()
        except IntegrityError:
            campaign.slug = f"{stem}-{secrets.token_hex(2)}"


def campaigns_called(name: str) -> list[Campaign]:
    wanted = fold(name)
    return [campaign for campaign in Campaign.objects.order_by("pk") if fold(campaign.name) == wanted]


def find_campaign(name: str) -> Campaign:
    """By name, or by the short name in its address."""
    name = UNSTORABLE.sub("\ufffd", name)
    found = campaigns_called(name)
    if len(found) == 1:
        return found[0]
    if campaign := Campaign.objects.filter(slug=name).first():
        return campaign
    if found:
        slugs = listed((campaign.slug for campaign in found), "or")
        raise Invalid(f"Several campaigns are called {quoted(name)}. Name the one that you mean: {slugs}.")
    hint = did_you_mean(name[:200], Campaign.objects.values_list("name", flat=True))
    raise Invalid(f"There is no campaign called {quoted(name)}.{hint}")


def one_or_all(name: str | None) -> list[Campaign]:
    return list(Campaign.objects.order_by("pk")) if name is None else [find_campaign(name)]


def delete_campaign(campaign: Campaign) -> None:
    """The campaign goes first, since only then does the database let its entries go."""
    with head.locked(campaign):
        Campaign.with_arriving.filter(pk=campaign.pk).delete()
        Entry.objects.filter(campaign_id=campaign.pk).delete()
