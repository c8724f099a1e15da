"""Connecting a webhook, and asking for its deliveries."""

import re
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from campaign.jobs.models import Job
from campaign.jobs.queue import bring_forward, enqueue
from campaign.models import Campaign
from tracker.discord.models import Extra, Posts, Webhook

# Edits are tasks of their own, so that a limit on those holds no news back.
DELIVER, REVISE, UPDATE_STANDING = "discord", "discord-revise", "discord-standing"

_ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?"
    r"/webhooks/(?P<discord_id>\d{15,22})/(?P<token>[\w-]{20,128})/?(?:\?thread_id=(?P<thread>\d{15,22}))?",
    re.ASCII | re.IGNORECASE,
)


def read_address(text: str) -> dict[str, str] | None:
    """The fields of a Webhook that it gives. Its host is not among them, so nothing typed decides which is called."""
    found = _ADDRESS.fullmatch(text.strip())
    return found.groupdict(default="") if found else None


def connect(campaign: Campaign, address: dict[str, str], posts: Posts, *, standing: bool = False) -> Webhook:
    """It replaces any other, and posts nothing from before now."""
    with transaction.atomic():
        head, version = Campaign.objects.select_for_update().values_list("head", "table_version").get(pk=campaign.pk)
        Webhook.objects.filter(campaign=campaign).delete()
        webhook = Webhook.objects.create(
            campaign=campaign, posts=posts, posted_to=head, checked_to=head, seen_version=version, **address
        )
        choose(campaign, standing=standing)
    return webhook


def choose(campaign: Campaign, **choices: object) -> None:
    """Asking for the standing message has it checked at once, since it may have been deleted meanwhile."""
    for webhook in Webhook.objects.filter(campaign=campaign, gone=False):
        webhook.change(**choices)
        if choices.get("standing"):
            webhook.change(standing_text="", standing_version=None)
            bring_forward(schedule(UPDATE_STANDING, webhook))
        elif "standing" in choices:
            webhook.change(standing_version=None)


def ask_for(campaign: Campaign, extra: Extra) -> None:
    """It cuts short a wait of our own, since the GM may have mended the cause, but not one that Discord asked for."""
    for webhook in Webhook.objects.filter(campaign=campaign, gone=False):
        webhook.change(extra=extra)
        bring_forward(schedule(DELIVER, webhook), to=webhook.paused_until)


def next_try(webhook: Webhook) -> datetime | None:
    """When the delivery that is waiting will be tried, if that is not at once."""
    waiting = Job.objects.unfinished().filter(task=DELIVER, key=str(webhook.pk), run_at__gt=timezone.now())
    return waiting.values_list("run_at", flat=True).first()


def schedule(task: str, webhook: Webhook, delay: float = 0) -> Job:
    """A webhook has one job of a task at a time, which keeps its messages in order and behind any rate limit."""
    return enqueue(task, {"webhook": webhook.pk}, campaign=webhook.campaign, key=str(webhook.pk), delay=delay)
