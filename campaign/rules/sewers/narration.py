"""Each action of the Sewers as a sentence, and the words for one that a correction has put in dispute."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from campaign.rules.game import Result
from campaign.rules.play import Namer, Play
from campaign.rules.prose import counted, listed, sentences
from campaign.rules.sewers import actions, tables
from campaign.rules.shared import Retire, tell_retire

OUTCOMES = {
    "won": "{} won the fight.",
    "lost": "{} lost the fight, and its card stays on the space.",
    "standoff": "It was a stand-off, and its card stays on the space.",
}


def things(objects: Iterable[str]) -> str:
    return listed(name if number == 1 else f"{name} ×{number}" for name, number in Counter(objects).items())


def evaders(kinds: Iterable[str]) -> str:
    return listed(f"{kind.title()}s" for kind in kinds)


def setup(play: Play[actions.Setup], namer: Namer) -> str:
    opening = "A new game began" if play.detail["new_game"] else "The board was set up"
    manholes = listed(f"{each['street']} (to {each['sewer']})" for each in play.result["manholes"])
    named = play.action.objects
    unnamed = tables.OPENING_PILE - len(named)
    pile = [*named, counted(unnamed, "face-down card")] if unnamed else named
    return f"{opening}, with manholes at {manholes}. The pile starts with {things(pile)}."


def setup_arithmetic(play: Play[actions.Setup], namer: Namer) -> list[tuple[str, str]]:
    rolls = enumerate(zip(play.action.dice, play.result["manholes"], strict=True), 1)
    return [(f"Manhole {number}, on a {face}", manhole["sewer"]) for number, (face, manhole) in rolls]


def character(play: Play[actions.Character], namer: Namer) -> str:
    action = play.action
    name = namer.name(play.introduced or action.name)
    carries = None if action.capacity is None else f"{name} can carry {counted(action.capacity, 'object')}."
    if play.introduced:
        played = ", played by the GM," if action.npc else ""
        return sentences(f"{name}{played} joined the game{f' at {action.at}' if action.at else ''}.", carries)
    npc = None if action.npc is None else f"{name} is {'' if action.npc else 'not '}played by the GM."
    return sentences(action.at and f"{name} was placed at {action.at}.", carries, npc) or f"{name} is unchanged."


def move(play: Play[actions.Move], namer: Namer) -> str:
    return f"{namer.name(play.action.who)} moved to {play.action.to}."


def climb(play: Play[actions.Climb], namer: Namer) -> str:
    way = "down" if play.result["board"] == "sewer" else "up"
    return f"{_there(play, namer, f'climbed {way}', 'from')}. Encounter {play.result['at']}."


def forced(play: Play[actions.Forced], namer: Namer) -> str:
    return f"{_there(play, namer, 'was forced', 'from')} to {play.result['at']}."


def marked(play: Play[actions.Stench]) -> int:
    """The markers gained or shed, which are never more than there were."""
    return int(play.result["stench"] - play.detail["stench"])


def stench(play: Play[actions.Stench], namer: Namer) -> str:
    change, markers = marked(play), play.result["stench"]
    if play.action.change and not change:
        return f"{namer.name(play.action.who)} had no stench to shed."
    did = f"{'gained' if change >= 0 else 'shed'} {counted(abs(change), 'stench marker')}"
    return sentences(
        f"{namer.name(play.action.who)} {did}, and has {markers or 'none'}.",
        effects(play.detail, play.result, play.detail.get("named", ())),
    )


def effects(was: Result, now: Result, named: Sequence[str] = ()) -> str:
    """What the table must do, or remember, when a character's stench goes from one standing to another."""
    followers = combat = evasion = None
    if now["discarded"]:
        followers = f"Discard {_followers(now['discarded'], named)}."
    elif (limit := now["max_followers"]) != was["max_followers"]:
        followers = "Any number of followers." if limit is None else f"At most {counted(limit, 'follower')}."
        followers = "No followers." if limit == 0 else followers
    if now["combat"] != was["combat"]:
        combat = f"Combat {now['combat']}, not psychic." if now["combat"] else "No combat penalty."
    if now["evaded_by"] != was["evaded_by"]:
        evasion = f"{evaders(now['evaded_by'])} evade." if now["evaded_by"] else "Nothing evades."
    return sentences(followers, combat, evasion)


def wash(play: Play[actions.Wash], namer: Namer) -> str:
    water, markers = play.action.water, play.detail["stench"]
    washed = f"{namer.name(play.action.who)} washed{f' in {water}' if water else ''}"
    if not markers:
        return f"{washed}, though already clean."
    return f"{washed} and shed {counted(markers, 'stench marker')}. No penalties remain."


def followers(play: Play[actions.Followers], namer: Namer) -> str:
    had = play.detail.get("followers")
    change = play.action.change if had is None else play.result["followers"] - had
    if play.action.change and not change:
        return f"{namer.name(play.action.who)} had no followers to lose."
    did = f"{'gained' if change >= 0 else 'lost'} {_followers(abs(change), play.detail.get('named', ()))}"
    left = play.result["followers"]
    has = counted(left, "follower") if "named" in play.detail else left
    return f"{namer.name(play.action.who)} {did}, and has {has if left else 'none'}."


def _followers(number: int, named: Sequence[str]) -> str:
    unnamed = number - len(named)
    return things([*named, counted(unnamed, "other" if named else "follower")] if unnamed or not named else named)


def turn(play: Play[actions.Turn], namer: Namer) -> str:
    climbs_to = play.detail.get("climbs_to")
    whose = namer.name(play.action.who or "")
    return sentences(f"{whose}’s turn began.", climbs_to and f"They may climb to {climbs_to} in place of moving.")


def count(play: Play[actions.Count], namer: Namer) -> str:
    who, counter, value = namer.name(play.action.who), play.action.name, play.result["value"]
    change = value - play.detail["value"]
    if play.action.change and not change:
        return f"{who} had no {counter} to lose."
    return f"{who} {'gained' if change >= 0 else 'lost'} {abs(change)} {counter}, and has {value or 'none'}."


def win(play: Play[actions.Win], namer: Namer) -> str:
    return f"{namer.name(play.action.who)} won the game."


def gain(play: Play[actions.Gain], namer: Namer) -> str:
    return f"{namer.name(play.action.who)} gained {things(play.action.objects)}."


def lose(play: Play[actions.Lose], namer: Namer) -> str:
    return sentences(f"{namer.name(play.action.who)} gave up {things(play.action.objects)}.", _overload(play, namer))


def drop(play: Play[actions.Drop], namer: Namer) -> str:
    objects = play.action.objects
    fate = _flushed(len(objects)) if play.result["flushed"] else "Nothing is flushed there."
    return sentences(f"{_there(play, namer, f'dropped {things(objects)}', 'at')}.", fate, _overload(play, namer))


def retire(play: Play[Retire], namer: Namer) -> str:
    objects, following = play.detail["objects"], play.detail.get("turn")
    return sentences(
        tell_retire(play, namer),
        _flushed(len(objects), things(objects)) if objects else None,
        following and f"{namer.name(following)}’s turn began.",
    )


def flush(play: Play[actions.Flush], namer: Namer) -> str:
    return _flushed(len(play.action.objects), things(play.action.objects))


def browse(play: Play[actions.Browse], namer: Namer) -> str:
    who, objects = play.action.who, things(play.action.objects)
    return (
        f"{namer.name(who)} looked through the pile and found {objects}." if who else f"The pile turned up {objects}."
    )


def take(play: Play[actions.Take], namer: Namer) -> str:
    moved = f" moved to {play.detail['at']} and" if play.detail["moved"] else ""
    return f"{namer.name(play.action.who)}{moved} took {things(play.action.objects)} from the pile."


def enemy(play: Play[actions.Enemy], namer: Namer) -> str:
    met, again = _there(play, namer, f"met {play.action.name}", "at"), play.detail["again"]
    if play.result["evaded"]:
        return f"{met}. It evades the stench{' again' if again else ''}, and its card stays on the space."
    combat = fighting_at(play.detail.get("strength"), play.result["combat"])
    if play.action.outcome:
        return sentences(f"{met}. {OUTCOMES[play.action.outcome].format(namer.name(play.action.who))}", combat)
    return sentences(f"{met}. Fight it{', and clear its card' if again else ''}.", combat)


def fighting_at(strength: int | None, penalty: int) -> str | None:
    """`strength` has the penalty in it."""
    if strength is None:
        return f"Combat {penalty}, not psychic." if penalty else None
    return (
        f"Strength {strength}: {strength - penalty}, less {-penalty} for the stench."
        if penalty
        else f"Strength {strength}."
    )


def _there(play: Play[Any], namer: Namer, did: str, preposition: str) -> str:
    name, at = namer.name(play.action.who), play.detail["at"]
    if play.detail["moved"]:
        return f"{name} moved to {at} and {did}"
    return f"{name} {did} {preposition} {at}" if at else f"{name} {did}"


def _overload(play: Play[Any], namer: Namer) -> str | None:
    if too_many := play.detail.get("overload"):
        return f"Without a {tables.MULE}, {namer.name(play.action.who)} must drop {counted(too_many, 'more object')}."
    return None


def _flushed(number: int, named: str = "") -> str:
    subject = named or ("It" if number == 1 else "They")
    return f"{subject} {'was' if number == 1 else 'were'} flushed to the pile."


def space_dispute(was: Result, now: Result) -> str:
    return f"It led to {was['at']}; it would now lead to {now['at']}."


def discard_dispute(was: Result, now: Result) -> str:
    return f"It cost {counted(was['discarded'], 'follower')}; it would now cost {now['discarded']}."


def flush_dispute(was: Result, now: Result) -> str:
    if was["flushed"]:
        return "Objects were flushed to the pile; none would be now."
    return "Nothing was flushed; objects would now go to the pile."


def evasion_dispute(was: Result, now: Result) -> str:
    return "The enemy evaded; it would now fight." if was["evaded"] else "The enemy fought; it would now evade."
