"""The form of `house_rules`, which sends only what was changed, and the one that asks a new campaign for its city."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from msgspec import Struct

from campaign.rules import limits
from campaign.rules.catacombs.house import EDITIONS, PRESET_NAMES
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import (
    NEVER,
    NONE,
    SECRET,
    EncounterRow,
    EntranceRow,
    House,
    Modifier,
    RouteRow,
    SkillRow,
    label,
    value_of,
)
from campaign.rules.fields import fields_of
from tracker.games.catacombs.house import PARTS, Effects, distance_in_words, effects_of
from tracker.games.seam import Opening
from tracker.play.action_form import ActionForm, Request
from tracker.play.inputs import Flag, Number, OneOf

ROW_TYPES: dict[str, type[Struct]] = {
    "routes": RouteRow,
    "entrances": EntranceRow,
    "skills": SkillRow,
    "modifiers": Modifier,
}
LABELS = {"know": "DC to know", "distance": "From the place", "trained": "That needs training"}
PLACEHOLDERS = {"know": "No roll", "distance": "At its door"}
Values = dict[str, Any]


def row_boxes(table: str) -> dict[str, forms.Field]:
    """The inputs of one row of a table."""
    made: dict[str, forms.Field] = {}
    for field in fields_of(ROW_TYPES[table]):
        box: forms.Field
        match field.kind:
            case "integer":
                box = Number(field)
            case "flag":
                box = Flag()
            case "choice":
                box = OneOf([(each, each) for each in field.choices], widget=forms.Select, initial="1/2")
            case _:
                box = forms.CharField(widget=forms.HiddenInput if field.name == "was" else None)
        box.label, box.required = LABELS.get(field.name, field.label), False
        if field.name in PLACEHOLDERS:
            box.widget.attrs["placeholder"] = PLACEHOLDERS[field.name]
        made[field.name] = box
    return made


def row_as_typed(row: Mapping[str, Any] | str, table: str, house: House) -> Values:
    """`was` holds the name that the row has now, by which a new one is known to be a renaming."""
    typed: Values = {"name": row} if isinstance(row, str) else dict(row)
    if table != "modifiers" and typed["name"] in _rows_of(house, table):
        typed.setdefault("was", typed["name"])
    if table == "entrances":
        typed["distance"] = distance_in_words(EntranceRow("", distance=typed.get("distance")), house)
        typed["know"] = None if typed.get("know") == NEVER else typed.get("know")
    return typed


def row_as_sent(typed: Values, table: str, house: House) -> Values:
    row = dict(typed)
    if table == "entrances":
        row |= {"know": NEVER if row["know"] is None else row["know"], "distance": row["distance"] or NONE}
        present = _rows_of(house, table).get(row["was"])
        if present and row["distance"] == distance_in_words(present, house):
            row["distance"] = present.distance  # Metres are rounded for show, and must not come back as other feet.
    if row.get("was") in ("", row["name"]):
        del row["was"]
    return row


def _rows_of(house: House, table: str) -> dict[str, Any]:
    return {getattr(row, "name", row): row for row in getattr(house, table)}


BLANK_ROWS = 3
WITH_A_USUAL_ROW = ("routes", "entrances")


class BoxedRow(NamedTuple):
    number: int
    boxes: list[forms.BoundField]
    is_usual: bool
    may_be_usual: bool


class BoxedTable(NamedTuple):
    name: str
    rows: list[BoxedRow]
    blanks: list[BoxedRow]


class HouseForm(ActionForm):
    template_name = "catacombs/house/form.html"
    refreshes = True
    state: Catacombs

    def adjust(self) -> None:
        self.house, self.present = self.state.house, self.state.house.as_fields()
        # A stored request, which is being corrected, names no part but has the fields of some.
        asked = str(self.value_sent("parts") or "").split()
        self.parts = [key for key, part in PARTS.items() if key in asked or self.initial.keys() & {*part.fields}]
        self.fields["parts"] = forms.CharField(required=False, widget=forms.HiddenInput)
        self.initial["parts"] = " ".join(self.parts)
        self.wanted = [name for key in self.parts for name in PARTS[key].fields]
        self.lengths: dict[str, int] = {}
        self._word_the_boxes()
        for field in self.action_fields:
            if field.many or field.name not in self.wanted:
                del self.fields[field.name]
        self.start_from({name: self.present[name] for name in self.wanted if name in self.fields and name != "preset"})
        for table in (name for name in self.wanted if name in ROW_TYPES):
            self._add_rows(table)
        if "encounters" in self.wanted:
            self._add_encounters()

    def value_sent(self, name: str) -> Any:
        """Like `value`, for a box that may not have been made yet."""
        return (self.data if self.is_bound else self.initial).get(name)

    def _word_the_boxes(self) -> None:
        self.fields["preset"] = OneOf(
            [(key, name[0].upper() + name[1:]) for key, name in PRESET_NAMES.items()],
            label="Start from",
            required=False,
            widget=forms.RadioSelect,
            help_text="The author’s put everything back. The fifth edition’s keep your city, modifiers and encounters.",
        )
        self.fields["unit"] = OneOf([("miles", "Miles"), ("km", "Kilometres")], label="Unit", required=False)
        self.fields["river"].help_text = "Leave it empty if there is none."
        self.fields["widest"].label = "From side to side, in that unit"
        self.fields["widest"].help_text = "Leave it alone, and it is converted when the unit changes."
        self.fields["edition"] = OneOf(list(EDITIONS.items()), label="Core rules", required=False)
        self.fields["take10"] = Flag(label="A roll may take 10")
        self.fields["advantage"] = Flag(label="A roll may have advantage or disadvantage")
        if not self.house.river and "river_dc" in self.wanted:
            self.wanted.remove("river_dc")

    def _add_rows(self, table: str) -> None:
        if not self.is_bound and f"{table}-0-name" not in self.initial:
            for number, row in enumerate(_listed(self.initial.get(table, self.present[table]))):
                typed = row_as_typed(row, table, self.house)
                self.initial.update({f"{table}-{number}-{name}": value for name, value in typed.items()})
        numbers = range(limits.ROWS + BLANK_ROWS)
        used = (n for n in numbers if self.value_sent(f"{table}-{n}-name") or self.value_sent(f"{table}-{n}-was"))
        self.lengths[table] = max(used, default=-1) + 1
        for number in range(self.lengths[table] + BLANK_ROWS):
            self.fields |= {f"{table}-{number}-{name}": box for name, box in row_boxes(table).items()}
        self.fields[f"{table}-usual"] = forms.CharField(required=False, initial="0")

    def _add_encounters(self) -> None:
        lists = _listed(self.initial.get("encounters", self.present["encounters"]))
        given = {value_of(row["route"]): row for row in lists if isinstance(row, dict)}
        for route in self.house.route_table:
            row, key = given.get(route, {}), _key(route)
            chance = self.fields[f"{key}-chance"] = Number(fields_of(EncounterRow)[1])
            chance.label, chance.required, chance.initial = "Chance on each trip, in percent", False, row.get("chance")
            self.fields[f"{key}-list"] = forms.CharField(
                label="What may be met, one to a line",
                required=False,
                initial="\n".join(" ".join(text.split()) for text in row.get("list", ())),
                widget=forms.Textarea({"rows": 4}),
            )

    def _request(self, values: Request) -> Request:
        request = super()._request(values)
        if values.get("river") == "" and self.was.get("river", self.house.river):
            request["river"] = ""
        tables = {table: self._rows(table, values) for table in self.lengths}
        if "encounters" in self.wanted:
            tables["encounters"] = list(self._encounters(values))
        return request | {table: sent for table, sent in tables.items() if sent != _listed(self.present[table])}

    def _rows(self, table: str, values: Request) -> list[Any]:
        numbers = sorted(range(self.lengths[table] + BLANK_ROWS), key=lambda n: str(n) != values.get(f"{table}-usual"))
        names = [field.name for field in fields_of(ROW_TYPES[table])]
        typed = ({name: values.get(f"{table}-{number}-{name}") for name in names} for number in numbers)
        sent = [row_as_sent(row, table, self.house) for row in typed if row["name"]]
        return [row["name"] if row.keys() == {"name"} else row for row in sent]

    def _encounters(self, values: Request) -> Iterator[Request]:
        for route in self.house.route_table:
            if met := [line.strip() for line in (values.get(f"{_key(route)}-list") or "").splitlines() if line.strip()]:
                yield {"route": label(route), "chance": values.get(f"{_key(route)}-chance"), "list": met}

    def clean(self) -> None:
        if not self.errors and not self.as_request().keys() & {*self.wanted}:
            raise forms.ValidationError("Everything is as it was. Change something first.")

    def premise(self) -> str:
        """A table is saved whole, so someone else's change to it meanwhile would be undone."""
        tables = [name for name in self.wanted if name in ROW_TYPES]
        words = ("; ".join(" ".join(map(str, _values(row))) for row in self.present[name]) for name in tables)
        lists = (f"{row.route}: {row.chance}%, {len(row.list)} to meet" for row in self.house.encounters)
        return "; ".join([*words, *(lists if "encounters" in self.wanted else ())]) or "No rows." * bool(tables)

    # For the template

    @property
    def heading(self) -> str:
        return PARTS[self.parts[0]].title if len(self.parts) == 1 else "House rules"

    @property
    def every_part(self) -> dict[str, str]:
        return {key: part.title for key, part in PARTS.items()}

    @property
    def tables_or_figures(self) -> bool:
        return bool({*self.wanted} - {"encounters"})

    @property
    def plain_boxes(self) -> list[forms.BoundField]:
        return [self[name] for name in self.wanted if name in self.fields]

    @property
    def tables(self) -> Iterator[BoxedTable]:
        for table, length in self.lengths.items():
            boxed = [self._boxed(table, number) for number in range(length + BLANK_ROWS)]
            yield BoxedTable(table, boxed[:length], boxed[length:])

    def _boxed(self, table: str, number: int) -> BoxedRow:
        boxes = [self[f"{table}-{number}-{field.name}"] for field in fields_of(ROW_TYPES[table])]
        is_secret = table == "entrances" and value_of(str(self.value(f"{table}-{number}-was") or "")) == SECRET
        for box in boxes if is_secret else ():
            if not box.name.endswith(("-dc", "-remark", "-trained", "-was")):
                box.field.widget.attrs["readonly"] = True
        for box in boxes if self.house.edition == "5e" else ():
            if box.name.endswith("-trained"):
                box.label = f"{box.label}, in Pathfinder"
        usual = self.value(f"{table}-usual") == str(number)
        return BoxedRow(
            number, [box for box in boxes if not box.is_hidden], usual, table in WITH_A_USUAL_ROW and not is_secret
        )

    @property
    def encounter_boxes(self) -> list[tuple[str, forms.BoundField, forms.BoundField]]:
        routes = self.house.route_table if "encounters" in self.wanted else ()
        return [(label(route), self[f"{_key(route)}-list"], self[f"{_key(route)}-chance"]) for route in routes]

    @cached_property
    def effects(self) -> Effects:
        request = self.so_far()
        return effects_of(self.state, [request] if request.keys() & {*self.wanted} else [])


def _listed(rows: object) -> list[Any]:
    """Only a stored request has rows here. An address could hold anything."""
    return rows if isinstance(rows, list) else []


def _values(row: Mapping[str, Any] | str) -> list[Any]:
    if isinstance(row, str):
        return [row]
    return [value for name, value in row.items() if name not in ("remark", "trained")]


def _key(route: str) -> str:
    """By its name and not its place, so that a list cannot pass to another route if the table changes meanwhile."""
    return f"encounters-{hashlib.blake2b(route.encode(), digest_size=4).hexdigest()}"


WIDEST_IN_KM = 15  # about the author's nine miles


def _chips(label: str, **choices: str) -> forms.ChoiceField:
    widget = forms.RadioSelect({"class": "segmented"})
    return forms.ChoiceField(
        label=label, choices=choices.items(), initial=next(iter(choices)), required=False, widget=widget
    )


class CityOpening(Opening):
    template_name = "catacombs/house/opening.html"

    whose = _chips("Isarn, or a city of your own?", isarn="Isarn", own="My own")
    city = forms.CharField(label="The city’s name", required=False, max_length=limits.NAME)
    river = forms.CharField(label="Its river", required=False, max_length=limits.NAME, help_text="Or leave it empty.")
    unit = _chips("Distances in", miles="Miles", km="Kilometres")
    preset = _chips("Tables for", **{"isarn": "Pathfinder", "5e": "Fifth edition"})

    def clean(self) -> None:
        if self.cleaned_data.get("whose") == "own" and self.cleaned_data.get("city") == "":
            self.add_error("city", "Give the city a name.")

    def requests(self) -> list[dict[str, Any]]:
        given = self.cleaned_data
        if given["whose"] != "own":
            return []
        city = {"city": given["city"], "river": given["river"], "unit": given["unit"] or None}
        widest = WIDEST_IN_KM if given["unit"] == "km" else None
        return [{"action": "house_rules", "preset": "5e" if given["preset"] == "5e" else None, "widest": widest} | city]
