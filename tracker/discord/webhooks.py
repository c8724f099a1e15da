"""Connecting a webhook, and asking for its deliveries."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from campaign.jobs.models import Job
from campaign.jobs.queue import bring_forward, enqueue
from campaign.models import Campaign
from tracker.discord.address import Address
from tracker.discord.models import Extra, Posts, Webhook


def connect(campaign: Campaign, address: Address, posts: Posts, *, standing: bool = False) -> Webhook:
    """It replaces any other, and posts nothing from before now."""
    with transaction.atomic():
        head, version = Campaign.objects.select_for_update().values_list("head", "table_version").get(pk=campaign.pk)
        Webhook.objects.filter(campaign=campaign).delete()
        webhook = Webhook.objects.create(
            campaign=campaign,
            discord_id=address.id,
            token=address.token,
            thread=address.thread,
            posts=posts,
            posted_to=head,
            checked_to=head,
            seen_version=version,
        )
        choose(campaign, standing=standing)
    return webhook


def choose(campaign: Campaign, **choices: object) -> None:
    """Asking for the standing message has it checked at once, since it may have been deleted meanwhile."""
    for webhook in Webhook.objects.filter(campaign=campaign, gone=False):
        webhook.change(**choices)
        if choices.get("standing"):
            webhook.change(standing_text="", standing_version=None)
            bring_forward(update_standing_soon(webhook))
        elif "standing" in choices:
            webhook.change(standing_version=None)


def ask_for(campaign: Campaign, extra: Extra) -> None:
    """It cuts short a wait of our own, since the GM may have mended the cause, but not one that Discord asked for."""
    for webhook in Webhook.objects.filter(campaign=campaign, gone=False):
        webhook.change(extra=extra)
        bring_forward(deliver_soon(webhook), to=webhook.paused_until)


def next_try(webhook: Webhook) -> datetime | None:
    """When the delivery that is waiting will be tried, if that is not at once."""
    waiting = Job.objects.unfinished().filter(task="discord", key=str(webhook.pk), run_at__gt=timezone.now())
    return waiting.values_list("run_at", flat=True).first()


def deliver_soon(webhook: Webhook, delay: float = 0) -> Job:
    """A webhook has one job at a time, which keeps its messages in order and all of them behind any rate limit."""
    return enqueue("discord", {"webhook": webhook.pk}, campaign=webhook.campaign, key=str(webhook.pk), delay=delay)


def update_standing_soon(webhook: Webhook, delay: float = 0) -> Job:
    """A job of its own, so that a limit on edits holds no news back."""
    arguments = {"webhook": webhook.pk}
    return enqueue("discord-standing", arguments, campaign=webhook.campaign, key=str(webhook.pk), delay=delay)


def revise_soon(webhook: Webhook) -> Job:
    """Also a job of its own, for the same reason."""
    return enqueue("discord-revise", {"webhook": webhook.pk}, campaign=webhook.campaign, key=str(webhook.pk))
