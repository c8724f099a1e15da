"""Noticing news and delivering it. The ledger knows nothing of this, so play never waits for Discord."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import IntegrityError
from django.db.models import F, QuerySet
from django.utils import timezone

from campaign.jobs import runner
from campaign.jobs.models import Job
from campaign.jobs.queue import Retry, at_shutdown, bring_forward, task, watcher
from campaign.rules.actor import ONLOOKER
from campaign.viewer import Viewer
from tracker.discord import client, messages
from tracker.discord.messages import NOT_KEPT, Message, extra_message, next_message, standing_message, with_age
from tracker.discord.models import Post, Webhook
from tracker.discord.webhooks import deliver_soon, revise_soon, update_standing_soon

# Long enough for a flurry of taps to share one message, and for a slip to be undone before anyone reads it.
SETTLING_SECONDS = 5
# Discord rations edits to a message that is over an hour old.
BETWEEN_STANDING_EDITS = timedelta(minutes=1)
LONGEST_BACKOFF_SECONDS = 600
SECONDS_TO_FLUSH = 10


@watcher
def look_for_news() -> None:
    """By `table_version`, so that not even the timing of a message tells of a secret."""
    live = Webhook.objects.filter(gone=False).select_related("campaign")
    for webhook in live.exclude(seen_version=F("campaign__table_version"), extra=""):
        deliver_soon(webhook, SETTLING_SECONDS)
    for webhook in live.filter(pk__in=Post.objects.filter(outdated_at__isnull=False).values("webhook")):
        revise_soon(webhook)
    for webhook in live.exclude(standing=False, standing_id="").exclude(standing_version=F("campaign__table_version")):
        quiet_for = timezone.now() - webhook.standing_at if webhook.standing_at else BETWEEN_STANDING_EDITS
        update_standing_soon(webhook, max((BETWEEN_STANDING_EDITS - quiet_for).total_seconds(), 0))


@at_shutdown
def flush() -> None:
    """A laptop that is shut stays so all week, so whatever is waiting gets one try now."""
    deadline = time.monotonic() + SECONDS_TO_FLUSH
    tried: set[UUID] = set()
    while time.monotonic() < deadline:
        look_for_news()
        waiting = Job.objects.unfinished().filter(task__startswith="discord").exclude(id__in=tried)
        if (job := waiting.order_by("task").first()) is None:
            return
        with runner.holding(job.id) as is_idle:
            pass
        if is_idle:
            tried.add(job.id)
            bring_forward(job)
            runner.run(job.id)
        else:
            time.sleep(0.1)


@task("discord")
def deliver(job: Job) -> None:
    """Each message is written just before it is sent, from what every player may see at that moment."""
    live = _webhook_of(job)
    while webhook := live.first():
        viewer = Viewer.of(webhook.campaign, ONLOOKER)
        messages.mark_outdated(webhook, viewer)
        if webhook.extra:
            _send(webhook, extra_message(viewer, webhook.extra))
            live.filter(extra=webhook.extra).update(extra="")
        elif webhook.posted_to < webhook.campaign.head:
            is_posted = partial(messages.renew_recap, webhook)
            message, through = next_message(viewer, webhook.posts, webhook.posted_to, is_posted)
            _send(webhook, message)
            webhook.change(posted_to=through)
        else:
            webhook.change(seen_version=webhook.campaign.table_version)
            return


@task("discord-revise")
def revise(job: Job) -> None:
    live = _webhook_of(job)
    for post, message in messages.revisions(webhook) if (webhook := live.first()) else ():
        if message.content != post.content:
            if not (webhook := live.first()):
                return
            with _calling(webhook):
                messages.rewrite(post, _edit_or_delete(webhook, post, message))
        messages.settle(post)


@task("discord-standing")
def update_standing(job: Job) -> None:
    """One that is no longer wanted is emptied, since it could not follow a correction or a new secret."""
    if webhook := _webhook_of(job).exclude(standing=False, standing_id="").first():
        text = standing_message(Viewer.of(webhook.campaign, ONLOOKER)) if webhook.standing else NOT_KEPT
        if text != webhook.standing_text:
            with _calling(webhook):
                message = _edit_or_post(webhook, with_age(text))
                webhook.change(standing_id=message, standing_text=text, standing_at=timezone.now())
        webhook.change(standing_version=webhook.campaign.table_version)


def _webhook_of(job: Job) -> QuerySet[Webhook]:
    """Empty once it is disconnected or gone."""
    return Webhook.objects.select_related("campaign").filter(pk=job.arguments["webhook"], gone=False)


def _edit_or_delete(webhook: Webhook, post: Post, message: Message) -> Message:
    """Gives what is now in the channel."""
    try:
        if message.content:
            client.edit(webhook.address, post.discord_id, message.content)
        else:
            client.delete(webhook.address, post.discord_id)
    except client.Deleted:
        return Message("")
    return message


def _edit_or_post(webhook: Webhook, content: str) -> str:
    if webhook.standing_id:
        with suppress(client.Deleted):
            client.edit(webhook.address, webhook.standing_id, content)
            return webhook.standing_id
        # Discord blocks callers who keep asking for what is gone, so this is not left until the new one is up.
        webhook.change(standing_id="")
    return client.post(webhook.address, content) if webhook.standing else ""


def _send(webhook: Webhook, message: Message) -> None:
    if message.content:
        with _calling(webhook):
            if (discord_id := client.post(webhook.address, message.content)) and message.parts:
                with suppress(IntegrityError):  # The GM has just disconnected it.
                    webhook.posted.create(discord_id=discord_id, parts=message.parts, content=message.content)


@contextmanager
def _calling(webhook: Webhook) -> Iterator[None]:
    """Notes how a call went, and is left once there is no more to be done about its message."""
    if webhook.paused_until and (pause := (webhook.paused_until - timezone.now()).total_seconds()) > 0:
        raise Retry(pause)
    failed = {"failures": webhook.failures + 1, "tried_at": timezone.now()}
    try:
        yield
    except client.Gone:
        status = "Discord no longer knows this webhook, so posting has stopped. Connect a new one."
        webhook.change(gone=True, token="", extra="", status=status, **failed)
    except client.Rejected as rejection:
        webhook.change(status=rejection.reason, **failed)
    except client.NotNow as delay:
        until = timezone.now() + timedelta(seconds=delay.seconds) if delay.seconds and not delay.only_edits else None
        webhook.change(status=f"{delay.reason} The message will be sent again.", paused_until=until, **failed)
        backoff = min(5 * 2**webhook.failures, LONGEST_BACKOFF_SECONDS)
        raise Retry(backoff if delay.seconds is None else delay.seconds) from None
    else:
        webhook.change(status="The last message was delivered.", failures=0, tried_at=timezone.now())
