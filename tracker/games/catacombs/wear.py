"""How far paths are worn in, as the pages show it."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from campaign.rules.catacombs.state import Catacombs, Path, Status
from campaign.rules.catacombs.tables import House, label
from campaign.rules.names import fold_name
from tracker.games.catacombs.whereabouts import Token
from tracker.web.design import icon

MOST_PIPS = 10
MOST_ROUTES = 3


class Count(NamedTuple):
    """One character's count on one path."""

    title: str
    status: str
    words: str
    done: int
    needed: int
    query: str
    """The journal's filters for the entries that make it up."""

    @property
    def gauge(self) -> SafeString:
        if self.needed > MOST_PIPS:
            return mark_safe(f'<progress aria-hidden="true" value="{self.done:d}" max="{self.needed:d}"></progress>')
        pips = "<b></b>" * self.done + "<i></i>" * (self.needed - self.done)
        return mark_safe(f'<span class="pips" aria-hidden="true">{pips}</span>')

    @property
    def cell(self) -> SafeString:
        """For a grid, which has too many for a template to draw quickly."""
        mark = {"well-worn": icon("check"), "relearning": icon("rotate-ccw")}.get(self.status, "")
        figure = f"{mark}{self.done:d}/{self.needed:d}" if self.status != "well-worn" else mark
        words = "Well-worn" if self.status == "well-worn" else escape(self.words)
        return mark_safe(
            f'<span aria-hidden="true">{figure}</span><span class="visually-hidden">{words}</span>'
            f'<progress aria-hidden="true" value="{self.done:d}" max="{self.needed:d}"></progress>'
        )


class GridRow(NamedTuple):
    path: Path
    title: str
    blocked: bool
    cells: list[Count | None]


class Grid(NamedTuple):
    """Characters against paths."""

    tokens: Sequence[Token]
    rows: list[GridRow]
    well_worn: str


def grid_of(state: Catacombs, tokens: Sequence[Token], paths: Iterable[Path]) -> Grid:
    def cell(token: Token, path: Path) -> Count | None:
        return count_of(state, token.id, path, token.name) if path in state.characters[token.id].trips else None

    rows = [
        GridRow(path, path_name(state, path), path in state.blocked, [cell(token, path) for token in tokens])
        for path in paths
    ]
    return Grid(tokens, rows, _well_worn(state.house))


def path_name(state: Catacombs, path: Path) -> str:
    return " – ".join(sorted(map(state.name, path), key=fold_name))


def count_of(state: Catacombs, who: str, path: Path, title: str = "") -> Count:
    wear = state.wear(who, path)
    relearning = wear.status == "relearning"
    # More may be owed than the present ruling asks, if it was changed after the tunnels were.
    needed = max(state.rulings.trips_to_relearn, wear.to_go) if relearning else state.rulings.trips_to_wear
    done = needed - wear.to_go
    so_far = f"{'Relearning, ' * relearning}{done} of {needed}"
    words = _well_worn(state.house) if wear.status == "well-worn" else so_far
    query = f"character={who}&path={path[0]},{path[1]}&counted=1{'&relearning=1' * relearning}"
    return Count(title or path_name(state, path), wear.status, words, done, needed, query)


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
    """Every path that is blocked or that anyone has walked to its end, with the highest count on it."""
    highest = dict.fromkeys(sorted(state.blocked), 0)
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


def matching(state: Catacombs, paths: Iterable[Path], search: str) -> list[Path]:
    words = fold_name(search).split()
    return [path for path in paths if all(word in fold_name(path_name(state, path)) for word in words)]
