"""A character's counters as the Table and their own page show them, and the form that changes one."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from campaign.rules.catacombs.state import Catacombs, Supply
from campaign.rules.prose import duration
from campaign.viewer import Viewer
from tracker.games.catacombs.whereabouts import deciding_state
from tracker.play.action_form import ActionForm
from tracker.play.inputs import Flag


class CounterRow(NamedTuple):
    name: str
    number: int
    left: str
    is_out: bool
    secret: bool | None
    """The players do not know of it, so a tap on it is GM-only too."""


class Counters(NamedTuple):
    who: str
    owner: str
    rows: list[CounterRow]
    total: int


def time_left(supply: Supply | None) -> str:
    return "" if supply is None else f"{duration(supply.left)} left" if supply.left else "run out"


def counters_of(viewer: Viewer, who: str, most: int | None = None) -> Counters:
    state, known = viewer.state_as(Catacombs), deciding_state(viewer).characters.get(who)
    traveller = state.characters[who]
    rows = [
        CounterRow(
            name,
            number,
            time_left(traveller.supplies.get(name)),
            name in traveller.supplies and not number,
            None if known and known.counter_called(name) in known.counters else True,
        )
        for name, number in islice(traveller.counters.items(), most)
    ]
    return Counters(who, state.name(who), rows, len(traveller.counters))


def supplies_of(state: Catacombs, cast: Iterable[str]) -> list[tuple[str, str]]:
    """Whatever burns, such as light and food, with how long it will last. The first to fail comes first."""
    held = [(supply, who, name) for who in cast for name, supply in state.characters[who].supplies.items()]
    held.sort(key=lambda each: each[0].left)
    return [(f"{state.name(who)}’s {name}", time_left(supply)) for supply, who, name in held]


class CounterForm(ActionForm):
    state: Catacombs

    def adjust(self) -> None:
        self.fields["name"].widget.attrs["placeholder"] = "Gold, Lamp oil, Rations…"
        self.fields["lasts"].widget.attrs["placeholder"] = "6 h, or 1 day"
        traveller = self.state.characters.get(str(self.value("who")))
        if self.additions and traveller and (supply := traveller.supplies.get(str(self.value("name")))):
            where = "underground" if supply.burns == "underground" else "wherever they are"
            self.fields["lasts"].widget.attrs["placeholder"] = duration(supply.lasts)
            self.fields["lasts"].help_text = f"Unless you change it, one lasts {duration(supply.lasts)} {where}."
        if self.state.now is None:
            self.fields["lasts"].help_text = "Nothing is used up until the game’s clock is set."
        if self.additions and self._held is None and not self.value("remove"):
            self.fields["remove"] = Flag(widget=Flag.hidden_widget)

    @property
    def _held(self) -> int | None:
        if traveller := self.state.characters.get(str(self.value("who"))):
            return traveller.counters.get(traveller.counter_called(str(self.value("name") or "")))
        return None

    def needless(self) -> str:
        if self._held == 0 and self.so_far().get("change", 1) < 0:
            return f"{self.state.name(self.value('who'))} has no {self.value('name')}."
        return ""
