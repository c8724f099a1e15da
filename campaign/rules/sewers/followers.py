"""Followers, of whom some have names and some are only a number."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated

from campaign.rules.actions import Action
from campaign.rules.events import Event
from campaign.rules.fields import CharacterRef, Name, about
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import counted
from campaign.rules.refusals import Invalid, did_you_mean
from campaign.rules.sewers.fields import Change, cards_called, things
from campaign.rules.sewers.state import Sewers

MOST_NAMED = 100


class Followers(Action, frozen=True, tag="followers"):
    """Gain or lose followers."""

    who: CharacterRef
    change: Change = 1
    names: Annotated[
        tuple[Name, ...], about("Their names", "That many are gained, or lost if the change is below 0.")
    ] = ()


class FollowersChanged(Event, frozen=True, tag="followers_changed.1"):
    who: str
    change: int
    names: tuple[str, ...] = ()

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.follower_names = character.followers_after(self.change, map(state.learn_card, self.names))
            character.followers = max(0, character.followers + self.change)


def change_followers(scene: Scene[Sewers], action: Followers) -> Decision:
    character = scene.state.characters[action.who]
    names = cards_called(scene.state, action.names, "names")
    change = (len(names) if action.change >= 0 else -len(names)) or action.change
    followers = max(0, character.followers + change)
    limit = scene.state.penalty(character.stench).max_followers
    if change > 0 and len(character.follower_names) + len(names) > MOST_NAMED:
        raise Invalid(f"A character has at most {MOST_NAMED} named followers.", "names")
    if change > 0 and limit is not None and followers > limit:
        most = f"at most {counted(limit, 'follower')}" if limit else "no followers"
        scene.object(f"With {counted(character.stench, 'stench marker')}, {scene.name(action.who)} can have {most}.")
    named = names if change >= 0 else names_leaving(scene, action.who, -change, names, "names")
    detail = {"followers": character.followers} | ({"named": list(named)} if named else {})
    changed = FollowersChanged(action.who, change, named)
    return Decision(Followers(action.who, change, names), [changed], {"followers": followers}, detail)


def names_leaving(scene: Scene[Sewers], who: str, number: int, picked: Iterable[str], field: str) -> tuple[str, ...]:
    """The names among that many who go. A name that is new to the card may be that of an unnamed follower."""
    character, picked = scene.state.characters[who], tuple(picked)
    strangers = Counter(picked) - Counter(character.follower_names)
    if strangers.total() > character.unnamed_followers:
        name = next(iter(strangers))
        another = "other " if name in character.follower_names else ""
        hint = "" if another else did_you_mean(name, character.follower_names)
        raise Invalid(f"{scene.name(who)} has no {another}follower called “{name}”.{hint}", field)
    gone = Counter(character.follower_names) - Counter(character.followers_after(-number, picked))
    return (*picked, *(gone - Counter(picked)).elements())


def tell_followers(play: Play[Followers], namer: Namer) -> str:
    had = play.detail.get("followers")
    change = play.action.change if had is None else play.result["followers"] - had
    if play.action.change and not change:
        return f"{namer.name(play.action.who)} had no followers to lose."
    did = f"{'gained' if change >= 0 else 'lost'} {some_followers(abs(change), play.detail.get('named', ()))}"
    left = play.result["followers"]
    has = counted(left, "follower") if "named" in play.detail else left
    return f"{namer.name(play.action.who)} {did}, and has {has if left else 'none'}."


def some_followers(number: int, named: Sequence[str]) -> str:
    unnamed = number - len(named)
    return things([*named, counted(unnamed, "other" if named else "follower")] if unnamed or not named else named)


RULES = (Rule(Followers, "Followers", change_followers, tell_followers, open_to="own"),)
EVENTS = (FollowersChanged,)
