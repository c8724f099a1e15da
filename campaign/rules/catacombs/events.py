"""What happens in the catacombs. Counts are worked out here, as each event is applied, so corrections carry through."""

from collections.abc import Hashable, Iterable

from msgspec import structs

from campaign.rules.catacombs.state import Catacombs, NamedEntrance, Place, Traveller
from campaign.rules.catacombs.tables import Bank, EntranceKind, Skill
from campaign.rules.catacombs.travelled import Travelled
from campaign.rules.events import Event


class CharacterJoined(Event, frozen=True, tag="character_joined.1"):
    who: str
    name: str

    def apply(self, state: Catacombs) -> None:
        if self.who not in state.characters:
            state.characters[self.who] = Traveller(time=state.now)
            state.call(self.who, self.name)


class CharacterDescribed(Event, frozen=True, tag="character_described.1"):
    who: str
    speed: int | None = None
    survival: int | None = None
    engineering: int | None = None
    trained: tuple[Skill, ...] | None = None
    dweller: int | None = None
    npc: bool | None = None
    bonuses: dict[str, int] = {}

    def apply(self, state: Catacombs) -> None:
        for traveller in state.present([self.who]):
            for detail, value in structs.asdict(self).items():
                if detail not in ("who", "bonuses") and value is not None:
                    setattr(traveller, detail, value)
            for skill, bonus in self.bonuses.items():
                traveller.set_bonus(skill, bonus)


class PlaceNamed(Event, frozen=True, tag="place_named.1"):
    place: str
    name: str
    by: tuple[str, ...] = ()
    """The characters of the player who added it, from whom it cannot be a secret."""

    def apply(self, state: Catacombs) -> None:
        if not state.has(self.place):
            state.places[self.place] = Place(state.house.usual_entrance)
            state.call(self.place, self.name)
        for traveller in state.present(self.by):
            traveller.visited.add(state.canonical(self.place))


def _alter_place(state: Catacombs, place: str, **changes: object) -> None:
    if (place := state.canonical(place)) in state.places:
        state.places[place] = structs.replace(state.places[place], **changes)


class EntranceSet(Event, frozen=True, tag="entrance_set.1"):
    place: str
    entrance: EntranceKind

    def apply(self, state: Catacombs) -> None:
        _alter_place(state, self.place, entrance=state.kind_or_usual(self.entrance))


class Discovered(Event, frozen=True, tag="discovered.1"):
    who: tuple[str, ...]
    place: str
    associate: bool = False

    def apply(self, state: Catacombs) -> None:
        place = state.canonical(self.place)
        for traveller in state.present(self.who):
            traveller.knows.add(place)
            if self.associate:
                traveller.associate_of.add(place)


class EntranceNamed(Event, frozen=True, tag="entrance_named.1"):
    entrance: str
    place: str
    name: str
    kind: EntranceKind

    def apply(self, state: Catacombs) -> None:
        state.entrances[self.entrance] = NamedEntrance(state.canonical(self.place), state.kind_or_usual(self.kind))
        state.names.setdefault(self.entrance, self.name)


class EntranceDiscovered(Event, frozen=True, tag="entrance_discovered.1"):
    who: tuple[str, ...]
    entrance: str
    associate: bool = False

    def apply(self, state: Catacombs) -> None:
        if named := state.entrances.get(self.entrance):
            for traveller in state.present(self.who):
                traveller.learn(self.entrance, associate=self.associate)
                traveller.visited.add(named.place)


class PathBlocked(Event, frozen=True, tag="path_blocked.1"):
    between: tuple[str, str]
    blocked: bool

    def apply(self, state: Catacombs) -> None:
        if path := state.path(*self.between):
            (state.blocked.add if self.blocked else state.blocked.discard)(path)

    def opens(self) -> Hashable | None:
        return ("path", frozenset(self.between)) if self.blocked else None

    def ends(self) -> Hashable | None:
        return None if self.blocked else ("path", frozenset(self.between))


class EntranceBlocked(Event, frozen=True, tag="entrance_blocked.1"):
    place: str
    way: str
    blocked: bool

    def apply(self, state: Catacombs) -> None:
        entrances = state.blocked_entrances
        (entrances.add if self.blocked else entrances.discard)((state.canonical(self.place), self.way))

    def opens(self) -> Hashable | None:
        return ("entrance", self.place, self.way) if self.blocked else None

    def ends(self) -> Hashable | None:
        return None if self.blocked else ("entrance", self.place, self.way)


class Moved(Event, frozen=True, tag="moved.1"):
    who: tuple[str, ...]
    to: str
    minutes: int = 0

    def apply(self, state: Catacombs) -> None:
        to = state.canonical(self.to)
        state.spend(self.who, self.minutes)
        for traveller in state.present(self.who):
            traveller.at, traveller.lost, traveller.came_up_by = to, None, None
            traveller.visited.add(to)


class CompanyJoined(Event, frozen=True, tag="company_joined.1"):
    who: str
    companion: str

    def apply(self, state: Catacombs) -> None:
        if (traveller := state.character(self.who)) and (other := state.character(self.companion)):
            traveller.at, traveller.lost, traveller.came_up_by = other.at, other.lost, other.came_up_by
            traveller.time = other.time
            if other.at:
                traveller.visited.add(other.at)


class Tallied(Event, frozen=True, tag="tallied.1"):
    who: tuple[str, ...]
    between: tuple[str, str]
    trips: int

    def apply(self, state: Catacombs) -> None:
        for traveller in state.present(self.who):
            traveller.knows.update(map(state.canonical, self.between))
            if path := state.path(*self.between):
                traveller.add_arrivals(path, self.trips)

    def credited(self, state: Catacombs) -> Iterable[str]:
        return self.who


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


class BearingsTaken(Event, frozen=True, tag="bearings_taken.1"):
    who: str
    exits: tuple[EntranceKind, ...]

    def apply(self, state: Catacombs) -> None:
        if (traveller := state.character(self.who)) and (lost := traveller.lost):
            found = (*self.exits, *(lost.exits or ()))
            exits = tuple(filter(found.__contains__, state.house.entrance_table)) if found else ()
            traveller.lost = structs.replace(lost, exits=exits)


class Pinned(Event, frozen=True, tag="pinned.1"):
    place: str
    at: tuple[float, float] | None

    def apply(self, state: Catacombs) -> None:
        _alter_place(state, self.place, pin=self.at)


class BankSet(Event, frozen=True, tag="bank_set.1"):
    place: str
    bank: Bank | None

    def apply(self, state: Catacombs) -> None:
        _alter_place(state, self.place, bank=self.bank)


class MapScaled(Event, frozen=True, tag="map_scaled.1"):
    miles_per_unit: float

    def apply(self, state: Catacombs) -> None:
        state.miles_per_unit = self.miles_per_unit


EVENTS = (
    CharacterJoined,
    CharacterDescribed,
    PlaceNamed,
    EntranceSet,
    Discovered,
    EntranceNamed,
    EntranceDiscovered,
    PathBlocked,
    EntranceBlocked,
    Moved,
    CompanyJoined,
    Travelled,
    Tallied,
    PathChanged,
    BearingsTaken,
    Pinned,
    BankSet,
    MapScaled,
)
