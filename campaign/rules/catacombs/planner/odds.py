"""The exact chances of a trip, found by trying each face of the die, and the navigator who makes the most of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from campaign.rules.catacombs.actions import Trip
from campaign.rules.catacombs.navigation import Course, plot
from campaign.rules.catacombs.rolls import bonuses, edge, usual_skill
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.trips import broken_rules

FACES = range(1, 21)


class Arrival(NamedTuple):
    total: int
    """The least that takes this long."""
    minutes: int
    chance: Fraction


@dataclass(frozen=True)
class Odds:
    course: Course
    dc: int

    @cached_property
    def bonus(self) -> int:
        navigator = self.course.state.characters[self.course.navigator]
        return sum(part.value for part in bonuses(self.course.trip, navigator, self.course.state.house))

    @cached_property
    def arriving(self) -> Fraction:
        return self._share(lambda margin: margin >= 0)

    @cached_property
    def arrivals(self) -> list[Arrival]:
        """Each time that the trip can take, slowest first."""
        found: dict[int, Arrival] = {}
        for margin, share in self._margins:
            if margin < 0:
                continue
            minutes = self.course.minutes(margin)
            total, _, chance = found.get(minutes) or (self.dc + margin, minutes, 0)
            found[minutes] = Arrival(total, minutes, chance + Fraction(share, len(FACES) ** 2))
        return list(found.values())

    @property
    def sets_out(self) -> int:
        return self.course.state.time_of(self.course.trip.who) or 0

    def arriving_by(self, time: int) -> Fraction:
        """The chance of being there at that time or before, on this one try."""
        return sum((each.chance for each in self.arrivals if self.sets_out + each.minutes <= time), Fraction(0))

    @property
    def gaining_speed(self) -> Fraction:
        return self._share(lambda margin: self.course.speed(margin) > self.course.speed(0))

    @property
    def changing_path(self) -> Fraction:
        return self._share(self.course.changes_path)

    @property
    def ten_is_enough(self) -> bool:
        return self.course.state.house.take10 and self._margin(10) >= 0

    @cached_property
    def objections(self) -> list[str]:
        return broken_rules(self.course, self.course.trip.skill)

    def _margin(self, face: int) -> int:
        return face + self.bonus - self.dc

    @cached_property
    def _margins(self) -> list[tuple[int, int]]:
        """What each face comes to, and on how many of the throws of two dice it is the one that counts."""
        sides, lean = len(FACES), edge(self.course.trip, self.course.state.house)
        return [(self._margin(face), sides + lean * (2 * face - 1 - sides)) for face in FACES]

    def _share(self, happens: Callable[[int], bool]) -> Fraction:
        return Fraction(sum(share for margin, share in self._margins if happens(margin)), len(FACES) ** 2)


def best_odds(state: Catacombs, trip: Trip) -> Odds | None:
    """With whoever navigates it best within the rules. None while the DC waits on the miles."""
    courses = (plot(state, each) for each in _ways_to_lead(state, trip))
    ranked = sorted((Odds(course, dc) for course in courses if (dc := course.dc) is not None), key=_handicap)
    lawful = next((odds for odds in ranked if not odds.objections), None)
    return lawful or min(ranked, key=lambda odds: len(odds.objections), default=None)


def _ways_to_lead(state: Catacombs, trip: Trip) -> Iterator[Trip]:
    house = state.house
    for who in trip.who:
        traveller = state.characters[who]
        usual = traveller.bonus(usual_skill(traveller, house))
        # An untrained skill is seldom the usual one, but the rules may allow it.
        better = (skill for skill in house.skill_values if traveller.bonus(skill) > usual)
        for skill in (trip.skill, *better):
            yield structs.replace(trip, navigator=who, skill=skill)


def _handicap(odds: Odds) -> tuple[int, bool]:
    """The face needed. Between equals it is better not to stake a well-worn path."""
    return odds.dc - odds.bonus, odds.course.well_worn
