"""The question put to the planner: the part of a trip that is settled before the route and the exit."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaign.rules.catacombs.actions import Trip
from campaign.rules.catacombs.entrances import end_at
from campaign.rules.catacombs.house.rows import label
from campaign.rules.catacombs.navigation import Course
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import AN_EXIT, LOST, ROWS_NEARER, RouteName
from campaign.rules.prose import in_words
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.games.catacombs.ends import choices_at, easiest_open, end_or_none
from tracker.games.catacombs.forecast import course_of
from tracker.games.catacombs.modifiers import standing_modifiers
from tracker.games.catacombs.whereabouts import deciding_state, groups_of, lost_groups_of, tokens_of
from tracker.play.controls import input_for
from tracker.play.inputs import Subject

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
            end = end_or_none(state, start, asked) or end_at(state, start, None)
            if end.own and end.is_blocked(state):
                end = easiest_open(state, start, party) or end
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
        house = self.state.house
        return route if (route := self.data.get("route", "")) in house.route_table else house.usual_route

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
