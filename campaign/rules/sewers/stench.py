"""Stench, and what it does to followers and enemies."""

from typing import Any

from msgspec import structs

from campaign.rules.events import Event
from campaign.rules.names import fold_name
from campaign.rules.play import Decision
from campaign.rules.prose import counted
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene
from campaign.rules.sewers import events, tables
from campaign.rules.sewers.actions import Enemy, Followers, Stench, Wash
from campaign.rules.sewers.board import footing
from campaign.rules.sewers.followers import leaving
from campaign.rules.sewers.naming import cards_called
from campaign.rules.sewers.state import Sewers

MOST_NAMED = 100
_FOUL_WATERS = {fold_name(name): name for name in (tables.EXHAUST, tables.WHARF)}


def standing(state: Sewers, markers: int) -> dict[str, Any]:
    """That many markers and their penalties, as results and the report give them."""
    penalty = state.penalty(markers)
    return {"stench": markers, **penalty._asdict(), "evaded_by": list(penalty.evaded_by)}


def after_change(state: Sewers, who: str, change: int) -> dict[str, Any]:
    character = state.characters[who]
    markers = max(0, character.stench + change)
    limit = state.penalty(markers).max_followers
    discarded = max(0, character.followers - limit) if change and limit is not None else 0
    return standing(state, markers) | {"discarded": discarded}


def change_stench(scene: Scene[Sewers], action: Stench) -> Decision:
    if not action.change:
        raise Invalid("A change of 0 adds no marker and takes none away.", "change")
    result = after_change(scene.state, action.who, action.change)
    detail = standing(scene.state, scene.state.characters[action.who].stench)
    decided: list[Event] = [events.StenchChanged(action.who, action.change)]
    picked, discarded = cards_called(scene.state, action.discard, "discard"), result["discarded"]
    if len(picked) > discarded:
        cost = counted(discarded, "follower") if discarded else "no follower"
        raise Invalid(f"It costs {scene.name(action.who)} {cost}, and this names {len(picked)}.", "discard")
    if discarded:
        named = leaving(scene, action.who, discarded, picked, "discard")
        decided.append(events.FollowersChanged(action.who, -discarded, named))
        detail |= {"named": list(named)} if named else {}
    return Decision(structs.replace(action, discard=picked), decided, result, detail)


def rule_against_washing(water: str) -> str | None:
    foul = _FOUL_WATERS.get(fold_name(water).removeprefix("the "))
    return foul and f"The {foul} does not count as water, and washes nobody."


def wash(scene: Scene[Sewers], action: Wash) -> Decision:
    if rule := rule_against_washing(action.water or ""):
        scene.object(rule)
    result = standing(scene.state, 0) | {"discarded": 0}
    return Decision(action, [events.Washed(action.who)], result, {"stench": scene.state.characters[action.who].stench})


def change_followers(scene: Scene[Sewers], action: Followers) -> Decision:
    character = scene.state.characters[action.who]
    names = cards_called(scene.state, action.names, "names")
    change = (len(names) if action.change >= 0 else -len(names)) or action.change
    followers = max(0, character.followers + change)
    limit = scene.state.penalty(character.stench).max_followers
    if change > 0 and len(character.follower_names) + len(names) > MOST_NAMED:
        raise Invalid(f"A character has at most {MOST_NAMED} named followers.", "names")
    if change > 0 and limit is not None and followers > limit:
        most = f"at most {counted(limit, 'follower')}" if limit else "no followers"
        scene.object(f"With {counted(character.stench, 'stench marker')}, {scene.name(action.who)} can have {most}.")
    named = names if change >= 0 else leaving(scene, action.who, -change, names, "names")
    detail = {"followers": character.followers} | ({"named": list(named)} if named else {})
    changed = events.FollowersChanged(action.who, change, named)
    return Decision(Followers(action.who, change, names), [changed], {"followers": followers}, detail)


def strength_in_combat(state: Sewers, who: str) -> int | None:
    """With the stench's penalty, if the table keeps that character's strength."""
    character = state.characters[who]
    strength = character.counters.get("strength")
    return None if strength is None else strength + state.penalty(character.stench).combat


def meet_enemy(scene: Scene[Sewers], action: Enemy) -> Decision:
    start = footing(scene, action)
    here, (name,) = start.space(scene), cards_called(scene.state, [action.name], "name")
    penalty = scene.state.penalty(scene.state.characters[action.who].stench)
    evaded = action.kind in penalty.evaded_by
    if evaded and action.outcome:
        scene.object(f"{action.kind.title()}s evade {scene.name(action.who)}’s stench, so there is no fight.")
        evaded = False
    detail = start.detail | {"again": any((card.name, card.at) == (name, here.name) for card in scene.state.enemies)}
    if not evaded and (strength := strength_in_combat(scene.state, action.who)) is not None:
        detail["strength"] = strength
    met = events.EnemyMet(name, action.kind, here, evaded, unbeaten=action.outcome in ("lost", "standoff"))
    result = {"evaded": evaded, "combat": penalty.combat}
    return Decision(structs.replace(start.action, name=name), [*start.moves, met], result, detail)
