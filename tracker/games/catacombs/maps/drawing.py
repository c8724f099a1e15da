"""Everything that is drawn on the map for one viewer, in the units of the pins. `y` grows downward."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.urls import reverse
from msgspec import Struct, structs

from campaign.rules.catacombs.state import Catacombs, Path, Status
from campaign.rules.catacombs.tables import Bank
from campaign.rules.catacombs.units import Unit, length
from campaign.rules.prose import listed
from campaign.viewer import Viewer
from tracker.games.catacombs.maps.imaging import SIZES
from tracker.games.catacombs.maps.models import SHEET_WIDTH, Picture
from tracker.games.catacombs.wear import count_of, most_trips, path_name, shared_status
from tracker.games.catacombs.whereabouts import (
    Group,
    LostGroup,
    Token,
    deciding_state,
    groups_of,
    lost_groups_of,
    tokens_of,
)
from tracker.play.inputs import labels_of
from tracker.play.rights import may_record

Point = tuple[float, float]
THINNEST, THICKEST = 1.5, 7
MOST_PATHS = 1000
"""More would only paint the picture over."""
MOST_IN_A_STILL = 300
ASTRAY = 45
"""How far from a pin a Lost group is shown when only one end of its trip is on the map."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Backdrop(Struct):
    box: Box
    sizes: list[tuple[int, str]]
    """The longer side in pixels, and the address, smallest first."""


class Place(Struct, omit_defaults=True):
    id: str
    name: str
    at: Point | None = None
    bank: Bank | None = None
    secret_entrance: bool = False
    gm_only: bool = False
    """The players know nothing of the place, or not that it is here."""
    tokens: list[Token] = []
    party: list[str] = []
    """Those who stand here, if this viewer may record their trip."""
    blocked: bool = False
    """One of its entrances is blocked."""


class PathLine(Struct, omit_defaults=True):
    ends: tuple[Point, Point]
    width: float
    status: Status
    words: str
    cross: Point | None = None
    """Half-way along, if it is blocked."""


class Stray(Struct):
    at: Point
    ends: list[Point]
    tokens: list[Token]
    words: str


class Sheet(Struct):
    box: Box
    backdrop: Backdrop | None
    miles_per_unit: float | None
    places: list[Place]
    paths: list[PathLine]
    strays: list[Stray]
    off_the_map: list[str]
    unit: Unit = "miles"
    paths_left_out: int = 0

    @property
    def hundred_units(self) -> str:
        return length(round(100 * (self.miles_per_unit or 0), 3), self.unit)

    @property
    def pinned(self) -> list[Place]:
        return [place for place in self.places if place.at]

    @property
    def still(self) -> "Sheet":
        """What there is room for in a drawing that cannot be zoomed: the places where someone stands come first."""
        places = sorted(self.pinned, key=lambda place: not place.tokens)[:MOST_IN_A_STILL]
        return structs.replace(self, places=places, paths=self.paths[-MOST_IN_A_STILL:])

    @property
    def unpinned(self) -> list[Place]:
        return [place for place in self.places if not place.at]


def sheet_of(viewer: Viewer, picture: Picture | None, walker: str | None) -> Sheet:
    """Paths are worn as they are for `walker`, or with none as for whoever has walked each most."""
    state = viewer.state_as(Catacombs)
    pins = {place: pin for place, each in state.places.items() if (pin := each.pin)}
    tokens = tokens_of(viewer).values()
    groups, lost_groups = groups_of(state, tokens), lost_groups_of(state, tokens)
    backdrop = _backdrop(viewer, picture) if picture else None
    strays = [_stray(state, group, pins) for group in lost_groups]
    off_the_map = [_lost_words(state, group) for group, stray in zip(lost_groups, strays, strict=True) if not stray]
    off_the_map += [f"{listed(t.name for t in g.tokens)}: {g.name}" for g in groups if g.place not in pins]
    walked = _walked(state, pins, walker)
    return Sheet(
        box=_around(backdrop.box if backdrop else Box(0, 0, SHEET_WIDTH, SHEET_WIDTH), pins),
        backdrop=backdrop,
        miles_per_unit=state.miles_per_unit,
        places=list(_places(viewer, groups)),
        paths=[_path_line(state, pins, walker, *each) for each in walked[-MOST_PATHS:]],
        strays=[stray for stray in strays if stray],
        off_the_map=off_the_map,
        paths_left_out=max(len(walked) - MOST_PATHS, 0),
        unit=state.house.unit,
    )


def _backdrop(viewer: Viewer, picture: Picture) -> Backdrop:
    longer, sizes = max(picture.width, picture.height), {}
    for size, side in SIZES.items():
        sizes[min(side, longer)] = reverse("map-image", args=[viewer.campaign.slug, picture.key, size])
    return Backdrop(Box(picture.left, picture.top, picture.span, picture.depth), sorted(sizes.items()))


def _around(box: Box, pins: Mapping[str, Point]) -> Box:
    xs, ys = zip((box.left, box.top), (box.left + box.width, box.top + box.height), *pins.values(), strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def _places(viewer: Viewer, groups: list[Group]) -> Iterator[Place]:
    state = viewer.state_as(Catacombs)
    public = deciding_state(viewer)
    barred = {place for place, _ in state.blocked_entrances}
    standing = {group.place: group for group in groups}
    for place, name in labels_of(state, state.places).items():
        each, known, here = state.places[place], public.places.get(place), standing.get(place)
        yield Place(
            id=place,
            name=name,
            at=each.pin,
            bank=each.bank,
            secret_entrance=each.entrance == "secret",
            gm_only=known is None or known.pin != each.pin,
            tokens=here.tokens if here else [],
            party=here.who if here and may_record(viewer, "trip", here.who) else [],
            blocked=place in barred,
        )


def _walked(state: Catacombs, pins: Mapping[str, Point], walker: str | None) -> list[tuple[Path, int]]:
    """In the order of drawing: the most walked lie on top, and the blocked on top of those."""
    walked = dict.fromkeys(sorted(state.blocked), 0) | state.characters[walker].trips if walker else most_trips(state)
    pinned = ((path, trips) for path, trips in walked.items() if path[0] in pins and path[1] in pins)
    return sorted(pinned, key=lambda each: (each[0] in state.blocked, each[1]))


def _path_line(state: Catacombs, pins: Mapping[str, Point], walker: str | None, path: Path, trips: int) -> PathLine:
    if walker:
        status, words = state.wear(walker, path).status, count_of(state, walker, path).words
    else:
        status, words = shared_status(state, path, trips), f"The highest count is {trips:,}"
    width = round(THINNEST + (THICKEST - THINNEST) * min(trips / state.rulings.trips_to_wear, 1), 1)
    (x1, y1), (x2, y2) = ends = pins[path[0]], pins[path[1]]
    cross = ((x1 + x2) / 2, (y1 + y2) / 2) if path in state.blocked else None
    return PathLine(ends, width, status, f"{path_name(state, path)}{', blocked' * bool(cross)}. {words}", cross)


def _stray(state: Catacombs, group: LostGroup, pins: Mapping[str, Point]) -> Stray | None:
    ends = [pins[end] for end in dict.fromkeys((group.lost.origin, group.lost.goal)) if end and end in pins]
    if not ends:
        return None
    (x1, y1), (x2, y2) = ends[0], ends[-1]
    at = ((x1 + x2) / 2, (y1 + y2) / 2) if len(ends) == 2 else (x1 + ASTRAY, y1 + ASTRAY)
    return Stray(at, ends, group.tokens, _lost_words(state, group))


def _lost_words(state: Catacombs, group: LostGroup) -> str:
    origin, heading = group.lost.origin, state.name(group.lost.goal)
    way = f"between {state.name(origin)} and {heading}" if origin else f"on the way to {heading}"
    return f"{group.names}: Lost, somewhere {way}"
