"""Puts one action to the rules, on the state that its author and its audience allow."""

from typing import Any

from campaign.ledger.revision import Revision
from campaign.log.codec import encode
from campaign.log.entries import StoredEntry
from campaign.models import Campaign, Line
from campaign.projections.index import Fit, Index
from campaign.projections.snapshots import States
from campaign.projections.terms import INTRODUCES
from campaign.rules.actor import Actor
from campaign.rules.decider import decide
from campaign.rules.parsing import Request
from campaign.rules.play import Play
from campaign.rules.refusals import Hidden
from campaign.rules.scene import Dice, Scene


def seen_by(actor: Actor, states: States[Any]) -> Any:
    if actor.is_gm:
        return states.gm
    hidden = states.table.hidden_from(actor.characters)
    return states.table.without(hidden) if hidden else states.table


def decide_entry(
    revision: Revision,
    actor: Actor,
    request: Request,
    entry: StoredEntry,
    dice: Dice,
    replaces: Play[Any] | None = None,
) -> None:
    """Fill in the entry's play and events."""
    states, present = revision.states, revision.present
    if actor.is_gm and not replaces and request.envelope.gm_only is None:
        concerns = revision.projector.codec.game.rule_for(request.action).concerns
        entry.gm_only = concerns(states.gm, request.action) and not concerns(states.table, request.action)
    gm_in_public = actor.is_gm and not entry.gm_only
    scene = Scene(states.table if gm_in_public else seen_by(actor, states), actor, dice, entry.uid, replaces=replaces)
    scene.unredacted = states.table
    if replaces:
        scene.amends = revision.targets[0].uid
    if revision.targets:
        scene.present = present.gm if actor.is_gm and entry.gm_only else present.table
    if gm_in_public:
        scene.secrets = present.gm if revision.targets else states.gm
    try:
        play, events = decide(revision.projector.codec.game, scene, request)
    except Hidden as refusal:
        refusal.entry = introduction_of(revision.campaign, refusal.subject)
        raise
    entry.play, entry.events = encode(play), encode(events)


def introduction_of(campaign: Campaign, subject: str) -> str | None:
    orders = [*Index(campaign).orders([[Fit([INTRODUCES + subject])]])]
    standing = Line.objects.filter(campaign=campaign, order__in=orders, retracted=False)
    return standing.order_by("order").values_list("uid", flat=True).first()
