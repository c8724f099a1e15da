"""The event of a trip. Most of a replay is spent here, so whatever can be is worked out once for the whole party."""

from collections.abc import Iterable

from msgspec import structs

from campaign.rules import limits
from campaign.rules.catacombs.state import Catacombs, Habit, Lost, Path, Traveller
from campaign.rules.catacombs.tables import Closeness, EntranceKind, Pace, RouteName
from campaign.rules.events import Event


class Travelled(Event, frozen=True, tag="travelled.1"):
    who: tuple[str, ...]
    navigator: str
    origin: str | None
    """None from Lost."""
    to: str | None
    """None for an exit that is no place."""
    minutes: int
    miles: float | None = None
    river: bool | None = None
    route: RouteName = "public"
    pace: Pace = "walk"
    arrived: bool = True
    own_entrance: bool = True
    own_exit: bool = True
    measured: bool = False
    """The miles came from the map, which goes on answering for this path."""
    entrance: EntranceKind | None = None
    """A kind or a named entrance's id, where it is not the place's own. So is `exit`."""
    exit: EntranceKind | None = None
    close_entrance: Closeness | None = None
    close: Closeness | None = None
    turned_back: bool = False
    encounter: str | None = None
    """The id of its own entry, where that tells of something that happened on the way."""

    def apply(self, state: Catacombs) -> None:
        trip = self._as_merged(state) if state.merged else self
        origin, to, path = trip.origin, trip.to, None
        if origin and to and origin != to:
            path = (origin, to) if origin < to else (to, origin)
            trip._remember(state, path, to)
            if trip.encounter:
                list_encounter(state, path, trip.encounter)
        if state.now is not None:
            state.spend(trip.who, trip.minutes)
        if to and trip.arrived:
            trip._arrive(state, to, path)
        else:
            trip._end_at_no_place(state, path)
        if state.entrances and not trip.turned_back:
            trip._teach(state)

    def _arrive(self, state: Catacombs, to: str, path: Path | None) -> None:
        origin, characters, for_all = self.origin, state.characters, state.rulings.credit == "travellers"
        for who in self.who:
            if (traveller := characters.get(who)) is None:
                continue
            traveller.minutes += self.minutes
            traveller.at, traveller.last_path = to, path
            if traveller.lost or traveller.came_up_by:
                traveller.lost = traveller.came_up_by = None
            if origin:
                (traveller.knows if self.own_entrance else traveller.visited).add(origin)
            (traveller.knows if self.own_exit else traveller.visited).add(to)
            if path and (for_all or who == self.navigator):
                if traveller.owed:
                    traveller.add_arrivals(path, 1)
                else:
                    trips = traveller.trips
                    trips[path] = trips.get(path, 0) + 1

    def _as_merged(self, state: Catacombs) -> "Travelled":
        origin, to = self.origin and state.canonical(self.origin), self.to and state.canonical(self.to)
        navigator = state.canonical(self.navigator)
        return structs.replace(self, who=state.party(self.who), navigator=navigator, origin=origin, to=to)

    def _end_at_no_place(self, state: Catacombs, path: Path | None) -> None:
        came_up_by = state.kind_or_usual(self.exit or "") if self.arrived else None
        previous_start: object = None
        for who in self.who:
            if (traveller := state.characters.get(who)) is None:
                continue
            traveller.minutes += self.minutes
            traveller.last_path = path
            if self.turned_back:
                continue
            if self.origin:
                (traveller.knows if self.own_entrance else traveller.visited).add(self.origin)
            # Those who set out together are Lost alike.
            if (start := (traveller.at, traveller.lost)) != previous_start:
                lost = None if self.arrived else self._astray(state, traveller)
                previous_start = start
            if lost or self.arrived:
                traveller.at, traveller.lost, traveller.came_up_by = None, lost, came_up_by

    def _astray(self, state: Catacombs, traveller: Traveller) -> Lost | None:
        if not self.origin and (was := traveller.lost):
            heading = self.to or was.heading
            first = was.goal if was.goal != heading else None
            return structs.replace(was, heading=heading, first_heading=first, party=self.who, exits=None)
        bound_for, left = self.to or traveller.at, self.origin or traveller.at
        route = self.route if self.route in state.house.route_table else state.house.usual_route
        return Lost(bound_for, left, self.miles, route, self.who) if bound_for else None

    def _teach(self, state: Catacombs) -> None:
        for end in (self.entrance, self.exit) if self.arrived else (self.entrance,):
            for traveller in state.present(self.who) if end in state.entrances else ():
                traveller.learn(str(end))

    def _remember(self, state: Catacombs, path: Path, to: str) -> None:
        route = self.route if self.route in state.house.route_table else state.house.usual_route
        entrance, exit = self.entrance and _way(state, self.entrance), self.exit and _way(state, self.exit)
        state.habits.pop(path, None)
        state.habits[path] = Habit(
            to, self.who, self.navigator, route, self.pace, entrance, exit, self.close_entrance, self.close
        )
        if self.miles is not None and not self.measured:
            state.miles[path] = self.miles
        if self.river is not None:
            state.rivers[path] = self.river

    def credited(self, state: Catacombs) -> Iterable[str]:
        if not (self.arrived and self.origin):
            return ()
        return self.who if state.rulings.credit == "travellers" else (self.navigator,)


def list_encounter(state: Catacombs, path: Path, entry: str) -> None:
    state.encounters[path] = (*state.encounters.get(path, ()), entry)[-limits.ENCOUNTERS_LISTED :]


def _way(state: Catacombs, end: str) -> str | None:
    """None where a correction has taken that entrance or kind away."""
    return end if end in state.entrances or end in state.house.entrance_table else None
