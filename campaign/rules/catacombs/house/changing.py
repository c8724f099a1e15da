"""The action that changes the tables: what it may say, and what the tables then are."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from msgspec import structs

from campaign.rules import limits
from campaign.rules.catacombs.actions import LEAST_WIDTH, MOST_WIDTH, HouseRules
from campaign.rules.catacombs.house.presets import ISARN, KEPT_BY, PRESETS
from campaign.rules.catacombs.house.rows import (
    NEVER,
    NONE,
    SECRET,
    EncounterRow,
    EntranceRow,
    RouteRow,
    SkillRow,
    label,
    value_of,
)
from campaign.rules.catacombs.house.tables import House, find
from campaign.rules.catacombs.house.units import KM_IN_A_MILE, read_distance
from campaign.rules.names import fold_name
from campaign.rules.refusals import Invalid
from campaign.rules.shared import given

Row = TypeVar("Row", RouteRow, EntranceRow)

NEW_ROUTE = RouteRow("", speed="1/2", remark="")
NEW_ENTRANCE = EntranceRow("", know=NEVER, distance=NONE, trained=False, remark="")


def changed(house: House, action: HouseRules) -> House:
    """The tables after a `completed` action. This never refuses."""
    fields = {name: value for name, value in given(action).items() if name != "preset"}
    for table in ("routes", "entrances"):
        if table in fields:
            fields[table] = tuple(structs.replace(row, was=None) for row in fields[table])
    if action.skills:
        fields["skills"] = tuple(row.name for row in _skill_rows(action))
    house = structs.replace(_with_preset(house, action.preset), **fields)
    # A list of encounters that is kept follows its route through a renaming, and is dropped with it.
    moved = renames(action.routes or ()) if action.encounters is None else {}
    lists = ((row, find(house.route_table, moved.get(value_of(row.route), row.route))) for row in house.encounters)
    return structs.replace(house, encounters=tuple(structs.replace(row, route=label(to)) for row, to in lists if to))


def renames(rows: Iterable[RouteRow | EntranceRow | SkillRow | str]) -> dict[str, str]:
    """Each old value with its new one."""
    return {value_of(row.was): value_of(row.name) for row in rows if not isinstance(row, str) and row.was}


def completed(house: House, action: HouseRules) -> HouseRules:
    """With every row whole, so that it means the same whatever is later corrected before it."""
    if not given(action):
        raise Invalid("Name a preset, or at least one thing to change.")
    base, whole = _with_preset(house, action.preset), dict[str, Any]()
    if action.river and fold_name(action.river) == NONE:
        whole["river"] = ""
    if action.unit not in (None, base.unit) and action.widest is None:
        converted = base.widest * KM_IN_A_MILE if action.unit == "km" else base.widest / KM_IN_A_MILE
        whole["widest"] = min(max(round(converted, 9), LEAST_WIDTH), MOST_WIDTH)
    if action.routes is not None:
        whole["routes"] = _table(action.routes, (*base.routes, *house.routes), NEW_ROUTE, "routes")
    if action.entrances is not None:
        whole["entrances"] = _entrances(action.entrances, (*base.entrances, *house.entrances))
    if action.skills is not None:
        rows = _skill_rows(action)
        _check_names([row.name for row in rows], "skills")
        whole["skills"] = tuple(
            SkillRow(row.name, was) if (was := _former(row, (*base.skills, *house.skills), "skills")) else row.name
            for row in rows
        )
    if action.modifiers:
        _check_names([row.name for row in action.modifiers], "modifiers")
    action = structs.replace(action, **whole)
    if action.encounters:
        _check_encounters(action.encounters, changed(house, action))
    return action


def _with_preset(house: House, preset: str | None) -> House:
    if preset is None:
        return house
    return structs.replace(PRESETS[preset], **{name: getattr(house, name) for name in KEPT_BY.get(preset, ())})


def _skill_rows(action: HouseRules) -> list[SkillRow]:
    return [SkillRow(row) if isinstance(row, str) else row for row in action.skills or ()]


def _table(rows: Sequence[Row], present: Sequence[Row], blank: Row, field: str) -> tuple[Row, ...]:
    _check_names([row.name for row in rows], field)
    known = {row.name: row for row in reversed(present)}
    whole = []
    for row in rows:
        was = _former(row, known, field)
        old = known.get(was or find(known, row.name) or "", blank)
        stated = {name: value for name, value in structs.asdict(row).items() if value is not None}
        whole.append(structs.replace(old, **stated | {"was": was}))
        if whole[-1].dc is None:
            raise Invalid(f"“{row.name}” is a new row, so it needs a “dc”.", field)
    if len(formers := [row.was for row in whole if row.was]) > len(set(formers)):
        raise Invalid("Two rows cannot both be the same former row.", field)
    return tuple(whole)


def _former(row: RouteRow | EntranceRow | SkillRow, known: Iterable[str], field: str) -> str | None:
    if row.was and not (was := find(known, row.was)):
        raise Invalid(f"There is no row called “{row.was}” to rename.", field)
    return was if row.was else None


def _entrances(rows: Sequence[EntranceRow], present: Sequence[EntranceRow]) -> tuple[EntranceRow, ...]:
    if not any(value_of(row.name) == SECRET for row in rows):
        rows = [*rows, EntranceRow(ISARN.entrances[-1].name)]
    if value_of(rows[0].name) == SECRET:
        raise Invalid("The first kind of entrance is the usual one, so it cannot be Secret.", "entrances")
    whole = []
    for row in _table(rows, present, NEW_ENTRANCE, "entrances"):
        secret, distance = value_of(row.name) == SECRET, read_distance(row.distance or "")
        if row.was and secret != (value_of(row.was) == SECRET):
            raise Invalid("Secret keeps its name, since it is what hides a place from the players.", "entrances")
        if distance is None and fold_name(row.distance or NONE) != NONE:
            raise Invalid(f"“{row.distance}” is no distance. Write it like 2d6x500, 2d6x150 m, or none.", "entrances")
        if secret and (distance or row.know != NEVER):
            raise Invalid(
                "No roll finds a Secret entrance, and it has no distance. Only its DC can change.", "entrances"
            )
        whole.append(structs.replace(row, distance=str(distance or NONE)))
    return tuple(whole)


def _check_names(names: Sequence[str], field: str) -> None:
    if not names:
        raise Invalid(f"“{field}” needs at least one row.", field)
    for number, name in enumerate(names):
        if find(map(value_of, names[:number]), name):
            raise Invalid(f"“{field}” has two rows called “{name}”.", field)


def _check_encounters(rows: Sequence[EncounterRow], house: House) -> None:
    _check_names([house.route_called(row.route, "encounters") for row in rows], "encounters")
    for text in (text for row in rows for text in row.list):
        if len(text) > limits.ENCOUNTER_TEXT:
            longest = f"the limit is {limits.ENCOUNTER_TEXT}"
            raise Invalid(f"An encounter is {len(text):,} characters long, and {longest}.", "encounters")
