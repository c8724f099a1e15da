"""The trip form, which remembers how each path is usually travelled and shows the DC before the roll."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, cast

from django import forms

from campaign.rules import limits
from campaign.rules.catacombs.events import EntranceSet, PlaceNamed
from campaign.rules.catacombs.navigation import Course, useful_closeness
from campaign.rules.catacombs.state import Catacombs, Traveller
from campaign.rules.catacombs.tables import ENTRANCES, LOST, EntranceKind
from campaign.rules.decider import evolve
from campaign.rules.names import fold_name, mint, near_matches
from campaign.rules.refusals import Invalid, Refusal
from tracker.games.catacombs.forecast import Forecast, course_of
from tracker.games.catacombs.forms import RollForm
from tracker.games.catacombs.whereabouts import best_at_rolling, groups_of, tokens_of
from tracker.play.action_form import Request
from tracker.play.inputs import OneOf, Subject, in_words, is_yes

SUGGESTIONS = 6
ENDS = {"entrance": "close_entrance", "exit": "close"}


class TripForm(RollForm):
    template_name = "catacombs/forms/trip.html"
    refreshes = True
    secrecy_label = "Hold the roll back: GM-only until you reveal it"
    state: Catacombs

    def adjust(self) -> None:
        super().adjust()
        self.fields["to"].widget = forms.TextInput({"placeholder": "Search, or name a new place"})
        self.fields["to"].error_messages["required"] = "Say where they are going."
        self.fields["new_place"] = OneOf([(kind, kind.title()) for kind in ENTRANCES], required=False)
        self.fields["new_place"].label = "Add it as a new place, with this kind of entrance"
        self.fields["river"] = forms.BooleanField(required=False, label="Passes under the Kantele")
        self.usual = {name: self.data.get(f"usual_{name}", "") for name in ("route", "miles", "river")}
        self.measured = self.data.get("measured", "")
        if not self.is_bound:
            self._choose_party()
            self._follow_the_path()
        self._offer_navigators()
        self._offer_ends()
        if not self.is_bound and self.value("to"):
            self.fields["total" if self.value("miles") not in (None, "") else "miles"].widget.attrs["autofocus"] = True

    def clean(self) -> None:
        if self.unknown_place and self.additions and not self.cleaned_data.get("new_place"):
            ask = "Pick one of these, or add it." if self.suggestions else "To add it, choose its kind of entrance."
            self.add_error("to", f"There is no place called “{self.unknown_place}” yet. {ask}")

    def prerequisites(self) -> list[Request]:
        if not (self.unknown_place and self.additions):
            return []
        place = {"action": "place", "name": self.unknown_place, "entrance": self.cleaned_data["new_place"]}
        return [place | ({"gm_only": True} if self.cleaned_data["gm_only"] else {})]

    def refuse(self, refusal: Refusal) -> None:
        if refusal.field == "name":
            refusal.field = "to"
        super().refuse(refusal)

    def premise(self) -> str:
        if not (forecast := self.forecast):
            return ""
        state, course = forecast.course.state, forecast.course
        navigator = state.characters[course.navigator]
        start = f"DC {forecast.dc}, from {state.name(course.origin) if course.origin else LOST}"
        if navigator.at in (course.origin, None):
            return f"{start}."
        return f"{start}, though {forecast.navigator} is at {state.name(navigator.at)}."

    # For the template

    @property
    def party(self) -> list[str]:
        return [who for who in self.value("who") or () if who in self.state.characters]

    @cached_property
    def unknown_place(self) -> str:
        typed = str(self.value("to") or "").strip()
        return "" if self.destination else typed[: limits.NAME + 1]

    @cached_property
    def destination(self) -> str | None:
        return cast(Subject, self.fields["to"]).find(str(self.value("to") or "").strip())

    @cached_property
    def suggestions(self) -> list[tuple[str, str]]:
        """Places like the one typed, or else those likeliest to be next."""
        labels, start = cast(Subject, self.fields["to"]).labels, self._start()
        likely: Iterable[str]
        if typed := self.unknown_place:
            likely = [place for place, label in labels.items() if fold_name(typed) in fold_name(label)]
            likely += [
                place for name in near_matches(typed, map(self.state.name, labels)) for place in self.state.named(name)
            ]
        else:
            recent = [*reversed(self.state.habits)]
            recent.sort(key=lambda path: start not in path)
            likely = [*(end for path in recent[: SUGGESTIONS * 2] for end in path), *self.state.places]
        return [(place, labels[place]) for place in dict.fromkeys(likely) if place in labels and place != start][
            :SUGGESTIONS
        ]

    @cached_property
    def forecast(self) -> Forecast | None:
        course = self._plotted()
        return Forecast(course, course.dc) if isinstance(course, Course) and course.dc is not None else None

    @property
    def awaited(self) -> str:
        """What is still needed for a forecast."""
        if not self.party or not self.value("to"):
            return "Choose who goes and where, and the DC appears here."
        if self.unknown_place and not self.value("new_place"):
            return "Choose the place, or add it, and the DC appears here."
        return course if isinstance(course := self._plotted(), str) else "Give the miles, and the DC appears here."

    @property
    def has_ends(self) -> bool:
        return self._any_given("entrance", "exit", "close", "close_entrance") or self.value("pace") == "hustle"

    # The workings

    def _request(self, values: Request) -> Request:
        request = super()._request(values)
        # Left as they were offered, these are not answers, and the map or the last trip goes on giving them.
        if request.get("river") == is_yes(self.usual["river"]) and (self.measured or not request["river"]):
            del request["river"]
        if self.measured and _written(request.get("miles")) == self.measured:
            del request["miles"]
        return request

    def _plotted(self, *left_out: str) -> Course | str:
        request = {name: value for name, value in self.so_far().items() if name not in left_out}
        problem = ""
        # A name that the table has not been told of is forecast as the GM knows it, since it must be revealed first.
        for state in (self._deciding(), self.state):
            try:
                return course_of(self._with_new_place(state), request)
            except Invalid as invalid:
                problem = invalid.message
        return problem

    def _with_new_place(self, state: Catacombs) -> Catacombs:
        if self.unknown_place and self.additions and (kind := self.value("new_place")) in ENTRANCES:
            state, place = state.copy(), mint("place", "forecast")
            evolve(state, [PlaceNamed(place, self.unknown_place), EntranceSet(place, kind)])
        return state

    def _start(self) -> str | None:
        if given := self.value("from"):
            return cast(Subject, self.fields["from"]).find(str(given))
        return leader.at if (leader := self._leader()) else None

    def _leader(self) -> Traveller | None:
        who = self.value("navigator") or next(iter(self.party), "")
        return self._deciding().characters.get(who) or self.state.characters.get(who)

    def _deciding(self) -> Catacombs:
        return cast(Catacombs, self.viewer.deciding(gm_only=is_yes(self.value("gm_only"))))

    def _choose_party(self) -> None:
        own = self.viewer.actor.characters
        if "who" not in self.initial and "usual_route" not in self.initial:
            groups = groups_of(self.state, tokens_of(self.viewer).values())
            groups = [group for group in groups if self.viewer.is_gm or not own.isdisjoint(group.who)]
            self.initial["who"] = groups[0].party if groups else []
        if self.party and "usual_route" not in self.initial and not any(map(self.viewer.deciding().has, self.party)):
            self.initial.setdefault("gm_only", True)
        if self.party and self.initial.get("navigator") not in self.party:
            usual = (habit.navigator for habit in reversed(self.state.habits.values()) if [*habit.who] == self.party)
            self.initial["navigator"] = next(usual, None) or best_at_rolling(self.state, self.party)

    def _follow_the_path(self) -> None:
        """Fill in what is remembered of this path, except over what someone has changed by hand."""
        course = self._plotted("miles", "river")
        usual: dict[str, Any] = {"route": "public", "miles": None, "river": False}
        if isinstance(course, Course):
            habit = course.state.habits.get(course.path) if course.path else None
            miles = course.miles if course.origin else self._miles_from_lost(course)
            usual = {"route": habit.route if habit else "public", "miles": miles, "river": course.river}
            self.measured = _written(course.miles) if course.measured else ""
        if self.initial.keys() & {"river", "usual_river"}:
            self.initial["river"] = is_yes(self.initial.get("river"))
        for name, value in usual.items():
            if _written(self.initial.get(name)) in ("", self.initial.get(f"usual_{name}")):
                self.initial[name] = value
            self.usual[name] = _written(value)
        if self.usual["miles"] and isinstance(course, Course):
            source = (
                "Measured on the map." if course.measured else "As last time." if course.origin else "A suggestion."
            )
            self.fields["miles"].help_text = source if _written(self.value("miles")) == self.usual["miles"] else ""

    def _miles_from_lost(self, course: Course) -> float | None:
        lost = course.state.characters[course.navigator].lost
        if lost and lost.miles is not None and course.trip.to in (lost.heading, lost.origin):
            return lost.miles / 2
        return None

    def _offer_navigators(self) -> None:
        party = [(who, self.state.name(who)) for who in self.party]
        self.fields["navigator"].widget = forms.Select(choices=party or [("", "Nobody yet")])
        leader = self._leader()
        if leader and (leader.lost or leader.at in self.state.places):
            here = LOST if leader.lost else self.state.name(leader.at or "")
            cast(Subject, self.fields["from"]).call_blank(f"{here} (where they are)")

    def _offer_ends(self) -> None:
        """Only the kinds that each end can have, and only the steps of closeness that bring it nearer."""
        for (end, close), place in zip(ENDS.items(), (self._start(), self.destination), strict=True):
            own = self.state.places[place].entrance if place in self.state.places else None
            own = own or (self.value("new_place") if end == "exit" and self.unknown_place else None)
            kinds = [(kind, kind.title()) for kind in ENTRANCES if kind != "secret" or own == "secret"]
            self.fields[end].widget = forms.Select(
                choices=[("", f"Its own: {own.title()}" if own else "Its own"), *kinds]
            )
            kind: EntranceKind | None = self.value(end) or own
            steps: list[str] = [*useful_closeness(kind)] if kind in ENTRANCES else []
            if (stated := self.value(close)) and stated not in steps:
                if "usual_route" in self.initial:
                    self.initial[close] = ""
                else:
                    steps.append(stated)
            self.fields[close].widget = forms.Select(choices=[("", "No closer"), *((s, in_words(s)) for s in steps)])


def _written(value: object) -> str:
    """As a form would send it."""
    return "" if value is None else str(value).lower().removesuffix(".0")
