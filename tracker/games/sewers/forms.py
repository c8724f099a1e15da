"""The forms of the Sewers. Each offers what is on the table, so that there is little to type."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, cast

from django import forms
from django.http import QueryDict

from campaign.rules.names import fold_name
from campaign.rules.prose import listed
from campaign.rules.sewers import tables
from campaign.rules.sewers.enemies import fighting_at, strength_in_combat
from campaign.rules.sewers.report import whereabouts
from campaign.rules.sewers.state import Adventurer, Sewers, spread
from campaign.rules.sewers.stench import after_change, evaders, rule_against_washing
from campaign.rules.sewers.tables import Space
from tracker.play.action_form import MOST_OWN_TAPS, ActionForm, Request
from tracker.play.inputs import Choices, Flag, OneOf, Search, SomeOf, TickOrType, is_yes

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


FAMILIAR_OBJECTS = 12
FIGHT_OUTCOMES = [("won", "Won"), ("lost", "Lost"), ("standoff", "Stand-off"), ("", "Not said")]


class BoardForm(ActionForm):
    """Completes the names of spaces, and folds away the optional move that comes first."""

    template_name = "sewers/forms/fields.html"
    state: Sewers
    dependent = ""
    """The field whose offers depend on who acts and where, and so are fetched again when that changes."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.cleared: list[str] = []
        if self.dependent:
            self._clear_what_no_longer_applies()

    @property
    def offered_for(self) -> str:
        """Whom the dependent field's offers are for. The form carries this, to tell when they have gone out of date."""
        return str(self.value("who") or "")

    def _clear_what_no_longer_applies(self) -> None:
        """What was typed stays. What was picked stays only if it is still on offer."""
        name, field = self.dependent, self.fields[self.dependent]
        sent = self.data if self.is_bound else self.initial
        if isinstance(field.widget, TickOrType) and not self.is_bound:
            field.widget.attrs["value"] = sent.get(f"{name}_typed", "")
        if sent.get("offered_for", self.offered_for) == self.offered_for:
            return
        offers = getattr(field.widget, "offered", None) or getattr(field, "choices", ())
        offered = {each if isinstance(each, str) else each[0] for each in offers}
        if self.is_bound:
            self.data = data = cast(QueryDict, self.data).copy()
            self.cleared = [each for each in data.getlist(name) if each and each not in offered]
            data.setlist(name, [each for each in data.getlist(name) if each in offered])
        elif isinstance(picked := self.initial.get(name), list):
            self.initial[name] = [each for each in picked if each in offered]

    def clean(self) -> None:
        """With no script, or no connection, the form was sent with the offers that it first showed."""
        if self.cleared:
            self.errors.pop(self.dependent, None)
            self.add_error(self.dependent, f"Choose again, since this no longer applies: {listed(self.cleared)}.")

    @property
    def is_first_sending(self) -> bool:
        """Not a correction, nor sent before. In those, how things stand may be the form's own doing."""
        sendings = [self.entry_id, *cast(QueryDict, self.data).getlist("replaces")[-MOST_OWN_TAPS:]]
        return self.additions and not self.viewer.written_among(sendings)

    def adjust(self) -> None:
        for name in self.fields.keys() & {"at", "to"}:
            self.fields[name].widget = Search(self.space_names)
            self.fields[name].widget.attrs["placeholder"] = "Any space, on any board"
        if "objects" in self.fields:
            self.fields["objects"].widget = TickOrType(self.objects_offered())
            self.fields["objects"].error_messages["required"] = "Tick or type at least one object."
        self.order_fields(["who"])

    def offer(self, name: str, offered: Choices, other: str, suggestions: list[str]) -> None:
        if offered:
            self.fields[name].widget, self.fields[name].help_text = PickOrType(offered, other, suggestions), ""
        # When the offers are fetched again, what was typed stays, and what was picked only if it is still on offer.
        if (typed := self.initial.get(f"{name}_typed")) is not None:
            picked = self.initial.get(name)
            self.initial[name] = typed or (picked if picked in dict(offered) else "")

    def objects_offered(self) -> list[str]:
        """Those already in the game, since the same few cards keep turning up."""
        seen = Counter(self.state.pile)
        for character in self.state.characters.values():
            seen.update(character.objects)
        return sorted((name for name, _ in seen.most_common(FAMILIAR_OBJECTS)), key=fold_name)

    @property
    def space_names(self) -> list[str]:
        return sorted((space.name for space in self.state.every_space), key=fold_name)

    @property
    def deciding(self) -> Sewers:
        """The state that the rules will go by, which for a public action has none of the GM's secrets."""
        state = cast(Sewers, self.viewer.deciding(gm_only=is_yes(self.value("gm_only"))))
        return state if "who" in self.fields and self.value("who") in state.characters else self.state

    @property
    def character(self) -> Adventurer | None:
        return self.deciding.characters.get(self.value("who")) if "who" in self.fields else None

    @property
    def with_secrets(self) -> Adventurer:
        """The same character as this person knows them. An action is needless only if it changes neither."""
        return self.state.characters[self.value("who")]

    @property
    def here(self) -> Space | None:
        """Where the action would take place, as far as the form yet says."""
        if "at" in self.fields and (at := self.value("at")):
            return self.state.space(at)
        return self.character.at if self.character else None

    @property
    def folded(self) -> list[forms.BoundField]:
        return [self["at"], self["board"]] if {"who", "at"} <= self.fields.keys() else []

    @property
    def unfolded(self) -> list[forms.BoundField]:
        folded = self.folded
        return [field for field in self.own_fields if field not in folded]

    @property
    def opens_fold(self) -> bool:
        unplaced = self.character is not None and self.character.at is None
        return unplaced or any(field.value() or field.errors for field in self.folded)


class MoveForm(BoardForm):
    def needless(self) -> str:
        """Tapping one's own space must not pass for the ordinary move that opens the pile."""
        here = self.here
        if here and here == self.with_secrets.at == self.state.space(self.value("to")):
            return f"{self.state.name(self.value('who'))} is already at {here.name}."
        return ""

    def clean(self) -> None:
        if self.errors or "if_needed" in self.data or not (here := self.here) or not (why := self.needless()):
            return
        if self.value("board") in (None, "", here.board) and self.is_first_sending:
            self.add_error("to", why)


class ClimbForm(BoardForm):
    """A ladder sends its `manhole`, since the page may be behind on which end the character is at."""

    def as_request(self) -> Request:
        numbered = {str(number): manhole for number, manhole in enumerate(self.state.manholes, 1)}
        if manhole := numbered.get(self.data.get("manhole", "")):
            underground = self.here and self.here.board == "sewer"
            return super().as_request() | {"at": manhole.sewer if underground else manhole.street}
        return super().as_request()


class DropForm(BoardForm):
    """Also for objects that are lost in other ways."""

    refreshes, dependent = True, "objects"

    def objects_offered(self) -> list[str]:
        return spread(self.with_secrets.objects) if self.character else super().objects_offered()


class TakeForm(BoardForm):
    def objects_offered(self) -> list[str]:
        return spread(self.state.pile)

    def adjust(self) -> None:
        super().adjust()
        self.fields["objects"].label = "From the pile"
        if self.character and self.character.at == self.state.space(self.initial.get("at", "")):
            self.initial.pop("at", None)


class BrowseForm(BoardForm):
    def adjust(self) -> None:
        super().adjust()
        self.fields["objects"].label = f"Cards turned face up, of {self.state.face_down} face down"
        self.fields["who"].label = "Who looks"
        self.fields["who"].required = not self.viewer.is_gm


class ForcedForm(BoardForm):
    refreshes, dependent = True, "to"

    def adjust(self) -> None:
        super().adjust()
        here = self.here
        across = tables.across(here.name) if here else []
        offered = [(space.name, space.name) for space in across]
        if here and len(across) == 1:
            offered = [("", f"Straight {'up' if here.board == 'sewer' else 'down'} to {across[0].name}")]
        if here and len(across) > 1:
            self.fields["to"].label = f"Which space under {here.name}?"
        self.offer("to", offered, "Or the space that the card names", self.space_names)

    @property
    def folded(self) -> list[forms.BoundField]:
        return [self["at"]]


class EnemyForm(BoardForm):
    template_name = "sewers/forms/enemy.html"
    refreshes, dependent = True, "name"

    def adjust(self) -> None:
        super().adjust()
        here = self.here
        left = {card.name: card for card in self.state.enemies if here and card.at == here.name}
        picked = (self.data if self.is_bound else self.initial).get("name_typed") == ""
        self.offer("name", [(name, name) for name in left], "Or another enemy", [])
        if (card := left.get(self.value("name"))) and (picked or not self.value("kind")):
            self.hold("kind", card.kind)
        outcome = self.fields["outcome"]
        self.fields["outcome"] = OneOf(FIGHT_OUTCOMES, label=outcome.label, help_text=outcome.help_text, required=False)

    @property
    def evades(self) -> bool:
        return self.character is not None and self.value("kind") in self.state.penalty(self.character.stench).evaded_by

    @property
    def prospect(self) -> str | None:
        if self.character is None:
            return None
        if self.evades:
            return f"{evaders([self.value('kind')])} evade this much stench, so there is no fight."
        strength = strength_in_combat(self.deciding, self.value("who"))
        return fighting_at(strength, self.state.penalty(self.character.stench).combat)


class CharacterForm(BoardForm):
    def adjust(self) -> None:
        super().adjust()
        self.fields["npc"] = Flag(label=self.fields["npc"].label, help_text=self.fields["npc"].help_text)
        self.fields["succeeds"].widget = forms.HiddenInput()
        if not self.viewer.is_gm:
            self.fields["npc"].widget = forms.HiddenInput()
        if character := self.state.characters.get(self.value("name")):
            self.start_from({"npc": character.npc})
            self.fields["name"].widget = forms.HiddenInput()
            self.fields["at"].help_text = f"Now {whereabouts(character.at)}. This places them, and is not a move."
            self.fields["capacity"].help_text = f"Now {character.capacity}."

    @property
    def heading(self) -> str:
        who = self.value("name")
        return f"Edit {self.state.name(who)}" if who in self.state.characters else "Add a character"


class SetupForm(BoardForm):
    template_name = "sewers/forms/setup.html"
    buttons_template = "sewers/forms/roll.html"

    def adjust(self) -> None:
        super().adjust()
        self.fields["dice"] = Dice(label="One d6 for each manhole")

    @property
    def heading(self) -> str:
        return "Begin a new game" if self.state.manholes else super().heading


class RetireForm(ActionForm):
    def adjust(self) -> None:
        super().adjust()
        self.fields["how"].initial = "died"


UNNAMED = "An unnamed one"


class TallyForm(BoardForm):
    """Adds to something of one character's, or takes from it."""

    noun = ""
    """What it counts, unless that is the counter which it names."""

    def held(self) -> int:
        both = (self.character, self.with_secrets) if self.character else ()
        tallies = (each.counters | {"stench": each.stench, "followers": each.followers} for each in both)
        return max((each.get(self.noun or self.value("name"), 0) for each in tallies), default=0)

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

    def clean(self) -> None:
        """On foul water, a wash that names no other is most likely a mistake about the rule."""
        if self.errors or self.cleaned_data["water"] or not (self.here and self.held()):
            return
        if (rule := rule_against_washing(self.here.name)) and self.is_first_sending:
            self.add_error("water", f"{rule} Which other water was crossed?")


class PartingForm(TallyForm):
    """May cost followers. Where it matters which of them go, it asks in its `dependent` field."""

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
        if is_a_choice and len(self.cleaned_data[self.dependent]) != going:
            which = "follower leaves" if going == 1 else f"{going} followers leave"
            self.add_error(self.dependent, f"Which {which} {self.state.name(self.value('who'))}?")

    def as_request(self) -> Request:
        # The rules take from the unnamed whoever is not picked.
        request = super().as_request()
        named = [name for name in request.pop(self.dependent, ()) if name != UNNAMED]
        return request | ({self.dependent: named} if named else {})


class StenchForm(PartingForm):
    noun, dependent = "stench", "discard"

    def adjust(self) -> None:
        super().adjust()
        offered = [(name, name) for name in self.retinue]
        self.fields["discard"] = SomeOf(
            choices=offered, widget=forms.CheckboxSelectMultiple, required=False, label="Followers who go"
        )

    @property
    def unasked(self) -> set[str]:
        return super().unasked | (set() if self.retinue or self.has_error("discard") else {"discard"})

    def going(self) -> int:
        return int(after_change(self.deciding, self.value("who"), self.amount)["discarded"]) if self.character else 0


class FollowersForm(PartingForm):
    noun, dependent = "followers", "names"

    def adjust(self) -> None:
        super().adjust()
        self.fields["names"].widget = TickOrType(self.retinue if self.amount < 0 else ())

    @property
    def offered_for(self) -> str:
        return f"{super().offered_for} {'loses' if self.amount < 0 else 'gains'}"

    def going(self) -> int:
        """Names say how many go, so only the loss of one is ever in doubt."""
        return int(self.amount == -1 and len(self.value("names") or ()) <= 1)


class TurnForm(ActionForm):
    def adjust(self) -> None:
        if not self.viewer.is_gm:
            self.fields["who"].widget = forms.HiddenInput()


FORMS: dict[str, type[ActionForm]] = {
    "move": MoveForm,
    "climb": ClimbForm,
    "gain": BoardForm,
    "flush": BoardForm,
    "drop": DropForm,
    "lose": DropForm,
    "take": TakeForm,
    "browse": BrowseForm,
    "forced": ForcedForm,
    "enemy": EnemyForm,
    "character": CharacterForm,
    "retire": RetireForm,
    "setup": SetupForm,
    "stench": StenchForm,
    "wash": WashForm,
    "followers": FollowersForm,
    "counter": TallyForm,
    "turn": TurnForm,
}
