"""Candles: a whole game in one file, which the product has never heard of."""

from typing import Annotated

from msgspec import Meta, structs

from campaign.rules.actions import Action
from campaign.rules.events import SHARED_EVENTS, Event
from campaign.rules.fields import CharacterRef, Name
from campaign.rules.game import Game, Rule
from campaign.rules.play import Decision
from campaign.rules.shared import SHARED_RULES
from campaign.rules.state import Character, State

CANDLES = 3


class Bearer(Character, kw_only=True):
    lit: int = 0


class Candles(State, kw_only=True):
    characters: dict[str, Bearer] = {}


class Join(Action, frozen=True, tag="character"):
    """Someone with candles."""

    name: Name


class Light(Action, frozen=True, tag="light"):
    """Light some candles."""

    who: CharacterRef
    candles: Annotated[int, Meta(ge=1, le=9)] = 1


class Joined(Event, frozen=True, tag="joined.1"):
    who: str
    name: str

    def apply(self, state):
        if self.who not in state.characters:
            state.characters[self.who] = Bearer()
            state.call(self.who, self.name)


class Lit(Event, frozen=True, tag="lit.1"):
    who: str
    candles: int

    def apply(self, state):
        if self.who in state.characters:
            state.characters[self.who].lit += self.candles


def join(scene, action):
    who, new = scene.find_or_introduce(action.name, "character")
    return Decision(action, [Joined(who, action.name)]) if new else Decision(structs.replace(action, name=who))


def light(scene, action):
    if scene.state.characters[action.who].lit + action.candles > CANDLES:
        scene.object(f"Nobody has more than {CANDLES} candles.")
    return Decision(action, [Lit(action.who, action.candles)])


def tell_join(play, namer):
    return f"{namer.name(play.introduced or play.action.name)} came in."


def tell_light(play, namer):
    return f"{namer.name(play.action.who)} lit {play.action.candles}."


def report(state):
    return {"characters": [{"name": state.name(who), "lit": each.lit} for who, each in state.characters.items()]}


GAME = Game(
    key="candles",
    title="Candles",
    blurb="Keep the dark back.",
    credit="Made up for these tests.",
    state=Candles,
    events=(*SHARED_EVENTS, Joined, Lit),
    rules=(Rule(Join, "Character", join, tell_join), Rule(Light, "Light", light, tell_light, "own"), *SHARED_RULES),
    report=report,
)
