"""What a game may say about its spreadsheets, as `HINTS` in a `sheet` module of its own folder.

Columns and their types come from the game's actions, so a game with no hints can be imported all the same.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from campaign.rules.actions import Action
from campaign.rules.play import Play

Request = dict[str, Any]


@dataclass(frozen=True)
class Tick:
    """A yes-or-no column, such as "Lost?", that stands for two values of a field. A blank cell is a no."""

    field: str
    yes: str
    no: str


@dataclass(frozen=True, kw_only=True)
class SheetHints:
    # Lists of other words are written as one string, with commas between.
    headings: Mapping[str, str] = field(default_factory=dict)  # a field: its other names
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # a field, a listed value: other words for it
    phrases: Mapping[str, str] = field(default_factory=dict)  # a yes-or-no field: words for it in a number's cell
    ticks: Mapping[str, Tick] = field(default_factory=dict)
    stand_ins: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # an action, a column it lacks: its field
    own_headings: Callable[[Any], Mapping[str, str]] = lambda state: {}  # from its house rules; these come first

    space_fields: Collection[str] = ()  # fields that take any name, so that a slip in one would go unnoticed
    spaces: Callable[[Any], Collection[str]] = lambda state: ()  # the names that those usually hold
    things: Callable[[Any], Collection[str]] = lambda state: ()  # other known names, which are never split

    usual_action: Callable[[Collection[str]], str] = lambda filled: ""  # for a row that names none
    settle: Callable[[Request], Request] = dict  # drops what a row says twice, and refuses what it says both ways
    first_details: Callable[[Request, str], Request] = lambda request, field: {}  # of a name that this field brings in
    rises: Callable[[list[Request]], list[Request]] = list  # the rows as they would be if a count is a running total

    as_it_fell: Callable[[Any, Play[Any]], Action] = lambda state, play: play.action  # to export, by the state before

    advice: str = ""  # a sentence or two beside the example
    example: str = ""  # as CSV
    count_headings: Sequence[str] = ()
    counts: Callable[[Mapping[str, Any]], list[list[str]]] = lambda report: []  # the preview's table, from the state

    # For a game with a clock, which a column of game dates sets if the GM asks.
    set_clock: Callable[[Any, str, str], Request] | None = None  # takes today's state, a date and any chosen calendar
    calendars: Callable[[Any], Mapping[str, str]] = lambda state: {}  # to choose from, while there is none in use
