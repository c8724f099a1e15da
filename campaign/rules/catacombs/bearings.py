"""Which real places the bearings of someone who is Lost point to, where the map can say."""

import math
from typing import NamedTuple

from campaign.rules.catacombs.entrances import End, end_at
from campaign.rules.catacombs.house.rows import SECRET
from campaign.rules.catacombs.state import Catacombs

OFFERED = 3


class WayOut(NamedTuple):
    end: End
    miles: float | None
    """None where the map has no scale."""
    very_nearest: bool = False


def ways_out(state: Catacombs, who: str) -> list[WayOut]:
    """The nearest entrances of the kinds that they found, from half-way along the trip that lost them.

    A Catacomb Dweller's begin with the very nearest, of any kind that a roll can find.
    """
    traveller = state.characters[who]
    if not (lost := traveller.lost) or not lost.exits:
        return []
    pins = [place.pin for each in (lost.origin, lost.goal) if (place := state.places.get(each or "")) and place.pin]
    if len(pins) < 2:
        return []
    here = [(one + other) / 2 for one, other in zip(*pins, strict=True)]
    hidden = state.hidden_from([who])
    pinned = {each: place.pin for each, place in state.places.items() if place.pin and each not in hidden}
    away = {place: math.dist(here, pin) for place, pin in pinned.items()}
    ends = [end_at(state, place, None) for place in away]
    ends += [End(named.place, named.kind, each) for each, named in state.entrances.items() if named.place in away]
    ends = [end for end in ends if end.kind != SECRET and not end.is_blocked(state)]
    ends.sort(key=lambda end: away[end.place])
    findable = (end for end in ends if state.house.entrance_table[end.kind].dc_to_know is not None)
    nearest = next(findable, None) if traveller.dweller is not None else None
    scale = state.miles_per_unit
    found = [end for end in ends if end == nearest or end.kind in lost.exits][:OFFERED]
    return [WayOut(end, scale and round(away[end.place] * scale, 2), end == nearest) for end in found]
