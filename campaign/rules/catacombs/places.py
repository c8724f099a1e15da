"""Places, their pins on the map, and the map's scale."""

import math
from typing import Annotated

from msgspec import Meta, structs

from campaign.rules.actions import Action
from campaign.rules.catacombs import units
from campaign.rules.catacombs.state import Catacombs, PlaceState, path_between
from campaign.rules.catacombs.tables import ISARN, Bank, EntranceKind, with_article
from campaign.rules.catacombs.units import miles_given, unit_of
from campaign.rules.events import Event
from campaign.rules.fields import Name, PlaceRef, about
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.refusals import Invalid
from campaign.rules.state import SECRET_PLACE


class Place(Action, frozen=True, tag="place"):
    """Somewhere that a trip can start or end."""

    name: Name
    entrance: Annotated[EntranceKind | None, about("Its own entrance")] = None


class PlaceNamed(Event, frozen=True, tag="place_named.1"):
    place: str
    name: str
    by: tuple[str, ...] = ()
    """The characters of the player who added it, from whom it cannot be a secret."""

    def apply(self, state: Catacombs) -> None:
        if not state.has(self.place):
            state.places[self.place] = PlaceState(state.house.usual_entrance)
            state.call(self.place, self.name)
        for traveller in state.present(self.by):
            traveller.visited.add(state.canonical(self.place))


class EntranceSet(Event, frozen=True, tag="entrance_set.1"):
    place: str
    entrance: EntranceKind

    def apply(self, state: Catacombs) -> None:
        _alter_place(state, self.place, entrance=state.kind_or_usual(self.entrance))


def _alter_place(state: Catacombs, place: str, **changes: object) -> None:
    if (place := state.canonical(place)) in state.places:
        state.places[place] = structs.replace(state.places[place], **changes)


def describe_place(scene: Scene[Catacombs], action: Place) -> Decision:
    place, new = scene.find_or_introduce(action.name, "place")
    house = scene.state.house
    if action.entrance:
        action = structs.replace(action, entrance=house.kind_called(action.entrance, "entrance"))
    elif new and house.usual_entrance != ISARN.usual_entrance:
        # An entry that names no kind is told as Public, so any other must be spelt out.
        action = structs.replace(action, entrance=house.usual_entrance)
    by = () if scene.actor.is_gm else tuple(sorted(scene.actor.characters))
    decided: list[Event] = [PlaceNamed(place, action.name, by)] if new else []
    if action.entrance:
        decided.append(EntranceSet(place, action.entrance))
    return Decision(action if new else structs.replace(action, name=place), decided)


def tell_place(play: Play[Place], namer: Namer) -> str:
    name, kind = namer.name(play.introduced or play.action.name), play.action.entrance
    if name == SECRET_PLACE:
        return "A secret place was noted."
    if play.introduced:
        return f"{name} was added, with {with_article(kind or 'public')} entrance."
    return f"{name} now has {with_article(kind)} entrance." if kind else f"{name} is unchanged."


Coordinate = Annotated[float, Meta(ge=-100_000, le=100_000)]


class Pin(Action, frozen=True, tag="pin"):
    """Put a place on the map, or take it off."""

    place: PlaceRef
    x: Coordinate | None = None
    y: Coordinate | None = None
    bank: Annotated[Bank | None, about("Bank of the river", table="river")] = None
    remove: Annotated[bool, about("Take it off the map")] = False


class Pinned(Event, frozen=True, tag="pinned.1"):
    place: str
    at: tuple[float, float] | None

    def apply(self, state: Catacombs) -> None:
        _alter_place(state, self.place, pin=self.at)


class BankSet(Event, frozen=True, tag="bank_set.1"):
    place: str
    bank: Bank | None

    def apply(self, state: Catacombs) -> None:
        _alter_place(state, self.place, bank=self.bank)


def pin(scene: Scene[Catacombs], action: Pin) -> Decision:
    if action.remove:
        return Decision(action, [Pinned(action.place, None), BankSet(action.place, None)])
    events: list[Event] = [BankSet(action.place, action.bank)] if action.bank else []
    if action.x is not None and action.y is not None:
        events.append(Pinned(action.place, (action.x, action.y)))
    elif action.x is not None or action.y is not None or not events:
        raise Invalid("A pin needs both “x” and “y”, or else a bank alone.", "x" if action.x is None else "y")
    river = scene.state.house.river
    return Decision(action, events, detail={"river": river} if action.bank and river != ISARN.river else {})


def tell_pin(play: Play[Pin], namer: Namer) -> str:
    action, name = play.action, namer.name(play.action.place)
    if name == SECRET_PLACE:
        return "The GM marked a secret place on the map."
    if action.remove:
        return f"{name} was taken off the map."
    bank = f"on the {action.bank} bank of the {play.detail.get('river', ISARN.river) or 'river'}" if action.bank else ""
    return f"{name} is {bank}." if action.x is None else f"{name} was pinned {bank or 'on the map'}."


class Scale(Action, frozen=True, tag="scale"):
    """Set the map's scale from a known distance."""

    length: Annotated[float, Meta(ge=0.000001, le=1_000_000), about("Length on the map")]
    miles: Annotated[Annotated[float, Meta(ge=0.001, le=100)] | None, about("Miles", table="miles")] = None
    km: Annotated[Annotated[float, Meta(ge=0.002, le=160.9344)] | None, about("Kilometres", table="km")] = None


class MapScaled(Event, frozen=True, tag="map_scaled.1"):
    miles_per_unit: float

    def apply(self, state: Catacombs) -> None:
        state.miles_per_unit = self.miles_per_unit


def scale(scene: Scene[Catacombs], action: Scale) -> Decision:
    house = scene.state.house
    if (miles := miles_given(action.miles, action.km)) is None:
        raise Invalid(f"“{house.unit}” is missing.", house.unit)
    scaled = MapScaled(miles / action.length)
    return Decision(Scale(action.length, miles), [scaled], detail={"unit": "km"} if house.unit == "km" else {})


def tell_scale(play: Play[Scale], namer: Namer) -> str:
    return f"The map's scale was set from a distance of {units.length(play.action.miles or 0, unit_of(play))}."


LONGEST_MEASURE = 100


def measure(state: Catacombs, one: str, other: str) -> float | None:
    """Surface miles to the nearest hundredth of the campaign's unit, where the map has a scale and both pins."""
    start, end = state.places[one].pin, state.places[other].pin
    if not (start and end and state.miles_per_unit):
        return None
    figure = round(state.house.in_unit(math.dist(start, end) * state.miles_per_unit), 2)
    miles = units.miles_from(figure) if state.house.unit == "km" else figure
    return miles if miles <= LONGEST_MEASURE else None


def miles_between(state: Catacombs, one: str, other: str) -> float | None:
    """The figure on record, or else the map's."""
    known = state.miles.get(path_between(one, other))
    return measure(state, one, other) if known is None else known


def crosses_river(state: Catacombs, one: str, other: str) -> bool:
    return {state.places[one].bank, state.places[other].bank} == {"left", "right"}


RULES = (
    Rule(Place, "Place", describe_place, tell_place, open_to="anyone"),
    Rule(Pin, "Pin a place", pin, tell_pin),
    Rule(Scale, "Scale the map", scale, tell_scale),
)
EVENTS = (PlaceNamed, EntranceSet, Pinned, BankSet, MapScaled)
