"""The record is kept in miles and feet. Kilometres and metres are converted as they come in and go out."""

import re
from itertools import accumulate
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from campaign.rules.play import Play
from campaign.rules.prose import counted
from campaign.rules.refusals import Invalid

Unit = Literal["miles", "km"]

KM_IN_A_MILE = 1.609344
METRES_IN_A_FOOT = 0.3048
FEET_IN_A_MILE = 5280

_DICE = re.compile(r"([1-9]\d?)d([1-9]\d{0,2})(?:[x×*]([1-9]\d{0,3}))?(ft|feet|m|metres|meters)?", re.ASCII)


def miles_from(km: float) -> float:
    return round(km / KM_IN_A_MILE, 12)


def feet_from(metres: float) -> int:
    return round(metres / METRES_IN_A_FOOT)


def in_unit(miles: float, unit: Unit) -> float:
    """Rounded enough that 4 km comes back as 4, and not as a hair under, which would be a point of DC."""
    return round(miles * KM_IN_A_MILE, 9) if unit == "km" else miles


def length(miles: float, unit: Unit) -> str:
    return f"{round(in_unit(miles, unit), 2):,g} km" if unit == "km" else counted(round(miles, 6), "mile")


def short_length(feet: int, unit: Unit) -> str:
    return f"{round(feet * METRES_IN_A_FOOT):,} m" if unit == "km" else f"{feet:,} ft"


class Distance(NamedTuple):
    dice: int
    feet: int
    sides: int = 6

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}x{self.feet}"

    @property
    def average(self) -> int:
        return self.dice * self.feet * (self.sides + 1) // 2

    def in_words(self, unit: Unit) -> str:
        return f"{self.dice}d{self.sides}x{short_length(self.feet, unit).replace(',', '')}"

    def throws(self) -> dict[int, int]:
        """In how many ways the dice can give each number of feet."""
        ways, sides = [1], self.sides
        for _ in range(self.dice):
            running = [0] * sides + [*accumulate(ways + [0] * (sides - 1))]
            ways = [high - low for low, high in zip(running, running[sides:], strict=False)]
        return {pips * self.feet: count for pips, count in enumerate(ways, self.dice)}


def read_distance(text: str) -> Distance | None:
    """From "2d6x500", in feet, or "2d6 x 150 m". None if it is no such thing."""
    if not (match := _DICE.fullmatch("".join(text.lower().replace(",", "").split()))):
        return None
    each = int(match[3] or 1)
    return Distance(int(match[1]), feet_from(each) if (match[4] or "").startswith("m") else each, int(match[2]))


Miles = Annotated[float, Meta(ge=0, le=100)]
Kilometres = Annotated[float, Meta(ge=0, le=160.9344)]


def miles_given(miles: float | None, km: float | None) -> float | None:
    if km is not None and miles is not None:
        raise Invalid("Give the distance one way only, not both miles and km.", "km")
    return miles if km is None else miles_from(km)


def unit_of(play: Play[Any]) -> Unit:
    return "km" if play.detail.get("unit") == "km" else "miles"
