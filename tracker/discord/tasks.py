"""Noticing news and delivering it. The ledger knows nothing of this, so play never waits for Discord."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import IntegrityError
from django.db.models import F, QuerySet
from django.utils import timezone

from campaign.items import JournalItem
from campaign.jobs import runner
from campaign.jobs.models import Job
from campaign.jobs.queue import Retry, at_shutdown, bring_forward, task, watcher
from campaign.rules.actor import ONLOOKER
from campaign.viewer import Viewer
from tracker.discord import client, messages
from tracker.discord.messages import NOT_KEPT, RECAP, Message, Part
from tracker.discord.models import Post, Webhook
from tracker.discord.webhooks import DELIVER, REVISE, UPDATE_STANDING, schedule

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
        schedule(DELIVER, webhook, SETTLING_SECONDS)
    for webhook in live.filter(pk__in=Post.objects.filter(outdated_at__isnull=False).values("webhook")):
        schedule(REVISE, webhook)
    for webhook in live.exclude(standing=False, standing_id="").exclude(standing_version=F("campaign__table_version")):
        quiet_for = timezone.now() - webhook.standing_at if webhook.standing_at else BETWEEN_STANDING_EDITS
        schedule(UPDATE_STANDING, webhook, max((BETWEEN_STANDING_EDITS - quiet_for).total_seconds(), 0))


@at_shutdown
def flush() -> None:
    """A laptop that is shut stays so all week, so whatever is waiting gets one try now."""
    deadline = time.monotonic() + SECONDS_TO_FLUSH
    tried: set[UUID] = set()
    while time.monotonic() < deadline:
        look_for_news()
        waiting = Job.objects.unfinished().filter(task__in=[DELIVER, REVISE, UPDATE_STANDING]).exclude(id__in=tried)
        if (job := waiting.order_by("task").first()) is None:
            return
        if runner.is_running(job.id):
            time.sleep(0.1)
        else:
            tried.add(job.id)
            bring_forward(job)
            runner.run(job.id)


@task(DELIVER)
def deliver(job: Job) -> None:
    """Each message is written just before it is sent, from what every player may see at that moment."""
    live = _webhook_of(job)
    while webhook := live.first():
        viewer = Viewer.of(webhook.campaign, ONLOOKER)
        _mark_outdated(webhook, viewer)
        if webhook.extra:
            _send(webhook, messages.extra_message(viewer, webhook.extra))
            live.filter(extra=webhook.extra).update(extra="")
        elif webhook.posted_to < webhook.campaign.head:
            # A recap that was posted early is brought up to date, and not posted again.
            is_posted = partial(_outdate, webhook)
            message, through = messages.next_message(viewer, webhook.posts, webhook.posted_to, is_posted)
            _send(webhook, message)
            webhook.change(posted_to=through)
        else:
            webhook.change(seen_version=webhook.campaign.table_version)
            return


@task(REVISE)
def revise(job: Job) -> None:
    live = _webhook_of(job)
    outdated = list(Post.objects.filter(webhook__in=live).exclude(outdated_at=None).order_by("-pk"))
    if not (webhook := live.first()):  # Only now, so that its campaign has whatever outdated them.
        return
    viewer = Viewer.of(webhook.campaign, ONLOOKER)
    revisions = [(post, messages.retold(viewer, [Part(*each) for each in post.parts])) for post in outdated]
    # Discord rations edits, so those that lose a part come first.
    for post, message in sorted(revisions, key=lambda pair: len(pair[0].parts) == len(pair[1].parts)):
        stored = Post.objects.filter(pk=post.pk)
        if message.content != post.content:
            if not (webhook := live.first()):
                return
            with _calling(webhook):
                if client.change(webhook, post.discord_id, message.content):
                    stored.update(content=message.content, parts=message.parts)
                else:
                    stored.delete()
        # It stays outdated if it has been marked again meanwhile.
        stored.filter(outdated_at=post.outdated_at).update(outdated_at=None)


@task(UPDATE_STANDING)
def update_standing(job: Job) -> None:
    """One that is no longer wanted is emptied, since it could not follow a correction or a new secret."""
    if webhook := _webhook_of(job).exclude(standing=False, standing_id="").first():
        text = messages.standing_message(Viewer.of(webhook.campaign, ONLOOKER)) if webhook.standing else NOT_KEPT
        if text != webhook.standing_text:
            with _calling(webhook):
                message = _edit_or_post(webhook, messages.with_age(text))
                webhook.change(standing_id=message, standing_text=text, standing_at=timezone.now())
        webhook.change(standing_version=webhook.campaign.table_version)


def _webhook_of(job: Job) -> QuerySet[Webhook]:
    """Empty once it is disconnected or gone."""
    return Webhook.objects.select_related("campaign").filter(pk=job.arguments["webhook"], gone=False)


def _mark_outdated(webhook: Webhook, viewer: Viewer) -> None:
    """Of those marked, only the ones that would now read otherwise are edited."""
    head, corrected = viewer.campaign.head, viewer.corrected_since(webhook.checked_to)
    visible = viewer.journal.among([*corrected]) if 0 < len(corrected) <= messages.LONGEST_BACKLOG else []
    if len(visible) < len(corrected) or any(map(_may_be_quoted, visible)) or not viewer.hidden.issubset(webhook.hidden):
        # Any message may name a place, or quote a thread or a deadline, that has now been hidden or reworded.
        webhook.posted.update(outdated_at=head)
    elif visible:
        _outdate(webhook, *(messages.recap_part(item.filed_under) for item in visible), entries=corrected)
    webhook.change(checked_to=head, hidden=sorted(viewer.hidden))


def _may_be_quoted(item: JournalItem) -> bool:
    """Whether other entries' sentences may repeat a name or words that were typed in it."""
    return bool(item.thread if item.action == "note" else item.play.introduced or item.play.texts())


def _outdate(webhook: Webhook, *recaps: Part, entries: Collection[str] = ()) -> bool:
    """Marks the posts that tell of any of these, and says whether there are some."""

    def is_meant(part: Part) -> bool:
        return part in recaps if part.kind == RECAP else part.about in entries

    posts = webhook.posted.values_list("pk", "parts")
    telling = [pk for pk, parts in posts if any(is_meant(Part(*each)) for each in parts)]
    return bool(webhook.posted.filter(pk__in=telling).update(outdated_at=webhook.campaign.head))


def _edit_or_post(webhook: Webhook, content: str) -> str:
    if webhook.standing_id:
        if client.change(webhook, webhook.standing_id, content):
            return webhook.standing_id
        # Discord blocks callers who keep asking for what is gone, so this is not left until the new one is up.
        webhook.change(standing_id="")
    return client.post(webhook, content) if webhook.standing else ""


def _send(webhook: Webhook, message: Message) -> None:
    if message.content:
        with _calling(webhook):
            if (discord_id := client.post(webhook, message.content)) and message.parts:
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
        webhook.change(status=str(rejection), **failed)
    except client.NotNow as delay:
        until = timezone.now() + timedelta(seconds=delay.seconds) if delay.seconds and not delay.only_edits else None
        webhook.change(status=f"{delay.reason} The message will be sent again.", paused_until=until, **failed)
        backoff = min(5 * 2**webhook.failures, LONGEST_BACKOFF_SECONDS)
        raise Retry(backoff if delay.seconds is None else delay.seconds) from None
    else:
        webhook.change(status="The last message was delivered.", failures=0, tried_at=timezone.now())
