"""Meeting an enemy, which evades the stench or fights."""

from typing import Annotated

from msgspec import structs

from campaign.rules.actions import Action
from campaign.rules.events import Event
from campaign.rules.fields import CharacterRef, Name, about
from campaign.rules.game import Result, Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import sentences
from campaign.rules.sewers.fields import FirstAt, OnBoard, cards_called
from campaign.rules.sewers.moves import did_there, footing
from campaign.rules.sewers.state import LeftCard, Sewers
from campaign.rules.sewers.tables import EnemyKind, FightOutcome, Space

OUTCOMES = {
    "won": "{} won the fight.",
    "lost": "{} lost the fight, and its card stays on the space.",
    "standoff": "It was a stand-off, and its card stays on the space.",
}


class Enemy(Action, frozen=True, tag="enemy"):
    """Meet an enemy, and learn whether it evades or fights."""

    who: CharacterRef
    name: Annotated[Name, about("Enemy")]
    kind: EnemyKind
    at: FirstAt = None
    board: OnBoard = None
    outcome: Annotated[
        FightOutcome | None, about("How it went", "After a loss or a stand-off, its card stays on the space.")
    ] = None


class EnemyMet(Event, frozen=True, tag="enemy_met.1"):
    name: str
    kind: EnemyKind
    at: Space
    evaded: bool
    unbeaten: bool = False

    def apply(self, state: Sewers) -> None:
        name, at = state.learn_card(self.name), (state.space(self.at.name) or state.learn_space(self.at)).name
        state.enemies = [card for card in state.enemies if card.name != name or card.at != at]
        if self.evaded or self.unbeaten:
            state.enemies.append(LeftCard(name, self.kind, at))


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
    met = EnemyMet(name, action.kind, here, evaded, unbeaten=action.outcome in ("lost", "standoff"))
    result = {"evaded": evaded, "combat": penalty.combat}
    return Decision(structs.replace(start.action, name=name), [*start.moves, met], result, detail)


def tell_enemy(play: Play[Enemy], namer: Namer) -> str:
    met, again = did_there(play, namer, f"met {play.action.name}", "at"), play.detail["again"]
    if play.result["evaded"]:
        return f"{met}. It evades the stench{' again' if again else ''}, and its card stays on the space."
    combat = fighting_at(play.detail.get("strength"), play.result["combat"])
    if play.action.outcome:
        return sentences(f"{met}. {OUTCOMES[play.action.outcome].format(namer.name(play.action.who))}", combat)
    return sentences(f"{met}. Fight it{', and clear its card' if again else ''}.", combat)


def fighting_at(strength: int | None, penalty: int) -> str | None:
    """`strength` has the penalty in it."""
    if strength is None:
        return f"Combat {penalty}, not psychic." if penalty else None
    return (
        f"Strength {strength}: {strength - penalty}, less {-penalty} for the stench."
        if penalty
        else f"Strength {strength}."
    )


def evasion_dispute(was: Result, now: Result) -> str:
    return "The enemy evaded; it would now fight." if was["evaded"] else "The enemy fought; it would now evade."


RULES = (
    Rule(
        Enemy,
        "Meet an enemy",
        meet_enemy,
        tell_enemy,
        open_to="own",
        decisive=("evaded",),
        dispute=evasion_dispute,
        searchable=("at",),
    ),
)
EVENTS = (EnemyMet,)
