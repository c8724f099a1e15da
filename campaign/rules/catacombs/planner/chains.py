"""The chain of trips likeliest to get a party somewhere without being Lost on any leg."""

import heapq
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise, product
from typing import NamedTuple

from msgspec import structs

from campaign.rules.catacombs.actions import Trip
from campaign.rules.catacombs.entrances import End, end_at, ends_at
from campaign.rules.catacombs.map import measure
from campaign.rules.catacombs.navigation import plot
from campaign.rules.catacombs.planner.leaders import Leaders
from campaign.rules.catacombs.planner.odds import Odds, best_odds
from campaign.rules.catacombs.state import Catacombs, Path, path_between

# Too slight to outweigh any real difference in the odds. They settle ties: fewer trips, then fewer miles.
COST_OF_A_LEG, COST_OF_A_MILE = 1e-8, 1e-11
MOST_PINS_BETWEEN = 500
"""The work grows with the square of this. A chain's first and last legs, and any that has been walked, go anywhere."""
LAST_LEGS_LOOKED_BEHIND = 10


class Chain(NamedTuple):
    legs: list[Odds]

    @property
    def arriving(self) -> Fraction:
        return math.prod((leg.arriving for leg in self.legs), start=Fraction(1))

    def arriving_by(self, time: int) -> Fraction:
        """With each leg begun as the last ends."""
        chances = {self.legs[0].sets_out: Fraction(1)}
        for leg in self.legs:
            reached: dict[int, Fraction] = defaultdict(Fraction)
            for (start, so_far), arrival in product(chances.items(), leg.arrivals):
                if start + arrival.minutes <= time:
                    reached[start + arrival.minutes] += so_far * arrival.chance
            chances = reached
        return sum(chances.values(), Fraction(0))


def safest_chain(state: Catacombs, origin: str, trip: Trip) -> Chain | None:
    """Through places that a traveller knows or has been to, by their own entrances, with no leg against the rules.

    It goes round a blocked path, and where a place's own entrance is blocked takes the easiest that is open.
    It is Dijkstra's search, in which a leg costs minus the logarithm of its chance.
    """
    legs = _Legs(state, origin, trip)
    costs, end = dict.fromkeys(legs.stops, math.inf) | {origin: 0.0}, trip.to
    finishes = {stop: legs.cost(stop, end) for stop in legs.within_reach(end) if stop != end}
    # To go on from a stop takes a leg and a last leg, so no chain is followed that even the best of those would spoil.
    least_to_come = _least_for_the_last_two(legs, origin, finishes)
    costs[end], came_from, frontier = finishes[origin], {end: origin}, [(0.0, origin)]
    while frontier and frontier[0][0] + least_to_come < costs[end]:
        so_far, here = heapq.heappop(frontier)
        least = so_far + COST_OF_A_LEG
        for there in legs.within_reach(here) if so_far == costs[here] else ():
            if least >= costs[there]:
                continue
            finish = finishes.get(there, math.inf)
            could_help = least + finish < costs[end] or least + least_to_come < costs[end]
            if could_help and (cost := so_far + legs.cost(here, there)) < costs[there]:
                costs[there], came_from[there] = cost, here
                heapq.heappush(frontier, (cost, there))
                if cost + finish < costs[end]:
                    costs[end], came_from[end] = cost + finish, there
    if costs[end] == math.inf:
        return None
    return Chain([odds for leg in pairwise(_retraced(came_from, end)) if (odds := legs.odds(*leg))])


def _least_for_the_last_two(legs: "_Legs", origin: str, finishes: dict[str, float]) -> float:
    """The easiest last legs often start somewhere that is hard to reach, so the ways to those are tried too."""
    least = math.inf
    for tried, stop in enumerate(sorted(finishes.keys() - {origin}, key=lambda each: (finishes[each], each))):
        at_best = COST_OF_A_LEG + finishes[stop]
        if tried == LAST_LEGS_LOOKED_BEHIND or at_best >= least:
            return min(least, at_best)
        before = {origin, *legs.within_reach(stop)} - {stop, legs.trip.to}
        least = min(least, min(legs.cost(here, stop) for here in before) + finishes[stop])
    return least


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
        self.state, self.trip, self.direct = state, trip, path_between(origin, trip.to)
        self.party = [state.characters[who] for who in trip.who]
        self.ends = {place: self._way_in(place) for place in self._known_places()}
        sorts: dict[Hashable, int] = {}
        self.stops = {place: sorts.setdefault(self._sort_of(end), len(sorts)) for place, end in self.ends.items()}
        self.pins = {place: pin for place in self.stops if state.miles_per_unit and (pin := state.places[place].pin)}
        self.on_the_way = self._nearest_the_way()
        counted: dict[Path, int] = {}
        for each in self.party:
            counted |= each.trips
        self.walked: dict[str, dict[str, None]] = defaultdict(dict)
        for one, other in (self.direct, *state.miles, *state.rivers, *state.blocked, *counted):
            if one in self.stops and other in self.stops:
                self.walked[one][other] = self.walked[other][one] = None
        self.leaders = Leaders(state, trip)
        self.costs: dict[Hashable, float] = {}
        self.as_counted = cache(partial(_as_counted, state))

    def within_reach(self, here: str) -> Iterable[str]:
        if here in self.direct and here in self.pins:
            return [*self.walked[here], *self.pins]
        return [*self.walked[here], *(self.on_the_way if here in self.on_the_way else ())]

    def odds(self, here: str, there: str) -> Odds | None:
        return best_odds(self.state, self._trip(here, there), self.leaders)

    def cost(self, here: str, there: str) -> float:
        miles, history = measure(self.state, here, there), None
        if there in self.walked[here]:
            miles, history = self._as_walked(here, there, miles)
        sort = self.stops[here], self.stops[there], self.as_counted(miles), history
        if (cost := self.costs.get(sort)) is None:
            odds = self.odds(here, there)
            cost = -math.log(odds.arriving) if odds and odds.arriving and not odds.objections else math.inf
            self.costs[sort] = cost
        return cost + COST_OF_A_LEG + COST_OF_A_MILE * (miles or 0)

    def _known_places(self) -> list[str]:
        unknown = self.state.places.keys() - self.direct
        for each in self.party:
            unknown = unknown - each.knows - each.visited
        return [place for place in self.state.places if place not in unknown]

    def _as_walked(self, here: str, there: str, measured: float | None) -> tuple[float | None, Hashable]:
        """Its miles, and whatever else sets it apart from a leg that nobody has walked."""
        state, path = self.state, path_between(here, there)
        if path == self.direct:
            return plot(state, self._trip(here, there)).miles, path
        best = self.leaders.best(path, (self.ends[here], self.ends[there]))
        leads = frozenset((sort, lead.bonus) for sort, lead in best.items())
        return state.miles.get(path, measured), (state.rivers.get(path), path in state.blocked, leads)

    def _nearest_the_way(self) -> dict[str, None]:
        ends = [self.pins[end] for end in self.direct if end in self.pins]
        by_detour = sorted(self.pins, key=lambda place: sum(math.dist(self.pins[place], end) for end in ends))
        return dict.fromkeys(by_detour[:MOST_PINS_BETWEEN])

    def _trip(self, here: str, there: str) -> Trip:
        entrance, exit = (None if end.own else end.value for end in (self.ends[here], self.ends[there]))
        leg = structs.replace(self.trip, origin=here, to=there, entrance=entrance, exit=exit, close=None)
        # Miles and a river that were typed describe the direct path alone.
        return (
            leg if path_between(here, there) == self.direct else structs.replace(leg, miles=None, km=None, river=None)
        )

    def _way_in(self, stop: str) -> End:
        own = end_at(self.state, stop, None)
        if not own.is_blocked(self.state):
            return own
        others = (end for end in ends_at(self.state, stop, self.trip.who) if not end.is_blocked(self.state))
        return min(others, key=lambda end: self.state.house.entrance_table[end.kind].dc, default=own)

    def _sort_of(self, end: End) -> Hashable:
        state, who = self.state, self.trip.who if end.kind == "secret" else ()
        standing = [(end.is_known_to(state, each), end.is_owned_by(state, each)) for each in who]
        return end.kind, end.is_blocked(state), state.places[end.place].bank, *standing
