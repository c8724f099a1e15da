"""A finished game, told in a few sentences."""

from collections.abc import Iterator

from campaign.rules.play import Namer
from campaign.rules.prose import counted
from campaign.rules.sewers.narration import things
from campaign.rules.sewers.state import Tale


def tell_tale(tale: Tale, namer: Namer) -> Iterator[str]:
    turns = f" after {counted(tale.turns, 'turn')}" if tale.turns else ""
    if tale.winner:
        yield f"{namer.name(tale.winner)} won game {tale.number}{turns}."
    else:
        yield f"Game {tale.number} ended with no winner{turns}."
    if tale.foulest:
        yield f"{namer.names(tale.foulest)} stank worst, at {counted(tale.most_stench, 'marker')}."
    if tale.flushed:
        yield f"The drains carried off {things(dict(tale.flushed))}."
    for who, objects in tale.fished:
        yield f"{namer.name(who)} fished out {things(dict(objects))}."
