"""The routes and exits by which one trip could be made."""

from collections.abc import Iterable

from msgspec import structs

from campaign.rules.catacombs.actions import Trip
from campaign.rules.catacombs.entrances import End, ends_at
from campaign.rules.catacombs.house.rows import SECRET
from campaign.rules.catacombs.house.tables import ROWS_NEARER, Closeness, House
from campaign.rules.catacombs.planner.odds import Odds, best_odds
from campaign.rules.catacombs.state import Catacombs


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
