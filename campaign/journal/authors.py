"""What someone has written themselves, and whether it is still theirs to take back."""

from collections.abc import Sequence

from campaign.log.codec import decode_correction
from campaign.log.entries import entry_called
from campaign.models import Campaign
from campaign.projections import lines
from campaign.rules.actor import Actor
from campaign.rules.values import UNSTORABLE


def has_written(campaign: Campaign, actor: Actor, uid: str) -> bool:
    return campaign.entries.filter(uid=uid, author=actor.id).exists()


def written_among(campaign: Campaign, actor: Actor, uids: Sequence[str]) -> list[str]:
    """In the order of writing, and corrections too, which the journal has no line for."""
    own = campaign.entries.filter(uid__in=[uid for uid in uids if not UNSTORABLE.search(uid)], author=actor.id)
    return [uid for _, uid in sorted(own.values_list("position", "uid"))]


def latest_by(campaign: Campaign, actor: Actor) -> str | None:
    own = campaign.entries.filter(author=actor.id, gm_only=False).order_by("-position")
    return own.values_list("uid", flat=True).first()


def is_ruled_on(campaign: Campaign, actor: Actor, uid: str) -> bool:
    """Whether someone else has corrected the line that this entry began or concerns, as far as the table can see."""
    line = lines.line_called(campaign, uid)
    if line is None and (entry := entry_called(campaign, uid)) and entry.correction:
        line = lines.line_called(campaign, decode_correction(entry.correction, entry.position).targets[0])
    if line is None or line.gm_only or not line.history:
        return False
    by_others = campaign.entries.filter(position__in=line.positions[1:]).exclude(author=actor.id)
    # An amendment made while the entry was hidden counts too, since it is what the table now reads.
    return by_others.filter(gm_only=False).exists() or by_others.exclude(play="").exists()


def undoable_by(campaign: Campaign, actor: Actor) -> str | None:
    """The one entry that a player may undo, if there is one."""
    latest = latest_by(campaign, actor)
    return latest if latest and actor.may_record and not is_ruled_on(campaign, actor, latest) else None
