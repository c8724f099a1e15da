"""What is on the table: the manholes, the pile, the cards left on spaces, and each character."""

from collections import Counter
from collections.abc import Container, Iterable
from typing import Literal, Self

from msgspec import Struct

from campaign.rules.names import fold_name
from campaign.rules.sewers import tables
from campaign.rules.sewers.tables import EnemyKind, Penalty, Rulings, Space
from campaign.rules.state import Character, State

Arrival = Literal["move", "climb", "forced", "placed"]
Objects = dict[str, int]
"""How many there are of each name. None is ever at 0."""
Counted = tuple[tuple[str, int], ...]


def spread(objects: Objects) -> list[str]:
    """One name for each object, in alphabetical order."""
    return [name for name in sorted(objects, key=fold_name) for _ in range(objects[name])]


def has_mule(objects: Iterable[str]) -> bool:
    return fold_name(tables.MULE) in map(fold_name, objects)


def _added(one: dict[str, int], other: dict[str, int]) -> dict[str, int]:
    return {key: one.get(key, 0) + other.get(key, 0) for key in one | other}


class Manhole(Struct, frozen=True, gc=False):
    street: str
    sewer: str


class LeftCard(Struct, frozen=True, gc=False):
    """An enemy that evaded someone or was not beaten, and is still on its space."""

    name: str
    kind: EnemyKind
    at: str


class Tale(Struct, frozen=True):
    """What is remembered of a game once it is over."""

    number: int
    session: int
    """The one in which it ended."""
    winner: str | None
    turns: int
    foulest: tuple[str, ...]
    most_stench: int
    flushed: Counted
    fished: tuple[tuple[str, Counted], ...]
    """What each character took from the pile."""


class Adventurer(Character, kw_only=True):
    capacity: int = tables.USUAL_CAPACITY
    at: Space | None = None
    arrival: Arrival = "placed"
    stench: int = 0
    followers: int = 0
    objects: Objects = {}
    follower_names: tuple[str, ...] = ()
    """Of those followers who have one, in the order that they were gained."""
    has_moved: bool = False
    """By an ordinary move or a climb, since the latest turn began."""
    most_stench: int = 0
    fished: Objects = {}
    replaced: bool = False
    """Someone has taken over from them, so a new game does not bring them back."""

    def afresh(self) -> "Adventurer":
        """As they begin a new game."""
        return Adventurer(
            retired=self.retired, died=self.died, npc=self.npc, capacity=self.capacity, replaced=self.replaced
        )

    def absorb(self, duplicate: Self) -> None:
        self.stench += duplicate.stench
        self.most_stench = max(self.most_stench, duplicate.most_stench, self.stench)
        self.followers += duplicate.followers
        self.follower_names += duplicate.follower_names
        self.objects = _added(self.objects, duplicate.objects)
        self.fished = _added(self.fished, duplicate.fished)
        self.counters = _added(self.counters, duplicate.counters)

    @property
    def unnamed_followers(self) -> int:
        return self.followers - len(self.follower_names)

    def followers_after(self, change: int, names: Iterable[str]) -> tuple[str, ...]:
        """The names that such a change leaves. Those picked go first, then the unnamed, then the latest gained."""
        if change >= 0:
            return (*self.follower_names, *names)
        kept = list(reversed(self.follower_names))
        for name in names:
            if name in kept:
                kept.remove(name)
        return tuple(reversed(kept))[: max(0, self.followers + change)]

    def overload(self, more: Iterable[str] = (), less: Iterable[str] = ()) -> int:
        """How many objects too many they carry, or would."""
        load = Counter(self.objects) + Counter(more) - Counter(less)
        return 0 if has_mule(load) else max(0, load.total() - self.capacity)


class Sewers(State, kw_only=True):
    rulings: Rulings = Rulings()
    characters: dict[str, Adventurer] = {}
    games: int = 0
    """How many have been set up."""
    manholes: tuple[Manhole, ...] = ()
    pile: Objects = {}
    face_down: int = 0
    enemies: list[LeftCard] = []
    spaces: dict[str, Space] = {}
    """Those that the table has named itself, by folded name: as first written, on the board last given."""
    cards: dict[str, str] = {}
    """Every object, follower and enemy as first written, by folded name."""
    turn: str | None = None
    turns: int = 0
    """How many have begun in this game."""
    flushed: Objects = {}
    """All that has gone down the drains in this game."""
    tales: dict[int, Tale] = {}
    """By the game's number."""

    @property
    def winner(self) -> str | None:
        return self.tales[self.games].winner if self.games in self.tales else None

    @property
    def pile_size(self) -> int:
        return sum(self.pile.values()) + self.face_down

    @property
    def every_space(self) -> list[Space]:
        """The printed ones, then the table's own."""
        return [*tables.PRINTED.values(), *self.spaces.values()]

    def merge(self, duplicate: str, into: str) -> None:
        super().merge(duplicate, into)
        self.turn = self.turn and self.canonical(self.turn)

    def bring_back(self, who: str, among: Iterable[str] = ()) -> None:
        super().bring_back(who)
        self.characters[who].replaced = False

    def next_up(self, leaving: Container[str] = ()) -> str | None:
        order = list(self.characters)
        start = order.index(self.turn) + 1 if self.turn in self.characters else 0
        playing = (who for who in order[start:] + order[:start] if not self.characters[who].retired)
        return next((who for who in playing if who not in leaving), None)

    def begin_turn(self, who: str) -> None:
        self.turn, self.turns = self.canonical(who), self.turns + 1
        for character in self.characters.values():
            character.has_moved = False

    def end_game(self, winner: str | None) -> None:
        cast = self.characters.items()
        worst = max((character.most_stench for _, character in cast), default=0)
        self.tales[self.games] = Tale(
            number=self.games,
            session=self.session,
            winner=winner,
            turns=self.turns,
            foulest=tuple(who for who, character in cast if worst and character.most_stench == worst),
            most_stench=worst,
            flushed=tuple(self.flushed.items()),
            fished=tuple((who, tuple(character.fished.items())) for who, character in cast if character.fished),
        )
        self.turn = None

    def space(self, name: str) -> Space | None:
        key = fold_name(name)
        return tables.PRINTED.get(key) or self.spaces.get(key)

    def learn_space(self, space: Space) -> Space:
        key = fold_name(space.name)
        if printed := tables.PRINTED.get(key):
            return printed
        self.spaces[key] = Space(self.spaces.get(key, space).name, space.board)
        return self.spaces[key]

    def learn_card(self, name: str) -> str:
        return self.cards.setdefault(fold_name(name), name)

    def add(self, holder: Objects, names: Iterable[str]) -> None:
        for name in map(self.learn_card, names):
            holder[name] = holder.get(name, 0) + 1

    def remove(self, holder: Objects, names: Iterable[str]) -> None:
        for name in map(self.learn_card, names):
            if holder.get(name, 0) > 1:
                holder[name] -= 1
            else:
                holder.pop(name, None)

    def penalty(self, markers: int) -> Penalty:
        return tables.penalty_for(markers, self.rulings.evasion)

    def manhole_at(self, space: Space | None) -> Manhole | None:
        return next((each for each in self.manholes if space and space.name in (each.street, each.sewer)), None)

    def through_manhole(self, space: Space | None) -> Space | None:
        """Where a climb from here leads, if there is a manhole."""
        if not (space and (manhole := self.manhole_at(space))):
            return None
        return tables.STREETS[manhole.street] if space.board == "sewer" else tables.SEWERS[manhole.sewer]
