"""The chain of trips likeliest to get a party somewhere without being Lost on any leg."""

import heapq
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from msgspec import structs

from campaign.rules.catacombs.actions import Trip
from campaign.rules.catacombs.entrances import End, end_at, ends_at
from campaign.rules.catacombs.map import measure
from campaign.rules.catacombs.navigation import plot
from campaign.rules.catacombs.planner.odds import Odds, best_odds
from campaign.rules.catacombs.planner.ways import best_way
from campaign.rules.catacombs.state import Catacombs, path_between

# Too slight to outweigh any real difference in the odds. They settle ties: fewer trips, then fewer miles.
COST_OF_A_LEG, COST_OF_A_MILE = 1e-8, 1e-11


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
        self.ends = {place: self._way_in(place) for place in state.places if place in known}
        self.sorts = {place: place if place in self.direct else self._sort_of(end) for place, end in self.ends.items()}
        self.pinned = [place for place in self.ends if state.miles_per_unit and state.places[place].pin]
        counted = (path for each in party for path in each.trips)
        self.walked: dict[str, dict[str, None]] = defaultdict(dict)
        for one, other in (self.direct, *state.miles, *state.rivers, *state.blocked, *counted):
            if one in self.ends and other in self.ends:
                self.walked[one][other] = self.walked[other][one] = None
        self.costs: dict[Hashable, float] = {}

    def within_reach(self, here: str) -> Iterable[str]:
        return [*self.walked[here], *(self.pinned if self.state.places[here].pin else ())]

    def odds(self, here: str, there: str) -> Odds | None:
        leg = self._trip(here, there)
        return best_way(self.state, leg) if there == self.trip.to else best_odds(self.state, leg)

    def cost(self, here: str, there: str) -> float:
        miles = measure(self.state, here, there)
        sort: Hashable = self.sorts[here], self.sorts[there], _as_counted(self.state, miles)
        if there in self.walked[here]:
            miles, sort = plot(self.state, self._trip(here, there)).miles, (here, there)
        if (cost := self.costs.get(sort)) is None:
            odds = self.odds(here, there)
            cost = -math.log(odds.arriving) if odds and odds.arriving and not odds.objections else math.inf
            self.costs[sort] = cost
        return cost + COST_OF_A_LEG + COST_OF_A_MILE * (miles or 0)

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
