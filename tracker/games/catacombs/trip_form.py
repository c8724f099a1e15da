"""The trip form, which remembers how each path is usually travelled and shows the DC before the roll."""

from collections.abc import Iterable
from functools import cached_property
from itertools import count
from typing import Any, cast

from django import forms

from campaign.rules import limits
from campaign.rules.catacombs import discovery
from campaign.rules.catacombs.entrances import End
from campaign.rules.catacombs.navigation import Course
from campaign.rules.catacombs.state import Catacombs, Traveller
from campaign.rules.catacombs.tables import AN_EXIT, LOST, SECRET, EntranceKind, label
from campaign.rules.names import fold_name, near_matches
from campaign.rules.prose import in_words
from campaign.rules.refusals import Refusal
from tracker.games.catacombs.clock import deadline_in_words
from tracker.games.catacombs.entrances import choices_at, end_or_none
from tracker.games.catacombs.forecast import (
    STREETS,
    ByTheStreets,
    Forecast,
    InTime,
    course_of,
    hour_after,
    secret_blocks,
    tried,
)
from tracker.games.catacombs.forms import DISTANCE_NEEDED, RollForm, offer_modifiers, with_modifiers
from tracker.games.catacombs.usual_trips import last_leader, usual_navigator
from tracker.games.catacombs.whereabouts import deciding_state, groups_of, tokens_of
from tracker.play.action_form import ENVELOPE, ActionForm, Remedy, Request
from tracker.play.inputs import Choices, OneOf, SomeOf, Subject, is_yes, written
from tracker.play.rights import may_record

REMEMBERED = ("route", "miles", "river", "navigator", "path")


class Usual(dict[str, str]):
    """What was last offered. The form carries it along, to tell an offer from what someone has typed over it.

    "miles" is the distance in the campaign's unit, which is also the name of its field.
    """

    def __init__(self, form: ActionForm, unit: str, route: str) -> None:
        super().__init__({name: form.data.get(f"usual_{name}", "") for name in REMEMBERED})
        self.form, self.unit, self.usual_route = form, unit, route
        self.measured: str = form.data.get("measured", "")

    def follow(self, course: Course | None) -> None:
        """For a form that is being filled in. `course` is plotted with no distance and no river."""
        initial = self.form.initial
        offered: dict[str, Any] = {"route": self.usual_route, "miles": None, "river": False}
        if course:
            habit = course.state.habits.get(course.path) if course.path else None
            offered = {
                "route": habit.route if habit else self.usual_route,
                "miles": distance_of(course),
                "river": course.river,
            }
            self._note(course)
        if initial.keys() & {"river", "usual_river"}:
            initial["river"] = is_yes(initial.get("river"))
        for name, value in offered.items():
            if written(initial.get(self._field(name))) in ("", written(initial.get(f"usual_{name}"))):
                initial[self._field(name)] = value
            self[name] = value if name == "route" else written(value)
        if course and self["miles"]:
            remembered = "As last time." if course.origin else "A suggestion."
            source = "Measured on the map." if course.measured else remembered
            self.form.fields[self.unit].help_text = source if self._is_as_offered("miles") else ""

    def work_out_again(self, course: Course | None) -> None:
        """For a form that was sent for another path than the one whose figures it was showing."""
        if course is None or self["path"] in ("", _path_of(course)):
            return
        if (distance := distance_of(course)) is not None:
            for name, value in (("miles", distance), ("river", course.river)):
                if self._is_as_offered(name):
                    self.form.hold(self._field(name), written(value))
                self[name] = written(value)
        self._note(course)
        self.form.hold("measured", self.measured)
        for name, offered in self.items():
            self.form.hold(f"usual_{name}", offered)

    def answers_in(self, request: Request) -> Request:
        """Left as they were offered, these are not answers, and the map or the last trip goes on giving them."""
        if request.get("river") == is_yes(self["river"]) and (self.measured or not request["river"]):
            del request["river"]
        if self.measured and written(request.get(self.unit)) == self.measured:
            del request[self.unit]
        return request

    def _note(self, course: Course) -> None:
        self["path"], self.measured = _path_of(course), written(distance_of(course)) if course.measured else ""

    def _field(self, name: str) -> str:
        return self.unit if name == "miles" else name

    def _is_as_offered(self, name: str) -> bool:
        value = self.form.value(self._field(name))
        return written(is_yes(value) if name == "river" else value) == self[name]


def distance_of(course: Course) -> float | None:
    miles = course.miles if course.origin else _miles_from_lost(course)
    if miles is None:
        return None
    return round(course.state.house.in_unit(miles), 6 if course.origin and not course.measured else 3)


def _miles_from_lost(course: Course) -> float | None:
    state, trip = course.state, course.trip
    lost = state.characters[course.navigator].lost
    if lost and lost.miles is not None and trip.to in (lost.goal, lost.origin):
        return lost.miles / 2
    near = (way.miles for who in trip.who for way in discovery.ways_out(state, who) if way.end.place == trip.to)
    return 0 if trip.to == AN_EXIT else next(near, None)


def _path_of(course: Course) -> str:
    return ",".join(course.path or (LOST, course.trip.to))


SUGGESTIONS = 6
ENDS = {"entrance": "close_entrance", "exit": "close"}
WALKED = ("who", "to", "from", "miles", "km", "pace", "leaves", *ENVELOPE)
LIVING = {"from": "They live here", "to": "They live there"}


class TripForm(RollForm):
    template_name = "catacombs/forms/trip.html"
    refreshes = True
    lists = ("lives",)
    secrecy_label = "GM-only: hold it back until you reveal it"

    def adjust(self) -> None:
        super().adjust()
        self.from_box, self.to_box = (cast(Subject, self.fields[name]) for name in ("from", "to"))
        self.to_box.widget = forms.TextInput({"placeholder": "Search, or name a new place"})
        self.to_box.error_messages["required"] = "Say where they are going."
        house = self.state.house
        self.unit, self.kinds = house.unit, house.entrance_table
        self.fields["new_place"] = OneOf([(kind, label(kind)) for kind in self.kinds], required=False)
        self.fields["new_place"].label = "Add it as a new place, with this kind of entrance"
        self.fields["river"] = forms.BooleanField(required=False, label=f"Passes under the {house.river}")
        offer_modifiers(self, house)
        self.usual = Usual(self, self.unit, house.usual_route)
        self.fields["lives"] = SomeOf(required=False, label="A Secret entrance that they have not found")
        self.fields["start_name"] = forms.CharField(required=False, max_length=limits.NAME, label="Name their exit")
        self.fields["start_name"].help_text = "It becomes a place, and the trip starts there."
        self._make_for_an_exit()
        if self.is_bound:
            self.usual.work_out_again(self._bare_course())
        else:
            led_by = self.initial.get("navigator")
            self._choose_party()
            self._forget_other_places_ends()
            self.usual.follow(self._bare_course())
            self._follow_the_navigator()
            if led_by and led_by not in self.party:
                self._forget_unknown_ends()
        if new_start := self.new_start:
            self.hold("start_name", new_start[0])
        self._follow_the_feet()
        cast(SomeOf, self.fields["lives"]).choices = [(end, LIVING[end]) for end in self.locked_ends]
        self._offer_navigators()
        self._offer_ends()
        self._offer_the_streets()
        if not self.is_bound and (self.value("to") or self.found_exit):
            self.fields[self.unit if self.value(self.unit) in (None, "") else "total"].widget.attrs["autofocus"] = True

    def clean(self) -> None:
        if self.unknown_place and not self.cleaned_data.get("new_place"):
            ask = "Pick one of these, or add it." if self.suggestions else "To add it, choose its kind of entrance."
            self.add_error("to", f"There is no place called “{self.unknown_place}” yet. {ask}")
        elif self.walking and self.state.now is not None and self._lacks_a_distance():
            self.add_error(self.unit, DISTANCE_NEEDED)

    def prerequisites(self) -> list[Request]:
        return [*self._new_places(), *self._homes()]

    def _new_places(self) -> list[Request]:
        places = []
        if self.new_start and not self.state.named(self.new_start[0]):
            places.append(self.new_start)
        if self.unknown_place and self.value("new_place"):
            places.append((self.unknown_place, self.value("new_place")))
        return [{"action": "place", "name": name, "entrance": kind} for name, kind in places]

    def _homes(self) -> list[Request]:
        homes = (self.locked_ends[end] for end in self.value("lives") or () if end in self.locked_ends)
        return [
            {"action": "discover", "who": self.party, "associate": True, "entrance": end.named}
            | {"place": end.place if end.place in self.state.places else self.unknown_place}
            for end in homes
        ]

    def remedies(self) -> list[Remedy]:
        return [Remedy(LIVING[end], "lives", end) for end in self.locked_ends if end not in self.value("lives")]

    def refuse(self, refusal: Refusal) -> None:
        if refusal.field == "name" and self.new_start and not self.unknown_place:
            refusal.field = "start_name"
        elif refusal.field in ("name", "exit_name"):
            refusal.field = "to"
        super().refuse(refusal)

    def premise(self) -> str:
        if self.walking and self.streets:
            return f"{self.streets.journey}."
        if not (forecast := self.forecast):
            return ""
        state, course = forecast.course.state, forecast.course
        navigator = state.characters[course.navigator]
        start = f"DC {forecast.dc}, from {course.origin_name}"
        if navigator.at in (course.origin, None):
            return f"{start}."
        return f"{start}, though {forecast.navigator} is at {state.name(navigator.at)}."

    # For the template

    @property
    def party(self) -> list[str]:
        return [who for who in self.value("who") or () if who in self.state.characters]

    @property
    def walking(self) -> bool:
        return bool(self.value("route") == STREETS)

    @cached_property
    def unknown_place(self) -> str:
        typed = str(self.value("to") or "").strip()
        return "" if self.destination or self.found_exit else typed[: limits.NAME + 1]

    @property
    def new_start(self) -> tuple[str, EntranceKind] | None:
        """The name and kind of the place that an unnamed exit becomes, when they set out from it."""
        leader = self._leader()
        if self.value("from") or self.walking or not (leader and (kind := leader.came_up_by)):
            return None
        names = (f"{label(kind)} exit {number}" for number in count(1))
        typed = str(self.value("start_name") or "").strip()
        return typed or next(name for name in names if not self.state.named(name)), kind

    @property
    def found_exit(self) -> EntranceKind | None:
        """The kind that they make for, unless a place has been chosen instead. Any other name is then the exit's."""
        return kind if (kind := self.value("found")) in self.kinds and not self.destination else None

    @cached_property
    def locked_ends(self) -> dict[str, End]:
        """The Secret ends that the navigator has not found, where the GM can say here that it is their home."""
        course = self._plotted(at_home=False) if self.viewer.is_gm and self.additions and not self.walking else None
        if not isinstance(course, Course):
            return {}
        ends = {"from": course.ends.get("entrance"), "to": course.ends.get("exit")}
        secret = {name: end for name, end in ends.items() if end and end.kind == SECRET}
        return {name: end for name, end in secret.items() if not end.is_known_to(course.state, course.navigator)}

    @cached_property
    def destination(self) -> str | None:
        return self.to_box.find(str(self.value("to") or "").strip())

    @cached_property
    def suggestions(self) -> list[tuple[str, str]]:
        """Places like the one typed, or else those likeliest to be next."""
        labels, start = self.to_box.labels, self._start()
        likely: Iterable[str]
        if typed := self.unknown_place:
            likely = [place for place, name in labels.items() if fold_name(typed) in fold_name(name)]
            likely += [
                place for name in near_matches(typed, map(self.state.name, labels)) for place in self.state.named(name)
            ]
        else:
            recent = [*reversed(self.state.habits)]
            recent.sort(key=lambda path: start not in path)
            likely = [*(end for path in recent[: SUGGESTIONS * 2] for end in path), *self.state.places]
        places = [place for place in dict.fromkeys(likely) if place in labels and place != start]
        return [(place, labels[place]) for place in places[:SUGGESTIONS]]

    @cached_property
    def forecast(self) -> Forecast | None:
        course = None if self.walking else self._course
        return Forecast(course, course.dc) if course and course.dc is not None else None

    @cached_property
    def streets(self) -> ByTheStreets | None:
        return ByTheStreets.of(self._course) if self._course else None

    @property
    def secret_blocks(self) -> list[str]:
        return secret_blocks(self.viewer, self._course) if self._course and not self.walking else []

    @property
    def in_time(self) -> list[InTime]:
        chosen = self.streets if self.walking else self.forecast
        verdicts = chosen.in_time(self.state.open_deadlines()) if chosen else []
        return [each._replace(name=deadline_in_words(self.viewer, each.name)) for each in verdicts]

    @property
    def walks_others(self) -> bool:
        """A player leads the party below, but walks only their own."""
        return self.walking and not may_record(self.viewer, "move", self.party)

    @property
    def asks_when(self) -> bool:
        """Only those whom the GM plays are apt to have stood idle while the clock went on."""
        chasing = bool(self.party) and all(self.state.characters[who].npc for who in self.party)
        return bool(self.value("leaves")) or (chasing and self.state.now is not None)

    @property
    def sets_out(self) -> str:
        return hour_after(self._course, 0) if self._course and self.asks_when else ""

    @property
    def awaited(self) -> str:
        """What is still needed for a forecast."""
        appears = f"and the {'time' if self.walking else 'DC'} appears here."
        if not self.party or not (self.value("to") or self.found_exit):
            return f"Choose who goes and where, {appears}"
        if self.unknown_place and not self.value("new_place"):
            return f"Choose the place, or add it, {appears}"
        needed = f"Give the {str(self.distance.label).lower()}, {appears}"
        return course if isinstance(course := self._plotted(), str) else needed

    @property
    def has_ends(self) -> bool:
        if self.forecast and any(end.is_blocked(self.state) for end in self.forecast.course.ends.values()):
            return True
        return self._any_given(*ENDS, *ENDS.values(), "occasion") or self.value("pace") == "hustle"

    # The workings

    def _request(self, values: Request) -> Request:
        request = self.usual.answers_in(super()._request(with_modifiers(values)))
        if self.new_start:
            request["from"] = self.new_start[0]
        elif self.state.named(start := values.get("start_name") or ""):
            # Sent a second time, the form finds them gone from the exit that it named.
            request.setdefault("from", start)
        if self.walking:
            return {"action": "move"} | {name: request[name] for name in WALKED if name in request}
        if kind := self.found_exit:
            named = {"exit_name": request["to"]} if "to" in request else {}
            request = {"exit": kind} | request | named | {"to": AN_EXIT}
        return request

    @cached_property
    def _course(self) -> Course | None:
        return course if isinstance(course := self._plotted(), Course) else None

    def _lacks_a_distance(self) -> bool:
        known = self._course and self._course.miles is not None
        return not (self.errors or known or self.cleaned_data[self.unit] is not None)

    def _bare_course(self) -> Course | None:
        return course if isinstance(course := self._plotted("miles", "km", "river"), Course) else None

    def _plotted(self, *left_out: str, at_home: bool = True) -> Course | str:
        request = {name: value for name, value in self.so_far().items() if name not in left_out}
        request["action"], problem = "trip", ""
        # A name that the table has not been told of is forecast as the GM knows it, since it must be revealed first.
        for state in (self._deciding(), self.state):
            try:
                state, _ = tried(state, self.prerequisites() if at_home else self._new_places())
                return course_of(state, request)
            except Refusal as refusal:
                problem = refusal.message
        return problem

    def _make_for_an_exit(self) -> None:
        """The box for the destination then takes the exit's name, and may stay empty."""
        self.fields["found"] = forms.CharField(required=False, widget=forms.HiddenInput)
        if self.initial.get("to") == AN_EXIT and not self.state.named(AN_EXIT):
            self.initial["found"] = self.initial.pop("exit", None) or self.state.house.usual_entrance
            self.initial["to"] = self.initial.pop("exit_name", "")
        if (kind := self.value("found")) in self.kinds:
            self.to_box.required = False
            self.to_box.widget.attrs["placeholder"] = f"The {label(kind)} exit that they found"
            self.to_box.help_text = "Give it a name to keep it as a place."

    def _start(self) -> str | None:
        if given := self.value("from"):
            return self.from_box.find(str(given))
        return leader.at if (leader := self._leader()) else None

    def _leader(self) -> Traveller | None:
        who = self.value("navigator") or next(iter(self.party), "")
        return self._deciding().characters.get(who) or self.state.characters.get(who)

    def _deciding(self) -> Catacombs:
        return deciding_state(self.viewer, gm_only=is_yes(self.value("gm_only")))

    def _choose_party(self) -> None:
        own = self.viewer.actor.characters
        if "who" not in self.initial and "usual_route" not in self.initial:
            groups = groups_of(self.state, tokens_of(self.viewer).values())
            groups = [group for group in groups if self.viewer.is_gm or not own.isdisjoint(group.who)]
            self.initial["who"] = groups[0].party if groups else []
        if self.party and "usual_route" not in self.initial and not any(map(self.viewer.deciding().has, self.party)):
            self.initial.setdefault("gm_only", True)
        if self.party and self.initial.get("navigator") not in self.party:
            self.initial["navigator"] = self.initial["usual_navigator"] = last_leader(self.state, self.party)

    def _follow_the_navigator(self) -> None:
        course, offered = self._plotted(), self.initial.get("usual_navigator")
        if offered and self.initial.get("navigator") == offered and isinstance(course, Course):
            better = usual_navigator(course)
            # With no start given, it is the navigator who says where they are.
            if self.value("from") or course.state.characters[better].at == course.origin:
                self.initial["navigator"] = offered = better
        self.usual["navigator"] = offered or ""

    def _follow_the_feet(self) -> None:
        """A distance that was rolled for one exit is not kept for another."""
        if self.additions or not isinstance(course := self._plotted(), Course):
            return
        dice, box = str(course.distance), self.exit_distance.name
        if self.drawn.get("dice", dice) != dice and written(self.value(box)) == self.drawn.get("feet"):
            self.hold(box, "")
        if self.is_bound or not self.drawn:
            self.note_as_drawn(dice=dice, feet=written(self.value(box)))

    def _offer_navigators(self) -> None:
        party = [(who, self.state.name(who)) for who in self.party]
        self.fields["navigator"].widget = forms.Select(choices=party or [("", "Nobody yet")])
        leader = self._leader()
        if leader and (leader.lost or leader.at in self.state.places):
            here = LOST if leader.lost else self.state.name(leader.at or "")
            self.from_box.call_blank(f"{here} (where they are)")
        elif leader and leader.came_up_by:
            self.from_box.call_blank(f"The {label(leader.came_up_by)} exit (where they are)")

    def _offer_the_streets(self) -> None:
        route = cast(OneOf, self.fields["route"])
        if self.walking or not ((leader := self._leader()) and leader.lost):
            route.choices = [*cast(Choices, route.choices), (STREETS, "By the streets")]

    def _places_at_the_ends(self) -> dict[str, str | None]:
        return {"entrance": self._start(), "exit": self.destination}

    def _forget_other_places_ends(self) -> None:
        """An entrance that was chosen at one place goes when another place is chosen."""
        for name, place in self._places_at_the_ends().items():
            asked = self.value(name)
            if place in self.state.places:
                end = end_or_none(self.state, place, asked)
                if end or "usual_route" in self.initial:
                    self.initial[name] = "" if end is None or end.own else end.value
            elif asked in self.state.entrances:
                self.initial[name] = ""

    def _forget_unknown_ends(self) -> None:
        """A named entrance goes with the navigator who knew it."""
        navigator = self.value("navigator")
        for name, place in self._places_at_the_ends().items():
            end = end_or_none(self.state, place, self.value(name))
            if end and end.named and navigator in self.party and not end.is_known_to(self.state, navigator):
                self.initial[name] = ""

    def _offer_ends(self) -> None:
        """Only the ways in that the navigator can use, and only the steps of closeness that bring one nearer."""
        house, navigator = self.state.house, [str(self.value("navigator"))]
        for name, place in self._places_at_the_ends().items():
            asked = self.value(name)
            # A public trip is offered none of the GM's secrets, unless it already names one.
            knowing = self._deciding() if end_or_none(self._deciding(), place, asked) else self.state
            choices = choices_at(knowing, place, navigator, asked)
            end = end_or_none(self.state, place, asked)
            kind = end.kind if end else asked
            own = self.value("new_place") if self.unknown_place else self.found_exit
            if name == "exit" and own and not end:
                choices[0], kind = ("", f"Its own: {label(own)}"), kind or own
            self.fields[name].widget = forms.Select(choices=choices)
            steps = house.useful_closeness(kind) if kind in house.entrance_table and not self.found_exit else []
            self._offer_closeness(ENDS[name], [*steps])

    def _offer_closeness(self, name: str, steps: list[str]) -> None:
        if (stated := self.value(name)) and stated not in steps:
            if "usual_route" in self.initial:
                self.initial[name] = ""
            else:
                steps.append(stated)
        self.fields[name].widget = forms.Select(choices=[("", "No closer"), *((s, in_words(s)) for s in steps)])
