"""A campaign's city without its play, as the requests that would build it again."""

from collections.abc import Iterator, Mapping
from typing import Any

from campaign.rules.actions import as_plain
from campaign.rules.catacombs.calendars import key_of
from campaign.rules.catacombs.clock import Clock, calendar_given
from campaign.rules.catacombs.state import Catacombs, PlaceState
from campaign.rules.game import rulings_of
from campaign.rules.names import fold_name
from campaign.rules.parsing import build, refuse_strays

Request = dict[str, Any]


def own_rules(state: Catacombs) -> dict[str, Request]:
    return {"house_rules": state.house.as_fields()} | rulings_of(state)


def clock_setting(state: Catacombs) -> Request | None:
    if not (state.calendar and (now := state.moment(state.now))):
        return None
    return {"calendar": key_of(state.calendar) or as_plain(state.calendar), "at": str(now), "weekday": now.weekday}


def adopt_calendar(state: Catacombs, setting: Request) -> Request | None:
    """A table keeps its own date, if the two calendars name their days alike."""
    refuse_strays(setting, Clock.__struct_fields__, "“clock”")
    calendar = calendar_given(build(Clock, setting), state)
    if calendar == state.calendar:
        return None
    if state.calendar and calendar.has_dates_of(state.calendar):
        setting = {"calendar": setting["calendar"], "at": str(state.moment(state.now))}
    return {"action": "clock"} | setting


def world(table: Catacombs, gm: Catacombs, ids: Mapping[str, str]) -> Iterator[tuple[str | None, Request]]:
    """What the table knows comes first, and then, as GM-only, however the GM's city differs from that."""
    if setting := clock_setting(table):
        yield None, {"action": "clock"} | setting
    names = _without_namesakes(table, gm)
    yield from _added(Catacombs(), table, names, ids)
    yield from ((subject, request | {"gm_only": True}) for subject, request in _added(table, gm, names, ids))


def _added(
    was: Catacombs, now: Catacombs, names: Mapping[str, str], ids: Mapping[str, str]
) -> Iterator[tuple[str | None, Request]]:
    if now.miles_per_unit != was.miles_per_unit and now.miles_per_unit:
        yield None, {"action": "scale", "length": 1 / now.miles_per_unit, "miles": 1}
    for subject, place in now.places.items():
        if (old := was.places.get(subject)) is None:
            name = names.get(subject, now.name(subject))
            yield subject, {"action": "place", "name": name, "entrance": place.entrance}
        elif old.entrance != place.entrance:
            yield None, {"action": "place", "name": ids[subject], "entrance": place.entrance}
        yield from ((None, {"action": "pin", "place": ids[subject]} | pin) for pin in _pins(old or PlaceState(), place))
    for subject, named in now.entrances.items():
        if named != was.entrances.get(subject):
            name = names.get(subject, now.name(subject))
            request = {"action": "entrance", "place": ids[named.place], "name": name, "kind": named.kind}
            yield None if subject in was.entrances else subject, request


def _pins(old: PlaceState, place: PlaceState) -> Iterator[Request]:
    if (old.pin, old.bank) == (place.pin, place.bank):
        return
    if old.pin or old.bank:
        yield {"remove": True}
    if place.pin or place.bank:
        yield dict(zip("xy", place.pin or (), strict=False)) | {"bank": place.bank}


def _without_namesakes(table: Catacombs, state: Catacombs) -> dict[str, str]:
    """A new place may have a hidden one's name, and a merged place two entrances of one name.

    The hidden or later one then gets a number.
    """
    names: dict[str, str] = {}
    taken: set[tuple[str | None, str]] = set()
    subjects = [*state.places, *state.entrances]
    hidden = table.hidden_from(()) | state.hidden_from(()) | {each for each in subjects if not table.has(each)}
    for subject in sorted(subjects, key=hidden.__contains__):
        name, number = state.name(subject), 1
        within = state.entrances[subject].place if subject in state.entrances else None
        while (within, fold_name(name)) in taken:
            number += 1
            name = f"{state.name(subject)[:90]} ({number})"
        names[subject] = name
        taken.add((within, fold_name(name)))
    return names
