"""Setting up: the manholes, the pile, and who is on the board."""

from typing import Annotated, Literal

from msgspec import Meta, structs

from campaign.rules.actions import Action
from campaign.rules.events import Event
from campaign.rules.fields import CharacterRef, Name, about
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import counted, listed, sentences
from campaign.rules.refusals import Forbidden, Invalid
from campaign.rules.sewers import moves, tables
from campaign.rules.sewers.fields import Objects, OnBoard, cards_called, space_called, things
from campaign.rules.sewers.state import Adventurer, Manhole, Sewers
from campaign.rules.sewers.tables import MANHOLES, OPENING_PILE

Face = Annotated[int, Meta(ge=1, le=6)]
Capacity = Annotated[int, Meta(ge=0, le=1000)]


class Setup(Action, frozen=True, tag="setup"):
    """Place the three manholes and start the pile. Doing it again begins a new game."""

    dice: Annotated[
        Annotated[tuple[Face, ...], Meta(max_length=MANHOLES)] | Literal["roll"],
        about("Dice", "One d6 for each manhole, in order."),
    ]
    objects: Annotated[
        Objects, Meta(max_length=OPENING_PILE), about("Purchase cards", "Any that you do not name lie face down.")
    ] = ()


class BoardSetUp(Event, frozen=True, tag="board_set_up.1"):
    manholes: tuple[Manhole, ...]
    face_up: tuple[str, ...]
    face_down: int
    new_game: bool = False
    revives: bool = False
    """Whether the dead play again. They did not in games that were begun before release 1.2."""

    def apply(self, state: Sewers) -> None:
        if state.games and not state.winner:
            state.end_game(None)
        state.turn, state.turns = None, 0
        # A first setup stops being the first when an older game is put in before it.
        if self.new_game or state.manholes:
            state.pile, state.enemies, state.flushed = {}, [], {}
            for who, old in state.characters.items():
                state.characters[who] = old.afresh()
                if self.revives and old.died and not old.replaced:
                    state.bring_back(who)
        state.games += 1
        state.manholes, state.face_down = self.manholes, self.face_down
        state.add(state.pile, self.face_up)


def set_up(scene: Scene[Sewers], action: Setup) -> Decision:
    dice = tuple(scene.roll(6) for _ in range(MANHOLES)) if action.dice == "roll" else action.dice
    if len(dice) != MANHOLES:
        raise Invalid(f"Give {MANHOLES} dice, one for each manhole, or “roll”.", "dice")
    shafts = [tables.manhole_for(number, face) for number, face in enumerate(dice, 1)]
    manholes = tuple(Manhole(shaft.street, shaft.sewer) for shaft in shafts)
    objects, new_game = cards_called(scene.state, action.objects), bool(scene.state.manholes)
    return Decision(
        Setup(dice, objects),
        [BoardSetUp(manholes, objects, OPENING_PILE - len(objects), new_game, revives=True)],
        {"manholes": [structs.asdict(manhole) for manhole in manholes]},
        {"new_game": new_game},
    )


def tell_setup(play: Play[Setup], namer: Namer) -> str:
    opening = "A new game began" if play.detail["new_game"] else "The board was set up"
    manholes = listed(f"{each['street']} (to {each['sewer']})" for each in play.result["manholes"])
    named = play.action.objects
    unnamed = OPENING_PILE - len(named)
    pile = [*named, counted(unnamed, "face-down card")] if unnamed else named
    return f"{opening}, with manholes at {manholes}. The pile starts with {things(pile)}."


def setup_arithmetic(play: Play[Setup], namer: Namer) -> list[tuple[str, str]]:
    rolls = enumerate(zip(play.action.dice, play.result["manholes"], strict=True), 1)
    return [(f"Manhole {number}, on a {face}", manhole["sewer"]) for number, (face, manhole) in rolls]


class Character(Action, frozen=True, tag="character"):
    """Someone on the board. Only the name is needed."""

    name: Name
    at: Annotated[Name | None, about("Where they are", "This places them, and is not a move.")] = None
    board: OnBoard = None
    capacity: Annotated[Capacity | None, about("Objects they can carry", "Usually 4.")] = None
    npc: Annotated[bool | None, about("Played by the GM", "Listed apart, and offered to no player.")] = None
    succeeds: Annotated[CharacterRef | None, about("Takes over from", "They take that place in the turns.")] = None


class CharacterJoined(Event, frozen=True, tag="character_joined.1"):
    who: str
    name: str

    def apply(self, state: Sewers) -> None:
        if not state.character(self.who):
            state.characters[self.who] = Adventurer()
            state.call(self.who, self.name)


class CapacitySet(Event, frozen=True, tag="capacity_set.1"):
    who: str
    capacity: int

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.capacity = self.capacity


class NpcSet(Event, frozen=True, tag="npc_set.1"):
    who: str
    npc: bool

    def apply(self, state: Sewers) -> None:
        if character := state.character(self.who):
            character.npc = self.npc


class TookOver(Event, frozen=True, tag="took_over.1"):
    """Turns go in the order of the state's characters, so `who` comes straight after the one whom they succeed."""

    who: str
    succeeds: str

    def apply(self, state: Sewers) -> None:
        who, old = state.canonical(self.who), state.canonical(self.succeeds)
        order = [each for each in state.characters if each != who]
        if who in state.characters and old in order:
            order.insert(order.index(old) + 1, who)
            state.characters = {each: state.characters[each] for each in order}
            state.characters[old].replaced = state.characters[old].retired


def describe_character(scene: Scene[Sewers], action: Character) -> Decision:
    who, new = scene.find_or_introduce(action.name, "character")
    decided: list[Event] = [CharacterJoined(who, action.name)] if new else []
    filled = structs.replace(action, name=action.name if new else who, at=None, board=None)
    if action.npc is not None:
        if not scene.actor.is_gm:
            raise Forbidden("Only the GM can say who plays a character.", "npc")
        decided.append(NpcSet(who, action.npc))
    if action.succeeds:
        if not scene.actor.is_gm:
            raise Forbidden("Only the GM can say who takes over.", "succeeds")
        if action.succeeds == who:
            raise Invalid("Nobody can take over from themselves.", "succeeds")
        decided.append(TookOver(who, action.succeeds))
    if action.capacity is not None:
        decided.append(CapacitySet(who, action.capacity))
    if action.at:
        space = space_called(scene.state, action.at, action.board, "at")
        decided.append(moves.Arrived(who, space, "placed"))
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


def tell_character(play: Play[Character], namer: Namer) -> str:
    action = play.action
    name = namer.name(play.introduced or action.name)
    carries = None if action.capacity is None else f"{name} can carry {counted(action.capacity, 'object')}."
    seat = action.succeeds and f"{name} took over from {namer.name(action.succeeds)}."
    if play.introduced:
        played = ", played by the GM," if action.npc else ""
        return sentences(f"{name}{played} joined the game{f' at {action.at}' if action.at else ''}.", carries, seat)
    npc = None if action.npc is None else f"{name} is {'' if action.npc else 'not '}played by the GM."
    return sentences(action.at and f"{name} was placed at {action.at}.", carries, npc, seat) or f"{name} is unchanged."


RULES = (
    Rule(Character, "Character", describe_character, tell_character, open_to="anyone"),
    Rule(
        Setup,
        "Set up the board",
        set_up,
        tell_setup,
        may_be_secret=False,
        arithmetic=setup_arithmetic,
    ),
)
EVENTS = (BoardSetUp, CharacterJoined, CapacitySet, NpcSet, TookOver)
