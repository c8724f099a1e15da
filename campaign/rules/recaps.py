"""How a game sums up one session."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from campaign.rules.actions import Action
from campaign.rules.play import Namer, Play
from campaign.rules.state import State
from campaign.rules.timing import Timing

A = TypeVar("A", bound=Action)
S = TypeVar("S", bound=State)

Plays = Sequence[Play[Any]]


class Figure(NamedTuple):
    label: str
    value: str


class Section(NamedTuple):
    heading: str
    sentences: list[str]


@dataclass(frozen=True)
class Evening(Generic[S]):
    """One session of the corrected story, as one reader may know it."""

    plays: Plays
    before: S
    after: S
    namer: Namer


@dataclass(frozen=True)
class Recapping:
    """A game that leaves these as they are has recaps of its notes and its cast alone."""

    figures: Callable[[Plays, Sequence[Timing]], Iterable[Figure]] = lambda plays, timings: ()
    sections: Callable[[Evening[Any]], Iterable[Section]] = lambda evening: ()
    is_milestone: Callable[[Play[Any]], bool] = lambda play: False
    """Whether it is worth telling to people who do not want to hear of every entry."""
    part: Callable[[Any, Namer], str] | None = None
    """The journal's heading for the entries that leave such a state, as for one turn. Blank for none."""


def plays_of(plays: Plays, action: type[A]) -> list[Play[A]]:
    return [play for play in plays if isinstance(play.action, action)]


def times(number: int) -> str:
    """To end a sentence with: nothing for once."""
    return "" if number == 1 else " twice" if number == 2 else f" {number:,} times"
