"""Whatever a table counts for a character, such as gold. A game subclasses the action, to say which there can be."""

from typing import Annotated, Any

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.events import Event
from campaign.rules.fields import CharacterRef, Name, about
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.refusals import Invalid
from campaign.rules.state import State


class Count(Action, frozen=True, tag="counter"):
    who: CharacterRef
    name: Annotated[Name, about("Counter")]
    change: int = 1


class CounterChanged(Event, frozen=True, tag="counter_changed.1"):
    who: str
    name: str
    change: int

    def apply(self, state: State) -> None:
        if character := state.character(self.who):
            character.count(character.counter_called(self.name), self.change)


def count(scene: Scene[Any], action: Count) -> Decision:
    counters = scene.state.characters[action.who].counters
    if action.name not in counters and len(counters) >= limits.COUNTERS:
        raise Invalid(f"A character can have at most {limits.COUNTERS} counters. Remove one first.", "name")
    had = counters.get(action.name, 0)
    changed = CounterChanged(action.who, action.name, action.change)
    return Decision(action, [changed], {"value": max(0, had + action.change)}, {"value": had})


def tell_count(play: Play[Any], namer: Namer) -> str:
    who, counter, value = namer.name(play.action.who), play.action.name, play.result["value"]
    change = value - play.detail["value"]
    if play.action.change and not change:
        return f"{who} had no {counter} to lose."
    return f"{who} {'gained' if change >= 0 else 'lost'} {abs(change)} {counter}, and has {value or 'none'}."
