"""The forms for seating the table."""

from typing import Any

from django import forms

from campaign.rules import limits
from tracker.accounts.characters import as_merged
from tracker.accounts.models import Grant, Member, Role
from tracker.people.forms import NameField
from tracker.web.changes import ChangesForm


class InviteForm(forms.Form):
    guest = forms.ChoiceField(label="Who is it for?", error_messages={"invalid_choice": "That character is gone."})

    def __init__(self, data: Any, characters: dict[str, str]) -> None:
        super().__init__(data)
        self.fields["guest"].choices = [  # type: ignore[attr-defined]
            (Grant.PLAYER, "Any number of players"),
            *((f"{Grant.CHARACTER}:{character}", f"{name}’s player") for character, name in characters.items()),
            (Grant.GM, "A co-GM"),
            (Grant.TV, "A TV"),
        ]

    def invitation(self) -> tuple[Grant, str]:
        """What the link grants, and the id of its character if it has one."""
        grant, _, character = self.cleaned_data["guest"].partition(":")
        return Grant(grant), character


class SeatForm(ChangesForm):
    name = NameField(label="Name at this table")
    role = forms.ChoiceField(
        choices=[(role, role.label) for role in (Role.GM, Role.PLAYER)],
        widget=forms.RadioSelect(attrs={"class": "segmented"}),
        help_text="A GM sees every secret, and can change or delete the campaign.",
    )
    characters = forms.MultipleChoiceField(
        label="Plays",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "One of those characters is gone."},
    )

    def __init__(self, data: Any, seat: Member, characters: dict[str, str]) -> None:
        played = sorted(as_merged(seat.campaign, seat.characters) & characters.keys())
        super().__init__(data, initial={"name": seat.name, "role": seat.role, "characters": played})
        self.listed = list(characters)
        self.unlisted = [character for character in seat.characters if character not in characters]
        self.fields["characters"].choices = list(characters.items())  # type: ignore[attr-defined]
        if not characters:
            self.fields["characters"].help_text = "The campaign has no characters yet."

    def clean_characters(self) -> set[str]:
        """A character who is hidden or struck out for now is not listed, and is still theirs when it comes back."""
        return {*self.cleaned_data["characters"], *self.unlisted}

    def characters_gained_and_lost(self) -> tuple[set[str], set[str]]:
        shown = self.cleaned_data["was"].get("characters")
        shown = shown if isinstance(shown, list) else self.initial["characters"]
        before = {each for each in self.listed if each in shown}
        after = self.cleaned_data["characters"].intersection(self.listed)
        return after - before, before - after


class NewCharacterForm(forms.Form):
    name = NameField(label="Character’s name", max_length=limits.NAME)
