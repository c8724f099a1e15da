"""The forms of the catacombs that are more than a list of fields. The trip's has a module of its own."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, cast
from urllib.parse import parse_qsl, urlencode

from django import forms

from campaign.items import JournalItem
from campaign.rules.catacombs import units
from campaign.rules.catacombs.report import whereabouts
from campaign.rules.catacombs.rolls import usual_skill
from campaign.rules.catacombs.state import Catacombs, Traveller
from campaign.rules.catacombs.tables import SKILL_NAMES, House, Modifier, label
from campaign.rules.catacombs.walks import Move, plan_walk
from campaign.rules.fields import Field
from campaign.rules.names import Kind, kind_of, mint
from campaign.rules.refusals import Refusal, quoted
from campaign.search import Filters
from tracker.games.catacombs.whereabouts import deciding_state, joining, position_of
from tracker.play.action_form import ActionForm, Request
from tracker.play.inputs import Flag, Number, OneOf, SomeOf, Subject, is_yes, written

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


_SIGNED_FIRST = re.compile(r"(?P<dc>[+-] ?\d{1,4})[ ,:]+(?P<name>.+)", re.ASCII)
_NAME_FIRST = re.compile(r"(?P<name>.*?[^ ,:(+-])[ ,:(]*(?P<dc>(?:[+-] ?|(?<=[ ,:(]))\d{1,4})\)?", re.ASCII)
LONGEST_LINE = 500


class TypedModifiers(forms.CharField):
    """Such as "Flooded, +5", with semicolons between several."""

    def __init__(self) -> None:
        widget = forms.TextInput({"placeholder": "Flooded, +5", "maxlength": LONGEST_LINE})
        super().__init__(required=False, label="A modifier for this trip", widget=widget)

    def to_python(self, value: object) -> Any:
        line = (super().to_python(value) or "").replace("−", "-")
        if len(line) > LONGEST_LINE:
            raise forms.ValidationError(f"This takes at most {LONGEST_LINE} characters.")
        modifiers = []
        for part in filter(None, map(str.strip, line.split(";"))):
            if not (match := _SIGNED_FIRST.fullmatch(part) or _NAME_FIRST.fullmatch(part)):
                raise forms.ValidationError(f"{quoted(part)} needs a name and what it adds to the DC: “Flooded, +5”.")
            modifiers.append({"name": match["name"], "dc": int(match["dc"].replace(" ", ""))})
        return modifiers


def standing_modifiers(house: House) -> SomeOf:
    choices = [(each.name, f"{each.name} {each.dc:+}") for each in house.modifiers]
    return SomeOf(choices=choices, required=False, label="Modifiers")


def offer_modifiers(form: forms.BaseForm, house: House) -> None:
    """A stored modifier is ticked only while the standing one of that name still has its DC."""
    form.fields["modifiers"], form.fields["occasion"] = standing_modifiers(house), TypedModifiers()
    ticked, typed = [], []
    for each in form.initial.get("modifiers", ()):
        if isinstance(each, str):
            ticked.append(each)
        elif Modifier(**each) in house.modifiers:
            ticked.append(each["name"])
        else:
            typed.append(f"{each['name']} {each['dc']:+}")
    form.initial.update({"modifiers": ticked} | ({"occasion": "; ".join(typed)} if typed else {}))


def with_modifiers(values: dict[str, Any]) -> dict[str, Any]:
    return values | {"modifiers": [*values.get("modifiers", ()), *values.get("occasion", ())]}


WAYS_TO_ROLL = ("total", "d20", "take10")
OUTCOMES = [("", "As the dice say"), ("arrived", "Arrived"), ("lost", "Lost"), ("turned_back", "Turned back")]
DETAILS = ("speed", "survival", "engineering")


class RollForm(MeasuringForm):
    template_name = "catacombs/forms/roll.html"
    buttons_template = "catacombs/forms/dice_buttons.html"

    def adjust(self) -> None:
        super().adjust()
        self.fields["total"].help_text = "Bonuses included"
        self.fields["d20"].label, self.fields["d20"].help_text = "or the d20", "Bonuses are added"
        skills = [(skill, label(skill)) for skill in self.state.house.skill_values]
        unsaid = "Their best" if len(skills) > 2 else "Their better one"
        self.fields["skill"].widget = forms.Select(choices=[("", unsaid), *skills])
        for name in ("aid", "bonus"):
            self.fields[name].initial = None
        if "outcome" in self.fields:
            self.fields["outcome"].widget = forms.Select(choices=OUTCOMES)
        self.fields["drawn"] = forms.CharField(required=False, widget=forms.HiddenInput)
        if self.is_bound:
            self._keep_the_last_roll()
        elif not self.additions and not self.drawn:
            self._leave_the_skill_open()
        if self.is_bound or not self.drawn:
            self.note_as_drawn(**{name: self._roll(name) for name in WAYS_TO_ROLL})

    @cached_property
    def drawn(self) -> dict[str, str]:
        """What the form held when it was last drawn whole, by which to tell what someone has changed since."""
        return dict(parse_qsl(str(self.value("drawn") or "")))

    def note_as_drawn(self, **values: str) -> None:
        self.hold("drawn", urlencode(dict(parse_qsl(str(self.value("drawn") or ""))) | values))

    def _roll(self, way: str) -> str:
        return "true" * is_yes(self.value(way)) if way == "take10" else written(self.value(way)).strip()

    def _keep_the_last_roll(self) -> None:
        """Of several ways to give the roll, a button that was just pressed wins, and then a box that was changed."""
        given = [way for way in WAYS_TO_ROLL if self._roll(way)]
        new = [way for way in given if self._roll(way) != self.drawn.get(way)]
        pressed = [way for way in new if self._roll(way) in ("true", "roll")]
        for way in {*given} - {*(pressed or new or given)}:
            self.hold(way, "")

    def _leave_the_skill_open(self) -> None:
        """A stored roll names the skill that was worked out for it, which must not pass to another roller."""
        roller = self.state.characters.get(str(self.initial.get("navigator") or self.initial.get("who")))
        if roller and self.initial.get("skill") == usual_skill(roller, self.state.house):
            del self.initial["skill"]

    @property
    def shows_take10(self) -> bool:
        """As a box, where there is no button for it or it has been pressed already."""
        return (self.state.house.take10 and not self.additions) or is_yes(self.value("take10"))

    @property
    def has_extras(self) -> bool:
        # An entry that is being corrected has these filled in, though nobody need have chosen them.
        filled_in = ("skill", "feet", "metres") if self.additions or self.errors else ()
        return self._any_given("aid", "bonus", "outcome", "minutes", "encounter_minutes", *filled_in)

    def _any_given(self, *names: str) -> bool:
        return any(self.value(name) or name in self.errors for name in names if name in self.fields)


DISTANCE_NEEDED = "How far is it? The clock needs to know, and will remember. 0 takes no time."


class MoveForm(MeasuringForm):
    template_name = "catacombs/forms/move.html"

    def adjust(self) -> None:
        super().adjust()
        self.fields[self.state.house.unit].widget.attrs["placeholder"] = "As known"
        self.fields["to"].required, self.fields["minutes"].initial = False, None
        self.fields["new_name"] = forms.CharField(required=False, label="Its name")
        house = self.state.house
        kinds = [(kind, label(kind)) for kind in house.entrance_table]
        self.fields["new_place"] = OneOf(kinds, required=False, label="Its own entrance", initial=house.usual_entrance)

    def clean(self) -> None:
        if name := self.cleaned_data.get("new_name"):
            self.cleaned_data["to"] = name
        elif not self.cleaned_data.get("to"):
            self.add_error("to", "Say where they are going.")
        if self.additions and self.state.now is not None and not self.errors and self._takes_unknown_time():
            self.add_error(self.distance.name, DISTANCE_NEEDED)

    def _takes_unknown_time(self) -> bool:
        given, state = self.cleaned_data, deciding_state(self.viewer, gm_only=self.cleaned_data["gm_only"])
        if given["underground"] or any(given[name] is not None for name in ("miles", "km", "minutes")):
            return False
        to, origin = (cast(Subject, self.fields[end]).find(given[end] or "") for end in ("to", "from"))
        walkers = state.present(given["who"])
        # Putting someone on the map for the first time is no walk.
        if not any(origin or each.came_up_by or each.at not in (None, to) for each in walkers):
            return False
        return not to or plan_walk(state, Move(tuple(filter(state.has, given["who"])), to, origin=origin)).miles is None

    def prerequisites(self) -> list[Request]:
        name = self.cleaned_data["new_name"]
        place = {"action": "place", "name": name, "entrance": self.cleaned_data["new_place"] or None}
        return [place] if name and not self.state.named(name) else []

    def refuse(self, refusal: Refusal) -> None:
        if refusal.field == "name":
            refusal.field = "new_name"
        super().refuse(refusal)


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
        help_text = self.fields["npc"].help_text
        self.fields["npc"] = Flag(label="Played by the GM, such as a hired guide", help_text=help_text)
        self._offer_other_skills()
        if not self.viewer.is_gm:
            own = (who for who in self.state.characters if who in self.viewer.actor.characters)
            self.initial.setdefault("name", next(own, None))
        if who := self.pick_subject("character"):
            traveller = self.state.characters[who]
            details = {name: getattr(traveller, name) for name in (*DETAILS, "dweller", *["npc"] * self.viewer.is_gm)}
            details |= {name: traveller.bonus(skill) for name, skill in self._other_skills.items()}
            trained = [skill for skill in self.state.house.skill_values if skill in traveller.trained]
            self.start_from(details | {"trained": trained})
            self.fields["at"].label = "Put them at"
            self.fields["at"].help_text = "Leave it blank and they stay where they are."
        elif self.additions and not self.is_bound and not self.initial.keys() & {"at", "joins"}:
            self._start_with_the_party()
        self._offer_company()

    def as_request(self) -> Request:
        emptied = [name for name in DETAILS if name in self.was and self.cleaned_data[name] is None]
        values = self.cleaned_data | {name: getattr(Traveller(), name) for name in emptied}
        typed = {name: values[name] or 0 for name in self._other_skills if values[name] is not None or name in self.was}
        changed = (name for name, bonus in typed.items() if bonus != self.was.get(name))
        return self._request(
            values | {"bonuses": [{"skill": self._other_skills[name], "bonus": typed[name]} for name in changed]}
        )

    @property
    def bonus_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in (*SKILL_NAMES, *self._other_skills) if not self[name].is_hidden]

    @cached_property
    def _other_skills(self) -> dict[str, str]:
        """Those that house rules have added, by the name of each one's box."""
        return {
            f"bonus_{n}": skill for n, skill in enumerate(self.state.house.skill_values) if skill not in SKILL_NAMES
        }

    def _start_with_the_party(self) -> None:
        """Where the players know it to be, if it stands together. Only the GM can add to those who are at no place."""
        table = deciding_state(self.viewer)
        party = [who for who in table.in_play() if not table.characters[who].npc]
        if len({position_of(table, who) for who in party}) == 1:
            start = joining(table, party[0])
            self.initial.update(start if self.viewer.is_gm or "at" in start else {})

    def _offer_company(self) -> None:
        """Those who are at no place that could be chosen."""
        chosen = self.value("joins")
        astray = [
            (who, f"{self.state.name(who)}, {whereabouts(self.state, who)}")
            for who, each in self.state.characters.items()
            if who == chosen or (not each.retired and (each.lost or each.came_up_by))
        ]
        choice = forms.Select(choices=[("", "Nobody"), *astray])
        self.fields["joins"].widget = choice if astray and self.viewer.is_gm else forms.HiddenInput()

    def _offer_other_skills(self) -> None:
        stored = {each["skill"]: each["bonus"] for each in self.initial.pop("bonuses", ()) if isinstance(each, dict)}
        for name, skill in self._other_skills.items():
            box = self.fields[name] = Number(Field(name, name, "", False, None, kind="integer"))
            box.label, box.required, box.initial = f"{skill} bonus", False, stored.get(skill)
        for skill in SKILL_NAMES.keys() - {*self.state.house.skill_values}:
            self.fields[skill].widget = forms.HiddenInput()

    def clean(self) -> None:
        if self.was.get("dweller") is not None and self.cleaned_data.get("dweller", 0) is None:
            self.add_error(
                "dweller", "To take the trait away, correct the entry that gave it. A bonus of 0 is allowed."
            )


class PlaceForm(DescribingForm):
    def adjust(self) -> None:
        house = self.state.house
        kinds = [(kind, f"{label(kind)} {entrance.dc:+}") for kind, entrance in house.entrance_table.items()]
        self.fields["entrance"] = OneOf(kinds, required=False, label="Its own entrance", initial=house.usual_entrance)
        self.fields["entrance"].help_text = "A Secret one hides the place from players until their character finds it."
        if place := self.pick_subject("place"):
            self.fields["entrance"].initial = self.state.places[place].entrance


TRIPS_SEARCHED = 5


class EncounterForm(ActionForm):
    template_name = "catacombs/forms/encounter.html"
    buttons_template = "catacombs/forms/turn_back.html"
    refreshes = True
    state: Catacombs

    def adjust(self) -> None:
        self.fields["trip"] = forms.CharField(required=False, widget=forms.HiddenInput)
        self.fields["note"].widget = forms.HiddenInput()
        self.fields["minutes"].label, self.fields["minutes"].initial = "How long it took", None
        self.fields["text"].widget.attrs.update(rows=3, autofocus=True)
        self.fields["text"].required = not self.turning_back
        if not self.is_bound and self.additions and not self.initial.keys() & {"trip", "who"}:
            self.initial["trip"] = latest.id if (latest := self._latest_trip(None)) else ""
        if not self.is_bound and (trip := self.follows):
            self.initial.setdefault("who", [*map(self.state.canonical, trip.play.action.who)])
            self.initial.setdefault("gm_only", trip.gm_only)
            self.initial.setdefault("text", trip.play.detail.get("encounter"))

    @property
    def turning_back(self) -> bool:
        return is_yes(self.data.get("turned_back"))

    @cached_property
    def follows(self) -> JournalItem | None:
        """The latest trip of those who are ticked. None if they have made another since the form named theirs."""
        named = self._named_trip()
        ticked = [who for who in self.value("who") or () if who in self.state.characters]
        theirs = self.state.party(named.play.action.who) if named else ()
        latest = [self._latest_trip(who) for who in ticked or theirs]
        if len({trip and trip.id for trip in latest}) != 1 or not (trip := latest[0]):
            return None
        overtaken = named and named.id != trip.id and any(who in theirs for who in ticked or theirs)
        action = trip.play.action
        leaders_last = self._latest_trip(self.state.canonical(action.navigator or action.who[0]))
        return trip if not overtaken and leaders_last and leaders_last.id == trip.id else None

    def _named_trip(self) -> JournalItem | None:
        named = self.viewer.journal.among([entry]) if (entry := self.value("trip")) else []
        return next((item for item in named if item.action == "trip"), None)

    def needless(self) -> str:
        done = self.turning_back and self.follows and self.follows.play.result["outcome"] == "turned_back"
        return "They have turned back already." if done else ""

    def clean(self) -> None:
        if not self.turning_back:
            return
        if not self.follows:
            raise forms.ValidationError(
                "That is no longer their latest trip, or not all of them were on it. Tick those who turned back. "
                "To change an earlier trip, edit it in the journal."
            )
        if self.cleaned_data.get("gm_only") and not self.follows.gm_only:
            self.add_error("gm_only", "The players have seen this trip, so they will see it turned back. Untick this.")

    def as_request(self) -> Request:
        """Turning back corrects the trip, which then takes the encounter's words and minutes."""
        if not (self.turning_back and (trip := self.follows)):
            return super().as_request()
        played = {name: value for name, value in trip.play.as_request().items() if name not in ("feet", "exit_name")}
        played |= {"outcome": "turned_back", "gm_only": trip.gm_only}
        if note := "\n\n".join(filter(None, (trip.play.note, self.cleaned_data["text"]))):
            played["note"] = note
        if self.cleaned_data["text"] or self.cleaned_data["minutes"]:
            played["encounter_minutes"] = played.get("encounter_minutes", 0) + (self.cleaned_data["minutes"] or 0)
        return {"action": "amend", "entry": trip.id, "with": played}

    def _latest_trip(self, who: str | None) -> JournalItem | None:
        trips = self.viewer.journal.latest(TRIPS_SEARCHED, Filters(kind="trip", character=who))
        return next((trip for trip in trips if not trip.retracted), None)
