"""What can be done in the City and its Sewer. A docstring here is the help that the action's form shows."""

from typing import Annotated, Literal

from msgspec import Meta

from campaign.rules.actions import Action
from campaign.rules.fields import CharacterRef, Name, about
from campaign.rules.sewers.tables import MANHOLES, OPENING_PILE, Board, CounterName, EnemyKind, FightOutcome

Face = Annotated[int, Meta(ge=1, le=6)]
Capacity = Annotated[int, Meta(ge=0, le=1000)]
Change = Annotated[int, Meta(ge=-100, le=100), about("Change", "Below 0 to take some away.")]
Objects = tuple[Name, ...]
FirstAt = Annotated[Name | None, about("After moving to", "Leave it blank if they are already there.")]
OnBoard = Annotated[Board | None, about("Board", "Only for a space that is not in the cross-section.")]


class Setup(Action, frozen=True, tag="setup"):
    """Place the three manholes and start the pile. Doing it again begins a new game."""

    dice: Annotated[
        Annotated[tuple[Face, ...], Meta(max_length=MANHOLES)] | Literal["roll"],
        about("Dice", "One d6 for each manhole, in order."),
    ]
    objects: Annotated[
        Objects, Meta(max_length=OPENING_PILE), about("Purchase cards", "Any that you do not name lie face down.")
    ] = ()


class Character(Action, frozen=True, tag="character"):
    """Someone on the board. Only the name is needed."""

    name: Name
    at: Annotated[Name | None, about("Where they are", "This places them, and is not a move.")] = None
    board: OnBoard = None
    capacity: Annotated[Capacity | None, about("Objects they can carry", "Usually 4.")] = None
    npc: Annotated[bool | None, about("Played by the GM", "Listed apart, and offered to no player.")] = None


class Move(Action, frozen=True, tag="move"):
    """An ordinary move. Distance is never checked, and you need not log every one."""

    who: CharacterRef
    to: Name
    board: OnBoard = None


class Climb(Action, frozen=True, tag="climb"):
    """Go through a manhole, down or up, in place of rolling to move."""

    who: CharacterRef
    at: FirstAt = None
    board: OnBoard = None


class Forced(Action, frozen=True, tag="forced"):
    """A card or a rule sends someone into the Sewer or out of it, with no manhole."""

    who: CharacterRef
    to: Annotated[Name | None, about("To", "Leave it blank for the space straight below or above.")] = None
    at: FirstAt = None
    board: OnBoard = None


class Stench(Action, frozen=True, tag="stench"):
    """Add or remove stench markers. Followers over the new limit are discarded."""

    who: CharacterRef
    change: Change = 1
    discard: Annotated[
        tuple[Name, ...], about("Followers who go", "Otherwise the unnamed go first, then the latest gained.")
    ] = ()


class Wash(Action, frozen=True, tag="wash"):
    """Crossing water takes every marker away."""

    who: CharacterRef
    water: Annotated[Name | None, about("The water", "A river, an ocean or the like.")] = None


class Followers(Action, frozen=True, tag="followers"):
    """Gain or lose followers."""

    who: CharacterRef
    change: Change = 1
    names: Annotated[
        tuple[Name, ...], about("Their names", "That many are gained, or lost if the change is below 0.")
    ] = ()


class Gain(Action, frozen=True, tag="gain"):
    """Objects bought, found or won, from anywhere but the pile."""

    who: CharacterRef
    objects: Objects


class Lose(Action, frozen=True, tag="lose"):
    """Objects sold, used up or stolen. Nothing is flushed."""

    who: CharacterRef
    objects: Objects


class Drop(Action, frozen=True, tag="drop"):
    """Put objects down. In the City or the Sewer they are flushed to the pile."""

    who: CharacterRef
    objects: Objects
    at: FirstAt = None
    board: OnBoard = None


class Flush(Action, frozen=True, tag="flush"):
    """Objects that nobody dropped would land on a City or Sewer space, and go to the pile."""

    objects: Objects


class Browse(Action, frozen=True, tag="browse"):
    """Look through the pile, and name cards that lay face down."""

    objects: Objects
    who: CharacterRef | None = None


class Take(Action, frozen=True, tag="take"):
    """Take objects from the pile, after an ordinary move to the Sewage Exhaust."""

    who: CharacterRef
    objects: Objects
    at: FirstAt = None
    board: OnBoard = None


class Enemy(Action, frozen=True, tag="enemy"):
    """Meet an enemy, and learn whether it evades or fights."""

    who: CharacterRef
    name: Annotated[Name, about("Enemy")]
    kind: EnemyKind
    at: FirstAt = None
    board: OnBoard = None
    outcome: Annotated[
        FightOutcome | None, about("How it went", "After a loss or a stand-off, its card stays on the space.")
    ] = None


class Turn(Action, frozen=True, tag="turn"):
    """End this turn and begin the next."""

    who: Annotated[CharacterRef | None, about("Whose turn begins", "Otherwise the next to play.")] = None


class Count(Action, frozen=True, tag="counter"):
    """Change a figure on a character's card. It never goes below 0."""

    who: CharacterRef
    name: Annotated[CounterName, about("Counter")]
    change: Change = 1


class Win(Action, frozen=True, tag="win"):
    """End the game, and have its tale told."""

    who: Annotated[CharacterRef, about("The winner")]
