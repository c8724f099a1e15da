"""The drawing of places and paths. It shows the dozen or so that matter most, so that it stays legible."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import inf
from typing import NamedTuple

from campaign.exchange.recaps import Recap
from campaign.rules.catacombs.entrances import way_into
from campaign.rules.catacombs.navigation import Trip
from campaign.rules.catacombs.state import Catacombs, Path
from campaign.rules.catacombs.tables import LOST, SECRET
from campaign.rules.recaps import plays_of
from tracker.games.catacombs.wear import most_trips, path_name, shared_status
from tracker.games.catacombs.whereabouts import Group, LostGroup, Token

Point = tuple[float, float]

WIDTH = 324
# The room that one place needs for its tokens, its mark and two lines of name.
ROOM_X, ROOM_Y = 104, 70
LEFT, RIGHT, DEPTH = ROOM_X / 2, WIDTH - ROOM_X / 2, 4 * ROOM_Y

# From the middle outward, and staggered so that few paths run through a third place.
SPOTS: list[Point] = [
    (162, 0), (56, -76), (268, -72), (266, 78), (58, 74), (162, -112), (162, 114),
    (52, -2), (272, 4), (56, -156), (270, -152), (268, 158), (54, 154),
]  # fmt: skip
SKETCHED: list[Point] = [
    (52, 30),
    (162, 62),
    (272, 30),
    (272, 112),
    (162, 144),
    (52, 112),
    (52, 194),
    (162, 226),
    (272, 194),
]
"""To and fro, as a field is ploughed."""
NUDGES = sorted(product(range(-216, 217, 18), range(-280, 281, 20)), key=lambda step: step[0] ** 2 + step[1] ** 2)


def lay_out(places: Sequence[str], pins: Mapping[str, Point]) -> dict[str, Point]:
    """As near to the map's own layout as leaves every name legible, where there are pins."""
    if len(pins) < 2:
        return dict(zip(places, SPOTS, strict=False))
    wishes = dict(_fitted(pins))
    spots: dict[str, Point] = {}
    for place in sorted(places, key=lambda place: place not in wishes):
        spots[place] = nearest_free(wishes.get(place, (WIDTH / 2, DEPTH)), list(spots.values()))
    return spots


def _fitted(pins: Mapping[str, Point]) -> Iterator[tuple[str, Point]]:
    xs, ys = zip(*pins.values(), strict=True)
    across, down = max(xs) - min(xs), max(ys) - min(ys)
    depth = min(DEPTH, ROOM_Y * len(pins) / 2)
    # Each axis is stretched to fill the frame, but not so far that places in a row would seem scattered.
    across, down = max(across, down / 2) or 1, max(down, across / 2) or 1
    for place, (x, y) in pins.items():
        yield place, (WIDTH / 2 + (x - (min(xs) + max(xs)) / 2) / across * (RIGHT - LEFT), (y - min(ys)) / down * depth)


def nearest_free(wish: Point, taken: Sequence[Point], room: Point = (ROOM_X, ROOM_Y), top: float = -inf) -> Point:
    for step_x, step_y in NUDGES:
        x, y = wish[0] + step_x, wish[1] + step_y
        is_inside = LEFT - 1 <= x <= RIGHT + 1 and y >= top
        if is_inside and all(abs(x - a) >= room[0] or abs(y - b) >= room[1] for a, b in taken):
            return x, y
    return wish[0], max(y for _, y in taken) + ROOM_Y


MOST_TOKENS = 5
TOKEN_PITCH = 19
LINE_LENGTH = 15
ABOVE, BELOW = 40, 46
THINNEST, THICKEST = 1.25, 6
BEND = 0.14
BESIDE = 15
MOST_BLOCKS = 5
ROOM_FOR_THE_LOST = 76, 46
UNKNOWN = Token("", "", "?", "lost")


class Stop(NamedTuple):
    """A place, or with no id a Lost group."""

    id: str | None
    x: str
    y: str
    kind: str
    name: str
    first_line: str
    second_line: str
    tokens: list[tuple[str, Token]]


class Tunnel(NamedTuple):
    curve: str
    width: str
    status: str
    id: str = ""


class Drawing(NamedTuple):
    height: str
    stops: list[Stop]
    tunnels: list[Tunnel]
    left_out: int
    pinned: bool
    width: str = str(WIDTH)
    crosses: Sequence[tuple[str, str]] = ()
    blocked: Sequence[str] = ()
    """In words, whether or not it is drawn."""


def draw(
    state: Catacombs, groups: Sequence[Group], lost_groups: Sequence[LostGroup], today: Catacombs | None = None
) -> Drawing | None:
    """The past is drawn on the layout that its reader has `today`, so that no place moves as it is replayed."""
    if not state.places:
        return None
    walked = most_trips(state)
    here = {group.place: group.tokens for group in groups if group.place}
    ends = {end for group in lost_groups for end in (group.lost.origin, group.lost.goal)}
    places = _worth_drawing(state, walked, {*here, *ends})
    framed = _worth_drawing(today, most_trips(today), set()) if today else places
    pins = {place: pin for place in framed if (pin := (today or state).places[place].pin)}
    frame = lay_out(framed, pins)
    top = min((y for _, y in frame.values()), default=0) - ABOVE
    frame = {place: (x, y - top) for place, (x, y) in frame.items()}
    for place in places:
        if place not in frame and (place in here or place in ends or len(places) == len(state.places)):
            frame[place] = nearest_free((WIDTH / 2, DEPTH), list(frame.values()), top=ABOVE)
    spots = {place: spot for place, spot in frame.items() if place in state.places}
    places, strays = [place for place in state.places if place in spots], _stray(lost_groups, spots)

    stops = [
        _stop(p, spots[p], "secret" * (state.places[p].entrance == SECRET), state.name(p), here.get(p, []))
        for p in places
    ]
    tunnels = [
        _tunnel(state, path, trips, spots[path[0]], spots[path[1]])
        for path, trips in walked.items()
        if path[0] in spots and path[1] in spots
    ]
    for group, spot in zip(lost_groups, strays, strict=True):
        stops.append(_stop(None, spot, "lost", "", [UNKNOWN, *group.tokens]))
        ways = (spots[end] for end in (group.lost.origin, group.lost.goal) if end in spots)
        tunnels += [Tunnel(_curve(spot, end), str(THINNEST), "lost") for end in ways]
    height = max(y for _, y in [*frame.values(), *strays]) + BELOW
    left_out, crosses = len(state.places) - len(places), _crosses(state, spots)
    # In a replay each path stands alone, to be seen thickening.
    tunnels = sorted(tunnels, key=lambda tunnel: tunnel.width) if today else _joined(tunnels)
    return Drawing(f"{height:.0f}", stops, tunnels, left_out, len(pins) > 1, crosses=crosses, blocked=_blocked(state))


def sketch(recap: Recap) -> Drawing | None:
    """One night's trips, with the places in the order that they were reached. A "?" stands for being Lost."""
    state, legs = recap.viewer.now.state_as(Catacombs), Counter[tuple[str, str]]()
    for trip in plays_of(recap.plays, Trip):
        start, end = state.canonical(str(trip.action.origin)), state.canonical(trip.introduced or trip.action.to)
        if trip.result["outcome"] != "turned_back":
            end = LOST if trip.result["outcome"] == "lost" else end
            if start != end and all(each == LOST or each in state.places for each in (start, end)):
                legs[(end, start) if (end, start) in legs else (start, end)] += 1
    reached = [*dict.fromkeys(end for leg in legs for end in leg)]
    if not reached:
        return None
    spots = dict(zip(reached, SKETCHED if len(reached) > 2 else SKETCHED[:3:2], strict=False))
    stops = [
        _stop(None, spot, "lost", "", [UNKNOWN]) if each == LOST else _stop(each, spot, "", state.name(each), [])
        for each, spot in spots.items()
    ]
    tunnels = [
        Tunnel(
            _curve(spots[one], spots[other]),
            f"{min(1 + trips, THICKEST)}",
            "lost" if LOST in (one, other) else "walked",
        )
        for (one, other), trips in legs.items()
        if one in spots and other in spots
    ]
    height = max(y for _, y in spots.values()) + BELOW
    return Drawing(f"{height:.0f}", stops, _joined(tunnels), len(reached) - len(spots), pinned=False)


def _crosses(state: Catacombs, spots: Mapping[str, Point]) -> list[tuple[str, str]]:
    """Half-way along each blocked path, and beside each place that has a blocked entrance."""
    marks = [
        _bend(spots[one], spots[other], BEND / 2) for one, other in state.blocked if one in spots and other in spots
    ]
    marks += [(spots[place][0] + BESIDE, spots[place][1]) for place, _ in state.blocked_entrances if place in spots]
    return sorted({(f"{x / WIDTH:.1%}", f"{y:.0f}") for x, y in marks})


def _blocked(state: Catacombs) -> list[str]:
    ways = [path_name(state, path) for path in state.blocked]
    ways = sorted(ways + [way_into(place, way, state.name) for place, way in state.blocked_entrances])
    return ways if len(ways) <= MOST_BLOCKS else [*ways[: MOST_BLOCKS - 1], f"{len(ways) - MOST_BLOCKS + 1} more"]


def _worth_drawing(state: Catacombs, walked: Mapping[Path, int], in_play: set[str | None]) -> list[str]:
    traffic = Counter[str]()
    for path, trips in walked.items():
        for end in path:
            traffic[end] += trips
    chosen = set(sorted(state.places, key=lambda place: (place not in in_play, -traffic[place]))[: len(SPOTS)])
    return [place for place in state.places if place in chosen]


def _stray(lost_groups: Sequence[LostGroup], spots: Mapping[str, Point]) -> list[Point]:
    """A spot for each Lost group: between where it left and where it was heading, or as near as there is room."""
    strays: list[Point] = []
    for group in lost_groups:
        ends = [spots[end] for end in (group.lost.origin, group.lost.goal) if end and end in spots] or [SPOTS[0]]
        between = sum(x for x, _ in ends) / len(ends), sum(y for _, y in ends) / len(ends)
        strays.append(nearest_free(between, [*spots.values(), *strays], ROOM_FOR_THE_LOST, top=ABOVE))
    return strays


def _stop(place: str | None, spot: Point, kind: str, name: str, here: Sequence[Token]) -> Stop:
    if len(here) > MOST_TOKENS:
        here = [*here[: MOST_TOKENS - 1], Token("", "", f"+{len(here) - MOST_TOKENS + 1}", "more")]
    tokens = [(f"{(number - (len(here) - 1) / 2) * TOKEN_PITCH:g}", token) for number, token in enumerate(here)]
    return Stop(place, f"{spot[0] / WIDTH:.1%}", f"{spot[1]:.0f}", kind, name, *_wrapped(name), tokens)


def _wrapped(name: str) -> tuple[str, str]:
    length = LINE_LENGTH // 2 if name and unicodedata.east_asian_width(name[0]) == "W" else LINE_LENGTH
    if len(name) <= length:
        return name, ""
    first = name[: length + 1].rpartition(" ")[0] or name[:length]
    rest = name[len(first) :].strip()
    if len(rest) <= length:
        return first, rest
    # Long names tend to begin alike, so it is the middle that goes.
    return first, f"…{rest[-length:].partition(' ')[2] or rest[1 - length :]}"


def _tunnel(state: Catacombs, path: Path, trips: int, start: Point, end: Point) -> Tunnel:
    worn = min(trips / state.rulings.trips_to_wear, 1)
    status = "blocked" if path in state.blocked else shared_status(state, path, trips)
    return Tunnel(_curve(start, end), f"{THINNEST + worn * (THICKEST - THINNEST):.1f}", status, "-".join(path))


def _joined(tunnels: Sequence[Tunnel]) -> list[Tunnel]:
    """One SVG path for all that look alike, the faintest underneath."""
    curves: dict[tuple[str, str], list[str]] = {}
    for curve, width, status, _ in tunnels:
        curves.setdefault((width, status), []).append(curve)
    return [Tunnel("".join(curves[look]), *look) for look in sorted(curves)]


def _bend(start: Point, end: Point, by: float) -> Point:
    (x1, y1), (x2, y2) = sorted((start, end))
    return (x1 + x2) / 2 + (y2 - y1) * by, (y1 + y2) / 2 - (x2 - x1) * by


def _curve(start: Point, end: Point) -> str:
    (x1, y1), (x2, y2) = sorted((start, end))
    x, y = _bend(start, end, BEND)
    return f"M{x1:.0f} {y1:.0f}Q{x:.0f} {y:.0f} {x2:.0f} {y2:.0f}"
