"""The news that is already in the channel, and which of it a correction or a new secret has outdated."""

from collections.abc import Collection

from campaign.rules.actor import ONLOOKER
from campaign.viewer import Viewer
from tracker.discord.messages import LONGEST_BACKLOG, RECAP, Message, Part, recap_part, retold
from tracker.discord.models import Post, Webhook


def mark_outdated(webhook: Webhook, viewer: Viewer) -> None:
    """Of those marked, only the ones that would now read otherwise are edited."""
    head, corrected = viewer.campaign.head, viewer.corrected_since(webhook.checked_to)
    visible = viewer.journal.among([*corrected]) if 0 < len(corrected) <= LONGEST_BACKLOG else []
    if len(visible) < len(corrected) or not viewer.hidden.issubset(webhook.hidden):
        # Any message may name a place, or quote a thread or a deadline, that has now been hidden.
        webhook.posted.update(outdated_at=head)
    elif visible:
        recaps = [recap_part(item.session) for item in visible]
        webhook.posted.filter(pk__in=_telling_of(webhook, recaps, corrected)).update(outdated_at=head)
    webhook.change(checked_to=head, hidden=sorted(viewer.hidden))


def renew_recap(webhook: Webhook, recap: Part) -> bool:
    """Has a recap that was posted early brought up to date, and says whether there is one."""
    telling = webhook.posted.filter(pk__in=_telling_of(webhook, [recap]))
    return bool(telling.update(outdated_at=webhook.campaign.head))


def revisions(webhook: Webhook) -> list[tuple[Post, Message]]:
    """Each outdated post, and how it should read. Discord rations edits, so those that lose a part come first."""
    outdated = list(webhook.posted.exclude(outdated_at=None).order_by("-pk"))
    webhook.campaign.refresh_from_db()  # Only now, so that it has whatever outdated them.
    viewer = Viewer.of(webhook.campaign, ONLOOKER)
    pairs = [(post, retold(viewer, [Part(*each) for each in post.parts])) for post in outdated]
    return sorted(pairs, key=lambda pair: len(pair[0].parts) == len(pair[1].parts))


def settle(post: Post) -> None:
    """It stays outdated if it has been marked again meanwhile."""
    Post.objects.filter(pk=post.pk, outdated_at=post.outdated_at).update(outdated_at=None)


def rewrite(post: Post, message: Message) -> None:
    same = Post.objects.filter(pk=post.pk)
    if message.content:
        same.update(content=message.content, parts=message.parts)
    else:
        same.delete()


def _telling_of(webhook: Webhook, recaps: Collection[Part], entries: Collection[str] = ()) -> list[int]:
    def is_meant(part: Part) -> bool:
        return part in recaps if part.kind == RECAP else part.about in entries

    return [
        pk for pk, parts in webhook.posted.values_list("pk", "parts") if any(is_meant(Part(*each)) for each in parts)
    ]
