"""Finding entrances: by taking bearings when Lost, by being shown them, and by recalling them."""

import math
from typing import Annotated, NamedTuple

from msgspec import structs

from campaign.rules.actions import Action
from campaign.rules.catacombs import rolls
from campaign.rules.catacombs.entrances import End, chosen_end, end_at, way_into
from campaign.rules.catacombs.rolls import Rolled
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import SECRET, EntranceKind, Party, label, with_article
from campaign.rules.events import Event
from campaign.rules.fields import CharacterRef, PlaceRef, about, row_of
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import a_or_an, listed
from campaign.rules.refusals import Invalid
from campaign.rules.state import SECRET_ENTRANCE


class Bearings(Rolled, frozen=True, tag="bearings"):
    """Roll to find which exits are near, after getting Lost."""

    who: CharacterRef


class BearingsTaken(Event, frozen=True, tag="bearings_taken.1"):
    who: str
    exits: tuple[EntranceKind, ...]

    def apply(self, state: Catacombs) -> None:
        if (traveller := state.character(self.who)) and (lost := traveller.lost):
            found = (*self.exits, *(lost.exits or ()))
            exits = tuple(filter(found.__contains__, state.house.entrance_table)) if found else ()
            traveller.lost = structs.replace(lost, exits=exits)


def take_bearings(scene: Scene[Catacombs], action: Bearings) -> Decision:
    traveller = scene.state.characters[action.who]
    action = rolls.make_roll(scene, action, action.who)
    total, roll = rolls.summed(action, traveller, scene.state.house, as_dweller=True)
    if not traveller.lost:
        scene.object(f"Only someone who is Lost takes bearings, and {scene.name(action.who)} is not.")
    trained = action.skill in traveller.trained
    exits = tuple(
        kind
        for kind, entrance in scene.state.house.entrance_table.items()
        if entrance.dc_to_know is not None and total >= entrance.dc_to_know and (trained or not entrance.needs_training)
    )
    result = {"total": total, "exits": list(exits), "nearest": bool(exits) and traveller.dweller is not None}
    return Decision(action, [BearingsTaken(action.who, exits)], result, {"roll": roll})


def tell_bearings(play: Play[Bearings], namer: Namer) -> str:
    exits = [label(kind) for kind in play.result["exits"]]
    found = f"{listed(exits)} exits" if len(exits) > 1 else f"{with_article(exits[0])} exit" if exits else "no exit"
    nearest = " A Catacomb Dweller knows it for the nearest way out." if play.result["nearest"] else ""
    return f"{namer.name(play.action.who)} took bearings with {play.result['total']} and found {found}.{nearest}"


OFFERED = 3


class WayOut(NamedTuple):
    end: End
    miles: float | None
    """None where the map has no scale."""
    very_nearest: bool = False


def ways_out(state: Catacombs, who: str) -> list[WayOut]:
    """The nearest entrances of the kinds that they found, from half-way along the trip that lost them.

    A Catacomb Dweller's begin with the very nearest, of any kind that a roll can find.
    """
    traveller = state.characters[who]
    if not (lost := traveller.lost) or not lost.exits:
        return []
    pins = [place.pin for each in (lost.origin, lost.goal) if (place := state.places.get(each or "")) and place.pin]
    if len(pins) < 2:
        return []
    here = [(one + other) / 2 for one, other in zip(*pins, strict=True)]
    hidden = state.hidden_from([who])
    pinned = {each: place.pin for each, place in state.places.items() if place.pin and each not in hidden}
    away = {place: math.dist(here, pin) for place, pin in pinned.items()}
    ends = [end_at(state, place, None) for place in away]
    ends += [End(named.place, named.kind, each) for each, named in state.entrances.items() if named.place in away]
    ends = [end for end in ends if end.kind != SECRET and not end.is_blocked(state)]
    ends.sort(key=lambda end: away[end.place])
    findable = (end for end in ends if state.house.entrance_table[end.kind].dc_to_know is not None)
    nearest = next(findable, None) if traveller.dweller is not None else None
    scale = state.miles_per_unit
    found = [end for end in ends if end == nearest or end.kind in lost.exits][:OFFERED]
    return [WayOut(end, scale and round(away[end.place] * scale, 2), end == nearest) for end in found]


EntranceChoice = Annotated[
    Annotated[str, row_of("named")] | None, about("Entrance", "The place's own, unless you choose another.")
]


class Discover(Action, frozen=True, tag="discover"):
    """They were shown an entrance, or found it in play."""

    who: Party
    place: PlaceRef
    associate: Annotated[bool, about("Owner or associate", "A Secret entrance adds nothing to their DC.")] = False
    entrance: EntranceChoice = None


class Discovered(Event, frozen=True, tag="discovered.1"):
    who: tuple[str, ...]
    place: str
    associate: bool = False

    def apply(self, state: Catacombs) -> None:
        place = state.canonical(self.place)
        for traveller in state.present(self.who):
            traveller.knows.add(place)
            if self.associate:
                traveller.associate_of.add(place)


class EntranceDiscovered(Event, frozen=True, tag="entrance_discovered.1"):
    who: tuple[str, ...]
    entrance: str
    associate: bool = False

    def apply(self, state: Catacombs) -> None:
        if named := state.entrances.get(self.entrance):
            for traveller in state.present(self.who):
                traveller.learn(self.entrance, associate=self.associate)
                traveller.visited.add(named.place)


def discover(scene: Scene[Catacombs], action: Discover) -> Decision:
    end = _learnable(scene, action)
    return Decision(structs.replace(action, entrance=end.named), [_learnt(action.who, end, action.associate)])


def tell_discover(play: Play[Discover], namer: Namer) -> str:
    action = play.action
    standing = f", as {'an associate' if len(action.who) == 1 else 'associates'}" if action.associate else ""
    return f"{namer.names(action.who)} learnt {_way_learnt(play, namer)}{standing}."


class Recall(Rolled, frozen=True, tag="recall"):
    """Roll to know of a place's entrance."""

    who: CharacterRef
    place: PlaceRef
    entrance: EntranceChoice = None


def recall(scene: Scene[Catacombs], action: Recall) -> Decision:
    traveller, name, end = scene.state.characters[action.who], scene.name(action.who), _learnable(scene, action)
    action = structs.replace(rolls.make_roll(scene, action, action.who), entrance=end.named)
    total, roll = rolls.summed(action, traveller, scene.state.house, as_dweller=True)
    row, known = scene.state.house.entrance_table[end.kind], end.is_known_to(scene.state, action.who)
    if row.dc_to_know is None and known:
        scene.object(f"{name} already knows this way into {scene.name(end.place)}, so there is nothing to roll for.")
    elif row.dc_to_know is None:
        scene.object(f"{a_or_an(label(end.kind), 'A')} entrance must be found in play. No roll finds it.")
    elif row.needs_training and action.skill not in traveller.trained:
        scene.object(f"{label(end.kind)} entrances need training in the skill used, and {name} has none.")
    recalled = row.dc_to_know is None or total >= row.dc_to_know
    result = {"dc": row.dc_to_know, "total": total, "recalled": recalled, "known": recalled or known}
    return Decision(action, [_learnt((action.who,), end)] if recalled else [], result, {"roll": roll})


def tell_recall(play: Play[Recall], namer: Namer) -> str:
    verb = "made" if play.result["recalled"] else "failed"
    against = f": {play.result['total']} against DC {play.result['dc']}" if play.result["dc"] else ""
    return f"{namer.name(play.action.who)} {verb} the roll to know {_way_learnt(play, namer)}{against}."


def _learnable(scene: Scene[Catacombs], action: Discover | Recall) -> End:
    end = chosen_end(scene, action.place, action.entrance)
    if not (end.own or end.named):
        raise Invalid(f"{scene.name(end.place)} has no such entrance to learn. Add it, with a name, first.", "entrance")
    return end


def _learnt(who: tuple[str, ...], end: End, associate: bool = False) -> Event:
    return EntranceDiscovered(who, end.named, associate) if end.named else Discovered(who, end.place, associate)


def _way_learnt(play: Play[Discover] | Play[Recall], namer: Namer) -> str:
    place, way = play.action.place, play.action.entrance
    if way in play.names and namer.withholds(way):
        return f"the way to {SECRET_ENTRANCE}"
    return way_into(place, way, namer.name)


RULES = (
    Rule(Bearings, "Take bearings", take_bearings, tell_bearings, open_to="own", arithmetic=rolls.roll_arithmetic),
    Rule(
        Recall,
        "Roll to know an entrance",
        recall,
        tell_recall,
        open_to="own",
        arithmetic=rolls.roll_arithmetic,
        decisive=("recalled",),
        dispute=rolls.roll_dispute,
    ),
    Rule(Discover, "Mark an entrance as known", discover, tell_discover),
)
EVENTS = (BearingsTaken, Discovered, EntranceDiscovered)
