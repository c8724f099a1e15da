"""What becomes of the state when two characters, or two places, prove to be one."""

from collections.abc import Callable
from operator import add
from typing import TYPE_CHECKING, TypeVar

from msgspec import structs

if TYPE_CHECKING:
    from campaign.rules.catacombs.state import Catacombs, Path, Traveller

V = TypeVar("V")


def regroup(state: "Catacombs") -> None:
    """Every party that is remembered names each of its characters once."""
    for path, habit in state.habits.items():
        who, navigator = state.party(habit.who), state.canonical(habit.navigator)
        state.habits[path] = structs.replace(habit, who=who, navigator=navigator)
    for each in state.characters.values():
        each.lost = each.lost and structs.replace(each.lost, party=state.party(each.lost.party))


def join_places(state: "Catacombs", duplicate: str, into: str) -> None:
    gone, kept = state.places.pop(duplicate), state.places[into]
    state.places[into] = structs.replace(kept, pin=kept.pin or gone.pin, bank=kept.bank or gone.bank)
    for named in state.entrances_of(duplicate):
        state.entrances[named] = structs.replace(state.entrances[named], place=into)
    state.blocked_entrances = {(state.canonical(place), way) for place, way in state.blocked_entrances}
    _join_paths(state)
    for traveller in state.characters.values():
        _redirect(state, traveller, duplicate, into)


def _join_paths(state: "Catacombs") -> None:
    """Where two paths become one, it is as the one that was travelled last."""
    habits = {path: structs.replace(habit, to=state.canonical(habit.to)) for path, habit in state.habits.items()}
    state.miles = _rejoined(state, _by_recency(state, state.miles), _later)
    state.rivers = _rejoined(state, _by_recency(state, state.rivers), _later)
    state.habits = _rejoined(state, habits, _later)
    state.blocked = {path for ends in state.blocked if (path := state.path(*ends))}
    state.encounters = _rejoined(state, state.encounters, add)


def _redirect(state: "Catacombs", traveller: "Traveller", duplicate: str, into: str) -> None:
    traveller.last_path = traveller.last_path and state.path(*traveller.last_path)
    traveller.trips = _rejoined(state, traveller.trips, add)
    traveller.owed = _rejoined(state, traveller.owed, max)
    traveller.at = traveller.at and state.canonical(traveller.at)
    for places in (traveller.knows, traveller.associate_of, traveller.visited):
        if duplicate in places:
            places.remove(duplicate)
            places.add(into)
    if lost := traveller.lost:
        origin, first = (place and state.canonical(place) for place in (lost.origin, lost.first_heading))
        heading = state.canonical(lost.heading)
        traveller.lost = structs.replace(lost, heading=heading, origin=origin, first_heading=first)


def _by_recency(state: "Catacombs", by_path: dict["Path", V]) -> dict["Path", V]:
    return {path: by_path[path] for path in state.habits if path in by_path}


def _rejoined(state: "Catacombs", by_path: dict["Path", V], combine: Callable[[V, V], V]) -> dict["Path", V]:
    joined: dict[Path, V] = {}
    for ends, value in by_path.items():
        if path := state.path(*ends):
            joined[path] = combine(joined.pop(path), value) if path in joined else value
    return joined


def _later(earlier: V, later: V) -> V:
    return later
