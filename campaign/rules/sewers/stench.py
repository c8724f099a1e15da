"""Stench markers, their penalties, and washing them off."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import structs

from campaign.rules.actions import Action
from campaign.rules.events import Event
from campaign.rules.fields import CharacterRef, Name, about
from campaign.rules.game import Result, Rule
from campaign.rules.names import fold_name
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import counted, listed, sentences
from campaign.rules.refusals import Invalid
from campaign.rules.sewers import tables
from campaign.rules.sewers.fields import Change, cards_called
from campaign.rules.sewers.followers import FollowersChanged, names_leaving, some_followers
from campaign.rules.sewers.state import Sewers

_FOUL_WATERS = {fold_name(name): name for name in (tables.EXHAUST, tables.WHARF)}


def stench_report(state: Sewers, markers: int) -> dict[str, Any]:
    """That many markers and their penalties, as results and the report give them."""
    penalty = state.penalty(markers)
    return {"stench": markers, **penalty._asdict(), "evaded_by": list(penalty.evaded_by)}


def evaders(kinds: Iterable[str]) -> str:
    return listed(f"{kind.title()}s" for kind in kinds)


def effects(was: Result, now: Result, named: Sequence[str] = ()) -> str:
    """What the table must do, or remember, when a character's stench goes from one report to another."""
    followers = combat = evasion = None
    if now["discarded"]:
        followers = f"Discard {some_followers(now['discarded'], named)}."
    elif (limit := now["max_followers"]) != was["max_followers"]:
        followers = "Any number of followers." if limit is None else f"At most {counted(limit, 'follower')}."
        followers = "No followers." if limit == 0 else followers
    if now["combat"] != was["combat"]:
        combat = f"Combat {now['combat']}, not psychic." if now["combat"] else "No combat penalty."
    if now["evaded_by"] != was["evaded_by"]:
        evasion = f"{evaders(now['evaded_by'])} evade." if now["evaded_by"] else "Nothing evades."
    return sentences(followers, combat, evasion)


class Stench(Action, frozen=True, tag="stench"):
    """Add or remove stench markers. Followers over the new limit are discarded."""

    who: CharacterRef
    change: Change = 1
    discard: Annotated[
        tuple[Name, ...], about("Followers who go", "Otherwise the unnamed go first, then the latest gained.")
    ] = ()


class StenchChanged(Event, frozen=True, tag="stench_changed.1"):
    who: str
    change: int

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.stench = max(0, character.stench + self.change)
            character.most_stench = max(character.most_stench, character.stench)


def after_change(state: Sewers, who: str, change: int) -> dict[str, Any]:
    character = state.characters[who]
    markers = max(0, character.stench + change)
    limit = state.penalty(markers).max_followers
    discarded = max(0, character.followers - limit) if change and limit is not None else 0
    return stench_report(state, markers) | {"discarded": discarded}


def change_stench(scene: Scene[Sewers], action: Stench) -> Decision:
    if not action.change:
        raise Invalid("A change of 0 adds no marker and takes none away.", "change")
    result = after_change(scene.state, action.who, action.change)
    detail = stench_report(scene.state, scene.state.characters[action.who].stench)
    decided: list[Event] = [StenchChanged(action.who, action.change)]
    picked, discarded = cards_called(scene.state, action.discard, "discard"), result["discarded"]
    if len(picked) > discarded:
        cost = counted(discarded, "follower") if discarded else "no follower"
        raise Invalid(f"It costs {scene.name(action.who)} {cost}, and this names {len(picked)}.", "discard")
    if discarded:
        named = names_leaving(scene, action.who, discarded, picked, "discard")
        decided.append(FollowersChanged(action.who, -discarded, named))
        detail |= {"named": list(named)} if named else {}
    return Decision(structs.replace(action, discard=picked), decided, result, detail)


def markers_changed(play: Play[Stench]) -> int:
    """The markers gained or shed, which are never more than there were."""
    return int(play.result["stench"] - play.detail["stench"])


def tell_stench(play: Play[Stench], namer: Namer) -> str:
    change, markers = markers_changed(play), play.result["stench"]
    if play.action.change and not change:
        return f"{namer.name(play.action.who)} had no stench to shed."
    did = f"{'gained' if change >= 0 else 'shed'} {counted(abs(change), 'stench marker')}"
    return sentences(
        f"{namer.name(play.action.who)} {did}, and has {markers or 'none'}.",
        effects(play.detail, play.result, play.detail.get("named", ())),
    )


def discard_dispute(was: Result, now: Result) -> str:
    return f"It cost {counted(was['discarded'], 'follower')}; it would now cost {now['discarded']}."


class Wash(Action, frozen=True, tag="wash"):
    """Crossing water takes every marker away."""

    who: CharacterRef
    water: Annotated[Name | None, about("The water", "A river, an ocean or the like.")] = None


class Washed(Event, frozen=True, tag="washed.1"):
    who: str

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.stench = 0


def rule_against_washing(water: str) -> str | None:
    foul = _FOUL_WATERS.get(fold_name(water).removeprefix("the "))
    return foul and f"The {foul} does not count as water, and washes nobody."


def wash(scene: Scene[Sewers], action: Wash) -> Decision:
    if rule := rule_against_washing(action.water or ""):
        scene.object(rule)
    result = stench_report(scene.state, 0) | {"discarded": 0}
    return Decision(action, [Washed(action.who)], result, {"stench": scene.state.characters[action.who].stench})


def tell_wash(play: Play[Wash], namer: Namer) -> str:
    water, markers = play.action.water, play.detail["stench"]
    washed = f"{namer.name(play.action.who)} washed{f' in {water}' if water else ''}"
    if not markers:
        return f"{washed}, though already clean."
    return f"{washed} and shed {counted(markers, 'stench marker')}. No penalties remain."


RULES = (
    Rule(
        Stench,
        "Stench",
        change_stench,
        tell_stench,
        open_to="own",
        decisive=("discarded",),
        dispute=discard_dispute,
    ),
    Rule(Wash, "Wash", wash, tell_wash, open_to="own"),
)
EVENTS = (StenchChanged, Washed)
