"""The forms of the catacombs that are more than a list of fields. The trip's has a module of its own."""

from django import forms

from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import ENTRANCES
from campaign.rules.names import Kind, kind_of, mint
from tracker.play.action_form import ActionForm
from tracker.play.inputs import OneOf, is_yes


class RollForm(ActionForm):
    template_name = "catacombs/forms/roll.html"
    buttons_template = "catacombs/forms/dice_buttons.html"

    def adjust(self) -> None:
        self.fields["total"].help_text = "Bonuses included"
        self.fields["total"].widget.attrs["inputmode"] = "numeric"
        self.fields["d20"].label, self.fields["d20"].help_text = "or the d20", "Bonuses are added"
        self.fields["skill"].widget = forms.Select(
            choices=[("", "Their better one"), ("survival", "Survival"), ("engineering", "Engineering")]
        )
        for name in ("aid", "bonus"):
            self.fields[name].initial = None
        if "outcome" in self.fields:
            choices = [("", "As the dice say"), ("arrived", "Arrived"), ("lost", "Lost")]
            self.fields["outcome"].widget = forms.Select(choices=choices)

    @property
    def subjects(self) -> list[forms.BoundField]:
        return [self[name] for name in ("who", "place") if name in self.fields]

    @property
    def has_extras(self) -> bool:
        # An entry that is being corrected has these filled in, though nobody need have chosen them.
        filled_in = ("skill", "feet") if self.additions or self.errors else ()
        return is_yes(self.value("take10")) or self._any_given("aid", "bonus", "outcome", "minutes", *filled_in)

    def _any_given(self, *names: str) -> bool:
        return any(self.value(name) or name in self.errors for name in names if name in self.fields)


class DescribingForm(ActionForm):
    """Adds a character or a place or, given one's id for a name, changes its details."""

    state: Catacombs
    subject: str | None = None

    def pick_subject(self, kind: Kind) -> str | None:
        given = str(self.value("name") or "")
        if self.state.has(given) and kind_of(given) == kind:
            self.subject = self.state.canonical(given)
            self.fields["name"].widget = forms.HiddenInput()
        else:
            self.fields["name"].widget.attrs["autofocus"] = True
        return self.subject

    def clean_name(self) -> str:
        # The rules read a known name as a change of details, which nobody means by “Add”.
        name: str = self.cleaned_data["name"]
        for taken in self.state.named(name) if self.additions and not self.subject else ():
            if taken != mint(kind_of(taken), self.entry_id):
                raise forms.ValidationError(f"There is already a {kind_of(taken)} called {self.state.name(taken)}.")
        return name

    @property
    def heading(self) -> str:
        return f"Edit {self.state.name(self.subject)}" if self.subject else f"Add a {self.action}"


class CharacterForm(DescribingForm):
    template_name = "catacombs/forms/character.html"

    def adjust(self) -> None:
        self.fields["engineering"].label = "Engineering bonus"
        self.fields["dweller"].label = "Dweller bonus"
        self.fields["dweller"].help_text = "Only for a Catacomb Dweller."
        if not self.viewer.is_gm:
            own = (who for who in self.state.characters if who in self.viewer.actor.characters)
            self.initial.setdefault("name", next(own, None))
        if who := self.pick_subject("character"):
            traveller = self.state.characters[who]
            details = {name: getattr(traveller, name) for name in ("speed", "survival", "engineering", "dweller")}
            self.start_from(details | {"trained": sorted(traveller.trained, reverse=True)})
            self.fields["at"].label = "Put them at"
            self.fields["at"].help_text = "Leave it blank and they stay where they are."

    def clean(self) -> None:
        if self.was.get("dweller") is not None and self.cleaned_data.get("dweller", 0) is None:
            self.add_error(
                "dweller", "To take the trait away, correct the entry that gave it. A bonus of 0 is allowed."
            )


class PlaceForm(DescribingForm):
    def adjust(self) -> None:
        kinds = [(kind, f"{kind.title()} +{entrance.dc}") for kind, entrance in ENTRANCES.items()]
        self.fields["entrance"] = OneOf(kinds, required=False, label="Its own entrance", initial="public")
        self.fields["entrance"].help_text = "A Secret one hides the place from players until their character finds it."
        if place := self.pick_subject("place"):
            self.fields["entrance"].initial = self.state.places[place].entrance
