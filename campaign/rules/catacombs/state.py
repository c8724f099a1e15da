"""Where everyone is, what they know, and how far each path is worn in, with its merging and redacting."""

from collections.abc import Callable, Collection, Iterable
from operator import add
from typing import ClassVar, Literal, NamedTuple, Self, TypeVar

from msgspec import Struct, structs

from campaign.rules.catacombs.calendars import Calendar
from campaign.rules.catacombs.tables import (
    ISARN,
    LOST,
    SECRET,
    SKILL_NAMES,
    Bank,
    Closeness,
    EntranceKind,
    House,
    Pace,
    RouteName,
    Rulings,
    Skill,
)
from campaign.rules.names import fold_name
from campaign.rules.state import Character, State
from campaign.rules.timing import Moment

Path = tuple[str, str]
Status = Literal["learning", "relearning", "well-worn"]
Burns = Literal["underground", "always"]
V = TypeVar("V")

OWN = ""
"""Among the ways into a place, its own entrance."""
ENCOUNTER_LISTS = "lists"
"""Among what is hidden from a player, the GM's lists of encounters."""


def path_between(one: str, other: str) -> Path:
    return (one, other) if one < other else (other, one)


class Wear(NamedTuple):
    """How far one character has worn one path in."""

    trips: int
    status: Status
    to_go: int


class OpenDeadline(NamedTuple):
    name: str
    at: int


class Supply(NamedTuple):
    """A counter that burns: the minutes that are left of it, and those that one of it lasts."""

    left: int
    lasts: int
    burns: Burns = "underground"

    @property
    def units(self) -> int:
        return -(-self.left // self.lasts)


class Lost(Struct, frozen=True):
    """How a character came to be Lost, and what they have found since."""

    heading: str
    origin: str | None
    """The last place that they set out from, however often they have been Lost since."""
    miles: float | None
    """Those of the trip that first lost them, as is `route`."""
    route: RouteName
    party: tuple[str, ...]
    exits: tuple[EntranceKind, ...] | None = None
    """What their bearings found. None until they have taken some."""
    first_heading: str | None = None
    """Set once a later try, for somewhere else, has failed too."""
    tries: int = 0
    """How often they have failed to get out."""

    @property
    def goal(self) -> str:
        """Where they were going when they first got Lost."""
        return self.first_heading or self.heading


class Traveller(Character, kw_only=True):
    """A character's figures, whereabouts, knowledge of entrances, and count of trips on each path."""

    speed: int = 30
    survival: int = 0
    engineering: int = 0
    trained: tuple[Skill, ...] = ()
    dweller: int | None = None
    at: str | None = None
    lost: Lost | None = None
    came_up_by: EntranceKind | None = None
    """The kind of exit that they stand at, where it has no name. `at` is then None."""
    minutes: int = 0
    time: int | None = None
    busy_in: int | None = None
    """The latest session in which they took time of their own."""
    arrived: int | None = None
    """When they got to where they are, if a trip or a walk brought them."""
    lost_for: int = 0
    """The minutes since they got Lost, while they are."""
    astray: int = 0
    """All the minutes that they have been Lost between trips. `minutes` has those of the trips."""
    last_path: Path | None = None
    knows: set[str] = set()
    associate_of: set[str] = set()
    visited: set[str] = set()
    """Where they have been without passing through the place's own entrance."""
    entrances: dict[str, bool] = {}
    """The named entrances that they know, each with whether they are its owner or associate."""
    bonuses: dict[str, int] = {}
    """For the skills that house rules have added."""
    trips: dict[Path, int] = {}
    owed: dict[Path, int] = {}
    supplies: dict[str, Supply] = {}
    """Those of their counters that burn."""

    def count(self, name: str, change: int) -> None:
        if supply := self.supplies.get(name):
            self._stock(name, supply, supply.left + change * supply.lasts)
        else:
            super().count(name, change)

    def make_last(self, name: str, lasts: int, burns: Burns) -> None:
        """They keep as many as they had, and one that is half used stays half used."""
        old = self.supplies.pop(name, None) or Supply(self.counters.get(name, 0), 1)
        if lasts:
            self._stock(name, Supply(0, lasts, burns), -(-old.left * lasts // old.lasts))

    def burn(self, minutes: int, underground: int) -> list[str]:
        """Gives the names of those that run out."""
        lit = [name for name, supply in self.supplies.items() if supply.left]
        for name in lit:
            supply = self.supplies[name]
            self._stock(name, supply, supply.left - (minutes if supply.burns == "always" else underground))
        return [name for name in lit if not self.counters[name]]

    def _stock(self, name: str, supply: Supply, left: int) -> None:
        self.supplies[name] = supply = Supply(max(0, left), supply.lasts, supply.burns)
        self.counters[name] = supply.units

    def bonus(self, skill: str) -> int:
        return int(getattr(self, skill)) if skill in SKILL_NAMES else self.bonuses.get(skill, 0)

    def set_bonus(self, skill: str, bonus: int) -> None:
        if skill in SKILL_NAMES:
            setattr(self, skill, bonus)
        else:
            self.bonuses[skill] = bonus

    def learn(self, entrance: str, *, associate: bool = False) -> None:
        self.entrances[entrance] = associate or self.entrances.get(entrance, False)

    def wear(self, path: Path, rulings: Rulings) -> Wear:
        trips = self.trips.get(path, 0)
        if trips < rulings.trips_to_wear:
            return Wear(trips, "learning", rulings.trips_to_wear - trips)
        owed = self.owed.get(path, 0)
        return Wear(trips, "relearning" if owed else "well-worn", owed)

    def absorb(self, duplicate: Self) -> None:
        self.minutes += duplicate.minutes
        self.astray += duplicate.astray
        if self.time is not None:
            self.time = max(self.time, duplicate.time or 0)
        for spelt, number in duplicate.counters.items():
            name = self.counter_called(spelt)
            if theirs := duplicate.supplies.get(spelt):
                if name not in self.supplies:
                    self.make_last(name, theirs.lasts, theirs.burns)
                self._stock(name, self.supplies[name], self.supplies[name].left + theirs.left)
            else:
                self.count(name, number)
        self.knows |= duplicate.knows
        self.associate_of |= duplicate.associate_of
        self.visited |= duplicate.visited
        for entrance, associate in duplicate.entrances.items():
            self.learn(entrance, associate=associate)
        for path, trips in duplicate.trips.items():
            self.trips[path] = self.trips.get(path, 0) + trips
        for path, owed in duplicate.owed.items():
            self.owed[path] = max(self.owed.get(path, 0), owed)

    def relearn(self, path: Path, arrivals: int) -> None:
        if (owed := self.owed.pop(path, 0)) > arrivals:
            self.owed[path] = owed - arrivals


def _latest(travellers: list[Traveller], now: int) -> int:
    """A replay asks this twice for every line, and `max` would take twice as long."""
    latest = (travellers[0].time or 0) if travellers else now
    for traveller in travellers:
        if traveller.time is not None and traveller.time > latest:
            latest = traveller.time
    return latest


class PlaceState(Struct, frozen=True):
    entrance: EntranceKind = "public"
    pin: tuple[float, float] | None = None
    bank: Bank | None = None


class NamedEntrance(Struct, frozen=True):
    place: str
    kind: EntranceKind


class Habit(Struct, frozen=True, gc=False, array_like=True):
    """How a path was last travelled, so that the usual trip needs no typing."""

    to: str
    who: tuple[str, ...]
    navigator: str
    route: RouteName
    pace: Pace
    entrance: EntranceKind | None = None
    """A kind, a named entrance's id, or None for the place's own. So is `exit`."""
    exit: EntranceKind | None = None
    close_entrance: Closeness | None = None
    close: Closeness | None = None

    def towards(self, to: str) -> "Habit":
        """The same two ends, taken in whichever order leads there."""
        if to == self.to:
            return self
        return structs.replace(
            self, to=to, entrance=self.exit, exit=self.entrance, close_entrance=self.close, close=self.close_entrance
        )


class Catacombs(State, kw_only=True, omit_defaults=True):
    """The whole state of a campaign at one point in its story."""

    RESERVED_NAMES: ClassVar[tuple[str, ...]] = (LOST.lower(),)

    rulings: Rulings = Rulings()
    characters: dict[str, Traveller] = {}
    places: dict[str, PlaceState] = {}
    habits: dict[Path, Habit] = {}
    """The most recently travelled path comes last."""
    miles: dict[Path, float] = {}
    rivers: dict[Path, bool] = {}
    miles_per_unit: float | None = None
    encounters: dict[Path, tuple[str, ...]] = {}
    """The ids of the latest entries that tell what happened on each path, oldest first."""
    house: House = ISARN
    entrances: dict[str, NamedEntrance] = {}
    blocked: set[Path] = set()
    blocked_entrances: set[tuple[str, str]] = set()
    """Each place with a named entrance's id, a kind near it, or `OWN`."""

    calendar: Calendar | None = None
    """None until the clock is set, as is every time. A time is in minutes from the calendar's first day."""
    week_shift: int = 0
    now: int | None = None
    epoch: int = 0
    """What the clock was last set to. A time that must follow a correction of that setting is counted from it."""
    set_by: str = ""
    """The id of that entry."""
    began: int = 0
    crossed: tuple[str, ...] = ()
    """When the latest thing to take time began, and the deadlines that passed during it."""
    astray: int = 0
    """The most that it added to anyone's `astray`."""
    ran_out: tuple[tuple[str, str], ...] = ()
    """The supplies that it used up, each after its owner's id."""
    out_last: tuple[str, ...] = ()
    """The latest party to travel or have an encounter, other than one that the GM plays."""
    deadlines: dict[str, OpenDeadline] = {}
    """Those still open, by folded name."""
    met: dict[str, bool] = {}
    """Whether each of the latest to be done was done in time."""

    def entrances_of(self, place: str) -> list[str]:
        return [each for each, named in self.entrances.items() if named.place == place]

    def kind_or_usual(self, kind: str) -> EntranceKind:
        """A correction can take away the house rule that an entry's kind came from."""
        return kind if kind in self.house.entrance_table else self.house.usual_entrance

    def route_or_usual(self, route: str) -> RouteName:
        return route if route in self.house.route_table else self.house.usual_route

    def present(self, who: Iterable[str]) -> list[Traveller]:
        """Those of them whom no correction has taken out of the story."""
        characters = self.characters
        return [traveller for each in (self.party(who) if self.merged else who) if (traveller := characters.get(each))]

    def party(self, who: Iterable[str]) -> tuple[str, ...]:
        """With each once, however many of their names have been merged since."""
        return tuple(dict.fromkeys(map(self.canonical, who)))

    def moment(self, time: int | None) -> Moment | None:
        return None if self.calendar is None or time is None else self.calendar.moment(time, self.week_shift)

    def time_of(self, who: Iterable[str]) -> int | None:
        """When they could all set out together. For nobody, it is now."""
        return None if self.now is None else _latest(self.present(who), self.now)

    def timekeepers(self) -> tuple[str, ...]:
        keepers = self.waited_for(self.characters)
        return keepers if self.now is not None and self.time_of(keepers) == self.now else ()

    def waited_for(self, who: Collection[str]) -> tuple[str, ...]:
        """Of these, one whom the GM plays may secretly be far ahead, so counts only if they are seen to lead."""
        players, latest = tuple(each for each in who if not self.characters[each].npc), self.time_of(who)
        if players and self.time_of(players) == latest:
            return players
        return players + tuple(each for each in who if self.characters[each].time == latest)

    def behind(self, who: Iterable[str]) -> int:
        return (self.now or 0) - (self.time_of(who) or 0)

    def go(
        self, who: tuple[str, ...], minutes: int, underground: int, leaves: int | None = None, *, trip: bool = False
    ) -> None:
        """They set out when the last of them is free, or at `leaves` if that is later.

        `underground` is how many of the minutes are.
        """
        if (now := self.now) is None:
            return
        travellers = self.present(who)
        start = _latest(travellers, now)
        if leaves is not None and leaves > start:
            start = leaves
        self.begin(start)
        end = start + minutes
        for traveller in travellers:
            if minutes:
                traveller.busy_in = self.session
            if traveller.lost or traveller.supplies:
                self.idle(traveller, start)
                self._live(traveller, end, underground, astray=not trip)
            traveller.time = end
        for traveller in travellers:
            if not traveller.npc:
                self.out_last = who
                break
        self.now = end if end > now else now
        self.crossed = self.deadlines_between(start if start < now else now, end)

    def begin(self, start: int) -> None:
        """Something begins that takes time, and what is known of the last such thing is forgotten."""
        self.began, self.astray, self.crossed, self.ran_out = start, 0, (), ()

    def idle(self, traveller: Traveller, until: int) -> None:
        """They stay where they are until then, unless it is later for them already."""
        if (minutes := until - (traveller.time or 0)) > 0:
            self._live(traveller, until, minutes if traveller.lost else 0, astray=True)

    def _live(self, traveller: Traveller, until: int, underground: int, *, astray: bool) -> None:
        minutes, traveller.time = until - (traveller.time or 0), until
        if traveller.lost:
            traveller.lost_for += minutes
            traveller.astray += minutes * astray
            self.astray = max(self.astray, minutes * astray)
        if traveller.supplies and (gone := traveller.burn(minutes, underground)):
            who = next(who for who, each in self.characters.items() if each is traveller)
            self.ran_out += tuple((who, name) for name in gone)

    def open_deadlines(self) -> list[OpenDeadline]:
        return sorted(self.deadlines.values(), key=lambda deadline: deadline.at)

    def deadlines_between(self, start: int, end: int) -> tuple[str, ...]:
        """Whoever is done on the very minute is in time."""
        for deadline in self.deadlines.values():  # There is seldom one, and sorting them all is a tenth of a replay.
            if start <= deadline.at < end:
                return tuple(name for name, at in self.open_deadlines() if start <= at < end)
        return ()

    def bring_back(self, who: str, among: Iterable[str] = ()) -> None:
        super().bring_back(who)
        self.characters[who].time = self.time_of(among)

    def wear(self, who: str, path: Path) -> Wear:
        return self.characters[who].wear(path, self.rulings)

    def path(self, one: str, other: str) -> Path | None:
        """None where a merge has made the two ends one place."""
        one, other = self.canonical(one), self.canonical(other)
        return None if one == other else path_between(one, other)

    def merge(self, duplicate: str, into: str) -> None:
        super().merge(duplicate, into)
        if into in self.places:
            self._merge_places(duplicate, into)
        for path, habit in self.habits.items():
            to, who, navigator = self.canonical(habit.to), self.party(habit.who), self.canonical(habit.navigator)
            self.habits[path] = structs.replace(habit, to=to, who=who, navigator=navigator)
        for traveller in self.characters.values():
            self._follow_merge(traveller)

    def _merge_places(self, duplicate: str, into: str) -> None:
        gone, kept = self.places.pop(duplicate), self.places[into]
        self.places[into] = structs.replace(kept, pin=kept.pin or gone.pin, bank=kept.bank or gone.bank)
        for named in self.entrances_of(duplicate):
            self.entrances[named] = structs.replace(self.entrances[named], place=into)
        self.blocked_entrances = {(self.canonical(place), way) for place, way in self.blocked_entrances}
        self.blocked = {path for ends in self.blocked if (path := self.path(*ends))}
        self.encounters = self._rejoined(self.encounters, add)
        self.miles, self.rivers = self._as_last_travelled(self.miles), self._as_last_travelled(self.rivers)
        self.habits = self._as_last_travelled(self.habits)

    def _follow_merge(self, traveller: Traveller) -> None:
        canonical = self.canonical
        traveller.at = traveller.at and canonical(traveller.at)
        traveller.last_path = traveller.last_path and self.path(*traveller.last_path)
        traveller.trips, traveller.owed = self._rejoined(traveller.trips, add), self._rejoined(traveller.owed, max)
        traveller.knows = set(map(canonical, traveller.knows))
        traveller.associate_of = set(map(canonical, traveller.associate_of))
        traveller.visited = set(map(canonical, traveller.visited))
        if lost := traveller.lost:
            origin, first = (place and canonical(place) for place in (lost.origin, lost.first_heading))
            heading, party = canonical(lost.heading), self.party(lost.party)
            traveller.lost = structs.replace(lost, heading=heading, origin=origin, first_heading=first, party=party)

    def _rejoined(self, by_path: dict[Path, V], combine: Callable[[V, V], V]) -> dict[Path, V]:
        joined: dict[Path, V] = {}
        for ends, value in by_path.items():
            if path := self.path(*ends):
                joined[path] = combine(joined.pop(path), value) if path in joined else value
        return joined

    def _as_last_travelled(self, by_path: dict[Path, V]) -> dict[Path, V]:
        """Where two paths become one, the later trip holds. So does any trip over a walk in the streets."""
        walked = {path: value for path, value in by_path.items() if path not in self.habits}
        travelled = {path: by_path[path] for path in self.habits if path in by_path}
        return self._rejoined(walked | travelled, lambda earlier, later: later)

    def hidden_from(self, characters: Collection[str]) -> set[str]:
        return self.hidden_from_any([characters])

    def hidden_from_any(self, seats: Iterable[Collection[str]]) -> set[str]:
        secret = {each for each, place in self.places.items() if place.entrance == SECRET}
        secret |= {each for each, named in self.entrances.items() if named.kind == SECRET}
        hidden: set[str] = set()
        for seat in seats:
            known = (found for each in self.present(seat) for found in (each.knows, each.visited, each.entrances))
            hidden |= secret.difference(*known)
        shown = self.places.keys() - hidden if self.entrances else ()
        hidden |= {each for each, named in self.entrances.items() if named.place not in shown}
        return hidden | {ENCOUNTER_LISTS} if self.house.encounters else hidden

    def texts(self) -> list[str]:
        return [*super().texts(), *(each.name for each in self.deadlines.values()), *self.met, *self.crossed]

    def reworded(self, change: Callable[[str], str]) -> Self:
        twin = super().reworded(change)
        twin.deadlines = {}
        for deadline in self.deadlines.values():
            if key := fold_name(name := change(deadline.name)):
                while key in twin.deadlines:  # Two may read alike to whoever knows neither place.
                    key += " "
                twin.deadlines[key] = deadline._replace(name=name)
        twin.met = {change(name): met for name, met in self.met.items()}
        twin.crossed = tuple(filter(None, map(change, self.crossed)))
        return twin

    def without(self, hidden: Collection[str]) -> Self:
        """A new field that names a place needs a line here."""
        seen, hidden = super().without(hidden), frozenset(hidden)
        seen.places = {each: place for each, place in self.places.items() if each not in hidden}
        seen.habits, seen.encounters = _shown(self.habits, hidden), _shown(self.encounters, hidden)
        seen.miles, seen.rivers = _shown(self.miles, hidden), _shown(self.rivers, hidden)
        seen.blocked = {path for path in self.blocked if hidden.isdisjoint(path)}
        seen.blocked_entrances = {entrance for entrance in self.blocked_entrances if hidden.isdisjoint(entrance)}
        for each, named in self.entrances.items():
            if each in hidden or named.place in hidden:
                del seen.entrances[each]
                seen.forget(each)
        for path, habit in seen.habits.items():
            if habit.entrance in hidden or habit.exit in hidden:
                entrance, exit = (None if end in hidden else end for end in (habit.entrance, habit.exit))
                seen.habits[path] = structs.replace(habit, entrance=entrance, exit=exit)
        if self.house.encounters:
            seen.house = structs.replace(self.house, encounters=())
        for traveller in seen.characters.values():
            if traveller.last_path not in seen.habits:
                traveller.last_path = None
            traveller.trips, traveller.owed = _shown(traveller.trips, hidden), _shown(traveller.owed, hidden)
            traveller.entrances = {each: owns for each, owns in traveller.entrances.items() if each in seen.entrances}
            for places in (traveller.knows, traveller.associate_of, traveller.visited):
                places -= hidden
        return seen


def _shown(by_path: dict[Path, V], hidden: frozenset[str]) -> dict[Path, V]:
    return {path: value for path, value in by_path.items() if hidden.isdisjoint(path)}
