"""A trip before the roll: what is asked for, its DC and time, and the rules it breaks."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct, field, structs

from campaign.rules.catacombs import tables, units
from campaign.rules.catacombs.chases import Leaves, departure_of, sets_out
from campaign.rules.catacombs.entrances import End, end_at, way_into
from campaign.rules.catacombs.places import crosses_river, miles_between
from campaign.rules.catacombs.rolls import Part, Rolled
from campaign.rules.catacombs.state import Catacombs, Path, path_between
from campaign.rules.catacombs.tables import (
    AN_EXIT,
    ISARN,
    LOST,
    ROWS,
    SECRET,
    Closeness,
    EndName,
    EntranceKind,
    Minutes,
    Modifier,
    Pace,
    Party,
    RouteName,
    find,
    label,
)
from campaign.rules.catacombs.units import Distance, Kilometres, Miles, miles_given
from campaign.rules.fields import CharacterRef, Name, PlaceRef, Unsaid, about
from campaign.rules.prose import in_words, listed, said_of
from campaign.rules.refusals import Invalid

Outcome = Literal["arrived", "lost", "turned_back"]


class Trip(Rolled, frozen=True, tag="trip"):
    """Navigate from one place to another underground."""

    who: Annotated[Party, about("Travellers")]
    to: Annotated[PlaceRef, about("To", word=AN_EXIT)]
    origin: Annotated[PlaceRef | None, about("From", word=LOST)] = field(default=None, name="from")
    navigator: CharacterRef | None = None
    route: RouteName = "public"
    entrance: EndName | None = None
    exit: EndName | None = None
    close: Annotated[Closeness | None, about("Closer exit")] = None
    close_entrance: Annotated[Closeness | None, about("Closer entrance")] = None
    miles: Annotated[Miles | None, about("Miles", "As measured on the surface.", table="miles")] = None
    river: Annotated[bool | None, about("Under the river", table="river")] = None
    pace: Pace = "walk"
    outcome: Annotated[Outcome | None, about("Outcome", "Enough if the dice are forgotten.")] = None
    minutes: Minutes | None = None
    feet: Annotated[Annotated[int, Meta(ge=0, le=100_000)] | None, about("Feet from the exit", table="miles")] = None
    exit_name: Annotated[Name | None, about("Name of the exit", "It becomes a place if they reach it.")] = None
    km: Annotated[Kilometres | None, about("Kilometres", "As measured on the surface.", table="km")] = None
    metres: Annotated[Annotated[float, Meta(ge=0, le=30_480)] | None, about("Metres from the exit", table="km")] = None
    modifiers: Annotated[tuple[Name | Modifier, ...], ROWS] = ()
    encounter_minutes: Annotated[
        Minutes | None, about("Minutes of an encounter", "Added to the trip's own. The note says what happened.")
    ] = None
    leaves: Leaves = None


class Course(Struct, frozen=True):
    """A trip with every default settled, before the roll."""

    state: Catacombs
    trip: Trip
    navigator: str
    origin: str | None
    """None from Lost, as are `entrance` and `path`."""
    entrance: EntranceKind | None
    exit: EntranceKind
    path: Path | None
    miles: float | None
    measured: bool
    river: bool
    well_worn: bool
    ends: dict[str, End]
    """The "entrance" and the "exit", where each is at a place."""

    @property
    def trip_from_its_start(self) -> Trip:
        """The trip with its origin stated, which then does not change with the navigator."""
        return structs.replace(self.trip, origin=self.origin or LOST)

    @property
    def origin_name(self) -> str:
        return self.state.name(self.origin) if self.origin else LOST

    @property
    def parts(self) -> list[Part]:
        """The DC, itemised. Empty where the miles that it needs are unknown."""
        house, trip = self.state.house, self.trip
        route = Part(f"{label(trip.route)} route", house.route_table[trip.route].dc)
        modifiers = [Part(each.name, each.dc) for each in map(house.modifier, trip.modifiers)]
        if self.well_worn:
            return [route, Part("Well-worn path", house.well_worn_dc), *modifiers]
        if self.miles is None:
            return []
        whole = (math.floor if self.state.rulings.miles == "down" else math.ceil)(house.in_unit(self.miles))
        extras = [
            Part(house.length(self.miles), whole * house.distance_dc),
            Part(f"Under the {house.river}", self.river * house.river_dc),
            *self._closeness(trip.close_entrance, self.entrance, "entrance"),
            *self._closeness(trip.close, self.exit, "exit"),
        ]
        return [route, *self._ends(), *(part for part in extras if part.value), *modifiers]

    @property
    def dc(self) -> int | None:
        return sum(part.value for part in parts) if (parts := self.parts) else None

    def _ends(self) -> list[Part]:
        start = self._end(self.entrance, "entrance") if self.entrance else Part("From Lost", self.state.house.lost_dc)
        ends = [start, self._end(self.exit, "exit")]
        return ends if self.state.rulings.ends == "both" else [max(ends, key=lambda part: part.value)]

    def _end(self, kind: EntranceKind, end: str) -> Part:
        if kind == SECRET and self.ends[end].is_owned_by(self.state, self.navigator):
            return Part(f"Secret {end}, as an associate", 0)
        return Part(f"{label(kind)} {end}", self.state.house.entrance_table[kind].dc)

    def _closeness(self, close: Closeness | None, kind: EntranceKind | None, end: str) -> list[Part]:
        if close is None or kind in (None, SECRET):
            return []
        dc = tables.ROWS_NEARER[close] * self.state.house.closer_dc
        return [Part(f"{in_words(close)} {end}", dc)]

    @property
    def slowest(self) -> str:
        return min(self.trip.who, key=lambda who: self.state.characters[who].speed)

    def speed(self, margin: int | None) -> Fraction:
        """The share of surface speed that an arrival makes, having beaten the DC by `margin`."""
        steps = max(margin or 0, 0) // self.state.house.faster_by
        if self.state.rulings.speed_steps == "one":
            steps = min(steps, 1)
        step = tables.SPEEDS.index(self.state.house.route_table[self.trip.route].speed) + steps
        return tables.SPEEDS[min(step, len(tables.SPEEDS) - 1)]

    def minutes(self, margin: int | None = 0, *, arrived: bool = True) -> int:
        """The time underground."""
        share = self.speed(margin) if arrived else 2 * self.speed(0)  # Getting Lost takes half the time.
        return minutes_on_foot(self.state, self.trip.who, self.trip.pace, self.miles or 0, share)

    def walk_minutes(self, feet: int) -> int:
        """From the exit to the place."""
        miles = Fraction(feet * self.state.rulings.exit_walk, units.FEET_IN_A_MILE)
        return minutes_on_foot(self.state, self.trip.who, self.trip.pace, miles)

    @property
    def sets_out(self) -> int:
        return sets_out(self.state, self.trip.who, departure_of(self.state, self.trip.who, self.trip.leaves))

    @property
    def least_if_lost(self) -> int:
        """A try from Lost may be no distance at all, and would cost nothing."""
        return self.state.rulings.lost_minutes if self.origin is None and self.state.now is not None else 0

    def changes_path(self, margin: int) -> bool:
        return self.well_worn and margin <= -self.state.house.changes_by

    @property
    def distance(self) -> Distance | None:
        """How far the exit is from the destination. None where the exit is itself the destination, or is Secret."""
        return None if self.trip.to == AN_EXIT else self.state.house.distance_at(self.exit, self.trip.close)

    @property
    def own_ends(self) -> list[str]:
        """Which of "entrance" and "exit" are their places' own."""
        return [name for name, end in self.ends.items() if end.own]

    @property
    def unlearnt(self) -> list[End]:
        """The ends that take training to know of, and that the navigator has never learnt. No rule forbids them."""
        table = self.state.house.entrance_table
        rare = (end for end in self.ends.values() if table[end.kind].needs_training and end.kind != SECRET)
        return [end for end in rare if not end.is_known_to(self.state, self.navigator)]


def minutes_on_foot(
    state: Catacombs, who: Iterable[str], pace: Pace, miles: float | Fraction, share: Fraction | int = 1
) -> int:
    """At that share of the slowest one's speed. It is exact, so that a half always rounds up."""
    speed = min(state.characters[each].speed for each in who) * (2 if pace == "hustle" else 1)
    miles_an_hour = Fraction(speed, 10) * share
    return math.floor(60 * Fraction(str(miles)) / miles_an_hour + Fraction(1, 2))


def plot(state: Catacombs, trip: Trip) -> Course:
    """Settle the defaults of a trip whose names are ids."""
    navigator = trip.navigator or trip.who[0]
    if navigator not in trip.who:
        raise Invalid(f"The navigator must be one of the travellers, and {state.name(navigator)} is not.", "navigator")
    origin = _origin(state, trip, navigator)
    if origin == trip.to:
        raise Invalid(f"A trip must end somewhere else than it starts, and this starts at {state.name(trip.to)}.", "to")
    if trip.to == AN_EXIT and origin:
        raise Invalid(f"Only the Lost make for “{AN_EXIT}”. Name the place that they are going to.", "to")
    if trip.exit_name and trip.to != AN_EXIT:
        raise Invalid(f"“exit_name” is only for a trip from Lost to “{AN_EXIT}”.", "exit_name")
    path = path_between(origin, trip.to) if origin else None
    ends = {"entrance": end_at(state, origin, trip.entrance)} if origin else {}
    if trip.to != AN_EXIT:
        ends["exit"] = end_at(state, trip.to, trip.exit, "exit")
    trip = _as_stored(state, trip, ends)
    miles, river, measured = trip.miles, trip.river, False
    if path and miles is None:
        miles = miles_between(state, *path)
        measured = miles is not None and path not in state.miles
    if path and river is None:
        river = state.rivers.get(path, crosses_river(state, *path))
    return Course(
        state=state,
        trip=trip,
        navigator=navigator,
        origin=origin,
        entrance=ends["entrance"].kind if origin else None,
        exit=ends["exit"].kind if "exit" in ends else trip.exit or state.house.usual_entrance,
        path=path,
        miles=miles,
        measured=measured,
        river=bool(river and state.house.river),
        well_worn=path is not None and state.wear(navigator, path).status == "well-worn",
        ends=ends,
    )


def _as_stored(state: Catacombs, trip: Trip, ends: dict[str, End]) -> Trip:
    """In miles and feet, and with each row and entrance as the record names it."""
    house = state.house
    if trip.metres is not None and trip.feet is not None:
        raise Invalid("Give the exit's distance one way only, not both feet and metres.", "metres")
    entrance = exit = None
    if trip.entrance:
        entrance = ends["entrance"].value if "entrance" in ends else find(house.entrance_table, trip.entrance)
    if "exit" in ends:
        exit = ends["exit"].value if trip.exit else None
    elif trip.exit or house.usual_entrance != ISARN.usual_entrance:
        exit = house.kind_called(trip.exit or house.usual_entrance, "exit")
        if exit == SECRET:
            raise Invalid("Bearings never find a Secret exit. Name the place that has it.", "exit")
    return structs.replace(
        trip,
        route=house.usual_route if isinstance(trip.route, Unsaid) else house.route_called(trip.route),
        skill=trip.skill and house.skill_called(trip.skill),
        entrance=entrance,
        exit=exit,
        miles=miles_given(trip.miles, trip.km),
        feet=trip.feet if trip.metres is None else units.feet_from(trip.metres),
        km=None,
        metres=None,
        modifiers=tuple(dict.fromkeys(map(house.modifier, trip.modifiers))),
    )


def _origin(state: Catacombs, trip: Trip, navigator: str) -> str | None:
    traveller = state.characters[navigator]
    origin = trip.origin or (LOST if traveller.lost else traveller.at)
    if origin == LOST:
        return None
    if origin is None and traveller.came_up_by:
        unnamed = f"{state.name(navigator)} is at an unnamed {label(traveller.came_up_by)} exit"
        raise Invalid(f"Say where the trip starts: {unnamed}. To start there, add it as a place.", "from")
    if origin not in state.places:
        raise Invalid(f"Say where the trip starts: it is not known where {state.name(navigator)} is.", "from")
    return origin


def broken_rules(course: Course, skill: tables.Skill | None) -> list[str]:
    """The objections to a course that do not wait on the dice."""
    state, trip = course.state, course.trip
    name = state.name(course.navigator)
    lost = {who: each for who in trip.who if (each := state.characters[who].lost)}
    if course.origin:
        astray, rule = list(lost), "is Lost, and can only set out from Lost."
    else:
        astray, rule = [who for who in trip.who if who not in lost], "is not Lost, so cannot set out from Lost."
    broken = [said_of([*map(state.name, astray)], rule)] if astray else []
    if not course.origin and all(each.exits is None for each in lost.values()):
        broken.append("Those who are Lost must take bearings before they set out again.")
    for end in course.ends.values():
        if end.kind == SECRET and not end.is_known_to(state, course.navigator):
            which = state.name(end.named) if end.named else "the one"
            which += f" at {state.name(end.place)}"
            broken.append(f"A Secret entrance must be discovered first, and {name} has not found {which}.")
    broken += blocks_on(course, state) if trip.outcome != "turned_back" else []
    if state.house.in_unit(course.miles or 0) > state.house.widest:
        broken.append(f"The catacombs are only {state.house.width} across.")
    if lacks_training(state, course.navigator, skill) and (course.dc or 0) > tables.UNTRAINED_ENGINEERING_DC:
        broken.append(f"Above DC {tables.UNTRAINED_ENGINEERING_DC}, engineering needs training, and {name} has none.")
    return broken


def lacks_training(state: Catacombs, who: str, skill: str | None) -> bool:
    return skill == "engineering" and skill not in state.characters[who].trained and state.house.edition == "pathfinder"


def blocks_on(course: Course, state: Catacombs) -> list[str]:
    """What is in its way in that state, which may know more than the course's own."""
    path = course.path if course.path in state.blocked else None
    found = [f"The path between {listed(sorted(map(state.name, path)))} is blocked."] if path else []
    for end in course.ends.values():
        if end.is_blocked(state):
            found.append(f"{way_into(end.place, end.way, state.name, 'The')} is blocked.")
    return found
