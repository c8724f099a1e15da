"""Whose view goes on paper or into a file. Those get handed round, so a GM's has secrets only if they are asked for."""

from typing import NamedTuple

from campaign.models import Campaign
from campaign.rules.actor import ONLOOKER
from campaign.viewer import Viewer
from tracker.accounts.models import Member, Role


class Audience(NamedTuple):
    viewer: Viewer
    title: str
    """For the head of what is handed out."""
    tag: str
    """For the name of a file."""


def audience_for(member: Member, *, secrets: bool) -> Audience:
    if not member.is_gm:
        return Audience(Viewer.of(member.campaign, member.actor), f"{member.name}’s copy", "")
    return with_secrets(Viewer.of(member.campaign, member.actor)) if secrets else for_the_players(member.campaign)


def with_secrets(gm: Viewer) -> Audience:
    return Audience(gm, "The GM’s copy, with secrets", "with-secrets")


def for_the_players(campaign: Campaign) -> Audience:
    return Audience(all_the_players(campaign), "The players’ copy", "for-players")


def all_the_players(campaign: Campaign) -> Viewer:
    """A character in play who has no seat counts as someone's, since not every player signs in."""
    table = Viewer.of(campaign, ONLOOKER).state
    players = campaign.members.filter(role=Role.PLAYER)
    seats = [frozenset(map(table.canonical, each.characters)) for each in players if each.characters]
    seated = frozenset().union(*seats)
    unseated = [
        frozenset([who])
        for who, each in table.characters.items()
        if who not in seated and not (each.retired or each.npc)
    ]
    return Viewer.for_all(campaign, seats + unseated)
