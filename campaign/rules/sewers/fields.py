"""The fields that several actions share. Spaces and cards are plain names, which the table makes up as it plays."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from campaign.rules import limits
from campaign.rules.fields import Name, about
from campaign.rules.names import fold_name
from campaign.rules.prose import listed
from campaign.rules.refusals import Invalid
from campaign.rules.sewers import tables
from campaign.rules.sewers.state import Sewers
from campaign.rules.sewers.tables import Board, Space

Change = Annotated[int, Meta(ge=-100, le=100), about("Change", "Below 0 to take some away.")]
Objects = tuple[Name, ...]
FirstAt = Annotated[Name | None, about("After moving to", "Leave it blank if they are already there.")]
OnBoard = Annotated[Board | None, about("Board", "Only for a space that is not in the cross-section.")]

MOST_CARDS = 5_000


def space_called(state: Sewers, name: str, board: Board | None, field: str) -> Space:
    if printed := tables.PRINTED.get(fold_name(name)):
        return printed
    if known := state.space(name):
        return Space(known.name, board or known.board)
    if len(state.spaces) >= limits.PLACES:
        raise Invalid(f"A campaign holds at most {limits.PLACES:,} spaces.", field)
    return Space(name, board or "elsewhere")


def cards_called(state: Sewers, names: Iterable[str], field: str = "objects") -> tuple[str, ...]:
    """Each as it was first written."""
    new: dict[str, str] = {}
    spelt = tuple(state.cards.get(fold_name(name)) or new.setdefault(fold_name(name), name) for name in names)
    if new and len(state.cards) + len(new) > MOST_CARDS:
        raise Invalid(f"A campaign holds at most {MOST_CARDS:,} different objects, followers and enemies.", field)
    return spelt


def things(objects: Iterable[str]) -> str:
    return listed(name if number == 1 else f"{name} ×{number}" for name, number in Counter(objects).items())
