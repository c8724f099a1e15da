"""Walking the streets, which takes time but no roll."""

from enum import IntEnum
from typing import Annotated, NamedTuple

from msgspec import field, structs

from campaign.rules.actions import Action
from campaign.rules.catacombs import units
from campaign.rules.catacombs.chases import Departure, Leaves, start_of, tell_leaving
from campaign.rules.catacombs.navigation import minutes_on_foot
from campaign.rules.catacombs.places import miles_between
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import Minutes, Pace, Party
from campaign.rules.catacombs.units import Kilometres, Miles, miles_given, unit_of
from campaign.rules.events import Event
from campaign.rules.fields import PlaceRef, about
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import duration, said_of, sentences


class Untyped(IntEnum):
    """A stored default never changes, and this one must be told from a 0 that was typed."""

    MINUTES = 0


class Move(Action, frozen=True, tag="move"):
    """Go by the streets, with no roll. It wears in no path."""

    who: Party
    to: PlaceRef
    underground: bool = False
    minutes: Annotated[Minutes, about("Minutes", "Only to overrule the distance.")] = Untyped.MINUTES
    origin: Annotated[PlaceRef | None, about("From")] = field(default=None, name="from")
    miles: Annotated[Miles | None, about("Miles", table="miles")] = None
    km: Annotated[Kilometres | None, about("Kilometres", table="km")] = None
    pace: Pace = "walk"
    leaves: Leaves = None


class Moved(Event, frozen=True, tag="moved.1"):
    who: tuple[str, ...]
    to: str
    minutes: int = 0
    underground: bool = False
    origin: str | None = None
    miles: float | None = None
    """With `origin`, a distance to remember."""
    departure: Departure | None = None

    def apply(self, state: Catacombs) -> None:
        to, leaves = state.canonical(self.to), self.departure.time(state, self.who) if self.departure else None
        state.go(self.who, self.minutes, self.minutes if self.underground else 0, leaves)
        if self.origin and self.miles is not None and (path := state.path(self.origin, to)):
            state.miles[path] = self.miles
        for traveller in state.present(self.who):
            traveller.at, traveller.lost, traveller.came_up_by = to, None, None
            traveller.arrived = traveller.time if self.minutes else None
            traveller.visited.add(to)


class Walk(NamedTuple):
    """A move with its distance settled."""

    origin: str | None
    """None unless they all start from one place."""
    miles: float | None
    minutes: int


def plan_walk(state: Catacombs, action: Move) -> Walk:
    """Those who start apart arrive together, when whoever has furthest to go does."""
    starts = {action.origin} if action.origin else {each.at for each in state.present(action.who)}
    origins = [each for each in starts if each and each in state.places and each != action.to]
    miles = miles_given(action.miles, action.km)
    if miles is None and action.to in state.places:
        known = (miles_between(state, origin, action.to) for origin in origins)
        miles = max((each for each in known if each is not None), default=None)
    minutes = minutes_on_foot(state, action.who, action.pace, miles or 0)
    origin = origins[0] if len(origins) == len(starts) == 1 else None
    return Walk(origin, miles, minutes if action.minutes is Untyped.MINUTES else action.minutes)


def move(scene: Scene[Catacombs], action: Move) -> Decision:
    state = scene.state
    if lost := [scene.name(who) for who in action.who if state.characters[who].lost]:
        scene.object(said_of(lost, "is Lost, and must take bearings and make a trip to get out."))
    if scene.judging:
        return Decision(action)
    given, start = miles_given(action.miles, action.km), start_of(scene, action.who, action.leaves)
    origin, miles, minutes = plan_walk(state, action)
    if start.is_old and given is None:
        miles, minutes = None, int(action.minutes)
    origin = None if given is None else origin
    moved = Moved(action.who, action.to, minutes, action.underground, origin, given, start.departure)
    detail = start.detail
    # A table with no clock hears of a time only if it gave a distance.
    if miles and action.minutes is Untyped.MINUTES and (given or state.now is not None):
        detail |= {"miles": given or round(miles, 3), "unit": state.house.unit}
    filled = structs.replace(action, miles=given, km=None, leaves=start.leaves)
    return Decision(filled, [moved], {"minutes": minutes}, detail)


def tell_move(play: Play[Move], namer: Namer) -> str:
    action, miles = play.action, play.detail.get("miles")
    how = "took a short way underground" if action.underground else "hustled" if action.pace == "hustle" else "walked"
    far = f" {units.length(miles, unit_of(play))}" if miles and not action.underground else ""
    origin = f" from {namer.name(action.origin)}" if action.origin else ""
    minutes = play.result["minutes"] if miles else action.minutes
    took = f" in {duration(minutes)}" if minutes else ""
    went = f"{namer.names(action.who)} {how}{far}{origin} to {namer.name(action.to)}{took}."
    return sentences(went, tell_leaving(action.leaves))


RULES = (Rule(Move, "Walk", move, tell_move, open_to="own"),)
EVENTS = (Moved,)
