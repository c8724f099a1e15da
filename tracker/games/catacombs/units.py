"""The record is kept in miles and feet, and a form asks in whatever its table measures in."""

from collections.abc import Callable
from contextlib import suppress

from django import forms

from campaign.rules.catacombs.house import units
from campaign.rules.catacombs.state import Catacombs
from tracker.play.action_form import ActionForm

METRIC: dict[str, tuple[str, Callable[[float], float]]] = {
    "miles": ("km", lambda miles: round(units.in_unit(miles, "km"), 6)),
    "feet": ("metres", lambda feet: round(feet * units.METRES_IN_A_FOOT, 1)),
}


class MeasuringForm(ActionForm):
    state: Catacombs

    def adjust(self) -> None:
        """A stored entry, or a planned trip, gives miles and feet."""
        if self.state.house.unit != "km":
            return
        for name in METRIC.keys() & self.fields.keys():
            metric, convert = METRIC[name]
            with suppress(forms.ValidationError):
                if (figure := self.fields[name].to_python(self.initial.pop(name, None))) is not None:
                    self.initial[metric] = convert(figure)

    @property
    def distance(self) -> forms.BoundField:
        return self[self.state.house.unit]

    @property
    def exit_distance(self) -> forms.BoundField:
        return self["metres" if self.state.house.unit == "km" else "feet"]
