"""What happens to a path without a trip: tallies and cave-ins."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from msgspec import field

from campaign.rules.actions import Action
from campaign.rules.catacombs.state import Catacombs, Path, path_between
from campaign.rules.catacombs.tables import Party, Trips
from campaign.rules.events import Event
from campaign.rules.fields import PlaceRef, about
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import counted, sentences
from campaign.rules.refusals import Invalid


def path_joining(origin: str, to: str) -> Path:
    if origin == to:
        raise Invalid("A path joins two different places.", "to")
    return path_between(origin, to)


class Tally(Action, frozen=True, tag="tally"):
    """Count trips made before this record began, or between sessions. Nobody moves."""

    who: Party
    origin: PlaceRef = field(name="from")
    to: PlaceRef
    trips: Trips


class Tallied(Event, frozen=True, tag="tallied.1"):
    who: tuple[str, ...]
    between: tuple[str, str]
    trips: int

    def apply(self, state: Catacombs) -> None:
        for traveller in state.present(self.who):
            traveller.knows.update(map(state.canonical, self.between))
            if path := state.path(*self.between):
                traveller.trips[path] = traveller.trips.get(path, 0) + self.trips
                traveller.relearn(path, self.trips)

    def credited(self, state: Catacombs) -> Iterable[str]:
        return self.who


def tally(scene: Scene[Catacombs], action: Tally) -> Decision:
    path = path_joining(action.origin, action.to)
    return Decision(action, [Tallied(action.who, path, action.trips)], detail=_finished(scene.state, action, path))


def _finished(state: Catacombs, action: Tally, path: Path) -> dict[str, list[str]]:
    """Who wears the path in or relearns it, as a trip says it."""
    finished: dict[str, list[str]] = {}
    for who in action.who:
        if 0 < (wear := state.wear(who, path)).to_go <= action.trips:
            finished.setdefault("worn_in" if wear.status == "learning" else "relearnt", []).append(who)
    return finished


def tell_tally(play: Play[Tally], namer: Namer) -> str:
    action = play.action
    trips = counted(action.trips, "trip")
    return sentences(
        f"{namer.names(action.who)} counted {trips} between {namer.names((action.origin, action.to))}.",
        *tell_milestones(play, namer),
    )


def tell_milestones(play: Play[Any], namer: Namer) -> Iterator[str]:
    for key, deed in (("worn_in", "worn this path in"), ("relearnt", "relearnt this path")):
        if who := play.detail.get(key):
            yield f"{namer.names(who)} {'has' if len(who) == 1 else 'have'} {deed}."


class Collapse(Action, frozen=True, tag="collapse"):
    """The tunnels have changed. Whoever had worn this path in must relearn it."""

    origin: PlaceRef = field(name="from")
    to: PlaceRef
    who: Annotated[Party | None, about("Only for", "Everyone, unless you choose.")] = None


class PathChanged(Event, frozen=True, tag="path_changed.1"):
    between: tuple[str, str]
    who: tuple[str, ...] | None = None
    """None for everyone."""

    def apply(self, state: Catacombs) -> None:
        if path := state.path(*self.between):
            for traveller in state.present(self.who or state.characters):
                if traveller.trips.get(path, 0) >= state.rulings.trips_to_wear:
                    traveller.owed[path] = state.rulings.trips_to_relearn

    def restarts(self, state: Catacombs, who: str) -> bool:
        return not self.who or who in map(state.canonical, self.who)


def collapse(scene: Scene[Catacombs], action: Collapse) -> Decision:
    if action.who == ():
        raise Invalid("“who” needs at least one, or leave it out for everyone.", "who")
    return Decision(action, [PathChanged(path_joining(action.origin, action.to), action.who)])


def tell_collapse(play: Play[Collapse], namer: Namer) -> str:
    action = play.action
    whom = f" for {namer.names(action.who)}" if action.who else ""
    return f"The tunnels between {namer.names((action.origin, action.to))} changed{whom}."


RULES = (
    Rule(Tally, "Tally past trips", tally, tell_tally),
    Rule(Collapse, "Cave in a path", collapse, tell_collapse),
)
EVENTS = (Tallied, PathChanged)
