"""A session in the Sewers, summed up: who won, the fights, the climbs, what was flushed and looted, and the stench."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from campaign.rules.play import Namer, Play
from campaign.rules.prose import counted, listed, times
from campaign.rules.recaps import Evening, Figure, Highlight, Plays, Recapping, Section, plays_of
from campaign.rules.sewers.enemies import Enemy
from campaign.rules.sewers.fields import things
from campaign.rules.sewers.moves import Climb, Forced, climbed
from campaign.rules.sewers.pile import Drop, Flush, Take
from campaign.rules.sewers.report import character_changes
from campaign.rules.sewers.setup import Setup
from campaign.rules.sewers.state import Adventurer, Sewers, Tale
from campaign.rules.sewers.stench import Stench, Wash, markers_changed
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


def moments(evening: Evening[Sewers]) -> Iterator[Highlight]:
    wins = iter(evening.each(Win))
    for tale in _tales(evening):
        at, _ = next(wins, (len(evening.plays), None))
        yield Highlight("won", next(tell_tale(tale, evening.namer)), at)
    yield from _fights(evening)
    if setups := evening.each(Setup):
        yield Highlight("change", f"The board was set up{times(len(setups))}, with a fresh pile.", setups[0][0])


def sections(evening: Evening[Sewers]) -> Iterator[Section]:
    yield Section("Climbs", list(_climbs(evening)))
    yield Section("The pile", list(_pile(evening)))
    yield Section("Stench", list(_stench(evening)))
    for tale in _tales(evening):
        yield Section(f"All of game {tale.number}", list(tell_tale(tale, evening.namer))[1:])


def counts(before: Sewers, after: Sewers, who: str) -> Iterator[str]:
    return character_changes(after.name(who), before.characters.get(who, Adventurer()), after.characters[who])


def _tales(evening: Evening[Sewers]) -> list[Tale]:
    """Of the games that it saw won."""
    return [
        tale for tale in evening.after.tales.values() if tale.winner and tale != evening.before.tales.get(tale.number)
    ]


def is_milestone(play: Play[Any]) -> bool:
    if isinstance(play.action, Stench):
        return len(play.result["evaded_by"]) > len(play.detail["evaded_by"])
    return isinstance(play.action, Setup | Win)


def part(state: Sewers, namer: Namer) -> str:
    return f"Turn {state.turns}: {namer.name(state.turn)}" if state.turn else ""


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
        if isinstance(play.action, Climb | Forced):
            how = "was forced" if isinstance(play.action, Forced) else climbed(play)
            deeds[evening.namer.name(play.action.who)][f"{how} to {play.result['at']}"] += 1
    for name, done in deeds.items():
        yield f"{name} {listed(deed + times(number) for deed, number in done.items())}."


def _fights(evening: Evening[Sewers]) -> Iterator[Highlight]:
    foes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    first: dict[str, int] = {}
    for at, play in evening.each(Enemy):
        if play.action.outcome:
            name = evening.namer.name(play.action.who)
            foes[name][FOUGHT[play.action.outcome]].append(play.action.name)
            first.setdefault(name, at)
    for name, fought in foes.items():
        deeds = "; ".join(f"{how} {things(enemies)}" for how, enemies in fought.items())
        yield Highlight("fight", f"{name} {deeds}.", first[name])


def _pile(evening: Evening[Sewers]) -> Iterator[str]:
    if flushed := _flushed(evening.plays):
        yield f"The drains carried off {things(flushed)}."
    loot: dict[str, list[str]] = defaultdict(list)
    for take in plays_of(evening.plays, Take):
        loot[evening.namer.name(take.action.who)] += take.action.objects
    for name, objects in loot.items():
        yield f"{name} took {things(objects)}."
    if flushed or loot:
        yield f"The session leaves {counted(evening.after.pile_size, 'card')} in the pile."


def _stench(evening: Evening[Sewers]) -> Iterator[str]:
    plays = [play for play in evening.plays if isinstance(play.action, Stench | Wash | Enemy)]
    for who, character in evening.after.characters.items():
        own = [play for play in plays if evening.after.canonical(play.action.who) == who]
        changes = plays_of(own, Stench)
        gained = sum(max(0, play.action.change) for play in changes)
        shed = sum(max(0, -markers_changed(play)) for play in changes)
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


RECAP = Recapping(figures, sections, is_milestone, part, moments, counts)
