"""Pins and the scale, and what they say about a path."""

import math

from campaign.rules.catacombs.actions import Pin, Scale
from campaign.rules.catacombs.events import BankSet, MapScaled, Pinned
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.events import Event
from campaign.rules.play import Decision
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene

LONGEST_MEASURE = 100


def measure(state: Catacombs, one: str, other: str) -> float | None:
    """Surface miles to the nearest hundredth, where the map has a scale and both pins."""
    start, end = state.places[one].pin, state.places[other].pin
    if not (start and end and state.miles_per_unit):
        return None
    miles = round(math.dist(start, end) * state.miles_per_unit, 2)
    return miles if miles <= LONGEST_MEASURE else None


def crosses_river(state: Catacombs, one: str, other: str) -> bool:
    return {state.places[one].bank, state.places[other].bank} == {"left", "right"}


def pin(scene: Scene[Catacombs], action: Pin) -> Decision:
    if action.remove:
        return Decision(action, [Pinned(action.place, None), BankSet(action.place, None)])
    events: list[Event] = [BankSet(action.place, action.bank)] if action.bank else []
    if action.x is not None and action.y is not None:
        events.append(Pinned(action.place, (action.x, action.y)))
    elif action.x is not None or action.y is not None or not events:
        raise Invalid("A pin needs both “x” and “y”, or else a bank alone.", "x" if action.x is None else "y")
    return Decision(action, events)


def scale(scene: Scene[Catacombs], action: Scale) -> Decision:
    return Decision(action, [MapScaled(action.miles / action.length)])
