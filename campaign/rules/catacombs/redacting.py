"""Taking out of a player's state what is hidden from them. A new field that names a place needs a line here."""

from collections.abc import Collection
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from msgspec import structs

if TYPE_CHECKING:
    from campaign.rules.catacombs.state import Catacombs, Path

V = TypeVar("V")


def redact(state: "Catacombs", hidden: Collection[str]) -> None:
    """In place, so give it a copy."""
    hidden = frozenset(hidden)
    state.places = {each: place for each, place in state.places.items() if each not in hidden}
    state.habits, state.encounters = _shown(state.habits, hidden), _shown(state.encounters, hidden)
    state.miles, state.rivers = _shown(state.miles, hidden), _shown(state.rivers, hidden)
    state.blocked = {path for path in state.blocked if hidden.isdisjoint(path)}
    state.blocked_entrances = {entrance for entrance in state.blocked_entrances if hidden.isdisjoint(entrance)}
    if state.entrances:
        _forget_entrances(state, hidden)
    if state.house.encounters:
        state.house = structs.replace(state.house, encounters=())
    for each in state.characters.values():
        if each.last_path not in state.habits:
            each.last_path = None
        each.trips, each.owed = _shown(each.trips, hidden), _shown(each.owed, hidden)
        each.knows, each.associate_of, each.visited = (
            each.knows - hidden,
            each.associate_of - hidden,
            each.visited - hidden,
        )
        each.entrances = {entrance: owns for entrance, owns in each.entrances.items() if entrance in state.entrances}


def _shown(by_path: dict["Path", V], hidden: frozenset[str]) -> dict["Path", V]:
    if hidden.isdisjoint(chain.from_iterable(by_path)):
        return by_path
    return {path: value for path, value in by_path.items() if path[0] not in hidden and path[1] not in hidden}


def _forget_entrances(state: "Catacombs", hidden: Collection[str]) -> None:
    for each, named in [*state.entrances.items()]:
        if each in hidden or named.place in hidden:
            del state.entrances[each]
            state.forget(each)
    for path, habit in state.habits.items():
        if ends := {end: None for end in ("entrance", "exit") if getattr(habit, end) in hidden}:
            state.habits[path] = structs.replace(habit, **ends)
