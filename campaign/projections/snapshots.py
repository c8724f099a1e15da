"""The two states of a story, and their snapshots."""

import zlib
from collections.abc import Iterable
from functools import cache
from typing import Any, Generic, TypeVar

import msgspec

from campaign.rules.events import Event
from campaign.rules.game import Game
from campaign.rules.state import State

S = TypeVar("S", bound=State)

SNAPSHOT_EVERY = 250
SMALL_SNAPSHOT_EVERY = 25
MOST_NAMES_IN_A_SMALL_ONE = 100
"""A small state unpacks in the time that 30 lines take to apply. A large one takes more, and much more room."""


class Stale(Exception):
    """The projections do not fit the log, and must be remade."""


class States(msgspec.Struct, Generic[S]):
    gm: S
    public: S | None = None
    """None until the first secret, since until then the table's state is the GM's."""
    length: int = 0
    """How many lines have been told, struck-out ones too."""

    @property
    def table(self) -> S:
        return self.public or self.gm

    def copy(self) -> "States[S]":
        return States(self.gm.copy(), self.public and self.public.copy(), self.length)

    def advance(self, events: Iterable[Event], *, gm_only: bool) -> None:
        self.length += 1
        for event in events:
            if not gm_only and self.public:
                event.apply(self.public)
            elif gm_only and not self.public:
                self.public = self.gm.copy()
            event.apply(self.gm)


def pack(states: States[Any]) -> bytes:
    """Compressed, which also gives it a checksum."""
    parts = states.gm.packed(), states.public and states.public.packed(), states.length
    return zlib.compress(msgspec.msgpack.encode(parts), 1)


def unpack(game: Game[Any], data: bytes) -> States[Any]:
    try:
        gm, public, length = _decoder(game).decode(zlib.decompress(data))
        return States(_whole(*gm), public and _whole(*public), length)
    except (zlib.error, msgspec.DecodeError, TypeError) as error:
        raise Stale from error


def _whole(state: S, packed: bytes) -> S:
    state.unpack(packed)
    return state


@cache
def _decoder(game: Game[Any]) -> "msgspec.msgpack.Decoder[Any]":
    part: Any = tuple[game.state, bytes]  # type: ignore[name-defined]
    return msgspec.msgpack.Decoder(tuple[part, part | None, int])
