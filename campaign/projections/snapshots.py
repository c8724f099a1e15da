"""The two states of a story, and their snapshots."""

import zlib
from collections.abc import Iterable
from typing import Any, Generic, TypeVar

import msgspec

from campaign.rules.events import Event
from campaign.rules.game import Game
from campaign.rules.state import State

S = TypeVar("S", bound=State)

SNAPSHOT_EVERY = 250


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
    return zlib.compress(msgspec.msgpack.encode(states), 1)


def unpack(game: Game[Any], data: bytes) -> States[Any]:
    try:
        return msgspec.msgpack.decode(zlib.decompress(data), type=States[game.state])  # type: ignore[name-defined]
    except (zlib.error, msgspec.DecodeError, TypeError) as error:
        raise Stale from error
