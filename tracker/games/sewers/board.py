"""The drawing of the board, streets above and sewers below, with each character as a token and a card."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import get_args

from campaign.rules.names import fold_name, initials
from campaign.rules.prose import listed
from campaign.rules.sewers import tables
from campaign.rules.sewers.fields import things
from campaign.rules.sewers.pile import may_look
from campaign.rules.sewers.state import Adventurer, LeftCard, Manhole, Sewers, has_mule, spread
from campaign.rules.sewers.stench import after_change, effects, stench_report
from campaign.rules.sewers.tables import Shaft, Space

COLOURS = 6
PIPS = len(tables.STENCH) - 1

SKYLINES = {
    "The Pentagram": "tower",
    "High Temple Square": "temple",
    "Imperial Avenue": "palace",
    "Street of Temples": "temple",
    "Guilds' Street": "palace",
    "Town Square": "tower",
    tables.WHARF: "wharf",
}
VACANT_SPACES_OFFERED = 6
MOST_NAMED_IN_SUMMARY = 12


@dataclass(frozen=True)
class Piece:
    state: Sewers
    id: str
    name: str
    initials: str
    colour: int
    character: Adventurer

    @property
    def climbs_to(self) -> Space | None:
        """Where the manhole leads, for someone who stands on one."""
        return self.state.through_manhole(self.character.at)

    @property
    def manhole(self) -> Manhole | None:
        return self.state.manhole_at(self.character.at)

    @property
    def may_climb(self) -> bool:
        return bool(self.climbs_to) and not (self.state.turn and self.character.has_moved)

    @property
    def has_turn(self) -> bool:
        return self.state.turn == self.id

    @property
    def query(self) -> str:
        """For the way back from one of their forms. Where turns are taken, the turn says who is chosen."""
        return "" if self.state.turn else f"?who={self.id}"

    @property
    def counters(self) -> list[tuple[str, int]]:
        """Only those that this table keeps for someone. The real board has the rest."""
        kept = {name for each in self.state.characters.values() for name in each.counters}
        return [(name, self.character.counters.get(name, 0)) for name in get_args(tables.CounterName) if name in kept]

    @property
    def summary(self) -> str:
        """What matters most, for when they have only a line. The stench comes last, beside its buttons."""
        life = self.character.counters.get("life")
        return ("" if life is None else f"{life} life · ") + f"{self.character.stench} stench"

    @property
    def retinue(self) -> str:
        return things(self.character.follower_names)

    @property
    def underground(self) -> bool:
        return self.character.at is not None and self.character.at.board == "sewer"

    @property
    def may_loot(self) -> bool:
        return may_look(self.state, self.character.at, self.character.arrival)

    @property
    def pips(self) -> list[bool]:
        return [marker < self.character.stench for marker in range(PIPS)]

    @property
    def penalties(self) -> str:
        return effects(stench_report(self.state, 0), after_change(self.state, self.id, 0))

    @property
    def next_marker(self) -> str:
        """What one more marker would cost, by the rule that would decide it."""
        now = stench_report(self.state, self.character.stench)
        return effects(now, after_change(self.state, self.id, 1)) or "No worse."

    @property
    def carries(self) -> str:
        return things(spread(self.character.objects))

    @property
    def load(self) -> str:
        objects = self.character.objects
        carried = sum(objects.values())
        if overload := self.character.overload():
            return f"{carried} of {self.character.capacity}: drop {overload}"
        return f"{carried}, no limit" if has_mule(objects) else f"{carried} of {self.character.capacity}"


def pieces(state: Sewers) -> list[Piece]:
    """Everyone, the retired too, so that a token keeps its colour when another leaves the game."""
    marks = initials({who: state.name(who) for who in state.characters})
    colours = {who: number % COLOURS + 1 for number, who in enumerate(state.every("character"))}
    return [
        Piece(state, who, state.name(who), marks[who], colours[who], each) for who, each in state.characters.items()
    ]


def in_play(state: Sewers) -> list[Piece]:
    return [piece for piece in pieces(state) if not piece.character.retired]


@dataclass
class Cell:
    space: Space
    pieces: list[Piece] = field(default_factory=list)
    cards: list[LeftCard] = field(default_factory=list)
    pile: int | None = None

    @property
    def skyline(self) -> str:
        return SKYLINES.get(self.space.name, "houses")


@dataclass(frozen=True)
class Drain:
    cell: Cell
    manhole: int | None


@dataclass(frozen=True)
class Street:
    cell: Cell
    drains: list[Drain]


@dataclass(frozen=True)
class Pile:
    face_up: list[tuple[str, int]]
    face_down: int
    size: int

    @property
    def summary(self) -> str:
        named = [name if number == 1 else f"{name} ×{number}" for name, number in self.face_up[:MOST_NAMED_IN_SUMMARY]]
        others = sum(number for _, number in self.face_up[MOST_NAMED_IN_SUMMARY:])
        rest = [f"{number} {words}" for number, words in ((others, "more"), (self.face_down, "face down")) if number]
        return listed(named + rest) or "empty"


def pile_of(state: Sewers) -> Pile:
    return Pile(sorted(state.pile.items(), key=lambda pair: fold_name(pair[0])), state.face_down, state.pile_size)


def cells(state: Sewers, cast: list[Piece]) -> dict[Space, Cell]:
    found = {space: Cell(space) for space in state.every_space}
    for piece in cast:
        if at := piece.character.at:
            found.setdefault(at, Cell(at)).pieces.append(piece)
    for card in state.enemies:
        if at := state.space(card.at):
            found[at].cards.append(card)
    found[tables.SEWERS[tables.EXHAUST]].pile = state.pile_size
    return found


def strips(state: Sewers, board: dict[Space, Cell]) -> list[list[Street]]:
    """A strip for the streets that each manhole can be in, and one for the rest. Each fits across a phone."""
    opened = {manhole.sewer for manhole in state.manholes}

    def drain(shaft: Shaft) -> Drain:
        return Drain(board[tables.SEWERS[shaft.sewer]], shaft.manhole if shaft.sewer in opened else None)

    return [
        [
            Street(board[tables.STREETS[street]], list(map(drain, under)))
            for street, under in groupby(shafts, lambda shaft: shaft.street)
        ]
        for _, shafts in groupby(tables.SHAFTS, lambda shaft: shaft.manhole)
    ]


def outlying(board: dict[Space, Cell]) -> list[Cell]:
    """The spaces that the table has named: all with something on them, and a few of the newest to move to."""
    named = list(board.values())[len(tables.PRINTED) :]
    vacant = [cell.space for cell in named if not (cell.pieces or cell.cards)]
    left_out = set(vacant[:-VACANT_SPACES_OFFERED])
    return [cell for cell in named if cell.space not in left_out]
