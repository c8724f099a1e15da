"""Objects: carrying them, flushing them, and the pile at the Sewage Exhaust."""

from collections import Counter
from typing import Any

from msgspec import structs

from campaign.rules.actions import Action
from campaign.rules.events import Event
from campaign.rules.fields import CharacterRef
from campaign.rules.game import Result, Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import counted, sentences
from campaign.rules.refusals import Invalid, did_you_mean
from campaign.rules.sewers import tables
from campaign.rules.sewers.fields import FirstAt, Objects, OnBoard, cards_called, things
from campaign.rules.sewers.moves import did_there, footing
from campaign.rules.sewers.state import Arrival, Sewers
from campaign.rules.sewers.tables import Space


class Gain(Action, frozen=True, tag="gain"):
    """Objects bought, found or won, from anywhere but the pile."""

    who: CharacterRef
    objects: Objects


class ObjectsGained(Event, frozen=True, tag="objects_gained.1"):
    who: str
    objects: tuple[str, ...]

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            state.add(character.objects, self.objects)


def gain(scene: Scene[Sewers], action: Gain) -> Decision:
    objects = cards_called(scene.state, action.objects)
    _check_load(scene, action.who, objects)
    return Decision(Gain(action.who, objects), [ObjectsGained(action.who, objects)])


def _check_load(scene: Scene[Sewers], who: str, more: tuple[str, ...]) -> None:
    character = scene.state.characters[who]
    if overload := character.overload(more):
        most, load = counted(character.capacity, "object"), character.capacity + overload
        scene.object(f"Without a {tables.MULE}, {scene.name(who)} can carry {most}, and this would make {load}.")


def tell_gain(play: Play[Gain], namer: Namer) -> str:
    return f"{namer.name(play.action.who)} gained {things(play.action.objects)}."


class Lose(Action, frozen=True, tag="lose"):
    """Objects sold, used up or stolen. Nothing is flushed."""

    who: CharacterRef
    objects: Objects


class ObjectsLost(Event, frozen=True, tag="objects_lost.1"):
    who: str
    objects: tuple[str, ...]

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            state.remove(character.objects, self.objects)


def lose(scene: Scene[Sewers], action: Lose) -> Decision:
    objects = cards_called(scene.state, action.objects)
    return Decision(
        Lose(action.who, objects),
        [ObjectsLost(action.who, objects)],
        detail=_unladen(scene, action.who, objects),
    )


def _unladen(scene: Scene[Sewers], who: str, objects: tuple[str, ...]) -> dict[str, int]:
    """Putting things down is always allowed, though it may leave too much to carry, as when the Mule goes."""
    overload = scene.state.characters[who].overload(less=objects)
    return {"overload": overload} if overload else {}


def tell_lose(play: Play[Lose], namer: Namer) -> str:
    return sentences(f"{namer.name(play.action.who)} gave up {things(play.action.objects)}.", _overload(play, namer))


def _overload(play: Play[Any], namer: Namer) -> str | None:
    if too_many := play.detail.get("overload"):
        return f"Without a {tables.MULE}, {namer.name(play.action.who)} must drop {counted(too_many, 'more object')}."
    return None


class Flush(Action, frozen=True, tag="flush"):
    """Objects that nobody dropped would land on a City or Sewer space, and go to the pile."""

    objects: Objects


class Flushed(Event, frozen=True, tag="flushed.1"):
    objects: tuple[str, ...]

    def apply(self, state: Sewers) -> None:
        state.add(state.pile, self.objects)
        state.add(state.flushed, self.objects)


def flush(scene: Scene[Sewers], action: Flush) -> Decision:
    objects = cards_called(scene.state, action.objects)
    return Decision(Flush(objects), [Flushed(objects)])


def tell_flush(play: Play[Flush], namer: Namer) -> str:
    return were_flushed(len(play.action.objects), things(play.action.objects))


def were_flushed(number: int, named: str = "") -> str:
    subject = named or ("It" if number == 1 else "They")
    return f"{subject} {'was' if number == 1 else 'were'} flushed to the pile."


class Drop(Action, frozen=True, tag="drop"):
    """Put objects down. In the City or the Sewer they are flushed to the pile."""

    who: CharacterRef
    objects: Objects
    at: FirstAt = None
    board: OnBoard = None


def flushes(space: Space | None) -> bool:
    return space is not None and space.board != "elsewhere"


def drop(scene: Scene[Sewers], action: Drop) -> Decision:
    start = footing(scene, action)
    here, objects = start.space(scene), cards_called(scene.state, action.objects)
    decided = [*start.moves, *put_down(action.who, objects, here)]
    detail = start.detail | _unladen(scene, action.who, objects)
    return Decision(structs.replace(start.action, objects=objects), decided, {"flushed": flushes(here)}, detail)


def put_down(who: str, objects: tuple[str, ...], at: Space | None) -> list[Event]:
    lost = ObjectsLost(who, objects)
    return [lost, Flushed(objects)] if flushes(at) else [lost]


def tell_drop(play: Play[Drop], namer: Namer) -> str:
    objects = play.action.objects
    fate = were_flushed(len(objects)) if play.result["flushed"] else "Nothing is flushed there."
    return sentences(f"{did_there(play, namer, f'dropped {things(objects)}', 'at')}.", fate, _overload(play, namer))


def flush_dispute(was: Result, now: Result) -> str:
    if was["flushed"]:
        return "Objects were flushed to the pile; none would be now."
    return "Nothing was flushed; objects would now go to the pile."


class Browse(Action, frozen=True, tag="browse"):
    """Look through the pile, and name cards that lay face down."""

    objects: Objects
    who: CharacterRef | None = None


class TurnedFaceUp(Event, frozen=True, tag="turned_face_up.1"):
    objects: tuple[str, ...]

    def apply(self, state: Sewers) -> None:
        state.face_down = max(0, state.face_down - len(self.objects))
        state.add(state.pile, self.objects)


def browse(scene: Scene[Sewers], action: Browse) -> Decision:
    objects = cards_called(scene.state, action.objects)
    if len(objects) > (face_down := scene.state.face_down):
        there = f"only {counted(face_down, 'face-down card')}" if face_down else "no face-down cards"
        raise Invalid(f"The pile has {there}, and this names {len(objects)}.", "objects")
    if action.who:
        character = scene.state.characters[action.who]
        _check_access(scene, action.who, character.at, character.arrival)
    return Decision(Browse(objects, action.who), [TurnedFaceUp(objects)])


def may_look(state: Sewers, at: Space | None, arrival: Arrival) -> bool:
    return at == tables.SEWERS[tables.EXHAUST] and (arrival == "move" or state.rulings.loot_when_forced)


def _check_access(scene: Scene[Sewers], who: str, at: Space | None, arrival: Arrival) -> None:
    if not may_look(scene.state, at, arrival):
        needed = "is" if scene.state.rulings.loot_when_forced else "ended an ordinary move"
        fault = "came there another way" if at and at.name == tables.EXHAUST else "is not there"
        scene.object(f"The pile is open only to whoever {needed} at the {tables.EXHAUST}. {scene.name(who)} {fault}.")


def tell_browse(play: Play[Browse], namer: Namer) -> str:
    who, objects = play.action.who, things(play.action.objects)
    return (
        f"{namer.name(who)} looked through the pile and found {objects}." if who else f"The pile turned up {objects}."
    )


class Take(Action, frozen=True, tag="take"):
    """Take objects from the pile, after an ordinary move to the Sewage Exhaust."""

    who: CharacterRef
    objects: Objects
    at: FirstAt = None
    board: OnBoard = None


class TakenFromPile(Event, frozen=True, tag="taken_from_pile.1"):
    objects: tuple[str, ...]
    who: str = ""

    def apply(self, state: Sewers) -> None:
        state.remove(state.pile, self.objects)
        if character := state.character(self.who):
            state.add(character.fished, self.objects)


def take(scene: Scene[Sewers], action: Take) -> Decision:
    start, objects, pile = footing(scene, action), cards_called(scene.state, action.objects), scene.state.pile
    for name, wanted in Counter(objects).items():
        if name not in pile:
            raise Invalid(f"There is no “{name}” face up in the pile.{did_you_mean(name, pile)}", "objects")
        if wanted > pile[name]:
            raise Invalid(f"The pile has only {pile[name]} of “{name}” face up, not {wanted}.", "objects")
    _check_access(scene, action.who, start.at, start.arrival)
    _check_load(scene, action.who, objects)
    decided = [*start.moves, TakenFromPile(objects, action.who), ObjectsGained(action.who, objects)]
    return Decision(structs.replace(start.action, objects=objects), decided, detail=start.detail)


def tell_take(play: Play[Take], namer: Namer) -> str:
    moved = f" moved to {play.detail['at']} and" if play.detail["moved"] else ""
    return f"{namer.name(play.action.who)}{moved} took {things(play.action.objects)} from the pile."


RULES = (
    Rule(Gain, "Gain objects", gain, tell_gain, open_to="own"),
    Rule(Lose, "Lose objects", lose, tell_lose, open_to="own"),
    Rule(
        Drop,
        "Drop objects",
        drop,
        tell_drop,
        open_to="own",
        decisive=("flushed",),
        dispute=flush_dispute,
        searchable=("at",),
    ),
    Rule(Flush, "Flush objects", flush, tell_flush),
    Rule(Browse, "Look through the pile", browse, tell_browse, open_to="own"),
    Rule(Take, "Take from the pile", take, tell_take, open_to="own", searchable=("at",)),
)
EVENTS = (ObjectsGained, ObjectsLost, Flushed, TurnedFaceUp, TakenFromPile)
