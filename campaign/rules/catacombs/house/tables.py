"""One campaign's tables, and how to look things up in them."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from campaign.rules.catacombs.house import units
from campaign.rules.catacombs.house.rows import SECRET, EncounterRow, EntranceRow, Modifier, RouteRow, label, value_of
from campaign.rules.catacombs.house.units import Distance, Unit
from campaign.rules.names import did_you_mean, fold_name
from campaign.rules.prose import counted, listed
from campaign.rules.refusals import Invalid
from campaign.rules.values import as_plain, quoted

Closeness = Literal["close", "very_close"]
Edition = Literal["pathfinder", "5e"]
ROWS_NEARER: dict[Closeness, int] = {"close": 1, "very_close": 2}


class Route(NamedTuple):
    dc: int
    speed: Fraction
    description: str


class Entrance(NamedTuple):
    dc: int
    dc_to_know: int | None
    distance: Distance | None
    needs_training: bool
    example: str


class House(Struct, frozen=True, dict=True):
    """Its fields are those of the action `house_rules`, with every row complete."""

    city: str
    river: str
    unit: Unit
    routes: tuple[RouteRow, ...]
    entrances: tuple[EntranceRow, ...]
    distance_dc: int
    widest: float
    river_dc: int
    lost_dc: int
    closer_dc: int
    well_worn_dc: int
    faster_by: int
    changes_by: int
    skills: tuple[str, ...]
    take10: bool
    advantage: bool
    modifiers: tuple[Modifier, ...] = ()
    encounters: tuple[EncounterRow, ...] = ()
    edition: Edition = "pathfinder"
    """Whose core rules say what helpers add, what needs training, and what a long trip costs."""

    @cached_property
    def route_table(self) -> dict[str, Route]:
        """By the value that an entry stores, as is `entrance_table`."""
        return {
            value_of(row.name): Route(row.dc or 0, Fraction(row.speed or 1), row.remark or "") for row in self.routes
        }

    @cached_property
    def entrance_table(self) -> dict[str, Entrance]:
        return {
            value_of(row.name): Entrance(
                row.dc or 0,
                row.know if isinstance(row.know, int) else None,
                units.read_distance(row.distance or ""),
                bool(row.trained) and self.edition == "pathfinder",
                row.remark or "",
            )
            for row in self.entrances
        }

    @cached_property
    def skill_values(self) -> tuple[str, ...]:
        return tuple(map(value_of, self.skills))

    @cached_property
    def usual_route(self) -> str:
        return next(iter(self.route_table))

    @cached_property
    def usual_entrance(self) -> str:
        return next(iter(self.entrance_table))

    def route_called(self, name: str, field: str = "route") -> str:
        return value_of(name) if name in self.route_table else one_of(self.route_table, name, field)

    def kind_called(self, name: str, field: str) -> str:
        return name if name in self.entrance_table else one_of(self.entrance_table, name, field)

    def skill_called(self, name: str, field: str = "skill") -> str:
        return name if name in self.skill_values else one_of(self.skill_values, name, field)

    def modifier(self, given: str | Modifier) -> Modifier:
        if isinstance(given, Modifier):
            return given
        if not self.modifiers:
            once = '{"name": "Flooded", "dc": 5}'
            raise Invalid(
                f"There is no standing modifier {quoted(given)}. Give it with its DC, like {once}.", "modifiers"
            )
        by_name = {modifier.name: modifier for modifier in self.modifiers}
        return by_name[one_of(by_name, given, "modifiers")]

    def distance_at(self, kind: str, close: Closeness | None) -> Distance | None:
        if (usual := self.entrance_table[kind].distance) is None:
            return None
        row = self.distances.index(usual) + (ROWS_NEARER[close] if close else 0)
        return self.distances[min(row, len(self.distances) - 1)]

    @cached_property
    def distances(self) -> list[Distance]:
        """Furthest first."""
        column = dict.fromkeys(row.distance for row in self.entrance_table.values() if row.distance)
        return sorted(column, key=lambda distance: -distance.average)

    def useful_closeness(self, kind: str) -> list[Closeness]:
        """The steps that bring this kind of entrance any nearer, which are the only ones that a form offers."""
        steps: list[Closeness | None] = [None, *ROWS_NEARER]
        pairs = zip(steps, ROWS_NEARER, strict=False)
        return [step for last, step in pairs if self.distance_at(kind, step) != self.distance_at(kind, last)]

    @property
    def open_kinds(self) -> list[str]:
        """The kinds of entrance that can be found near any place."""
        return [kind for kind in self.entrance_table if kind != SECRET]

    def length(self, miles: float) -> str:
        return units.length(miles, self.unit)

    @property
    def width(self) -> str:
        """The longest trip, in words."""
        return f"{round(self.widest, 2):g} km" if self.unit == "km" else counted(round(self.widest, 2), "mile")

    def short_length(self, feet: int) -> str:
        return units.short_length(feet, self.unit)

    def in_unit(self, miles: float) -> float:
        return units.in_unit(miles, self.unit)

    def as_fields(self) -> dict[str, Any]:
        """As a `house_rules` request would give them."""
        fields: dict[str, Any] = as_plain(self)
        return fields


def find(values: Iterable[str], name: str) -> str | None:
    """Whatever its case, and with underscores or hyphens for spaces."""
    wanted = _spelling(value_of(name))
    return next((value for value in values if _spelling(value) == wanted), None)


def one_of(values: Iterable[str], name: str, field: str) -> str:
    if found := find(values := list(values), name):
        return found
    complaint = f"“{field}” must be {listed(values, 'or')}, not {quoted(name)}."
    raise Invalid(complaint + did_you_mean(name, values), field)


def _spelling(name: str) -> str:
    return fold_name(label(name).replace("_", " ").replace("-", " "))
