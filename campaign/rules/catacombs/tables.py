"""The words and figures that every city shares, and the rulings that a GM can change."""

from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct

from campaign.rules.catacombs.house import tables
from campaign.rules.catacombs.house.presets import ISARN
from campaign.rules.fields import about, row_of

RouteName = Annotated[str, row_of("routes", *ISARN.route_table)]
EntranceKind = Annotated[str, row_of("kinds", *ISARN.entrance_table)]
EndName = Annotated[str, row_of("ends", *ISARN.entrance_table)]
"""A kind of entrance, or one that has a name."""
Skill = Annotated[str, row_of("skills", *ISARN.skill_values)]
Closeness = tables.Closeness
Pace = Literal["walk", "hustle"]
Bank = Literal["left", "right"]

LOST = "Lost"
AN_EXIT = "an exit"
"""Where a trip from Lost goes when it makes for an exit that is no place yet."""

SPEEDS = [Fraction(1, 8), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4)]
ROWS_NEARER = tables.ROWS_NEARER
AID_BONUS = 2
UNTRAINED_ENGINEERING_DC = 10
HUSTLE_MINUTES = 60
MARCH_MINUTES = 8 * 60

Trips = Annotated[int, Meta(ge=1, le=1000)]


class Rulings(Struct, frozen=True):
    ends: Annotated[
        Literal["both", "harder"], about("Ends that add to the DC", "The entrance and the exit, or the harder alone.")
    ] = "both"
    miles: Annotated[
        Literal["down", "up"], about("Miles are rounded", "For the DC. Time uses the exact figure.", table="distance")
    ] = "down"
    speed_steps: Annotated[
        Literal["one", "each"],
        about(
            "Beating the DC speeds a trip up",
            "A step at a time: from an eighth of walking speed to a quarter, a half, and three quarters.",
            wording={"one": "once, at 5 over", "each": "for every 5 over"},
            table="faster_by",
        ),
    ] = "one"
    credit: Annotated[
        Literal["travellers", "navigator"], about("An arrival counts for", "Everyone on the trip, or whoever led it.")
    ] = "travellers"
    trips_to_wear: Annotated[Trips, about("Trips to wear a path in", "Make it 20 if you count round trips.")] = 10
    trips_to_relearn: Annotated[Trips, about("Trips to relearn a path", "Owed once the tunnels have changed.")] = 3
