"""How many attempts it should take a character to wear a path in."""

from fractions import Fraction
from typing import NamedTuple

from msgspec import structs

from campaign.rules.catacombs.actions import Trip
from campaign.rules.catacombs.planner.odds import Odds, best_odds
from campaign.rules.catacombs.planner.ways import best_way
from campaign.rules.catacombs.state import Catacombs, Path
from campaign.rules.catacombs.tables import RouteName


class Prospect(NamedTuple):
    arrivals: int
    odds: Odds | None
    """None where the miles are unknown."""

    @property
    def attempts(self) -> Fraction | None:
        """The mean. Until the path is well-worn the DC stays as it is and a failure changes no count."""
        return self.arrivals / self.odds.arriving if self.odds and self.odds.arriving else None


def prospect_of(state: Catacombs, who: str, path: Path, route: RouteName, planned: Trip | None = None) -> Prospect:
    """With that character navigating: by the best way of making the `planned` trip, or else between own entrances."""
    # Someone can owe more than they lack, if the ruling was raised after the tunnels changed.
    arrivals = max(state.wear(who, path).to_go, state.characters[who].owed.get(path, 0))
    if planned:
        return Prospect(arrivals, best_way(state, structs.replace(planned, who=(who,), navigator=None, route=route)))
    return Prospect(arrivals, best_odds(state, Trip(who=(who,), origin=path[0], to=path[1], route=route)))
