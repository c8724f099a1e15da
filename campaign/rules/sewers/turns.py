"""Turns, the figures on a character's card, and leaving or winning the game. A table need use none of them."""

from collections.abc import Iterator
from typing import Annotated

from campaign.rules import counters
from campaign.rules.actions import Action
from campaign.rules.events import Event, Retired
from campaign.rules.fields import CharacterRef, about
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import counted, sentences
from campaign.rules.refusals import Forbidden, Invalid
from campaign.rules.sewers.fields import Change, things
from campaign.rules.sewers.pile import flush_dispute, flushes, put_down, were_flushed
from campaign.rules.sewers.state import Sewers, Tale, spread
from campaign.rules.sewers.tables import CounterName
from campaign.rules.shared import Retire, tell_retire


class Count(counters.Count, frozen=True, tag="counter"):
    """Change a figure on a character's card. It never goes below 0."""

    name: Annotated[CounterName, about("Counter")]
    change: Change = 1


class Turn(Action, frozen=True, tag="turn"):
    """End this turn and begin the next."""

    who: Annotated[CharacterRef | None, about("Whose turn begins", "Otherwise the next to play.")] = None


class TurnBegan(Event, frozen=True, tag="turn_began.1"):
    who: str

    def apply(self, state: Sewers) -> None:
        if state.character(self.who):
            state.begin_turn(self.who)


def begin_turn(scene: Scene[Sewers], action: Turn) -> Decision:
    state = scene.state
    if (who := action.who or state.next_up()) is None:
        raise Invalid("Nobody is playing. Add a character first.")
    if not scene.actor.is_gm:
        if state.turn not in scene.actor.characters:
            raise Forbidden("You can end only your own character’s turn.")
        if who != state.next_up():
            raise Forbidden("Only the GM can change the order of play.", "who")
    _check_unfinished(scene)
    ladder = state.through_manhole(state.characters[who].at)
    detail = {"climbs_to": ladder.name} if ladder else {}
    return Decision(Turn(scene.use(who)), [TurnBegan(who)], detail=detail)


def _check_unfinished(scene: Scene[Sewers]) -> None:
    if winner := scene.state.winner:
        scene.object(f"{scene.name(winner)} has won, so this game is over. Set up the board to begin another.")


def tell_turn(play: Play[Turn], namer: Namer) -> str:
    climbs_to = play.detail.get("climbs_to")
    whose = namer.name(play.action.who or "")
    return sentences(f"{whose}’s turn began.", climbs_to and f"They may climb to {climbs_to} in place of moving.")


class Win(Action, frozen=True, tag="win"):
    """End the game, and have its tale told."""

    who: Annotated[CharacterRef, about("The winner")]


class GameWon(Event, frozen=True, tag="game_won.1"):
    who: str

    def apply(self, state: Sewers) -> None:
        if state.games and state.character(self.who):
            state.end_game(self.who)


def win(scene: Scene[Sewers], action: Win) -> Decision:
    if not scene.state.games:
        raise Invalid("There is no game to win until the board has been set up.")
    _check_unfinished(scene)
    return Decision(action, [GameWon(action.who)])


def tell_win(play: Play[Win], namer: Namer) -> str:
    return f"{namer.name(play.action.who)} won the game."


def tell_tale(tale: Tale, namer: Namer) -> Iterator[str]:
    turns = f" after {counted(tale.turns, 'turn')}" if tale.turns else ""
    if tale.winner:
        yield f"{namer.name(tale.winner)} won game {tale.number}{turns}."
    else:
        yield f"Game {tale.number} ended with no winner{turns}."
    if tale.foulest:
        yield f"{namer.names(tale.foulest)} stank worst, at {counted(tale.most_stench, 'marker')}."
    if tale.flushed:
        yield f"The drains carried off {things(dict(tale.flushed))}."
    for who, objects in tale.fished:
        yield f"{namer.name(who)} fished out {things(dict(objects))}."


class TurnPassed(Event, frozen=True, tag="turn_passed.1"):
    """Someone left the game in their own turn. It goes `to` nobody if they were the last."""

    who: str
    to: str | None = None

    def apply(self, state: Sewers) -> None:
        if state.character(self.who) and state.turn == state.canonical(self.who):
            state.turn = None
            if self.to and state.character(self.to):
                state.begin_turn(self.to)


def retire(scene: Scene[Sewers], action: Retire) -> Decision:
    decided: list[Event] = []
    flushed: list[str] = []
    for who in action.who:
        character = scene.state.characters[who]
        if objects := tuple(spread(character.objects)):
            decided += put_down(who, objects, character.at)
            flushed += objects if flushes(character.at) else ()
        decided.append(Retired(who, action.how == "died"))
    detail: dict[str, object] = {"objects": flushed}
    if (playing := scene.state.turn) and playing in action.who:
        following = scene.state.next_up(leaving=action.who)
        decided.append(TurnPassed(playing, following))
        detail |= {"turn": scene.use(following)} if following else {}
    return Decision(action, decided, {"flushed": bool(flushed)}, detail)


def tell_leaving(play: Play[Retire], namer: Namer) -> str:
    objects, following = play.detail["objects"], play.detail.get("turn")
    return sentences(
        tell_retire(play, namer),
        were_flushed(len(objects), things(objects)) if objects else None,
        following and f"{namer.name(following)}’s turn began.",
    )


RULES = (
    Rule(Count, "Life, gold or another counter", counters.count, counters.tell_count, open_to="own"),
    Rule(Turn, "Next turn", begin_turn, tell_turn, open_to="anyone", may_be_secret=False),
    Rule(Win, "Win the game", win, tell_win, open_to="own", may_be_secret=False),
)
EVENTS = (counters.CounterChanged, TurnBegan, GameWon, TurnPassed)
RETIRE = Rule(Retire, "Dead or gone", retire, tell_leaving, decisive=("flushed",), dispute=flush_dispute)
