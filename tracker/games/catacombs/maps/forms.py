"""The forms for the picture. Pins and the scale use the forms of their actions."""

from typing import Any

from django import forms

from campaign.rules.refusals import Invalid
from tracker.games.catacombs.maps import pictures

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
