"""The ways into a place: as its page lists them, as a trip's form offers them, and the forms that name one."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import cast

from django import forms

from campaign.rules.catacombs.entrances import End, end_at, ends_at
from campaign.rules.catacombs.navigation import Course
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import Entrance, label
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.games.catacombs.forms import RollForm
from tracker.games.catacombs.whereabouts import Token, deciding_state, tokens_of
from tracker.play.action_form import ActionForm
from tracker.play.inputs import Subject

Choices = list[tuple[str, str]]


def end_or_none(state: Catacombs, place: str | None, asked: str | None) -> End | None:
    try:
        return end_at(state, place, asked or None) if place and place in state.places else None
    except Invalid:
        return None


def every_end(state: Catacombs) -> Iterator[End]:
    """Each place's own entrance, and then the named ones."""
    yield from (End(place, each.entrance, own=True) for place, each in state.places.items())
    yield from (End(each.place, each.kind, named) for named, each in state.entrances.items())


def end_name(state: Catacombs, end: End) -> str:
    return f"{state.name(end.named)}, at {state.name(end.place)}" if end.named else state.name(end.place)


def choices_at(state: Catacombs, place: str | None, who: Collection[str], chosen: str | None = None) -> Choices:
    """Its own, those that they know, and the kinds near it. One that is already chosen stays, known or not."""
    if place is None or place not in state.places:
        return [("", "Its own"), *((kind, label(kind)) for kind in state.house.open_kinds)]
    ends = ends_at(state, place, [each for each in who if each in state.characters])
    if (stated := end_or_none(state, place, chosen)) and stated not in ends:
        ends.append(stated)
    own, *others = ends
    kinds = list(state.house.entrance_table)
    others = sorted([own, *others], key=lambda end: -1 if end.named else kinds.index(end.kind))
    titles = [
        ("", own, own.title(state)),
        *((end.value, end, end.title(state) if end.named else label(end.kind)) for end in others),
    ]
    return [(value, title + ", blocked" * end.is_blocked(state)) for value, end, title in titles]


def remark(course: Course, end: End) -> str:
    """On an end that the navigator has never learnt. No rule forbids it, so it is no objection."""
    state = course.state
    navigator, place, kind = state.name(course.navigator), state.name(end.place), label(end.kind)
    if end.named:
        return f"{navigator} has never learnt {state.name(end.named)}, the {kind} way into {place}."
    if end.own:
        return f"{navigator} has never learnt the {kind} way into {place}."
    return f"{navigator} has learnt no {kind} entrance near {place}."


@dataclass(frozen=True)
class Door:
    """One entrance on its place's page."""

    end: End
    name: str
    kind: str
    row: Entrance
    distance: str
    knowers: list[tuple[Token, bool]]
    """Each with whether they are an associate."""
    blocked: bool
    secretly_blocked: bool
    unrevealed: bool

    @property
    def asked(self) -> str | None:
        """What an action's `entrance` or `exit` takes for it."""
        return None if self.end.own else self.end.value

    @property
    def learnable(self) -> bool:
        return self.end.own or self.end.named is not None


def doors_of(viewer: Viewer, place: str) -> list[Door]:
    """Its own and its named ones. Any other kind near it is listed only while it is blocked."""
    state, table = viewer.state_as(Catacombs), deciding_state(viewer)
    tokens, house = tokens_of(viewer), state.house
    ends = [end_at(state, place, asked) for asked in (None, *state.entrances_of(place))]
    ends += [end for end in ends_at(state, place, ()) if not end.own and end.is_blocked(state)]
    return [
        Door(
            end,
            name=state.name(end.named) if end.named else "Its own entrance" if end.own else "Nearby",
            kind=label(end.kind),
            row=(row := house.entrance_table[end.kind]),
            distance=row.distance.in_words(house.unit).replace("x", " × ") if row.distance else "",
            knowers=[
                (token, end.is_owned_by(state, who)) for who, token in tokens.items() if end.is_known_to(state, who)
            ],
            blocked=end.is_blocked(state),
            secretly_blocked=end.is_blocked(state) and not end.is_blocked(table),
            unrevealed=not table.has(end.named or place),
        )
        for end in ends
    ]


PATH, WAY_IN = ("from", "to"), ("place", "entrance")


class EntranceForm(ActionForm):
    state: Catacombs

    def adjust(self) -> None:
        kind = cast(forms.ChoiceField, self.fields["kind"])
        kind.choices = [(each, label(each)) for each in self.state.house.entrance_table]
        kind.initial = self.state.house.usual_entrance


class DoorForm(ActionForm):
    template_name = "catacombs/forms/door.html"
    refreshes = True
    state: Catacombs

    def adjust(self) -> None:
        super().adjust()
        place = cast(Subject, self.fields["place"]).find(str(self.value("place") or ""))
        choices = [("", "Its own"), *self.other_ways(place)] if place else [("", "Its own")]
        self.fields["entrance"].widget, self.fields["entrance"].help_text = forms.Select(choices=choices), ""
        # One that was chosen at another place is refused, and the box must be there to say so.
        self.has_a_choice = len(choices) > 1 or (self.is_bound and bool(self.value("entrance")))

    def other_ways(self, place: str) -> list[tuple[str, str]]:
        return [(each, end_at(self.state, place, each).title(self.state)) for each in self.state.entrances_of(place)]


class RecallForm(DoorForm, RollForm):
    template_name = "catacombs/forms/recall.html"


class BlockForm(DoorForm):
    template_name = "catacombs/forms/block.html"

    def adjust(self) -> None:
        super().adjust()
        self.asks_for_a_path = not any(map(self.value, WAY_IN)) or any(map(self.value, PATH))
        self.asks_for_a_way_in = not any(map(self.value, PATH)) or any(map(self.value, WAY_IN))
        if not self.asks_for_a_path:
            self.fields["place"].label = "Place"

    def other_ways(self, place: str) -> list[tuple[str, str]]:
        near = (kind for kind in self.state.house.open_kinds if kind != self.state.places[place].entrance)
        return [*super().other_ways(place), *((kind, f"{label(kind)} ones nearby") for kind in near)]
