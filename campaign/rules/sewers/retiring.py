"""Leaving the game, which here also drops a character's objects and passes their turn on."""

from campaign.rules.events import Event, Retired
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play
from campaign.rules.prose import sentences
from campaign.rules.scene import Scene
from campaign.rules.sewers.fields import things
from campaign.rules.sewers.pile import flush_dispute, flushes, put_down, were_flushed
from campaign.rules.sewers.state import Sewers, spread
from campaign.rules.shared import Retire, tell_retire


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


RULES = (Rule(Retire, "Dead or gone", retire, tell_leaving, decisive=("flushed",), dispute=flush_dispute),)
EVENTS = (TurnPassed,)
