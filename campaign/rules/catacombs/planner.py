"""Which way should we go? The odds of a trip, its best route and exit, and the safest chain of trips."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

from msgspec import structs

from campaign.rules.catacombs.entrances import End, ends_at, usual_end
from campaign.rules.catacombs.navigation import Course, Trip, broken_rules, lacks_training, plot
from campaign.rules.catacombs.places import miles_between
from campaign.rules.catacombs.rolls import advantage_of, bonuses, usual_skill
from campaign.rules.catacombs.state import Catacombs, Path, path_between
from campaign.rules.catacombs.tables import ROWS_NEARER, SECRET, Closeness, House, RouteName

FACES = range(1, 21)


@dataclass(frozen=True)
class Odds:
    """The exact chances of a trip, found by trying each face of the die."""

    course: Course
    dc: int

    @property
    def skill(self) -> str:
        state = self.course.state
        return self.course.trip.skill or usual_skill(state.characters[self.course.navigator], state.house)

    @cached_property
    def bonus(self) -> int:
        navigator = self.course.state.characters[self.course.navigator]
        return sum(part.value for part in bonuses(self.course.trip, navigator, self.course.state.house))

    @cached_property
    def arriving(self) -> Fraction:
        return self._share(lambda margin: margin >= 0)

    @cached_property
    def times(self) -> dict[int, Fraction]:
        """The chance of arriving in each number of minutes, with the walk from the exit."""
        course, underground, on_foot = self.course, Counter[int](), Counter[int]()
        for margin, share in self._margins:
            if margin >= 0:
                underground[course.minutes(margin)] += share
        for feet, ways in (course.distance.throws() if course.distance else {0: 1}).items():
            on_foot[course.walk_minutes(feet)] += ways
        every = len(FACES) ** 2 * on_foot.total()
        return _one_after_another(underground, {minutes: Fraction(ways, every) for minutes, ways in on_foot.items()})

    def arriving_by(self, time: int) -> Fraction:
        """The chance of being there at that time or before, on this one try."""
        return Chain([self]).arriving_by(time)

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
        return broken_rules(self.course, self.skill)

    def _margin(self, face: int) -> int:
        return face + self.bonus - self.dc

    @cached_property
    def _margins(self) -> list[tuple[int, int]]:
        """What each face comes to, and on how many of the throws of two dice it is the one that counts."""
        sides, lean = len(FACES), advantage_of(self.course.trip, self.course.state.house)
        return [(self._margin(face), sides + lean * (2 * face - 1 - sides)) for face in FACES]

    def _share(self, happens: Callable[[int], bool]) -> Fraction:
        return Fraction(sum(share for margin, share in self._margins if happens(margin)), len(FACES) ** 2)


def _one_after_another(first: Mapping[int, Fraction | int], then: Mapping[int, Fraction]) -> dict[int, Fraction]:
    """The chance of each time that two things can take in all, from the chances of each."""
    both: dict[int, Fraction] = defaultdict(Fraction)
    for (minutes, chance), (more, next_chance) in product(first.items(), then.items()):
        both[minutes + more] += chance * next_chance
    return both


def best_odds(state: Catacombs, trip: Trip) -> Odds | None:
    """With whoever navigates it best within the rules. None while the DC waits on the miles."""
    courses = (plot(state, each) for each in _ways_to_lead(plot(state, trip)))
    return min((Odds(course, dc) for course in courses if (dc := course.dc) is not None), key=_handicap, default=None)


def _handicap(odds: Odds) -> tuple[int, int, bool]:
    """The rules broken, and then the face needed. Between equals it is better not to stake a well-worn path."""
    return len(odds.objections), odds.dc - odds.bonus, odds.course.well_worn


def _ways_to_lead(course: Course) -> Iterator[Trip]:
    """Where several would have the same DC and break the same rules, only the most skilled is worth trying."""
    state, tried = course.state, set[Hashable]()
    choices = product(course.trip.who, state.house.skill_values)
    for who, skill in sorted(choices, key=lambda choice: -state.characters[choice[0]].bonus(choice[1])):
        well_worn = course.path and state.wear(who, course.path).status == "well-worn"
        standings = (_standing(state, end, who) for end in course.ends.values())
        if (alike := (well_worn, lacks_training(state, who, skill), *standings)) not in tried:
            tried.add(alike)
            is_usual = skill == usual_skill(state.characters[who], state.house)
            yield structs.replace(course.trip, navigator=who, skill=None if is_usual else skill)


def _standing(state: Catacombs, end: End, who: str) -> Hashable:
    """Only at a Secret entrance does it matter who leads."""
    return end.kind == SECRET and (end.is_known_to(state, who), end.is_owned_by(state, who))


def every_way(state: Catacombs, trip: Trip, routes: Iterable[str] | None = None) -> list[Odds]:
    """Route by route, in the order of the table of entrances. Empty while the DC waits on the miles."""
    house, kinds = state.house, list(state.house.entrance_table)
    exits = sorted(ends_at(state, trip.to, trip.who), key=lambda end: kinds.index(end.kind))
    trips = (
        structs.replace(_by_exit(house, trip, end), route=route)
        for route in routes or house.route_table
        for end in exits
    )
    return [odds for each in trips if (odds := best_odds(state, each))]


def best_way(state: Catacombs, trip: Trip) -> Odds | None:
    """The likeliest of those on the trip's own route, within the rules if any is. The place's own exit wins a tie."""
    house, (own, *others) = state.house, ends_at(state, trip.to, trip.who)
    # Of the open exits that pay alike for closeness, only the easiest can be best. A Secret one depends on who leads.
    easiest: dict[object, End] = {}
    for end in sorted(others, key=lambda end: house.entrance_table[end.kind].dc):
        if not end.is_blocked(state):
            easiest.setdefault(end if end.kind == SECRET else _worth_paying_for(house, end.kind, trip.close), end)
    ways = (best_odds(state, _by_exit(house, trip, end)) for end in (own, *easiest.values()))
    return min(filter(None, ways), key=lambda odds: (bool(odds.objections), -odds.arriving), default=None)


def _by_exit(house: House, trip: Trip, end: End) -> Trip:
    return structs.replace(trip, exit=end.value, close=_worth_paying_for(house, end.kind, trip.close))


def _worth_paying_for(house: House, kind: str, wanted: Closeness | None) -> Closeness | None:
    """A step that is stated is charged, even where it brings the exit no nearer."""
    steps = [step for step in house.useful_closeness(kind) if wanted and ROWS_NEARER[step] <= ROWS_NEARER[wanted]]
    return steps[-1] if steps else None


class WearEstimate(NamedTuple):
    """How many arrivals a character still needs to wear a path in, and their odds on each attempt."""

    arrivals: int
    odds: Odds | None
    """None where the miles are unknown."""

    @property
    def attempts(self) -> Fraction | None:
        """The mean. Until the path is well-worn the DC stays as it is and a failure changes no count."""
        return self.arrivals / self.odds.arriving if self.odds and self.odds.arriving else None


def estimate_wear(
    state: Catacombs, who: str, path: Path, route: RouteName, planned: Trip | None = None
) -> WearEstimate:
    """With that character navigating: by the best way of making the `planned` trip, or else between own entrances."""
    # Someone can owe more than they lack, if the ruling was raised after the tunnels changed.
    arrivals = max(state.wear(who, path).to_go, state.characters[who].owed.get(path, 0))
    if planned:
        return WearEstimate(
            arrivals, best_way(state, structs.replace(planned, who=(who,), navigator=None, route=route))
        )
    return WearEstimate(arrivals, best_odds(state, Trip(who=(who,), origin=path[0], to=path[1], route=route)))


# Too slight to outweigh any real difference in the odds. They settle ties: fewer trips, then fewer miles.
COST_OF_A_LEG, COST_OF_A_MILE = 1e-8, 1e-11
MOST_PINS_BETWEEN = 500
"""Any two pins make a leg. Trying every pair of 5,000 takes 24 seconds, and any player can ask for a chain."""


class Chain(NamedTuple):
    """Trips made one after another."""

    legs: list[Odds]

    @property
    def arriving(self) -> Fraction:
        return math.prod((leg.arriving for leg in self.legs), start=Fraction(1))

    def arriving_by(self, time: int) -> Fraction:
        """With each leg begun as the last ends."""
        chances = {self.legs[0].course.sets_out: Fraction(1)}
        for leg in self.legs:
            chances = {end: chance for end, chance in _one_after_another(chances, leg.times).items() if end <= time}
        return sum(chances.values(), Fraction(0))


def safest_chain(state: Catacombs, origin: str, trip: Trip) -> Chain | None:
    """Through places that a traveller knows or has been to, with no leg against the rules.

    It starts by the trip's entrance and ends by the best exit. At a stop it uses the place's own entrance, or the
    easiest that is open. It is Dijkstra's search, in which a leg costs minus the logarithm of its chance.
    """
    legs = _Legs(state, origin, trip)
    costs, came_from, frontier, settled = {origin: 0.0}, dict[str, str](), [(0.0, origin)], set[str]()
    while frontier:
        so_far, here = heapq.heappop(frontier)
        if here == trip.to:
            return Chain([odds for leg in pairwise(_retraced(came_from, here)) if (odds := legs.odds(*leg))])
        if here in settled:
            continue
        settled.add(here)
        for there in legs.within_reach(here):
            if there not in settled and (cost := so_far + legs.cost(here, there)) < costs.get(there, math.inf):
                costs[there], came_from[there] = cost, here
                heapq.heappush(frontier, (cost, there))
    return None


def _retraced(came_from: dict[str, str], end: str) -> list[str]:
    stops = [end]
    while stops[-1] in came_from:
        stops.append(came_from[stops[-1]])
    return stops[::-1]


def _as_counted(state: Catacombs, miles: float | None) -> Hashable:
    """All that the odds make of a distance: whether it is too far, and if not, its whole miles."""
    if miles is None:
        return None
    far = state.house.in_unit(miles)
    return "too far" if far > state.house.widest else (math.floor if state.rulings.miles == "down" else math.ceil)(far)


class _Legs:
    """The trips between a party's stops.

    A map of 500 pins has 125,000 of them but only a few hundred sorts, so the odds are worked out once for each sort.
    """

    def __init__(self, state: Catacombs, origin: str, trip: Trip) -> None:
        self.state, self.origin, self.trip, self.direct = state, origin, trip, path_between(origin, trip.to)
        party = [state.characters[who] for who in trip.who]
        known = set(self.direct).union(*(each.knows | each.visited for each in party))
        self.ends = {place: usual_end(state, place, trip.who) for place in state.places if place in known}
        self.sorts = {place: place if place in self.direct else self._sort_of(end) for place, end in self.ends.items()}
        self.pinned = [place for place in self.ends if state.miles_per_unit and state.places[place].pin]
        self.on_the_way = self._nearest_the_way()
        counts = [count for each in party for count in each.trips.items()]
        worn = (path for path, trips in counts if trips >= state.rulings.trips_to_wear)
        self.one_of_a_sort = {self.direct, *state.rivers, *state.blocked, *worn}
        self.walked: dict[str, dict[str, None]] = defaultdict(dict)
        for one, other in (self.direct, *state.miles, *state.rivers, *state.blocked, *dict(counts)):
            if one in self.ends and other in self.ends:
                self.walked[one][other] = self.walked[other][one] = None
        self.costs: dict[Hashable, float] = {}

    def within_reach(self, here: str) -> Iterable[str]:
        """Pins that lie far out of the way are only tried on a first leg, a last one, or a path with a history."""
        if here == self.origin:
            return [*self.walked[here], *self.pinned]
        return [*self.walked[here], *(self.on_the_way if here in self.on_the_way else ()), self.trip.to]

    def odds(self, here: str, there: str) -> Odds | None:
        leg = self._trip(here, there)
        return best_way(self.state, leg) if there == self.trip.to else best_odds(self.state, leg)

    def cost(self, here: str, there: str) -> float:
        miles = miles_between(self.state, here, there)
        sort: Hashable = self.sorts[here], self.sorts[there], _as_counted(self.state, miles)
        if path_between(here, there) in self.one_of_a_sort:
            sort = here, there
        if (cost := self.costs.get(sort)) is None:
            odds = self.odds(here, there)
            cost = -math.log(odds.arriving) if odds and odds.arriving and not odds.objections else math.inf
            self.costs[sort] = cost
        return cost + COST_OF_A_LEG + COST_OF_A_MILE * (miles or 0)

    def _nearest_the_way(self) -> dict[str, None]:
        places = self.state.places
        ends = [pin for end in self.direct if (pin := places[end].pin)]
        by_detour = sorted(self.pinned, key=lambda each: sum(math.dist(places[each].pin or end, end) for end in ends))
        return dict.fromkeys(by_detour[:MOST_PINS_BETWEEN])

    def _trip(self, here: str, there: str) -> Trip:
        entrance, exit = (None if end.own else end.value for end in (self.ends[here], self.ends[there]))
        leg = structs.replace(
            self.trip,
            origin=here,
            to=there,
            entrance=(self.trip.entrance if here == self.origin else None) or entrance,
            exit=exit,
            close=self.trip.close if there == self.trip.to else None,
        )
        # Miles and a river that were typed describe the direct path alone.
        is_direct = path_between(here, there) == self.direct
        return leg if is_direct else structs.replace(leg, miles=None, km=None, river=None)

    def _sort_of(self, end: End) -> Hashable:
        standings = (_standing(self.state, end, who) for who in self.trip.who if end.kind == SECRET)
        return end.kind, end.is_blocked(self.state), self.state.places[end.place].bank, *standings
