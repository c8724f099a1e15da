"""The state by names, and how two states differ."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec import structs

from campaign.rules.prose import counted
from campaign.rules.sewers.fields import things
from campaign.rules.sewers.state import Adventurer, Objects, Sewers, spread
from campaign.rules.sewers.stench import stench_report
from campaign.rules.sewers.tables import Board, Space

BOARDS: dict[Board, str] = {"city": "in the City", "sewer": "in the Sewer", "elsewhere": "on another board"}


def report(state: Sewers) -> dict[str, Any]:
    return {
        "manholes": [structs.asdict(manhole) for manhole in state.manholes],
        "pile": spread(state.pile),
        "face_down": state.face_down,
        "enemies": [{"name": card.name, "at": card.at} for card in state.enemies],
        "characters": [_character(state, who, character) for who, character in state.characters.items()],
        "turn": state.turn and state.name(state.turn),
        "winner": state.winner and state.name(state.winner),
        "games": [
            {"number": tale.number, "winner": tale.winner and state.name(tale.winner), "turns": tale.turns}
            for tale in state.tales.values()
        ],
    }


def _character(state: Sewers, who: str, character: Adventurer) -> dict[str, Any]:
    return {
        "name": state.name(who),
        "at": character.at and character.at.name,
        "board": character.at and character.at.board,
        **stench_report(state, character.stench),
        "followers": character.followers,
        "follower_names": list(character.follower_names),
        "counters": dict(character.counters),
        "objects": spread(character.objects),
        "capacity": character.capacity,
        "retired": character.retired,
        "died": character.died,
        "npc": character.npc,
    }


def whereabouts(space: Space | None) -> str:
    return f"at {space.name} {BOARDS[space.board]}" if space else "off the board"


def changes(before: Sewers, after: Sewers) -> Iterator[str]:
    if before.manholes and not after.manholes:
        yield "The board is not set up."
    for number, manhole in enumerate(after.manholes, 1):
        if manhole not in before.manholes:
            yield f"Manhole {number} joins {manhole.street} and {manhole.sewer}."
    yield from _object_changes("The pile", "holds", before.pile, after.pile)
    if before.face_down != after.face_down:
        yield f"The pile has {counted(after.face_down, 'face-down card')}, not {before.face_down}."
    yield from (f"{card.name} is left on {card.at}." for card in after.enemies if card not in before.enemies)
    yield from (f"{card.name} is no longer on {card.at}." for card in before.enemies if card not in after.enemies)
    if before.turn != after.turn:
        yield f"It is {after.name(after.turn) if after.turn else 'nobody'}’s turn."
    if before.winner != after.winner:
        yield f"{after.name(after.winner) if after.winner else 'Nobody'} has won."
    yield from _game_changes(before, after)
    for who, character in after.characters.items():
        if old := before.characters.get(who):
            yield from character_changes(after.name(who), old, character)


def _game_changes(before: Sewers, after: Sewers) -> Iterator[str]:
    old, new = ({tale.number: (tale.turns, tale.winner) for tale in state.tales.values()} for state in (before, after))
    if len(old) != len(new):
        yield f"The table has played {counted(len(new), 'game')}, not {len(old)}."
    for number in sorted(old.keys() & new.keys()):
        (turns_before, winner_before), (turns, winner) = old[number], new[number]
        if turns != turns_before:
            yield f"Game {number} has {counted(turns, 'turn')}, not {turns_before}."
        if winner != winner_before and number != max(new):
            yield f"{after.name(winner) if winner else 'Nobody'} won game {number}."


def character_changes(name: str, old: Adventurer, new: Adventurer) -> Iterator[str]:
    if old.at != new.at:
        yield f"{name} is {whereabouts(new.at)}, not {whereabouts(old.at)}."
    elif new.at and (old.arrival == "move") != (new.arrival == "move"):
        yield f"{name} {'reached' if new.arrival == 'move' else 'did not reach'} {new.at.name} by an ordinary move."
    if old.stench != new.stench:
        yield f"{name} has {counted(new.stench, 'stench marker')}, not {old.stench}."
    if old.followers != new.followers:
        yield f"{name} has {counted(new.followers, 'follower')}, not {old.followers}."
    yield from _object_changes(name, "has", Counter(old.follower_names), Counter(new.follower_names))
    for counter in old.counters | new.counters:
        if (was := old.counters.get(counter, 0)) != (now := new.counters.get(counter, 0)):
            yield f"{name} has {now} {counter}, not {was}."
    if old.capacity != new.capacity:
        yield f"{name} can carry {counted(new.capacity, 'object')}, not {old.capacity}."
    yield from _object_changes(name, "carries", old.objects, new.objects)


def _object_changes(holder: str, holds: str, old: Objects, new: Objects) -> Iterator[str]:
    if gained := Counter(new) - Counter(old):
        yield f"{holder} also {holds} {things(spread(gained))}."
    if gone := Counter(old) - Counter(new):
        yield f"{holder} is without {things(spread(gone))}."
