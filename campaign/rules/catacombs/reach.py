"""What a correction leaves different for good is mostly a count or the hour, and few plays look at either."""

from collections.abc import Iterator, Mapping

from campaign.rules.catacombs.state import Catacombs, Path, Traveller
from campaign.rules.reach import Reach, alike

_ON_THE_CLOCK = {frozenset([action]) for action in ("clock", "wait", "deadline")}


def reach(one: Catacombs, other: Catacombs) -> Reach:
    """A field that is not named here puts every play in reach, so a new one is safe."""
    paths = {"habits", "miles", "rivers"}
    clock = {"now", "began", "crossed", "deadlines", "met"}
    if not (
        alike(one, other, apart_from={"characters", "encounters", *paths, *clock})
        and list(one.characters) == list(other.characters)
    ):
        return None
    found = {path for field in paths for path in _differing(getattr(one, field), getattr(other, field))}
    for who, traveller in one.characters.items():
        if (own := _reach_of(traveller, other.characters[who])) is None:
            return None
        found |= own
    return found | _ON_THE_CLOCK


def _reach_of(one: Traveller, other: Traveller) -> Reach:
    if not alike(one, other, apart_from={"trips", "owed", "knows", "visited", "minutes", "time", "last_path"}):
        return None
    places = (one.knows ^ other.knows) | (one.visited ^ other.visited)
    paths = {*_differing(one.trips, other.trips), *_differing(one.owed, other.owed)}
    return paths | {frozenset([place]) for place in places}


def _differing(one: Mapping[Path, object], other: Mapping[Path, object]) -> Iterator[frozenset[str]]:
    return (frozenset(path) for path in one.keys() | other.keys() if one.get(path) != other.get(path))
