"""The two controls that only the Sewers need."""

from collections.abc import Mapping
from typing import Any

from django import forms

from campaign.rules.sewers import tables
from tracker.play.inputs import Choices

FACES = ("1", "2", "3", "4", "5", "6")
MANHOLES = range(1, tables.MANHOLES + 1)


class PickOrType(forms.Widget):
    """The likely answers as buttons, and a box for any other. What is typed wins."""

    template_name = "sewers/forms/pick_or_type.html"
    use_fieldset = True

    def __init__(self, offered: Choices, other: str, suggestions: list[str]) -> None:
        super().__init__()
        self.offered, self.other, self.suggestions = offered, other, suggestions

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        given = value or ""
        context = super().get_context(name, "" if given in dict(self.offered) else given, attrs)
        return context | {"given": given, "offered": self.offered, "other": self.other, "names": self.suggestions}

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> str:
        return str(data.get(f"{name}_typed", "").strip() or data.get(name, ""))


class DiceRows(forms.Widget):
    """A row of six faces for each manhole, with where each face would put it."""

    template_name = "sewers/forms/dice.html"
    use_fieldset = True

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        thrown = dict(enumerate(map(str, value or ()), 1))
        rows = [
            [(face, tables.manhole_for(number, int(face)), thrown.get(number) == face) for face in FACES]
            for number in MANHOLES
        ]
        return super().get_context(name, "", attrs) | {"rows": rows}

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> str | list[str]:
        return "roll" if data.get(name) == "roll" else [data.get(f"{name}_{number}", "") for number in MANHOLES]


class Dice(forms.Field):
    widget = DiceRows

    def to_python(self, value: Any) -> str | list[int]:
        if value == "roll":
            return "roll"
        if not value or any(str(face) not in FACES for face in value):
            raise forms.ValidationError("Choose a face for each of the three manholes, or have them rolled.")
        return list(map(int, value))
