"""The map's forms: its picture, a pin, and the scale."""

from functools import cached_property
from typing import Any

from django import forms

from campaign.rules.catacombs.state import Catacombs, PlaceState
from campaign.rules.refusals import Invalid
from tracker.games.catacombs.forms import MeasuringForm
from tracker.games.catacombs.maps import pictures
from tracker.games.catacombs.whereabouts import deciding_state
from tracker.play.action_form import ActionForm, Request
from tracker.play.inputs import Subject

FARTHEST = 100_000


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Picture of the map",
        help_text=f"PNG, JPEG or WebP, up to {pictures.MOST_BYTES // 2**20} MB.",
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp"}),
        error_messages={"required": "Choose a picture.", "empty": "That file is empty."},
    )
    shared = forms.BooleanField(
        required=False, label="Share it with the players", help_text="Until you do, they see pins on a blank sheet."
    )

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if file.size > pictures.MOST_BYTES:
            raise forms.ValidationError(
                f"That file is over the {pictures.MOST_BYTES // 2**20} MB that a map may be. A JPEG would be smaller."
            )
        try:
            pictures.check(file)
        except Invalid as invalid:
            raise forms.ValidationError(invalid.message) from None
        return file


class LineUpForm(forms.Form):
    left = forms.FloatField(label="Left edge", min_value=-FARTHEST, max_value=FARTHEST)
    top = forms.FloatField(label="Top edge", min_value=-FARTHEST, max_value=FARTHEST)
    span = forms.FloatField(label="Width", min_value=1, max_value=FARTHEST)


class PinForm(ActionForm):
    """No GM-only entry changes what the players see, so a pin that goes secret is first taken off their map."""

    state: Catacombs

    def adjust(self) -> None:
        self.fields["x"].label, self.fields["y"].label = "Across", "Down"
        self.fields["bank"].widget = forms.RadioSelect(
            {"class": "segmented"}, [("", "As it is"), ("left", "Left"), ("right", "Right")]
        )

    def prerequisites(self) -> list[Request]:
        return [{"action": "pin", "place": self._place, "remove": True, "gm_only": False}] if self._goes_secret else []

    def as_request(self) -> Request:
        request = super().as_request()
        if not (self.additions and (place := self.state.places.get(self._place or ""))):
            return request
        if request.get("remove"):
            # Whatever the box says, it comes off every map that it is on.
            return {"action": "pin", "place": self._place, "remove": True, "gm_only": not self._is_public}
        if self._goes_secret or (not request.get("gm_only") and self._public != place):
            # A change of audience carries the whole pin over, so that nothing need be typed again.
            standing = dict(zip("xy", place.pin or (), strict=False)) if request.keys().isdisjoint("xy") else {}
            return standing | ({"bank": place.bank} if place.bank else {}) | request
        return request

    @cached_property
    def _place(self) -> str | None:
        field = self.fields["place"]
        return field.find(self.cleaned_data["place"]) if isinstance(field, Subject) else None

    @property
    def _public(self) -> PlaceState | None:
        return deciding_state(self.viewer, gm_only=False).places.get(self._place or "")

    @property
    def _is_public(self) -> bool:
        return bool(self._public and (self._public.pin or self._public.bank))

    @property
    def _goes_secret(self) -> bool:
        return self.additions and self.cleaned_data["gm_only"] and not self.cleaned_data["remove"] and self._is_public


class ScaleForm(MeasuringForm):
    def adjust(self) -> None:
        super().adjust()
        box = self.fields[self.state.house.unit]
        box.label, box.required = f"{box.label} between them", True
