"""What the Sewers add to the pages that every game has."""

from collections.abc import Iterator, Mapping
from typing import Any

from campaign.rules.prose import counted, listed
from campaign.rules.sewers import tables
from campaign.rules.sewers.game import GAME
from campaign.rules.sewers.report import whereabouts
from campaign.rules.sewers.state import Sewers
from campaign.rules.sewers.stench import evaders
from campaign.rules.shared import SHARED_RULES
from campaign.viewer import Viewer
from tracker.games.seam import Demo, GamePages, Legacy, Menu, Panel, Row
from tracker.games.sewers import charts, demo
from tracker.games.sewers.board import PIPS, Piece, cells, in_play, outlying, pieces, pile_of, strips
from tracker.games.sewers.forms import FORMS
from tracker.games.sewers.views import ending_of

MENU: Menu = {
    "Getting about": {
        "move": "go",
        "climb": "manhole ladder",
        "forced": "teleport trapdoor",
        "enemy": "fight encounter",
    },
    "On the character": {
        "stench": "markers smell",
        "wash": "water river",
        "followers": "gain lose",
        "counter": "life strength craft gold fate",
    },
    "Objects": {
        "gain": "buy found",
        "lose": "sell used stolen",
        "drop": "",
        "take": "loot",
        "browse": "",
        "flush": "pile",
    },
    "The game": {"turn": "next", "setup": "new manholes", "win": "won crown end"},
}


def likely(viewer: Viewer) -> list[str]:
    state = viewer.state_as(Sewers)
    done = {"setup": state.manholes, "character": state.characters}
    return [action for action, result in done.items() if not result]


def time(viewer: Viewer) -> str:
    state = viewer.state_as(Sewers)
    if state.winner:
        return f"{state.name(state.winner)} has won"
    return f"{state.name(state.turn)}’s turn" if state.turn else ""


def panels(viewer: Viewer) -> Iterator[Panel]:
    state = viewer.state_as(Sewers)
    for piece in sorted(in_play(state), key=lambda piece: piece.id not in viewer.actor.characters):
        where = whereabouts(piece.character.at)
        yield Panel(piece.name, list(_card(piece)), aside=where[0].upper() + where[1:])
    pile = pile_of(state)
    rows = [Row(name, f"{number} of them" if number > 1 else "") for name, number in pile.face_up]
    yield Panel("The pile", [Row(counted(pile.face_down, "face-down card")), *rows] if pile.face_down else rows)
    yield Panel("Left on the board", [Row(card.name, card.at) for card in state.enemies])


def _card(piece: Piece) -> Iterator[Row]:
    character = piece.character
    stench = " ".join([counted(character.stench, "marker") + ".", piece.penalties]).strip()
    yield Row("Stench", stench, (min(character.stench, PIPS), PIPS), "danger" if piece.penalties else "")
    if character.counters:
        yield Row(" · ".join(f"{name.capitalize()} {number}" for name, number in character.counters.items()))
    if character.followers:
        names = ", ".join(character.follower_names)
        yield Row("Followers", f"{character.followers} ({names})" if names else str(character.followers))
    if character.objects:
        yield Row("Carries", f"{piece.carries} ({piece.load})")


OF_ONE_GAME = GAME.actions.keys() - {"character", "rulings", *(rule.action.name_of() for rule in SHARED_RULES)}
"""The actions whose meaning a new game would change."""


def dashboard(viewer: Viewer, query: Mapping[str, str]) -> dict[str, Any]:
    state = viewer.state_as(Sewers)
    cast = sorted(in_play(state), key=lambda piece: piece.character.npc)
    own = [] if viewer.is_gm else [piece for piece in cast if piece.id in viewer.actor.characters]
    movable = cast if viewer.is_gm else own
    turn = next((piece for piece in pieces(state) if piece.has_turn), None)
    asked = [piece for piece in movable if piece.id == query.get("who")]
    board = cells(state, cast)
    return {
        "cast": cast,
        "movable": movable,
        "chosen": next(iter(asked or sorted(movable or cast, key=lambda piece: not piece.has_turn)), None),
        "turn": turn,
        "my_turn": any(piece.has_turn for piece in own),
        # A turn is public, so it passes over whoever the players do not know of.
        "order": [who for who, each in viewer.deciding().characters.items() if who == state.turn or not each.retired],
        "ending": ending_of(state, state.tales[state.games]) if state.winner else None,
        "threads_elsewhere": True,
        "strips": strips(state, board),
        "outlying": outlying(board),
        "manholes": state.manholes,
        "pile": pile_of(state),
    }


def character(viewer: Viewer, who: str, query: Mapping[str, str]) -> dict[str, Any]:
    state = viewer.state_as(Sewers)
    piece = next(piece for piece in pieces(state) if piece.id == who)
    return {"piece": piece, "chosen": piece}


def rules(viewer: Viewer) -> dict[str, Any]:
    state = viewer.state_as(Sewers)
    opened = {manhole.sewer for manhole in state.manholes}
    penalties = map(state.penalty, range(len(tables.STENCH)))
    return {
        "shafts": [(shaft, shaft.sewer in opened) for shaft in tables.SHAFTS],
        "stench": [(penalty, evaders(penalty.evaded_by)) for penalty in penalties],
        "capacity": tables.USUAL_CAPACITY,
        "opening_pile": tables.OPENING_PILE,
    }


def standing(viewer: Viewer) -> list[str]:
    state, table = viewer.state_as(Sewers), viewer.deciding()
    lines = [_standing_of(piece) for piece in in_play(state) if table.has(piece.id)]
    if not state.manholes:
        return [*lines, "The board is not set up yet."]
    return [
        f"The manholes are at {listed(f'{each.street} (to {each.sewer})' for each in state.manholes)}.",
        *([f"It is {state.name(state.turn)}’s turn."] if state.turn else []),
        *([f"{state.name(state.winner)} has won this game."] if state.winner else []),
        *lines,
        *(f"{card.name} is left on {card.at}." for card in state.enemies),
        f"The pile holds {counted(state.pile_size, 'card')}.",
    ]


def _standing_of(piece: Piece) -> str:
    markers = piece.character.stench
    smell = f", with {counted(markers, 'stench marker')}" if markers else ""
    ready = " Ready to climb." if piece.may_climb else ""
    return f"{piece.name} is {whereabouts(piece.character.at)}{smell}.{ready}"


def is_ready(viewer: Viewer) -> bool:
    return bool(viewer.state.characters and viewer.state_as(Sewers).manholes)


def premise(state: Sewers, request: Mapping[str, Any]) -> str:
    """A tap that only adds up, such as a marker, rests on nothing but its game: two in a row are both meant."""
    action, who = request.get("action"), request.get("who")
    game = f"Game {state.games} is under way." if state.games else "The board is not set up."
    if state.winner:
        game = f"{state.name(state.winner)} has won game {state.games}."
    if action == "turn" and state.turn:
        return f"{game} It is turn {state.turns}, {state.name(state.turn)}’s."
    if action in ("climb", "forced", "drop", "enemy") and isinstance(who, str) and who in state.characters:
        return f"{game} {state.name(who)} is {whereabouts(state.characters[who].at)}."
    return game if action in OF_ONE_GAME else ""


PAGES = GamePages(
    dashboard=dashboard,
    character=character,
    rules=rules,
    standing=standing,
    is_ready=is_ready,
    premise=premise,
    legacy=lambda viewer, who: Legacy({"succeeds": who}),
    charts=charts.charts,
    panels=panels,
    time=time,
    forms=FORMS,
    menu=MENU,
    likely=likely,
    demo=Demo("Thursdays Under the City", demo.script),
)
