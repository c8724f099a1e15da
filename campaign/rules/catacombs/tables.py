"""The tables of routes, entrances and skills: their rows, the ready-made sets, and the rulings that a GM can change."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Final, Literal, NamedTuple

from msgspec import Meta, Struct, structs

from campaign.rules import limits
from campaign.rules.actions import as_plain
from campaign.rules.catacombs import units
from campaign.rules.catacombs.units import Distance, Unit
from campaign.rules.fields import CharacterRef, Name, Text, about, row_of
from campaign.rules.names import fold_name
from campaign.rules.prose import a_or_an, counted, listed
from campaign.rules.refusals import Invalid, did_you_mean, quoted

DC = Annotated[int, Meta(ge=-100, le=100)]
Was = Annotated[Name | None, about("Former name", "Renames the row that is called this.")]
Remark = Annotated[Name | None, about("What it is", may_be_blank=True)]

SECRET, NONE = "secret", "none"
NEVER: Final = "never"
SKILL_NAMES = {"survival": "Survival", "engineering": "Knowledge (engineering)"}
_FIRST_VALUES = ("public", "illicit", "discreet", "logical", "unusual", "obscure", SECRET, *SKILL_NAMES)
_VALUES = {value: value for value in _FIRST_VALUES} | {"knowledge (engineering)": "engineering"}


def value_of(name: str) -> str:
    """What an entry stores for a row. That is its name, so the entry reads as it was played whatever comes after.

    Isarn's own rows are stored in lower case.
    """
    return _VALUES.get(fold_name(name), name)


def label(value: str) -> str:
    return value.title() if value in _FIRST_VALUES else value


def with_article(kind: str) -> str:
    return a_or_an(label(kind))


def skill_label(value: str) -> str:
    return SKILL_NAMES.get(value, value)


# What a row leaves out is taken from the row that it replaces.
class RouteRow(Struct, frozen=True, omit_defaults=True):
    name: Name
    dc: Annotated[DC | None, about("DC")] = None
    speed: Literal["1/8", "1/4", "1/2", "3/4"] | None = None
    remark: Remark = None
    was: Was = None


class EntranceRow(Struct, frozen=True, omit_defaults=True):
    name: Name
    dc: Annotated[DC | None, about("DC")] = None
    know: Annotated[DC | Literal["never"] | None, about("DC to know of it")] = None
    distance: Annotated[Name | None, about("Distance from the place", "Such as 2d6x500, 2d6x150 m, or none.")] = None
    trained: Annotated[bool | None, about("Knowing of it needs training")] = None
    remark: Remark = None
    was: Was = None


class SkillRow(Struct, frozen=True, omit_defaults=True):
    name: Name
    was: Was = None


class Modifier(Struct, frozen=True):
    name: Name
    dc: Annotated[DC, about("DC")]


class EncounterRow(Struct, frozen=True):
    route: Name
    chance: Annotated[Annotated[int, Meta(ge=0, le=100)], about("Chance", "In percent, on each trip.")]
    list: Annotated[tuple[Text, ...], Meta(max_length=limits.ENCOUNTERS), about("What may be met")]


Closeness = Literal["close", "very_close"]
Edition = Literal["pathfinder", "5e"]
ROWS_NEARER: dict[Closeness, int] = {"close": 1, "very_close": 2}


class Route(NamedTuple):
    dc: int
    speed: Fraction


class Entrance(NamedTuple):
    dc: int
    dc_to_know: int | None
    distance: Distance | None
    needs_training: bool


class House(Struct, frozen=True, dict=True):
    """One campaign's tables. Its fields are those of the action `house_rules`, with every row complete."""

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
        return {value_of(row.name): Route(row.dc or 0, Fraction(row.speed or 1)) for row in self.routes}

    @cached_property
    def entrance_table(self) -> dict[str, Entrance]:
        return {
            value_of(row.name): Entrance(
                row.dc or 0,
                row.know if isinstance(row.know, int) else None,
                units.read_distance(row.distance or ""),
                bool(row.trained) and self.edition == "pathfinder",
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
        """Isarn's come back as the very strings that are the defaults, which an entry then leaves out."""
        return value_of(one_of(self.route_table, name, field))

    def kind_called(self, name: str, field: str) -> str:
        return one_of(self.entrance_table, name, field)

    def skill_called(self, name: str, field: str = "skill") -> str:
        return one_of(self.skill_values, name, field)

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


def one_of(values: Collection[str], name: str, field: str) -> str:
    if found := name if name in values else find(values, name):
        return found
    complaint = f"“{field}” must be {listed(values, 'or')}, not {quoted(name)}."
    raise Invalid(complaint + did_you_mean(name, values), field)


def _spelling(name: str) -> str:
    return fold_name(label(name).replace("_", " ").replace("-", " "))


ISARN = House(
    city="Isarn",
    river="Kantele",
    unit="miles",
    routes=(
        RouteRow("Public", 10, "1/2", "Common knowledge, with about the traffic of an alley"),
        RouteRow("Illicit", 20, "1/4", "The ways of smugglers and others in the know"),
        RouteRow("Discreet", 30, "1/8", "The long way round, to be seen by no one"),
    ),
    entrances=(
        EntranceRow("Public", 0, 15, "2d6x500", False, "One that anybody in the city could point to"),
        EntranceRow("Logical", 5, 20, "2d6x250", False, "Where you would think to look: a pump-house or a big drain"),
        EntranceRow("Unusual", 10, 25, "2d6x100", True, "Beneath a bath-house, or in a smugglers' store"),
        EntranceRow("Obscure", 15, 30, "1d6x100", True, "Behind a statue, or by a barkeeper's goodwill"),
        EntranceRow("Secret", 20, "never", "none", True, "Deliberately hidden, and only ever discovered in play"),
    ),
    distance_dc=1,
    widest=9,
    river_dc=5,
    lost_dc=10,
    closer_dc=5,
    well_worn_dc=-10,
    faster_by=5,
    changes_by=5,
    skills=("Survival", "Knowledge (engineering)"),
    take10=True,
    advantage=False,
)

# Bonuses stay small in the fifth edition, so the steps between the rows are about half as long.
FIFTH_EDITION = structs.replace(
    ISARN,
    routes=tuple(structs.replace(row, dc=dc) for row, dc in zip(ISARN.routes, (8, 13, 18), strict=True)),
    entrances=tuple(
        structs.replace(row, dc=dc, know=know or row.know)
        for row, dc, know in zip(ISARN.entrances, (0, 2, 4, 6, 8), (10, 13, 16, 20, None), strict=True)
    ),
    river_dc=2,
    lost_dc=4,
    closer_dc=2,
    well_worn_dc=-5,
    skills=("Survival", "Investigation"),
    take10=False,
    advantage=True,
    edition="5e",
)

PRESETS = {"isarn": ISARN, "5e": FIFTH_EDITION}
"""Entries store only these keys, so a change to a preset reaches every campaign that is on it."""
KEPT_BY = {"5e": ("city", "river", "unit", "widest", "modifiers", "encounters")}
"""What a preset leaves as it is. An edition is not a city."""

RouteName = Annotated[str, row_of("routes", *ISARN.route_table)]
EntranceKind = Annotated[str, row_of("kinds", *ISARN.entrance_table)]
EndName = Annotated[str, row_of("ends", *ISARN.entrance_table)]
"""A kind of entrance, or one that has a name."""
Skill = Annotated[str, row_of("skills", *ISARN.skill_values)]
Pace = Literal["walk", "hustle"]
Bank = Literal["left", "right"]
Trips = Annotated[int, Meta(ge=1, le=1000)]
Bonus = Annotated[int, Meta(ge=-100, le=100)]
Minutes = Annotated[int, Meta(ge=0, le=1_000_000)]
Party = tuple[CharacterRef, ...]
ROWS = Meta(max_length=limits.ROWS)

LOST = "Lost"
AN_EXIT = "an exit"
"""Where a trip from Lost goes when it makes for an exit that is no place yet."""

SPEEDS = [Fraction(1, 8), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4)]
AID_BONUS = 2
UNTRAINED_ENGINEERING_DC = 10
HUSTLE_MINUTES = 60
MARCH_MINUTES = 8 * 60


class Rulings(Struct, frozen=True):
    ends: Annotated[
        Literal["both", "harder"], about("Ends that add to the DC", "The entrance and the exit, or the harder alone.")
    ] = "both"
    miles: Annotated[
        Literal["down", "up"], about("Miles are rounded", "For the DC. Time uses the exact figure.", table="distance")
    ] = "down"
    speed_steps: Annotated[
        Literal["one", "each"],
        about(
            "Beating the DC speeds a trip up",
            "A step at a time: from an eighth of walking speed to a quarter, a half, and three quarters.",
            wording={"one": "once, at 5 over", "each": "for every 5 over"},
            table="faster_by",
        ),
    ] = "one"
    credit: Annotated[
        Literal["travellers", "navigator"], about("An arrival counts for", "Everyone on the trip, or whoever led it.")
    ] = "travellers"
    trips_to_wear: Annotated[Trips, about("Trips to wear a path in", "Make it 20 if you count round trips.")] = 10
    trips_to_relearn: Annotated[Trips, about("Trips to relearn a path", "Owed once the tunnels have changed.")] = 3
    exit_walk: Annotated[
        bool, about("The walk from the exit takes time", "At the slowest traveller's full pace.", table="clock")
    ] = True
    lost_minutes: Annotated[
        Annotated[int, Meta(ge=0, le=100_000)],
        about("Least minutes for a failed try from Lost", "Only while the clock runs.", table="clock"),
    ] = 60
