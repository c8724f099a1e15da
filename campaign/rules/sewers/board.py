"""Setting up, and getting about: moves, climbs and being forced in or out."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec import structs

from campaign.rules.events import Event
from campaign.rules.names import fold_name
from campaign.rules.play import Decision
from campaign.rules.prose import counted, listed
from campaign.rules.refusals import Forbidden, Invalid
from campaign.rules.scene import Scene
from campaign.rules.sewers import events, tables
from campaign.rules.sewers.actions import Character, Climb, Drop, Enemy, Forced, Move, Setup, Take
from campaign.rules.sewers.naming import cards_called, space_called
from campaign.rules.sewers.state import Adventurer, Arrival, Manhole, Sewers
from campaign.rules.sewers.tables import Space

A = TypeVar("A", Climb, Forced, Drop, Take, Enemy)


@dataclass(frozen=True, slots=True)
class Footing(Generic[A]):
    """Where a character stands for an action, once any move that comes first has been made."""

    action: A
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


def footing(scene: Scene[Sewers], action: A) -> Footing[A]:
    character = scene.state.characters[action.who]
    if action.at is None:
        return Footing(structs.replace(action, board=None), character.at, character.arrival)
    space = space_called(scene.state, action.at, action.board, "at")
    filled = structs.replace(action, at=space.name, board=space.board)
    if space == character.at:
        return Footing(filled, space, character.arrival)
    return Footing(filled, space, "move", (_ordinary_move(scene, action.who, space),))


def set_up(scene: Scene[Sewers], action: Setup) -> Decision:
    dice = tuple(scene.roll(6) for _ in range(tables.MANHOLES)) if action.dice == "roll" else action.dice
    if len(dice) != tables.MANHOLES:
        raise Invalid(f"Give {tables.MANHOLES} dice, one for each manhole, or “roll”.", "dice")
    shafts = [tables.manhole_for(number, face) for number, face in enumerate(dice, 1)]
    manholes = tuple(Manhole(shaft.street, shaft.sewer) for shaft in shafts)
    objects, new_game = cards_called(scene.state, action.objects), bool(scene.state.manholes)
    return Decision(
        Setup(dice, objects),
        [events.BoardSetUp(manholes, objects, tables.OPENING_PILE - len(objects), new_game, revives=True)],
        {"manholes": [structs.asdict(manhole) for manhole in manholes]},
        {"new_game": new_game},
    )


def describe_character(scene: Scene[Sewers], action: Character) -> Decision:
    who, new = scene.find_or_introduce(action.name, "character")
    decided: list[Event] = [events.CharacterJoined(who, action.name)] if new else []
    filled = Character(action.name if new else who, capacity=action.capacity, npc=action.npc)
    if action.npc is not None:
        if not scene.actor.is_gm:
            raise Forbidden("Only the GM can say who plays a character.", "npc")
        decided.append(events.NpcSet(who, action.npc))
    if action.capacity is not None:
        decided.append(events.CapacitySet(who, action.capacity))
    if action.at:
        space = space_called(scene.state, action.at, action.board, "at")
        decided.append(events.Arrived(who, space, "placed"))
        filled = structs.replace(filled, at=space.name, board=space.board)
    if not scene.actor.is_gm:
        _check_own_edit(scene, scene.used[who], scene.state.characters.get(who) or Adventurer(), filled)
    return Decision(filled, decided)


def _check_own_edit(scene: Scene[Sewers], name: str, character: Adventurer, edit: Character) -> None:
    """Placing someone is the GM's way round the rules, and not a player's."""
    if character.at and edit.board and (character.at.board == "sewer") != (edit.board == "sewer"):
        way = "into" if edit.board == "sewer" else "out of"
        scene.object(f"Only a manhole or a card takes {name} {way} the Sewer.")
    if (edit.capacity or 0) > (most := max(character.capacity, tables.USUAL_CAPACITY)):
        scene.object(f"Without a {tables.MULE}, {name} can carry {counted(most, 'object')}, unless the GM allows more.")


def move(scene: Scene[Sewers], action: Move) -> Decision:
    to = space_called(scene.state, action.to, action.board, "to")
    return Decision(Move(action.who, to.name, to.board), [_ordinary_move(scene, action.who, to)], _reached(to))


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
    return Decision(start.action, [*start.moves, events.Arrived(action.who, to, "climb")], _reached(to), start.detail)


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
    return Decision(filled, [*start.moves, events.Arrived(action.who, to, "forced")], result, start.detail)


def _ordinary_move(scene: Scene[Sewers], who: str, to: Space) -> Event:
    here = scene.state.characters[who].at
    if here and (here.board == "sewer") != (to.board == "sewer"):
        way = "into" if to.board == "sewer" else "out of"
        scene.object(f"An ordinary move cannot take {scene.name(who)} {way} the Sewer. That needs a manhole or a card.")
    return events.Arrived(who, to, "move")


def _straight_across(here: Space, preface: str, advice: str, field: str) -> Space:
    match tables.across(here.name):
        case [only]:
            return only
        case []:
            raise Invalid(f"{preface}Nothing is known to lie under or over {here.name}. {advice}", field)
        case several:
            both = listed(space.name for space in several)
            raise Invalid(f"{preface}Both {both} lie under {here.name}. {advice}", field)


def _reached(space: Space) -> dict[str, Any]:
    return {"at": space.name, "board": space.board}
