"""Where each place goes in the drawing. The units are the pixels of the narrowest phone, and wider screens stretch it.

Places take their spots in the order in which they were named, so a new place or another trip moves none of the others.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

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


def nearest_free(wish: Point, taken: Sequence[Point], room: Point = (ROOM_X, ROOM_Y)) -> Point:
    for step_x, step_y in NUDGES:
        x, y = wish[0] + step_x, wish[1] + step_y
        if LEFT - 1 <= x <= RIGHT + 1 and all(abs(x - a) >= room[0] or abs(y - b) >= room[1] for a, b in taken):
            return x, y
    return wish[0], max(y for _, y in taken) + ROOM_Y
