"""Who is where, who is Lost, and the trips that each group is likeliest to make next."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import count
from typing import Any, NamedTuple

from campaign.rules.catacombs.actions import Rolled
from campaign.rules.catacombs.rolls import bonuses
from campaign.rules.catacombs.state import Catacombs, Habit, Lost
from campaign.rules.catacombs.tables import LOST, EntranceKind
from campaign.rules.prose import listed
from campaign.rules.state import SECRET_PLACE
from campaign.viewer import Viewer
from tracker.games.initials import initials

COLOURS = 6
USUAL_PATHS = 4


class Token(NamedTuple):
    id: str
    name: str
    initials: str
    colour: str
    unrevealed: bool = False


class Group(NamedTuple):
    place: str | None
    """None where they are nowhere yet, or somewhere that this viewer may not be told of."""
    name: str
    tokens: list[Token]

    @property
    def who(self) -> list[str]:
        return [token.id for token in self.tokens]

    @property
    def party(self) -> list[str]:
        """Who would set out together. Someone whom the players have not met is not assumed to go along."""
        return [token.id for token in self.tokens if not token.unrevealed] or self.who


class LostGroup(NamedTuple):
    tokens: list[Token]
    lost: Lost
    exits: tuple[EntranceKind, ...] | None

    @property
    def who(self) -> list[str]:
        return [token.id for token in self.tokens]

    @property
    def names(self) -> str:
        return listed(token.name for token in self.tokens)


class Offer(NamedTuple):
    """A button that opens the trip form, filled in."""

    label: str
    fields: dict[str, Any]
    origin: str = ""
    ready: bool = False
    """Its travellers are at its start."""


def tokens_of(viewer: Viewer) -> dict[str, Token]:
    """For those still in play. A character keeps one colour whoever retires."""
    state, table = viewer.state, viewer.deciding()
    names = {who: state.name(who) for who, traveller in state.characters.items() if not traveller.retired}
    firsts = Counter(name[0].upper() for name in names.values())
    longer = initials({who: name for who, name in names.items() if firsts[name[0].upper()] > 1})
    tokens = {}
    for number, who in enumerate(state.characters):
        if name := names.get(who):
            mark = longer.get(who) or name[0].title()
            tokens[who] = Token(who, name, mark, str(number % COLOURS + 1), not table.has(who))
    return tokens


def groups_of(state: Catacombs, tokens: Iterable[Token]) -> list[Group]:
    groups: dict[tuple[str | None, str], list[Token]] = {}
    for token in tokens:
        if (traveller := state.characters[token.id]).lost:
            continue
        place = traveller.at if traveller.at in state.places else None
        name = state.name(place) if place else SECRET_PLACE.capitalize() if traveller.at else "Nowhere yet"
        groups.setdefault((place, name), []).append(token)
    return sorted((Group(*where, here) for where, here in groups.items()), key=lambda group: -len(group.tokens))


def lost_groups_of(state: Catacombs, tokens: Iterable[Token]) -> list[LostGroup]:
    parties: dict[tuple[str, tuple[str, ...]], list[tuple[Token, Lost]]] = {}
    for token in tokens:
        if lost := state.characters[token.id].lost:
            parties.setdefault((lost.heading, lost.party), []).append((token, lost))
    return [
        LostGroup(
            [token for token, _ in party],
            party[0][1],
            max((lost.exits for _, lost in party if lost.exits is not None), key=len, default=None),
        )
        for party in parties.values()
    ]


def best_at_rolling(state: Catacombs, who: Iterable[str], *, as_dweller: bool = False) -> str:
    def bonus(each: str) -> int:
        return sum(part.value for part in bonuses(Rolled(), state.characters[each], as_dweller=as_dweller))

    return max(who, key=bonus)


def ways_out(state: Catacombs, group: LostGroup) -> list[Offer]:
    lost, party = group.lost, {"who": group.who, "from": LOST}
    ends = {lost.origin: "Back to", lost.heading: "On to"}
    known = [
        Offer(f"{verb} {state.name(place)}", party | {"to": place, "route": lost.route})
        for place, verb in reversed(ends.items())
        if place in state.places
    ]
    found = [
        Offer(
            f"{'An' if kind[0] in 'ou' else 'A'} {kind.title()} exit",
            party | {"to": _name_for_exit(state, kind), "new_place": kind, "miles": 0},
        )
        for kind in group.exits or ()
    ]
    return [*known, *found, Offer("Somewhere else", party)]


def _name_for_exit(state: Catacombs, kind: EntranceKind) -> str:
    # It names nowhere nearby, since the GM's neighbouring place may be a secret from the table.
    return next(name for number in count(1) if not state.named(name := f"{kind.title()} exit {number}"))


def usual_trips(state: Catacombs, tokens: Collection[str], among: Collection[str]) -> list[list[Offer]]:
    """Recent paths of the characters `among`, each both ways. Those that start where someone stands come first."""
    free = {who: state.characters[who].at for who in tokens if not state.characters[who].lost}
    stands = {at for who, at in free.items() if who in among}
    able = free.keys() & among
    recent = [(path, habit) for path, habit in reversed(state.habits.items()) if not able.isdisjoint(habit.who)]
    recent.sort(key=lambda each: stands.isdisjoint(each[0]))
    return [
        sorted((_again(state, habit, *way, free) for way in (path, path[::-1])), key=lambda offer: not offer.ready)
        for path, habit in recent[:USUAL_PATHS]
    ]


def _again(state: Catacombs, habit: Habit, origin: str, to: str, free: dict[str, str | None]) -> Offer:
    there = [who for who in habit.who if free.get(who) == origin]
    who = there or [who for who in habit.who if who in free]
    fields = {
        "who": who,
        "navigator": habit.navigator if habit.navigator in who else None,
        "from": origin,
        "to": to,
        "route": habit.route,
        "pace": None if habit.pace == "walk" else habit.pace,
    }
    return Offer(state.name(to), fields, state.name(origin), bool(there))
