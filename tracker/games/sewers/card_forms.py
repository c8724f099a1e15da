"""The forms behind the buttons on a character's card, and behind End turn."""

from django import forms

from campaign.rules.prose import counted
from campaign.rules.sewers.stench import after_change, rule_against_washing
from tracker.games.sewers.forms import BoardForm
from tracker.play.action_form import ActionForm, Request
from tracker.play.inputs import Choices, SomeOf, TickOrType

UNNAMED = "An unnamed one"


class TallyForm(BoardForm):
    """Adds to something of one character's, or takes from it."""

    noun = ""

    def held(self) -> int:
        raise NotImplementedError

    @property
    def amount(self) -> int:
        """A wash has no amount, and only takes away."""
        change = self.so_far().get("change", -1)
        return change if isinstance(change, int) else 0

    def needless(self) -> str:
        if self.character and self.amount < 0 and not self.held():
            return f"{self.state.name(self.value('who'))} has no {self.noun or self.value('name')}."
        return ""


class WashForm(TallyForm):
    noun = "stench"

    def held(self) -> int:
        return self.character.stench if self.character else 0

    def clean(self) -> None:
        """On foul water, a wash that names no other is most likely a mistake about the rule."""
        if self.errors or self.cleaned_data["water"] or not (self.here and self.held()):
            return
        if (rule := rule_against_washing(self.here.name)) and self.is_first_sending:
            self.add_error("water", f"{rule} Which other water was crossed?")


class CounterForm(TallyForm):
    def held(self) -> int:
        return self.character.counters.get(self.value("name"), 0) if self.character else 0


class PartingForm(TallyForm):
    """May cost followers. Where it matters which of them go, it asks in its `follower` field."""

    refreshes = True

    def going(self) -> int:
        raise NotImplementedError

    @property
    def retinue(self) -> list[str]:
        if not (self.character and self.character.follower_names):
            return []
        return [*self.character.follower_names, *[UNNAMED] * min(self.character.unnamed_followers, self.going())]

    def clean(self) -> None:
        super().clean()
        if self.errors or not self.character or not (going := self.going()):
            return
        is_a_choice = going < self.character.followers and len(set(self.retinue)) > 1
        if is_a_choice and len(self.cleaned_data[self.follower]) != going:
            which = "Which follower goes?" if going == 1 else f"Which {counted(going, 'follower')} go?"
            self.add_error(self.follower, which)

    def as_request(self) -> Request:
        # The rules take from the unnamed whoever is not picked.
        request = super().as_request()
        named = [name for name in request.pop(self.follower, ()) if name != UNNAMED]
        return request | ({self.follower: named} if named else {})


class StenchForm(PartingForm):
    noun, follower = "stench", "discard"

    def adjust(self) -> None:
        super().adjust()
        offered: Choices = [(name, name) for name in self.retinue]
        self.fields["discard"] = SomeOf(
            choices=offered, widget=forms.CheckboxSelectMultiple, required=False, label="Followers who go"
        )

    @property
    def unasked(self) -> set[str]:
        return super().unasked | (set() if self.retinue or self.has_error("discard") else {"discard"})

    def held(self) -> int:
        return self.character.stench if self.character else 0

    def going(self) -> int:
        return int(after_change(self.state, self.value("who"), self.amount)["discarded"]) if self.character else 0


class FollowersForm(PartingForm):
    noun, follower = "followers", "names"

    def adjust(self) -> None:
        super().adjust()
        self.fields["names"].widget = TickOrType(self.retinue if self.amount < 0 else ())

    @property
    def offered_for(self) -> str:
        return f"{super().offered_for} {'loses' if self.amount < 0 else 'gains'}"

    def held(self) -> int:
        return self.character.followers if self.character else 0

    def going(self) -> int:
        """Names say how many go, so only the loss of one is ever in doubt."""
        return int(self.amount == -1 and len(self.value("names") or ()) <= 1)


class TurnForm(BoardForm):
    def adjust(self) -> None:
        if not self.viewer.is_gm:
            self.fields["who"].widget = forms.HiddenInput()


FORMS: dict[str, type[ActionForm]] = {
    "stench": StenchForm,
    "wash": WashForm,
    "followers": FollowersForm,
    "counter": CounterForm,
    "turn": TurnForm,
}
