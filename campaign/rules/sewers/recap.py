"""A session in the Sewers, summed up: the climbs, what was flushed and looted, and the stench."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from campaign.rules.play import Namer, Play
from campaign.rules.prose import counted, listed
from campaign.rules.recaps import Evening, Figure, Plays, Recapping, Section, plays_of, times
from campaign.rules.sewers.enemies import Enemy
from campaign.rules.sewers.fields import things
from campaign.rules.sewers.moves import Climb, Forced
from campaign.rules.sewers.pile import Drop, Flush, Take
from campaign.rules.sewers.setup import Setup
from campaign.rules.sewers.state import Sewers
from campaign.rules.sewers.stench import Stench, Wash, marked
from campaign.rules.sewers.turns import Turn, Win, tell_tale
from campaign.rules.shared import Retire
from campaign.rules.timing import Timing

FOUGHT = {"won": "beat", "lost": "lost to", "standoff": "held off"}


def figures(plays: Plays, timings: Sequence[Timing]) -> Iterator[Figure]:
    counts = {
        "Turns": len(plays_of(plays, Turn)) + sum("turn" in play.detail for play in plays_of(plays, Retire)),
        "Climbs": len(plays_of(plays, Climb)),
        "Objects flushed": len(_flushed(plays)),
        "Stench gained": sum(max(0, play.action.change) for play in plays_of(plays, Stench)),
    }
    return (Figure(label, f"{count:,}") for label, count in counts.items() if count)


def sections(evening: Evening[Sewers]) -> Iterator[Section]:
    for number, tale in evening.after.tales.items():
        if tale.winner and tale != evening.before.tales.get(number):
            yield Section(f"The end of game {number}", list(tell_tale(tale, evening.namer)))
    yield Section("Climbs", list(_climbs(evening)))
    yield Section("Fights", list(_fights(evening)))
    yield Section("The pile", list(_pile(evening)))
    yield Section("Stench", list(_stench(evening)))


def is_milestone(play: Play[Any]) -> bool:
    if isinstance(play.action, Stench):
        return len(play.result["evaded_by"]) > len(play.detail["evaded_by"])
    return isinstance(play.action, Setup | Win)


def part(state: Sewers, namer: Namer) -> str:
    return f"Turn {state.turns}: {namer.name(state.turn)}" if state.turn else ""


def pile_size(state: Sewers) -> int:
    return sum(state.pile.values()) + state.face_down


def _flushed(plays: Plays) -> list[str]:
    objects: list[str] = []
    for play in plays:
        if isinstance(play.action, Flush) or (isinstance(play.action, Drop) and play.result["flushed"]):
            objects += play.action.objects
        elif isinstance(play.action, Retire):
            objects += play.detail["objects"]
    return objects


def _climbs(evening: Evening[Sewers]) -> Iterator[str]:
    deeds: dict[str, Counter[str]] = defaultdict(Counter)
    for play in evening.plays:
        if isinstance(play.action, Climb):
            way = "down" if play.result["board"] == "sewer" else "up"
            deeds[play.action.who][f"climbed {way} to {play.result['at']}"] += 1
        elif isinstance(play.action, Forced):
            deeds[play.action.who][f"was forced to {play.result['at']}"] += 1
    for who, done in deeds.items():
        yield f"{evening.namer.name(who)} {listed(deed + times(number) for deed, number in done.items())}."


def _fights(evening: Evening[Sewers]) -> Iterator[str]:
    foes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for play in plays_of(evening.plays, Enemy):
        if play.action.outcome:
            foes[play.action.who][FOUGHT[play.action.outcome]].append(play.action.name)
    for who, fought in foes.items():
        yield f"{evening.namer.name(who)} {'; '.join(f'{how} {things(names)}' for how, names in fought.items())}."


def _pile(evening: Evening[Sewers]) -> Iterator[str]:
    setups = plays_of(evening.plays, Setup)
    if setups:
        yield f"The board was set up{times(len(setups))}, with a fresh pile."
    if flushed := _flushed(evening.plays):
        yield f"The drains carried off {things(flushed)}."
    loot: dict[str, list[str]] = defaultdict(list)
    for take in plays_of(evening.plays, Take):
        loot[take.action.who] += take.action.objects
    for who, objects in loot.items():
        yield f"{evening.namer.name(who)} took {things(objects)}."
    if setups or flushed or loot:
        yield f"The session leaves {counted(pile_size(evening.after), 'card')} in the pile."


def _stench(evening: Evening[Sewers]) -> Iterator[str]:
    for who, character in evening.after.characters.items():
        own = [play for play in evening.plays if _is_about(evening.after, play, who)]
        changes = plays_of(own, Stench)
        gained = sum(max(0, play.action.change) for play in changes)
        shed = sum(max(0, -marked(play)) for play in changes)
        discarded = sum(play.result["discarded"] for play in changes)
        washes, evaders = plays_of(own, Wash), [play for play in plays_of(own, Enemy) if play.result["evaded"]]
        deeds = [
            gained and f"gained {counted(gained, 'marker')}",
            shed and f"shed {counted(shed, 'marker')}",
            discarded and f"lost {counted(discarded, 'follower')} to the smell",
            evaders and f"was evaded by {things(play.action.name for play in evaders)}",
            washes and f"washed{times(len(washes))}",
        ]
        if done := [str(deed) for deed in deeds if deed]:
            ending = f"with {counted(character.stench, 'marker')}" if character.stench else "clean"
            yield f"{evening.namer.name(who)} {listed([*done, f'ended {ending}'])}."


def _is_about(state: Sewers, play: Play[Any], who: str) -> bool:
    subject = getattr(play.action, "who", None)
    return isinstance(subject, str) and state.canonical(subject) == who


RECAP = Recapping(figures, sections, is_milestone, part)
