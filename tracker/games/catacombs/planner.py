"""The planner's page: the question that is put to it, and its figures in words."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.rules.catacombs.entrances import End, usual_end
from campaign.rules.catacombs.navigation import Course, Trip
from campaign.rules.catacombs.planner import Chain, Odds, WearEstimate, best_way, estimate_wear, every_way, safest_chain
from campaign.rules.catacombs.state import Catacombs, OpenDeadline
from campaign.rules.catacombs.tables import AN_EXIT, LOST, ROWS_NEARER, RouteName, label
from campaign.rules.catacombs.trips import variations
from campaign.rules.fields import fields_of
from campaign.rules.prose import duration, in_words
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.games.catacombs.clock import seen_now
from tracker.games.catacombs.entrances import choices_at, end_or_none, remark
from tracker.games.catacombs.forecast import (
    STREETS,
    ByTheStreets,
    Forecast,
    InTime,
    course_of,
    in_time_words,
    percent,
    secret_blocks,
)
from tracker.games.catacombs.forms import standing_modifiers
from tracker.games.catacombs.views import page_of
from tracker.games.catacombs.wear import Count, count_of, nearest_to_done
from tracker.games.catacombs.whereabouts import deciding_state, groups_of, lost_groups_of, tokens_of
from tracker.games.seam import Context, only_in
from tracker.play.action_form import input_for
from tracker.play.inputs import Subject
from tracker.play.rights import may_record
from tracker.play.tags import act_address
from tracker.web.access import CampaignRequest, member_view

EXTRAS = ("river", "pace", "entrance", "close", "aid", "bonus")
EDGES = ("advantage", "disadvantage")
ASKED = ("who", "from", "to", "miles", "km", *EXTRAS, *EDGES, "route")
CHOICES = {
    "river": [("", "As known"), ("true", "Yes"), ("false", "No")],
    "pace": [("", "Walk"), ("hustle", "Hustle")],
    "close": [("", "No closer"), *((step, in_words(step)) for step in ROWS_NEARER)],
}


class PlanForm(forms.Form):
    """Always bound, since the address is the question. One that is half asked has no `course`, and no errors."""

    use_required_attribute = False
    course: Course | None = None
    is_secret = False

    def __init__(self, viewer: Viewer, query: QueryDict) -> None:
        self.viewer = viewer
        self.state = state = viewer.state_as(Catacombs)
        self.asked = _with_a_party(viewer, query)
        super().__init__(self.asked)
        cast = [(who, token.name) for who, token in tokens_of(viewer).items()]
        for field in viewer.game.fields_in(state, Trip):
            if field.name in ASKED and field.name != "to":
                control = self.fields[field.name] = input_for(field, state, cast)
                control.required, control.help_text = False, ""
        self.places = self.fields["to"] = Subject(state, state.places)
        self.places.required = False
        for name, choices in CHOICES.items():
            self.fields[name].widget = forms.Select(choices=choices)
        self.fields["modifiers"] = standing_modifiers(state.house)
        self.distance.field.widget.attrs["placeholder"] = "As known"
        self._offer_entrances()

    def _offer_entrances(self) -> None:
        """Those at the start that a traveller knows. Where its own is blocked, the easiest that is open is chosen."""
        start = self.places.find(self.data.get("from", ""))
        state = table if start in (table := deciding_state(self.viewer)).places else self.state
        party = [who for who in self["who"].value() if who in state.characters]
        asked = self.data.get("entrance")
        if start and (asked in self.state.entrances or not asked):
            end = end_or_none(state, start, asked)
            if end is None or end.own:
                end = usual_end(state, start, party)
            self.asked["entrance"] = asked = "" if end.own else end.value
        self.fields["entrance"].widget = forms.Select(choices=choices_at(state, start, party, asked))

    def clean(self) -> None:
        if self.errors or not (self.cleaned_data["who"] and self.cleaned_data["to"]):
            return
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        try:
            self.course = self._plotted({"action": "trip"} | given)
        except Invalid as invalid:
            self.add_error(invalid.field if invalid.field in ASKED else None, invalid.message)
        if self.course and self.course.trip.to == AN_EXIT:
            self.add_error("to", "Choose a place.")

    @property
    def chosen_route(self) -> RouteName:
        """The one that the chain and the paths are worked out for."""
        return self.state.route_or_usual(self.data.get("route", ""))

    @property
    def route_name(self) -> str:
        return label(self.chosen_route)

    @property
    def distance(self) -> forms.BoundField:
        return self[self.state.house.unit]

    @property
    def ends(self) -> list[forms.BoundField]:
        return [self[name] for name in ("from", "to")]

    @property
    def extras(self) -> list[forms.BoundField]:
        return [self[name] for name in EXTRAS if name != "river" or self.state.house.river]

    @property
    def edges(self) -> list[forms.BoundField]:
        return [self[name] for name in EDGES if self.state.house.advantage]

    @property
    def has_extras(self) -> bool:
        return any(self.data.get(name) for name in EXTRAS)

    def _plotted(self, request: dict[str, Any]) -> Course:
        """On the state that would decide it: the table's, unless it names something that only the GM knows of."""
        try:
            return course_of(deciding_state(self.viewer), request)
        except Invalid:
            self.is_secret = True
            return course_of(self.viewer.state_as(Catacombs), request)


def _with_a_party(viewer: Viewer, query: QueryDict) -> QueryDict:
    """Until someone chooses: a player's own company, or for the GM the largest, from where it stands."""
    state = viewer.state_as(Catacombs)
    asked, tokens = query.copy(), tokens_of(viewer).values()
    if "who" not in asked and "asked" not in asked:
        parties = [group.party for group in groups_of(state, tokens)]
        parties += [group.who for group in lost_groups_of(state, tokens)]
        asked.setlist("who", min(parties, key=viewer.actor.characters.isdisjoint, default=[]))
    party = [state.characters[who] for who in asked.getlist("who") if who in state.characters]
    if party and not asked.get("from") and (party[0].lost or party[0].at in state.places):
        asked["from"] = party[0].at or LOST
        if "asked" not in asked and asked["from"] == asked.get("to"):
            # They came from the page of the place where they already stand.
            del asked["to"]
    return asked


CARRIED = ("who", "navigator", "skill", "from", "to", "route", "entrance", "exit", "close", "miles", "river", "pace")
MOST_ROWS = 100


def ends_of(course: Course) -> str:
    name = course.state.name
    ends = f"{course.origin_name} to {name(course.trip.to)}"
    return ", ".join([ends, *variations(course.trip_from_its_start, course.own_ends, name)])


@dataclass(frozen=True)
class Way:
    """One trip that could be made. `address` is its form, filled in, for someone who may record it."""

    odds: Odds
    address: str
    deadline: OpenDeadline | None = None

    @property
    def in_time(self) -> Fraction:
        return self.odds.arriving_by(self.deadline.at) if self.deadline else Fraction(0)

    @property
    def forecast(self) -> Forecast:
        return Forecast(self.odds.course, self.odds.dc)

    @property
    def ends(self) -> str:
        return ends_of(self.odds.course)

    @property
    def route(self) -> str:
        return label(self.odds.course.trip.route)

    @property
    def exit(self) -> End:
        return self.odds.course.ends["exit"]

    @property
    def exit_name(self) -> str:
        return self.odds.course.state.name(self.exit.named) if self.exit.named else label(self.exit.kind)

    @property
    def is_unlearnt(self) -> bool:
        return self.exit in self.odds.course.unlearnt

    @property
    def walk(self) -> str:
        """From the exit to the place, on average, in the campaign's unit but without its name."""
        course = self.odds.course
        return course.state.house.short_length(course.distance.average if course.distance else 0).split()[0]

    @property
    def faster_time(self) -> str:
        return "" if self.odds.course.miles is None else duration(self.odds.course.minutes(self.forecast.faster_by))

    @property
    def arrives(self) -> str:
        forecast = self.forecast
        times = dict.fromkeys(self.odds.course.minutes(by) for by in (0, forecast.faster_by))
        return ", or ".join(map(forecast.there_after, times))

    @property
    def chances(self) -> dict[str, str]:
        odds = self.odds
        chances = {"arriving": odds.arriving, "faster": odds.gaining_speed, "changing": odds.changing_path}
        worded = {name: percent(chance) for name, chance in chances.items()}
        if self.deadline:
            in_time = self.in_time
            untroubled = 0 < in_time == odds.arriving < 1
            worded["in_time"] = "If they arrive" if untroubled else percent(in_time) if odds.arriving else "–"
        return worded


@dataclass(frozen=True)
class Plan:
    viewer: Viewer
    course: Course
    is_secret: bool
    before: str = ""
    """The name of the deadline to beat. It is the next, unless another is asked for."""
    ranked: bool = False

    @cached_property
    def deadlines(self) -> list[OpenDeadline]:
        state = self.viewer.state_as(Catacombs)
        start = self.course.sets_out
        return [each for each in state.open_deadlines() if each.at >= start and self.course.miles is not None]

    @cached_property
    def deadline(self) -> OpenDeadline | None:
        return min(self.deadlines, key=lambda each: each.name != self.before, default=None)

    @property
    def deadline_at(self) -> str:
        return seen_now(self.viewer.state_as(Catacombs), self.deadline.at) if self.deadline else ""

    @property
    def chain_in_time(self) -> str:
        if not (self.chain and self.deadline) or any(leg.course.miles is None for leg in self.chain.legs):
            return ""
        return in_time_words(self.chain.arriving_by(self.deadline.at), self.chain.arriving)

    @cached_property
    def streets(self) -> ByTheStreets | None:
        return ByTheStreets.of(self.course)

    @property
    def streets_in_time(self) -> list[InTime]:
        return self.streets.in_time([self.deadline]) if self.streets and self.deadline else []

    @property
    def streets_address(self) -> str:
        trip = self.trip
        if not may_record(self.viewer, "move", trip.who):
            return ""
        fields = {"who": trip.who, "from": trip.origin, "to": trip.to, "miles": trip.miles, "pace": trip.pace}
        fields |= {"route": STREETS, "gm_only": self.is_secret or None}
        return act_address(self.viewer.campaign.slug, "trip", fields)

    @property
    def ends(self) -> str:
        return ends_of(self.course)

    @property
    def distance(self) -> str:
        course = self.course
        house = course.state.house
        if course.miles is None:
            return f"The {self.unit} are not known."
        source = ", measured on the map" if course.measured else ", as last time" if course.trip.miles is None else ""
        return f"{house.length(course.miles)}{source}.{f' It passes under the {house.river}.' * course.river}"

    @property
    def unit(self) -> str:
        return "kilometres" if self.course.state.house.unit == "km" else "miles"

    @property
    def short_unit(self) -> str:
        return "Metres" if self.course.state.house.unit == "km" else "Feet"

    @property
    def is_blocked(self) -> bool:
        return self.course.path in self.course.state.blocked

    @property
    def remarks(self) -> list[str]:
        """On the way down, and on the exits that have a name or are the place's own. The rows mark the rest."""
        courses = (way.odds.course for way in self.possible)
        worth_saying = (
            (each, end) for each in courses for end in each.unlearnt if end.own or end.named or end.place == each.origin
        )
        return [*dict.fromkeys(remark(course, end) for course, end in worth_saying)]

    @property
    def secret_blocks(self) -> list[str]:
        courses = (self.course, *(way.odds.course for way in (*self.ways, *self.legs)))
        return [*dict.fromkeys(block for course in courses for block in secret_blocks(self.viewer, course))]

    @property
    def one_route_only(self) -> bool:
        house = self.course.state.house
        return len(house.routes) * len(house.entrances) > MOST_ROWS

    @cached_property
    def ways(self) -> list[Way]:
        routes = [self.course.trip.route] if self.one_route_only else None
        return [self._way(odds) for odds in every_way(self.course.state, self.trip, routes)]

    @property
    def possible(self) -> list[Way]:
        ways = [way for way in self.ways if way.odds.arriving]
        if self.ranked and self.deadline:
            ways.sort(key=lambda way: (bool(way.odds.objections), -way.in_time, -way.odds.arriving))
        return ways

    @property
    def hopeless(self) -> list[Way]:
        return [way for way in self.ways if not way.odds.arriving]

    @property
    def objections(self) -> list[str]:
        return [*dict.fromkeys(rule for way in self.ways for rule in way.odds.objections)]

    @cached_property
    def chain(self) -> Chain | None:
        return safest_chain(self.course.state, self.course.origin, self.trip) if self.course.origin else None

    @property
    def legs(self) -> list[Way]:
        return [self._way(odds) for odds in self.chain.legs] if self.chain else []

    @property
    def chain_chance(self) -> str:
        return percent(self.chain.arriving) if self.chain else ""

    @property
    def direct_chance(self) -> str:
        odds = best_way(self.course.state, self.trip)
        return percent(odds.arriving) if odds and not odds.objections else ""

    @property
    def trip(self) -> Trip:
        return self.course.trip_from_its_start

    def _way(self, odds: Odds) -> Way:
        trip = odds.course.trip
        if not may_record(self.viewer, "trip", trip.who):
            return Way(odds, "", self.deadline)
        fields = {field.name: getattr(trip, field.attribute) for field in fields_of(Trip) if field.name in CARRIED}
        # Zero helpers is no answer, though zero miles is one.
        fields |= {name: getattr(trip, name) or None for name in ("aid", "bonus", "advantage", "disadvantage")}
        modifiers = [each.name for each in map(odds.course.state.house.modifier, trip.modifiers)]
        fields |= {"modifiers": modifiers, "gm_only": self.is_secret or None}
        return Way(odds, act_address(self.viewer.campaign.slug, "trip", fields), self.deadline)


@dataclass(frozen=True)
class Unworn:
    progress: Count
    prospect: WearEstimate

    @property
    def chance(self) -> str:
        return percent(self.prospect.odds.arriving) if self.prospect.odds else ""


@member_view
@only_in("catacombs")
@require_safe
def planner(request: CampaignRequest) -> HttpResponse:
    form = PlanForm(request.viewer, request.GET)
    plan = None
    if form.is_valid() and form.course:
        plan = Plan(request.viewer, form.course, form.is_secret, request.GET.get("before", ""), "ranked" in request.GET)
    routes = [(route, label(route)) for route in form.state.house.route_table]
    context = {"form": form, "plan": plan, "routes": routes} | _wearing_in(request, form, plan)
    return render(request, "planner/planner.html", context)


def _wearing_in(request: CampaignRequest, form: PlanForm, plan: Plan | None) -> Context:
    """One traveller's paths that are not yet well-worn, led by the one being planned."""
    state: Catacombs = plan.course.state if plan else deciding_state(request.viewer)
    tokens = tokens_of(request.viewer)
    party = [who for who in tokens if who in form["who"].value() and who in state.characters]
    if not party:
        return {}
    asked = request.GET.get("walker")
    who = min(party, key=lambda each: (each != asked, each not in request.actor.characters))
    planned = {plan.course.path: plan.trip} if plan and plan.course.path else {}
    paths = [path for path in dict.fromkeys([*planned, *nearest_to_done(state, who)]) if state.wear(who, path).to_go]
    page, route = page_of(paths, request.GET), form.chosen_route
    unworn = [
        Unworn(count_of(state, who, path), estimate_wear(state, who, path, route, planned.get(path))) for path in page
    ]
    return {"walkers": [tokens[each] for each in party], "walker": tokens[who], "page": page, "unworn": unworn}
