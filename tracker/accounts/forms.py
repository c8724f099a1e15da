"""The forms for joining, signing in, looking after an account and seating the table."""

import unicodedata
from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.core.validators import RegexValidator
from django.http import HttpRequest

from campaign.rules import limits
from tracker.accounts.models import NAME_LENGTH, Grant, Member, Role, User
from tracker.accounts.seats import as_merged
from tracker.web.forms import ChangesForm

PASSWORD_LENGTH = 200


class NameField(forms.CharField):
    """A name on one line, with something in it to see."""

    def __init__(self, *, max_length: int = NAME_LENGTH, **options: Any) -> None:
        super().__init__(max_length=max_length, error_messages={"required": "Type a name."}, **options)

    def to_python(self, value: Any) -> str:
        name = " ".join((super().to_python(value) or "").split())
        kinds = {unicodedata.category(letter) for letter in name[: (self.max_length or 0) + 1]}
        if "Cc" in kinds:
            raise forms.ValidationError("A name cannot hold control characters.")
        return "" if kinds <= {"Cf", "Zs"} else name


def new_password_field(label: str, help_text: str, *, required: bool) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        required=required,
        strip=False,
        max_length=PASSWORD_LENGTH,
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class JoinForm(forms.Form):
    name = NameField(label="Your name", widget=forms.TextInput(attrs={"autocomplete": "nickname", "autofocus": True}))
    password = new_password_field(
        "A password, if you want one", "It lets you sign in on other devices. You can add one later.", required=False
    )
    share = forms.TypedChoiceField(
        label="What would you like to do?",
        choices=[("no", "Choose another character"), ("yes", "Share this one")],
        coerce=lambda answer: answer == "yes",
        required=False,
        empty_value=None,
        initial="no",
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, *, ask_name: bool, offer_password: bool, ask_to_share: bool = False) -> None:
        super().__init__(data)
        if not ask_to_share:
            del self.fields["share"]
        if not ask_name:
            del self.fields["name"]
        if not offer_password:
            del self.fields["password"]


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That username and password do not match."}

    def clean_username(self) -> str:
        """Failures are counted by username, so every spelling of one must count as the same."""
        return User.normalize_username(self.cleaned_data["username"])


class ProfileForm(ChangesForm):
    name = NameField(label="Your name", help_text="For campaigns that you join from now on.")
    username = forms.CharField(
        max_length=NAME_LENGTH,
        help_text="What you type to sign in. Capitals make no difference.",
        validators=[RegexValidator(r"^\w[\w.@+-]*\Z", "Use letters and digits, with no spaces.")],
        widget=forms.TextInput(attrs={"autocapitalize": "none", "autocomplete": "username"}),
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data, initial={"name": user.name, "username": user.username})

    def clean_username(self) -> str:
        username = User.normalize_username(self.cleaned_data["username"])
        self.fields["username"].run_validators(username)  # Folding can lengthen it: ß becomes ss.
        return username


class PasswordForm(forms.Form):
    current_password = forms.CharField(
        strip=False, max_length=PASSWORD_LENGTH, widget=forms.PasswordInput(attrs={"autocomplete": "current-password"})
    )
    password = new_password_field("New password", "At least 8 characters.", required=True)

    def __init__(self, data: Any, request: HttpRequest, user: User) -> None:
        super().__init__(data)
        self.request, self.user = request, user
        if not user.has_usable_password():
            del self.fields["current_password"]

    def clean_current_password(self) -> None:
        # Through `authenticate`, so that guesses here are limited just as they are at sign-in.
        if not authenticate(self.request, username=self.user.username, password=self.cleaned_data["current_password"]):
            raise forms.ValidationError("That is not your current password.")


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
        self.fields["characters"].choices = list(characters.items())  # type: ignore[attr-defined]
        if not characters:
            self.fields["characters"].help_text = "The campaign has no characters yet."

    def characters_gained_and_lost(self) -> tuple[set[str], set[str]]:
        """A character who is hidden or struck out for now is not listed, and is still theirs when it comes back."""
        shown = self.cleaned_data["was"].get("characters")
        shown = shown if isinstance(shown, list) else self.initial["characters"]
        before = {each for each in self.listed if each in shown}
        after = set(self.cleaned_data["characters"])
        return after - before, before - after


class NewCharacterForm(forms.Form):
    name = NameField(label="Character’s name", max_length=limits.NAME)
