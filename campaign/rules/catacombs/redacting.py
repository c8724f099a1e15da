"""Taking out of a player's state what is hidden from them. A new field that names a place needs a line here."""

from collections.abc import Collection
from typing import TYPE_CHECKING, TypeVar

from msgspec import structs

if TYPE_CHECKING:
    from campaign.rules.catacombs.state import Catacombs, Path

V = TypeVar("V")


def redact(state: "Catacombs", hidden: Collection[str]) -> None:
    """In place, so give it a copy."""

    def shown(by_path: dict["Path", V]) -> dict["Path", V]:
        return {path: value for path, value in by_path.items() if path[0] not in hidden and path[1] not in hidden}

    state.places = {each: place for each, place in state.places.items() if each not in hidden}
    state.habits, state.miles, state.rivers = shown(state.habits), shown(state.miles), shown(state.rivers)
    state.encounters = shown(state.encounters)
    state.blocked = {path for path in state.blocked if path[0] not in hidden and path[1] not in hidden}
    state.blocked_entrances = {
        (at, way) for at, way in state.blocked_entrances if at not in hidden and way not in hidden
    }
    if state.entrances:
        _forget_entrances(state, hidden)
    if state.house.encounters:
        state.house = structs.replace(state.house, encounters=())
    for traveller in state.characters.values():
        if traveller.last_path not in state.habits:
            traveller.last_path = None
        traveller.trips, traveller.owed = shown(traveller.trips), shown(traveller.owed)
        for places in (traveller.knows, traveller.associate_of, traveller.visited):
            places.difference_update(hidden)


def _forget_entrances(state: "Catacombs", hidden: Collection[str]) -> None:
    for each, named in [*state.entrances.items()]:
        if each in hidden or named.place in hidden:
            del state.entrances[each]
            state.forget(each)
    for path, habit in state.habits.items():
        if ends := {end: None for end in ("entrance", "exit") if getattr(habit, end) in hidden}:
            state.habits[path] = structs.replace(habit, **ends)
    for traveller in state.characters.values():
        traveller.entrances = {each: owns for each, owns in traveller.entrances.items() if each in state.entrances}
