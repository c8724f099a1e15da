"""Connecting a webhook, and asking for its deliveries."""

from django.db import transaction

from campaign.jobs.queue import enqueue
from campaign.models import Campaign
from tracker.discord.address import Address
from tracker.discord.models import Extra, Posts, Webhook


def connect(campaign: Campaign, address: Address, posts: Posts) -> Webhook:
    """It replaces any other, and posts nothing from before now."""
    with transaction.atomic():
        head, version = Campaign.objects.select_for_update().values_list("head", "table_version").get(pk=campaign.pk)
        Webhook.objects.filter(campaign=campaign).delete()
        return Webhook.objects.create(
            campaign=campaign,
            discord_id=address.id,
            token=address.token,
            thread=address.thread,
            posts=posts,
            posted_to=head,
            seen_version=version,
        )


def ask_for(campaign: Campaign, extra: Extra) -> None:
    for webhook in Webhook.objects.filter(campaign=campaign, gone=False):
        webhook.change(extra=extra)
        deliver_soon(webhook)


def deliver_soon(webhook: Webhook, delay: float = 0) -> None:
    """A webhook has one job at a time, which keeps its messages in order and all of them behind any rate limit."""
    enqueue("discord", {"webhook": webhook.pk}, campaign=webhook.campaign, key=str(webhook.pk), delay=delay)
