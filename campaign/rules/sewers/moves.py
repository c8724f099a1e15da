"""Getting about: ordinary moves, climbs, and being forced in or out."""

from typing import Annotated, Any, NamedTuple

from msgspec import structs

from campaign.rules.actions import Action
from campaign.rules.events import Event
from campaign.rules.fields import CharacterRef, Name, about
from campaign.rules.game import Result, Rule
from campaign.rules.names import fold_name
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import listed
from campaign.rules.refusals import Invalid
from campaign.rules.sewers import tables
from campaign.rules.sewers.fields import FirstAt, OnBoard, space_called
from campaign.rules.sewers.state import Arrival, Sewers
from campaign.rules.sewers.tables import Space


class Footing(NamedTuple):
    """Where a character stands for an action, once any move that comes first has been made."""

    action: Any
    at: Space | None
    arrival: Arrival
    moves: tuple[Event, ...] = ()

    @property
    def detail(self) -> dict[str, Any]:
        return {"at": self.at and self.at.name, "moved": bool(self.moves)}

    def space(self, scene: Scene[Sewers]) -> Space:
        if self.at is None:
            raise Invalid(f"{scene.name(self.action.who)} is not on a space yet. Say where they are.", "at")
        return self.at


def footing(scene: Scene[Sewers], action: Any) -> Footing:
    """For an action with `who`, and the `at` and `board` of a space to which they may move first."""
    character = scene.state.characters[action.who]
    if action.at is None:
        return Footing(structs.replace(action, board=None), character.at, character.arrival)
    space = space_called(scene.state, action.at, action.board, "at")
    filled = structs.replace(action, at=space.name, board=space.board)
    if space == character.at:
        return Footing(filled, space, character.arrival)
    return Footing(filled, space, "move", (_ordinary_move(scene, action.who, space),))


def did_there(play: Play[Any], namer: Namer, did: str, preposition: str) -> str:
    name, at = namer.name(play.action.who), play.detail["at"]
    if play.detail["moved"]:
        return f"{name} moved to {at} and {did}"
    return f"{name} {did} {preposition} {at}" if at else f"{name} {did}"


class Move(Action, frozen=True, tag="move"):
    """An ordinary move. Distance is never checked, and you need not log every one."""

    who: CharacterRef
    to: Name
    board: OnBoard = None


class Arrived(Event, frozen=True, tag="arrived.1"):
    who: str
    at: Space
    by: Arrival

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.at, character.arrival = state.learn_space(self.at), self.by
            character.has_moved |= self.by in ("move", "climb")


def move(scene: Scene[Sewers], action: Move) -> Decision:
    to = space_called(scene.state, action.to, action.board, "to")
    return Decision(Move(action.who, to.name, to.board), [_ordinary_move(scene, action.who, to)], _reached(to))


def _ordinary_move(scene: Scene[Sewers], who: str, to: Space) -> Event:
    here = scene.state.characters[who].at
    if here and (here.board == "sewer") != (to.board == "sewer"):
        way = "into" if to.board == "sewer" else "out of"
        scene.object(f"An ordinary move cannot take {scene.name(who)} {way} the Sewer. That needs a manhole or a card.")
    return Arrived(who, to, "move")


def _reached(space: Space) -> dict[str, Any]:
    return {"at": space.name, "board": space.board}


def tell_move(play: Play[Move], namer: Namer) -> str:
    return f"{namer.name(play.action.who)} moved to {play.action.to}."


class Climb(Action, frozen=True, tag="climb"):
    """Go through a manhole, down or up, in place of rolling to move."""

    who: CharacterRef
    at: FirstAt = None
    board: OnBoard = None


def climb(scene: Scene[Sewers], action: Climb) -> Decision:
    if not scene.state.manholes:
        raise Invalid("There are no manholes until the board has been set up.")
    start = footing(scene, action)
    here = start.space(scene)
    if (to := scene.state.through_manhole(here)) is None:
        to = _straight_across(here, f"There is no manhole at {here.name}. ", "Record a forced move instead.", "at")
        scene.object(f"Climbing needs a manhole, and there is none at {here.name}.")
    if scene.state.turn and (start.moves or scene.state.characters[action.who].has_moved):
        name = scene.name(action.who)
        fault = f"{name} would have to move there first" if start.moves else f"{name} has already moved or climbed"
        scene.object(f"A climb takes the place of a move, for someone who begins a turn on the manhole. {fault}.")
    return Decision(start.action, [*start.moves, Arrived(action.who, to, "climb")], _reached(to), start.detail)


def _straight_across(here: Space, preface: str, advice: str, field: str) -> Space:
    match tables.across(here.name):
        case [only]:
            return only
        case []:
            raise Invalid(f"{preface}Nothing is known to lie under or over {here.name}. {advice}", field)
        case several:
            both = listed(space.name for space in several)
            raise Invalid(f"{preface}Both {both} lie under {here.name}. {advice}", field)


def climbed(play: Play[Climb]) -> str:
    return "climbed down" if play.result["board"] == "sewer" else "climbed up"


def tell_climb(play: Play[Climb], namer: Namer) -> str:
    return f"{did_there(play, namer, climbed(play), 'from')}. Encounter {play.result['at']}."


def space_dispute(was: Result, now: Result) -> str:
    return f"It led to {was['at']}; it would now lead to {now['at']}."


class Forced(Action, frozen=True, tag="forced"):
    """A card or a rule sends someone into the Sewer or out of it, with no manhole."""

    who: CharacterRef
    to: Annotated[Name | None, about("To", "Leave it blank for the space straight below or above.")] = None
    at: FirstAt = None
    board: OnBoard = None


def force(scene: Scene[Sewers], action: Forced) -> Decision:
    if action.to is None:
        start = footing(scene, action)
        to = _straight_across(start.space(scene), "", "Say which space they are forced to.", "to")
        filled = start.action
    else:
        to = space_called(scene.state, action.to, action.board, "to")
        # One `board` cannot speak for two spaces, so an unprinted destination takes it from a start already known.
        claimed = fold_name(to.name) not in tables.PRINTED
        start_known = action.at and scene.state.space(action.at)
        start = footing(scene, structs.replace(action, board=None) if claimed and start_known else action)
        # Filled in, it would speak for a new start as well, so there it stays as it was given.
        board = start.action.board
        if claimed:
            board = action.board if action.at and not start_known else to.board
        filled = structs.replace(start.action, to=to.name, board=board)
    result = _reached(to) | {"by_table": None if action.to else to.name}
    return Decision(filled, [*start.moves, Arrived(action.who, to, "forced")], result, start.detail)


def tell_forced(play: Play[Forced], namer: Namer) -> str:
    return f"{did_there(play, namer, 'was forced', 'from')} to {play.result['at']}."


RULES = (
    Rule(Move, "Move", move, tell_move, open_to="own"),
    Rule(
        Climb,
        "Climb",
        climb,
        tell_climb,
        open_to="own",
        decisive=("at",),
        dispute=space_dispute,
        searchable=("at",),
    ),
    Rule(
        Forced,
        "Forced move",
        force,
        tell_forced,
        open_to="own",
        decisive=("by_table",),
        dispute=space_dispute,
        searchable=("at",),
    ),
)
EVENTS = (Arrived,)
