"""Every route against every kind of exit."""

from msgspec import structs

from campaign.rules.catacombs.actions import Trip
from campaign.rules.catacombs.navigation import useful_closeness
from campaign.rules.catacombs.planner.odds import Odds, best_odds
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import ENTRANCES, ROUTES, ROWS_NEARER, Closeness, EntranceKind


def every_way(state: Catacombs, trip: Trip) -> list[Odds]:
    """Route by route, easiest exit first. Empty while the DC waits on the miles."""
    exits = [kind for kind in ENTRANCES if kind != "secret" or state.places[trip.to].entrance == "secret"]
    trips = (
        structs.replace(trip, route=route, exit=kind, close=_worth_paying_for(kind, trip.close))
        for route in ROUTES
        for kind in exits
    )
    return [odds for each in trips if (odds := best_odds(state, each))]


def _worth_paying_for(kind: EntranceKind, wanted: Closeness | None) -> Closeness | None:
    """A step that is stated is charged, even where it brings the exit no nearer."""
    steps = [step for step in useful_closeness(kind) if wanted and ROWS_NEARER[step] <= ROWS_NEARER[wanted]]
    return steps[-1] if steps else None
