"""Counters in the catacombs, where some burn with their owner's time: a lamp's oil, a day's rations."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, structs

from campaign.rules import counters
from campaign.rules.catacombs.state import Burns, Catacombs, Traveller
from campaign.rules.catacombs.tables import Minutes
from campaign.rules.events import Event
from campaign.rules.fields import about
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import duration, sentences
from campaign.rules.refusals import Invalid, did_you_mean

BURNING = {"underground": "Underground, like a lamp", "always": "Always, like food"}


class Count(counters.Count, frozen=True, tag="counter"):
    """Keep count of anything that a character has: gold, lamp oil, rations. It never goes below 0."""

    change: Annotated[int, Meta(ge=-1_000_000, le=1_000_000), about("Change", "Below 0 to take some away.")] = 1
    lasts: Annotated[Minutes | None, about("One lasts", "Only if it runs out with the game’s clock, such as 6 h.")] = (
        None
    )
    burns: Annotated[Burns | None, about("It is used up", wording=BURNING)] = None
    remove: Annotated[bool, about("Stop counting it")] = False


class CounterBurns(Event, frozen=True, tag="counter_burns.1"):
    who: str
    name: str
    lasts: int
    """0 for one that burns no longer."""
    burns: Burns = "underground"

    def apply(self, state: Catacombs) -> None:
        if traveller := state.character(self.who):
            traveller.make_last(traveller.counter_called(self.name), self.lasts, self.burns)


class CounterRemoved(Event, frozen=True, tag="counter_removed.1"):
    who: str
    name: str

    def apply(self, state: Catacombs) -> None:
        if traveller := state.character(self.who):
            name = traveller.counter_called(self.name)
            traveller.counters.pop(name, None)
            traveller.supplies.pop(name, None)


def count(scene: Scene[Catacombs], action: Count) -> Decision:
    who, traveller = action.who, scene.state.characters[action.who]
    name = traveller.counter_called(action.name)
    if action.remove:
        if name not in traveller.counters:
            hint = did_you_mean(name, traveller.counters)
            raise Invalid(f"{scene.name(who)} has no counter called “{name}”.{hint}", "name")
        return Decision(Count(who, name, remove=True), [CounterRemoved(who, name)], {"value": 0})
    counted = counters.count(scene, structs.replace(action, name=name))
    if action.lasts is None and action.burns is None:
        return counted
    known = traveller.supplies.get(name)
    lasts = known.lasts if known and action.lasts is None else action.lasts
    if lasts is None:
        raise Invalid("Say how long one lasts, such as 360 minutes or “6 h”.", "lasts")
    burns = action.burns or (known.burns if known else "underground")
    return counted._replace(
        action=Count(who, name, action.change, lasts, burns),
        events=[CounterBurns(who, name, lasts, burns), *counted.events],
    )


def tell_count(play: Play[Count], namer: Namer) -> str:
    action, who = play.action, namer.name(play.action.who)
    if action.remove:
        return f"{who} no longer keeps count of {action.name}."
    has = counters.tell_count(play, namer) if action.change else f"{who} has {play.result['value']} {action.name}."
    if action.lasts:
        return sentences(has, f"One lasts {duration(action.lasts)}{' underground' * (action.burns == 'underground')}.")
    return sentences(has, "Time does not use it up." * (action.lasts == 0))


def held(traveller: Traveller, name: str) -> str:
    """Such as “2 Lamp oil (10 h)”."""
    number, supply = traveller.counters.get(name), traveller.supplies.get(name)
    return f"{number or 'no'} {name}" + (f" ({duration(supply.left)})" if supply and supply.left else "")


def counter_changes(old: Traveller, new: Traveller) -> Iterator[tuple[str, str]]:
    for name in old.counters | new.counters:
        if (was := held(old, name)) != (now := held(new, name)):
            yield was, now


RULES = (Rule(Count, "Counter", count, tell_count, open_to="own"),)
EVENTS = (counters.CounterChanged, CounterBurns, CounterRemoved)
