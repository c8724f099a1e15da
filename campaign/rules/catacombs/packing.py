"""Most of a state is the same paths and places over again for each traveller. A snapshot spells each once.

That makes it smaller and quicker to read, and the travellers who come out of it share one copy of each.
"""

from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from msgspec import msgpack, structs

if TYPE_CHECKING:
    from campaign.rules.catacombs.state import Traveller

T = TypeVar("T")


class Numbered(NamedTuple):
    """One traveller's paths, their trips on each, and the places that they know."""

    paths: list[int]
    trips: list[int]
    places: list[int]


_decoder = msgpack.Decoder(tuple[list[tuple[str, str]], list[str], list[Numbered]])


def take_out(cast: dict[str, "Traveller"]) -> tuple[dict[str, "Traveller"], bytes]:
    """Copies of them without their counts and known places, and those packed."""
    paths, places = _numbers(each.trips for each in cast.values()), _numbers(each.knows for each in cast.values())
    numbered = [
        Numbered([*map(paths.__getitem__, each.trips)], [*each.trips.values()], [*map(places.__getitem__, each.knows)])
        for each in cast.values()
    ]
    bare = {who: structs.replace(each, trips={}, knows=set()) for who, each in cast.items()}
    return bare, msgpack.encode(([*paths], [*places], numbered))


def put_back(cast: dict[str, "Traveller"], packed: bytes) -> None:
    paths, places, numbered = _decoder.decode(packed)
    for traveller, own in zip(cast.values(), numbered, strict=True):
        traveller.trips = dict(zip(map(paths.__getitem__, own.paths), own.trips, strict=True))
        # A set that has grown is twice the size of its copy.
        traveller.knows = {*map(places.__getitem__, own.places)}.copy()


def _numbers(groups: Iterable[Iterable[T]]) -> dict[T, int]:
    return {each: number for number, each in enumerate(dict.fromkeys(chain.from_iterable(groups)))}
