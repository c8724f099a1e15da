"""How a game sums up one session."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_args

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


Kind = Literal["death", "won", "lost", "found", "worn", "deadline", "secret", "met", "fight", "change", "usual"]
"""What a table remembers longest comes first."""
KINDS: tuple[Kind, ...] = get_args(Kind)


class Highlight(NamedTuple):
    """One of a session's moments."""

    kind: Kind
    text: str
    at: int
    """Where it falls among the evening's plays."""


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

    def each(self, action: type[A]) -> list[tuple[int, Play[A]]]:
        """The plays of one action, with where each falls."""
        return [(at, play) for at, play in enumerate(self.plays) if isinstance(play.action, action)]


@dataclass(frozen=True)
class Recapping:
    """A game that leaves these as they are has recaps of its summaries, its notes and its cast alone."""

    figures: Callable[[Plays, Sequence[Timing]], Iterable[Figure]] = lambda plays, timings: ()
    sections: Callable[[Evening[Any]], Iterable[Section]] = lambda evening: ()
    """The rest of what happened, which is no moment. The first stands in for the moments of a night that had none."""
    is_milestone: Callable[[Play[Any]], bool] = lambda play: False
    """Whether it is worth telling to people who do not want to hear of every entry."""
    part: Callable[[Any, Namer], str] | None = None
    """The journal's heading for the entries that leave such a state, as for one turn. Blank for none."""
    moments: Callable[[Evening[Any]], Iterable[Highlight]] = lambda evening: ()
    counts: Callable[[Any, Any, str], Iterable[str]] = lambda before, after, who: ()
    """How one character's own counts differ between two states, for a player who has been away."""


def plays_of(plays: Plays, action: type[A]) -> list[Play[A]]:
    return [play for play in plays if isinstance(play.action, action)]
