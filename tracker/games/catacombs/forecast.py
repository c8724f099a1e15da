"""What a trip would take, worked out before the roll by the same code that will decide it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import structs

from campaign.rules.actor import COMMAND_LINE
from campaign.rules.catacombs import tables
from campaign.rules.catacombs.calendars import DAY
from campaign.rules.catacombs.chases import departure_of
from campaign.rules.catacombs.game import GAME
from campaign.rules.catacombs.navigation import Course, Trip, blocks_on, minutes_on_foot, plot
from campaign.rules.catacombs.planner import Odds, best_odds
from campaign.rules.catacombs.state import Catacombs, OpenDeadline
from campaign.rules.catacombs.tables import skill_label
from campaign.rules.catacombs.trips import destination, variations
from campaign.rules.decider import decide, evolve, resolve
from campaign.rules.parsing import parse
from campaign.rules.play import Play, Scene, no_dice
from campaign.rules.prose import duration, listed
from campaign.viewer import Viewer
from tracker.games.catacombs.entrances import remark

AFTER_THE_FORECAST = {"total", "d20", "take10", "outcome", "feet", "metres", "note", "overrule"}
AFTER_THE_FORECAST |= {"minutes", "encounter_minutes"}
MOST_DEADLINES = 3
NEXT_DAY = " next day"
STREETS = "(streets)"
"""Among a form's routes, the choice that records a walk instead."""


class InTime(NamedTuple):
    name: str
    at: str
    verdict: str


def course_of(state: Catacombs, request: dict[str, Any]) -> Course:
    """Raises Invalid until the request says enough."""
    plans = {name: value for name, value in request.items() if name not in AFTER_THE_FORECAST}
    trip = parse(plans, {"trip": Trip}).action
    course = plot(state, resolve(Scene(state, COMMAND_LINE, no_dice), trip))
    departure_of(state, course.trip.who, course.trip.leaves)  # It refuses an hour that cannot be.
    return course


def tried(state: Catacombs, requests: Sequence[Mapping[str, Any]]) -> tuple[Catacombs, list[Play[Any]]]:
    """How things would stand if the GM recorded these, and their plays. Raises Refusal as the rules do."""
    state, plays = state.copy() if requests else state, []
    for number, request in enumerate(requests):
        scene = Scene(state, COMMAND_LINE, no_dice, f"tried-{number}")
        play, events = decide(GAME, scene, parse(request, GAME.actions))
        evolve(state, events)
        plays.append(play)
    return state, plays


def secret_blocks(viewer: Viewer, course: Course) -> list[str]:
    """What only the GM knows to be in the way of a public trip. It is no objection, which would give it away."""
    known = blocks_on(course, course.state)
    return [block for block in blocks_on(course, viewer.state_as(Catacombs)) if viewer.is_gm and block not in known]


@dataclass(frozen=True)
class Forecast:
    course: Course
    dc: int

    @property
    def journey(self) -> str:
        name, trip = self.course.state.name, self.course.trip_from_its_start
        ends = f"from {self.course.origin_name} to {trip.exit_name or destination(trip, name)}"
        return ", ".join([listed(map(name, trip.who)), ends, *variations(trip, self.course.own_ends, name)])

    @property
    def remarks(self) -> list[str]:
        return [remark(self.course, end) for end in self.course.unlearnt]

    @cached_property
    def better(self) -> "Forecast | None":
        """The same trip with the navigator who gives it the best chance, if that is someone else."""
        best = best_odds(self.course.state, structs.replace(self.course.trip_from_its_start, skill=None))
        if best and best.course.navigator != self.course.navigator and best.arriving > self.odds.arriving:
            return Forecast(best.course, best.dc)
        return None

    @property
    def navigator(self) -> str:
        return self.course.state.name(self.course.navigator)

    @property
    def skill(self) -> str:
        return skill_label(self.odds.skill)

    @cached_property
    def odds(self) -> Odds:
        return Odds(self.course, self.dc)

    @property
    def chance(self) -> int:
        """In percent."""
        return int(100 * self.odds.arriving)

    @property
    def time(self) -> str:
        return "" if self.course.miles is None else duration(self.course.minutes())

    @property
    def faster_by(self) -> int:
        return self.course.state.house.faster_by

    @property
    def faster(self) -> tuple[int, str] | None:
        """The total that gains a step of speed, and the time then."""
        minutes = self.course.minutes(self.faster_by)
        return (self.dc + self.faster_by, duration(minutes)) if minutes < self.course.minutes() else None

    @cached_property
    def walk(self) -> tuple[int, int]:
        """The least and the most minutes from the exit to the place."""
        if (distance := self.course.distance) is None:
            return 0, 0
        least = distance.dice * distance.feet
        return self.course.walk_minutes(least), self.course.walk_minutes(least * distance.sides)

    @property
    def on_foot(self) -> str:
        """Empty unless a clock counts it."""
        if self.course.state.now is None or not self.walk[1]:
            return ""
        return " to ".join(dict.fromkeys(map(duration, self.walk)))

    @property
    def arrives(self) -> str:
        """Such as “Arrives 23:40 to 23:55, or 22:50 to 23:05 on 25 or more”. It is empty with no clock."""
        if self.course.state.now is None or self.course.miles is None:
            return ""
        least: dict[int, int] = {}
        for margin in range(0, len(tables.SPEEDS) * self.faster_by, self.faster_by):
            least.setdefault(self.course.minutes(margin), self.dc + margin)
        usual, *faster = least
        sooner = "".join(f", or {self.there_after(minutes)} on {least[minutes]} or more" for minutes in faster)
        return f"Arrives {self.there_after(usual)}{sooner}"

    def there_after(self, underground: int) -> str:
        """From the nearest that the exit's dice can put them to the furthest."""
        first, last = (hour_after(self.course, underground + walk) for walk in self.walk)
        if first == last:
            return last
        if first.endswith(NEXT_DAY) and last.endswith(NEXT_DAY):
            first = first.removesuffix(NEXT_DAY)
        return f"{first} to {last}"

    def in_time(self, deadlines: Iterable[OpenDeadline]) -> list[InTime]:
        if not (self.arrives and self.odds.arriving):
            return []
        return [
            InTime(name, at, in_time_words(self.odds.arriving_by(time), self.odds.arriving))
            for name, at, time in _ahead(self.course, deadlines)
        ]

    @property
    def failing_lights(self) -> list[str]:
        """Those that will not last the time underground, unless a good roll shortens it."""
        state, minutes = self.course.state, self.course.minutes()
        return [
            f"{state.name(who)}’s {name} "
            + (f"will not last the trip: {duration(supply.left)} left." if supply.left else "has run out.")
            for who in self.course.trip.who
            for name, supply in state.characters[who].supplies.items()
            if supply.burns == "underground" and supply.left < minutes
        ]


@dataclass(frozen=True)
class ByTheStreets:
    """The same way on the surface, with no roll."""

    course: Course
    minutes: int

    @classmethod
    def of(cls, course: Course) -> "ByTheStreets | None":
        if course.origin is None or course.miles is None:
            return None
        return cls(course, minutes_on_foot(course.state, course.trip.who, course.trip.pace, course.miles))

    @property
    def journey(self) -> str:
        name, trip = self.course.state.name, self.course.trip
        return f"{listed(map(name, trip.who))}, from {self.course.origin_name} to {name(trip.to)}, by the streets"

    @property
    def time(self) -> str:
        return duration(self.minutes)

    @property
    def arrives(self) -> str:
        hour = hour_after(self.course, self.minutes)
        return hour and f"Arrives {hour}"

    def in_time(self, deadlines: Iterable[OpenDeadline]) -> list[InTime]:
        there = self.course.sets_out + self.minutes
        return [
            InTime(name, at, "In time" if there <= time else f"{duration(there - time)} too late")
            for name, at, time in _ahead(self.course, deadlines)
        ]


def hour_after(course: Course, minutes: int) -> str:
    """That long after they set out, with its day where that is another. Empty with no clock."""
    start = course.sets_out
    if not (moment := course.state.moment(start + minutes)):
        return ""
    days = (start + minutes) // DAY - start // DAY
    return moment.time + NEXT_DAY if days == 1 else str(moment) if days else moment.time


def _ahead(course: Course, deadlines: Iterable[OpenDeadline]) -> list[tuple[str, str, int]]:
    """The first few that are still ahead of these travellers, each with its hour and its time."""
    start = course.sets_out
    ahead = [each for each in deadlines if each.at >= start][:MOST_DEADLINES]
    return [(each.name, hour_after(course, each.at - start), each.at) for each in ahead]


def percent(chance: Fraction) -> str:
    """Rounded down, so that only a certainty reads as one."""
    tenths = math.floor(chance * 1000)
    return "under 0.1%" if chance and not tenths else f"{tenths / 10:g}%"


def in_time_words(in_time: Fraction, arriving: Fraction) -> str:
    """A figure is given only where time is part of the trouble."""
    if in_time == arriving:
        return "In time" if arriving == 1 else "If they arrive, in time"
    return f"{percent(in_time)} in time" if in_time else "Too late"
