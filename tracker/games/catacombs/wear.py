"""How far paths are worn in, as the pages show it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from campaign.rules.catacombs.state import Catacombs, Path, Status, Wear
from campaign.rules.catacombs.tables import House, label
from campaign.rules.names import fold_name

MOST_PIPS = 10
MOST_ROUTES = 3


class Count(NamedTuple):
    """One character's count on one path."""

    title: str
    status: str
    words: str
    gauge: SafeString
    query: str
    """The journal's filters for the entries that make it up."""


def path_name(state: Catacombs, path: Path) -> str:
    return " – ".join(sorted(map(state.name, path), key=fold_name))


def count_of(state: Catacombs, who: str, path: Path, title: str = "") -> Count:
    wear = state.wear(who, path)
    done, needed = progress(state, wear)
    so_far = f"{'Relearning, ' * (wear.status == 'relearning')}{done} of {needed}"
    words = _well_worn(state.house) if wear.status == "well-worn" else so_far
    query = f"character={who}&path={path[0]},{path[1]}&counted=1{'&relearning=1' * (wear.status == 'relearning')}"
    return Count(title or path_name(state, path), wear.status, words, _gauge(done, needed), query)


def _well_worn(house: House) -> str:
    dcs = [f"{route.dc + house.well_worn_dc} {label(name)}" for name, route in house.route_table.items()]
    named = ", ".join([f"{dcs[0]} route", *dcs[1:MOST_ROUTES]])
    return f"Well-worn: DC {named}{'…' * (len(dcs) > MOST_ROUTES)}"


def nearest_to_done(state: Catacombs, who: str) -> list[Path]:
    """Those with the fewest trips to go, and then the well-worn ones, most walked first."""
    traveller, needed = state.characters[who], state.rulings.trips_to_wear
    # The dashboard sorts everyone's every path, which is too many to build a Wear for each.
    to_go = {
        path: needed - trips if trips < needed else traveller.owed.get(path, math.inf)
        for path, trips in traveller.trips.items()
    }
    most_walked = sorted(traveller.trips, key=traveller.trips.__getitem__, reverse=True)
    return sorted(most_walked, key=to_go.__getitem__)


def most_trips(state: Catacombs) -> dict[Path, int]:
    """Every path that anyone has walked to its end, with the highest count on it."""
    highest: dict[Path, int] = {}
    for traveller in state.characters.values():
        for path, trips in traveller.trips.items():
            if trips > highest.get(path, 0):
                highest[path] = trips
    return highest


def shared_status(state: Catacombs, path: Path, highest: int) -> Status:
    """How a path is drawn for the whole table, given the highest count on it."""
    if highest < state.rulings.trips_to_wear:
        return "learning"
    return "relearning" if any(path in each.owed for each in state.characters.values()) else "well-worn"


def counts_on(state: Catacombs, path: Path) -> list[Count]:
    walkers = (who for who, traveller in state.characters.items() if path in traveller.trips)
    return [count_of(state, who, path, state.name(who)) for who in walkers]


def matching(state: Catacombs, paths: Iterable[Path], search: str) -> list[Path]:
    words = fold_name(search).split()
    return [path for path in paths if all(word in fold_name(path_name(state, path)) for word in words)]


def progress(state: Catacombs, wear: Wear) -> tuple[int, int]:
    # More may be owed than the present ruling asks, if it was changed after the tunnels were.
    relearning = wear.status == "relearning"
    needed = max(state.rulings.trips_to_relearn, wear.to_go) if relearning else state.rulings.trips_to_wear
    return needed - wear.to_go, needed


def _gauge(done: int, needed: int) -> SafeString:
    if needed > MOST_PIPS:
        return mark_safe(f'<progress aria-hidden="true" value="{done:d}" max="{needed:d}"></progress>')
    return mark_safe(f'<span class="pips" aria-hidden="true">{"<b></b>" * done}{"<i></i>" * (needed - done)}</span>')
