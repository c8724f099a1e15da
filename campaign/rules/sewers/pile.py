"""Objects: carrying them, flushing them, and the pile at the Sewage Exhaust."""

from collections import Counter

from msgspec import structs

from campaign.rules.events import Event, Retired
from campaign.rules.names import did_you_mean
from campaign.rules.play import Decision
from campaign.rules.prose import counted
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene
from campaign.rules.sewers import events, tables
from campaign.rules.sewers.actions import Browse, Drop, Flush, Gain, Lose, Take
from campaign.rules.sewers.board import footing
from campaign.rules.sewers.naming import cards_called
from campaign.rules.sewers.state import Arrival, Sewers, spread
from campaign.rules.sewers.tables import Space
from campaign.rules.shared import Retire


def flushes(space: Space | None) -> bool:
    return space is not None and space.board != "elsewhere"


def may_look(state: Sewers, at: Space | None, arrival: Arrival) -> bool:
    return at == tables.SEWERS[tables.EXHAUST] and (arrival == "move" or state.rulings.loot_when_forced)


def gain(scene: Scene[Sewers], action: Gain) -> Decision:
    objects = cards_called(scene.state, action.objects)
    _check_load(scene, action.who, objects)
    return Decision(Gain(action.who, objects), [events.ObjectsGained(action.who, objects)])


def lose(scene: Scene[Sewers], action: Lose) -> Decision:
    objects = cards_called(scene.state, action.objects)
    return Decision(
        Lose(action.who, objects),
        [events.ObjectsLost(action.who, objects)],
        detail=_unladen(scene, action.who, objects),
    )


def drop(scene: Scene[Sewers], action: Drop) -> Decision:
    start = footing(scene, action)
    here, objects = start.space(scene), cards_called(scene.state, action.objects)
    decided = [*start.moves, *_put_down(action.who, objects, here)]
    detail = start.detail | _unladen(scene, action.who, objects)
    return Decision(structs.replace(start.action, objects=objects), decided, {"flushed": flushes(here)}, detail)


def retire(scene: Scene[Sewers], action: Retire) -> Decision:
    decided: list[Event] = []
    flushed: list[str] = []
    for who in action.who:
        character = scene.state.characters[who]
        if objects := tuple(spread(character.objects)):
            decided += _put_down(who, objects, character.at)
            flushed += objects if flushes(character.at) else ()
        decided.append(Retired(who, action.how == "died"))
    detail: dict[str, object] = {"objects": flushed}
    if (playing := scene.state.turn) and playing in action.who:
        following = scene.state.next_up(leaving=action.who)
        decided.append(events.TurnPassed(playing, following))
        detail |= {"turn": scene.use(following)} if following else {}
    return Decision(action, decided, {"flushed": bool(flushed)}, detail)


def flush(scene: Scene[Sewers], action: Flush) -> Decision:
    objects = cards_called(scene.state, action.objects)
    return Decision(Flush(objects), [events.Flushed(objects)])


def browse(scene: Scene[Sewers], action: Browse) -> Decision:
    objects = cards_called(scene.state, action.objects)
    if len(objects) > (face_down := scene.state.face_down):
        there = f"only {counted(face_down, 'face-down card')}" if face_down else "no face-down cards"
        raise Invalid(f"The pile has {there}, and this names {len(objects)}.", "objects")
    if action.who:
        character = scene.state.characters[action.who]
        _check_access(scene, action.who, character.at, character.arrival)
    return Decision(Browse(objects, action.who), [events.TurnedFaceUp(objects)])


def take(scene: Scene[Sewers], action: Take) -> Decision:
    start, objects, pile = footing(scene, action), cards_called(scene.state, action.objects), scene.state.pile
    for name, wanted in Counter(objects).items():
        if name not in pile:
            raise Invalid(f"There is no “{name}” face up in the pile.{did_you_mean(name, pile)}", "objects")
        if wanted > pile[name]:
            raise Invalid(f"The pile has only {pile[name]} of “{name}” face up, not {wanted}.", "objects")
    _check_access(scene, action.who, start.at, start.arrival)
    _check_load(scene, action.who, objects)
    decided = [*start.moves, events.TakenFromPile(objects, action.who), events.ObjectsGained(action.who, objects)]
    return Decision(structs.replace(start.action, objects=objects), decided, detail=start.detail)


def _put_down(who: str, objects: tuple[str, ...], at: Space | None) -> list[Event]:
    lost = events.ObjectsLost(who, objects)
    return [lost, events.Flushed(objects)] if flushes(at) else [lost]


def _unladen(scene: Scene[Sewers], who: str, objects: tuple[str, ...]) -> dict[str, int]:
    """Putting things down is always allowed, though it may leave too much to carry, as when the Mule goes."""
    overload = scene.state.characters[who].overload(less=objects)
    return {"overload": overload} if overload else {}


def _check_access(scene: Scene[Sewers], who: str, at: Space | None, arrival: Arrival) -> None:
    if not may_look(scene.state, at, arrival):
        needed = "is" if scene.state.rulings.loot_when_forced else "ended an ordinary move"
        fault = "came there another way" if at and at.name == tables.EXHAUST else "is not there"
        scene.object(f"The pile is open only to whoever {needed} at the {tables.EXHAUST}. {scene.name(who)} {fault}.")


def _check_load(scene: Scene[Sewers], who: str, more: tuple[str, ...]) -> None:
    character = scene.state.characters[who]
    if overload := character.overload(more):
        most, load = counted(character.capacity, "object"), character.capacity + overload
        scene.object(f"Without a {tables.MULE}, {scene.name(who)} can carry {most}, and this would make {load}.")
