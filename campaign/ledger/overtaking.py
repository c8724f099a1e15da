"""A long import is too slow to play again under the lock, and at a busy table it would always come to that.

So one that ordinary play has overtaken goes into the story where it began, as if it had been the quicker. Taking one
back, or restoring it, likewise keeps its work, and tells only that play.
"""

from copy import copy

from campaign.ledger import correcting
from campaign.ledger.disputes import Dispute
from campaign.ledger.revision import Revision
from campaign.log.retrying import Overtaken
from campaign.log.story import StoryLine, order_of
from campaign.models import Campaign
from campaign.projections import lines
from campaign.projections.states import present, states_through
from campaign.rules.actor import Actor
from campaign.rules.refusals import Refusal

LONG = 300
"""Entries. Fewer are played again in about a quarter of a second."""


def check_only_played_since(campaign: Campaign, position: int) -> None:
    """Raises `Overtaken` if anything since has been corrected, imported or named, or a session has begun."""
    if position == campaign.head:
        return
    if campaign.last_correction > position or campaign.entries.filter(position__gt=position).exclude(batch="").exists():
        raise Overtaken
    then, now = states_through(copy(campaign), order_of(position)).gm, present(campaign).gm
    if (then.session, then.names) != (now.session, now.names):
        raise Overtaken


def catch_up(overtaken: Revision) -> None:
    """For the correction of a whole import. Call under the lock. Raises `Overtaken` if it sways the play since."""
    _played_since(overtaken)
    if any(was.difference != line.difference for was, line in overtaken.move_to_the_head()):
        raise Overtaken


def put_ahead(overtaken: Revision, actor: Actor, disputes: list[Dispute]) -> Revision:
    """Call under the lock. Raises `Overtaken` if that would dispute anything more."""
    since, revision = _played_since(overtaken), Revision(overtaken.campaign)
    try:
        correcting.aim_before(revision, actor, (overtaken.targets or since)[0].uid)
        revision.take_over(overtaken)
        if correcting.finish_inserting(revision, actor, {}) == disputes:
            return revision
    except Refusal:
        pass
    raise Overtaken


def _played_since(overtaken: Revision) -> list[StoryLine]:
    campaign, base = overtaken.campaign, overtaken.base
    check_only_played_since(campaign, base.head)
    since = [*lines.lines_between(campaign, order_of(base.head), lines.END)]
    if not since or {line.uid for line in since} & {entry.uid for entry in overtaken.entries}:
        raise Overtaken
    return since
