"""What a game provides, and the games on offer."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import campaign.rules
from campaign.rules.actions import Action, as_plain
from campaign.rules.events import Event
from campaign.rules.fields import Field, fields_of
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import listed
from campaign.rules.recaps import Recapping
from campaign.rules.refusals import Invalid, quoted
from campaign.rules.state import State
from campaign.rules.timing import Timing


class Listing(NamedTuple):
    title: str
    widths: dict[str, int]
    """Each column's heading, and its width in characters."""
    rows: Iterable[Sequence[str | int | None]]


A = TypeVar("A", bound=Action)
S = TypeVar("S", bound=State)

Result = dict[str, Any]


def rulings_of(state: State) -> dict[str, dict[str, Any]]:
    return {"rulings": as_plain(state.rulings)} if state.rulings else {}


@dataclass(frozen=True, eq=False)
class Rule(Generic[A]):
    """One action: how it is decided, who may record it, and how it is told."""

    action: type[A]
    title: str
    decide: Callable[[Scene[Any], A], Decision]
    narrate: Callable[[Play[A], Namer], str]
    open_to: Literal["gm", "anyone", "own", "party"] = "gm"
    """Which players may record it: any, those who play everyone in `who`, or those who play one of them."""
    may_be_secret: bool = True
    may_be_private: bool = False
    """Whether a player may record it for the GM alone."""
    is_prose: bool = False
    """It is nothing but its text, so whoever may read none of that is not shown the entry."""
    for_retired: bool = False
    sets_clock: bool = False
    """Whether it puts the game's time at a new moment, which may be an earlier one."""
    arithmetic: Callable[[Play[A], Namer], list[tuple[str, str]]] = lambda play, namer: []
    result_as_told: Callable[[Play[A], Namer], Result] = lambda play, namer: play.result
    """Its result, less whatever would give away something that this namer withholds."""
    decisive: tuple[str, ...] = ()
    """The keys of its result which, if a correction would change them, leave the entry disputed."""
    dispute: Callable[[Result, Result], str] = lambda was, now: "It would now come out otherwise."
    """Words for that, given the result as played and as it would now be."""
    searchable: tuple[str, ...] = ()
    """The keys of its result or detail that hold a name which a search should find."""
    concerns: Callable[[Any, A], bool] = lambda state, action: False
    """Whether a state holds what the action would put an end to. If only the GM's does, the entry is GM-only."""
    may_be_secret_if: Callable[[Any, A], bool] = lambda state, action: False
    """When it may be GM-only, though `may_be_secret` is false."""


@dataclass(frozen=True, eq=False)
class Game(Generic[S]):
    key: str
    title: str
    blurb: str
    credit: str
    state: type[S]
    events: Sequence[type[Event]]
    rules: Sequence[Rule[Any]]
    """Where two are for one action the later holds, so a game can replace a shared rule."""
    report: Callable[[S], dict[str, Any]]
    """The state by names, as the command line and the API give it."""
    changes: Callable[[S, S], Iterable[str]] = field(default=lambda before, after: ())
    """How two states differ, in plain words, for the preview of a correction."""
    recap: Recapping = field(default_factory=Recapping)
    listings: Mapping[str, Callable[[S], Listing]] = field(default_factory=dict)
    """What its spreadsheet exports hold beside the journal, by the name that picks one."""
    timing: Callable[[S, Play[Any]], Timing | None] = field(default=lambda state, play: None)
    """When a standing play happened, from the state just after it. None until a clock is set, and only then."""
    aside: Callable[[Scene[S], Sequence[Event]], Result] = field(default=lambda scene, events: {})
    """What the reply to any action adds about the consequences of its events."""
    fit: Callable[[S, Field], Field] = field(default=lambda state, given: given)
    """A field of an action as the campaign's own rules have it: its choices, its label, and whether it is of use."""
    own_rules: Callable[[S], dict[str, dict[str, Any]]] = field(default=rulings_of)
    """All that a table has ruled, as the fields of each action that rules it."""
    clock_setting: Callable[[S], dict[str, Any] | None] = field(default=lambda state: None)
    """Its calendar and date, as a rules file carries them."""
    adopt_calendar: Callable[[S, dict[str, Any]], dict[str, Any] | None] = field(default=lambda state, setting: None)
    """The request that puts another table's calendar in use here, unless it is already."""
    world: Callable[[S, S, Mapping[str, str]], Iterable[tuple[str | None, dict[str, Any]]]] = field(
        default=lambda table, gm, ids: ()
    )
    """The requests that build its world again with no play, each with the subject that it brings in, if any.

    It is given the table's state, the GM's, and the id that each subject will have.
    """

    @cached_property
    def rule_named(self) -> dict[str, Rule[Any]]:
        return {rule.action.name_of(): rule for rule in self.rules}

    @cached_property
    def actions(self) -> dict[str, type[Action]]:
        return {name: rule.action for name, rule in self.rule_named.items()}

    def fields_in(self, state: S, action: type[Action]) -> tuple[Field, ...]:
        return tuple(self.fit(state, each) if each.table else each for each in fields_of(action))

    def rule_for(self, action: Action) -> Rule[Any]:
        return self.rule_named[action.name_of()]


@cache
def games_by_key() -> dict[str, Game[Any]]:
    """Each package in this folder is a game, and names itself `GAME` in its module `game`."""
    packages = (module.name for module in pkgutil.iter_modules(campaign.rules.__path__) if module.ispkg)
    games = (importlib.import_module(f"campaign.rules.{package}.game").GAME for package in packages)
    return {game.key: game for game in games}


def all_games() -> list[Game[Any]]:
    return list(games_by_key().values())


def get_game(key: str) -> Game[Any]:
    if key not in games_by_key():
        raise Invalid(f"There is no game {quoted(key)}. Wellworn knows {listed(games_by_key())}.", "game")
    return games_by_key()[key]
