"""The house rules in the parts that the page shows and the form changes, each marked where it is not the author's."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from campaign.rules.catacombs.actions import EDITIONS
from campaign.rules.catacombs.house.presets import ISARN
from campaign.rules.catacombs.house.rows import NEVER, EntranceRow, value_of
from campaign.rules.catacombs.house.tables import House
from campaign.rules.catacombs.house.units import read_distance

FIGURES = ("distance_dc", "river_dc", "closer_dc", "lost_dc", "well_worn_dc", "faster_by", "changes_by")


class Part(NamedTuple):
    title: str
    fields: tuple[str, ...]


PARTS = {
    "routes": Part("Routes", ("routes",)),
    "entrances": Part("Entrances and exits", ("entrances",)),
    "figures": Part("Other figures", FIGURES),
    "city": Part("The city", ("city", "river", "unit", "widest")),
    "rolls": Part("Rolls", ("edition", "skills", "take10", "advantage")),
    "modifiers": Part("Standing modifiers", ("modifiers",)),
    "encounters": Part("Encounters", ("encounters",)),
    "preset": Part("Start from a preset", ("preset",)),
}


class Cell(NamedTuple):
    heading: str
    text: str
    authors: str | None = None
    """What the author has there, if it is something else."""


class Row(NamedTuple):
    name: str
    remark: str
    cells: list[Cell]
    is_new: bool = False


class Table(NamedTuple):
    headings: list[str]
    rows: list[Row]
    dropped: list[str] = []
    """The author's rows that this table does without."""


def distance_in_words(row: EntranceRow, house: House) -> str:
    return distance.in_words(house.unit) if (distance := read_distance(row.distance or "")) else ""


def tables_of(house: House) -> dict[str, Table]:
    def distance(row: EntranceRow) -> str:
        return distance_in_words(row, house).replace("x", " × ") or "At its door"

    def know(row: EntranceRow) -> str:
        trained = bool(row.trained) and house.edition == "pathfinder"
        return "No roll" if row.know == NEVER else f"{row.know}{', trained' * trained}"

    def signed(row: Any) -> str:
        return f"{row.dc:+}"

    lists = [Row(row.route, " · ".join(row.list), [Cell("Chance", f"{row.chance}%")]) for row in house.encounters]
    return {
        "routes": _rows(
            "Route", house.routes, ISARN.routes, {"DC": lambda row: str(row.dc), "Speed": lambda row: row.speed}
        ),
        "entrances": _rows(
            "Kind",
            house.entrances,
            ISARN.entrances,
            {"DC": signed, "DC to know of it": know, "From the place": distance},
        ),
        "figures": _facts(house, _figures(house), authors=True),
        "city": _facts(house, _CITY, authors=False),
        "rolls": _facts(house, _ROLLS, authors=True),
        "modifiers": _rows("For", house.modifiers, (), {"DC": signed}),
        "encounters": Table(["Route", "Chance"], lists),
    }


def _rows(first: str, rows: Sequence[Any], authors: Sequence[Any], columns: dict[str, Callable[[Any], str]]) -> Table:
    theirs, shown = {value_of(row.name): row for row in authors}, []
    for row in rows:
        own = theirs.pop(value_of(row.name), None)
        cells = [_cell(heading, read(row), read(own or row)) for heading, read in columns.items()]
        shown.append(Row(row.name, getattr(row, "remark", ""), cells, is_new=own is None))
    return Table([first, *columns], shown, [row.name for row in theirs.values()])


Facts = dict[str, Callable[[House], str]]


def _facts(house: House, facts: Facts, *, authors: bool) -> Table:
    """Without `authors` a difference is marked but not quoted, since another city's pages never name the first."""
    rows = []
    for name, read in facts.items():
        ours, theirs = read(house), read(ISARN)
        rows.append(Row(name, "", [_cell("", ours, theirs if authors else ours)], not authors and ours != theirs))
    return Table([], rows)


def _cell(heading: str, ours: str, authors: str) -> Cell:
    return Cell(heading, ours, None if ours == authors else authors)


def _figures(house: House) -> Facts:
    river: Facts = {f"Going under the {house.river}": lambda each: f"{each.river_dc:+}"} if house.river else {}
    return {
        f"Every {'kilometre' if house.unit == 'km' else 'mile'}, as measured above ground": (
            lambda each: f"{each.distance_dc:+}"
        ),
        **river,
        "Each row closer, for an entrance or exit (two at most)": lambda each: f"{each.closer_dc:+}",
        "Setting out from Lost": lambda each: f"{each.lost_dc:+}",
        "A well-worn path, in place of all those": lambda each: f"{each.well_worn_dc:+}",
        "The margin that speeds a trip up": lambda each: str(each.faster_by),
        "The miss that changes a well-worn path": lambda each: str(each.changes_by),
    }


_CITY: Facts = {
    "Its name": lambda house: house.city,
    "Its river": lambda house: house.river or "None",
    "From side to side": lambda house: house.width,
}
_ROLLS: Facts = {
    "Core rules": lambda house: EDITIONS[house.edition],
    "Skills": lambda house: ", ".join(house.skills),
    "Taking 10": lambda house: "Yes" if house.take10 else "No",
    "Advantage and disadvantage": lambda house: "Yes" if house.advantage else "No",
}
