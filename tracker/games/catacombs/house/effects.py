"""What a change of the tables would do, worked out by the code that would then decide it."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from itertools import islice
from typing import Any, NamedTuple

from campaign.rules.actor import COMMAND_LINE
from campaign.rules.catacombs.game import GAME
from campaign.rules.catacombs.house.rows import label
from campaign.rules.catacombs.state import Catacombs, Path
from campaign.rules.decider import decide, evolve
from campaign.rules.parsing import parse
from campaign.rules.play import Voice
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene, no_dice
from tracker.games.catacombs.again import REPEATED
from tracker.games.catacombs.forecast import course_of

MOST_TRIPS = 8


class Shift(NamedTuple):
    trip: str
    how: str
    before: int
    after: int


class Effects(NamedTuple):
    refusal: str = ""
    sentences: list[str] = []
    shifts: list[Shift] = []

    @property
    def token(self) -> str:
        """Tells whether these are the changes that someone was shown."""
        return sha256("\n".join(self.sentences).encode()).hexdigest()


def effects_of(state: Catacombs, requests: Iterable[Mapping[str, Any]]) -> Effects:
    after, sentences = state.copy(), []
    try:
        for request in requests:
            play, events = decide(GAME, Scene(after, COMMAND_LINE, no_dice), parse(request, GAME.actions))
            evolve(after, events)
            sentences += play.detail.get("changes", [GAME.rule_for(play.action).narrate(play, Voice(after.name))])
    except Invalid as refusal:
        return Effects(refusal.message)
    shifts = filter(None, (_shift(state, after, path) for path in reversed(state.habits)))
    return Effects("", sentences, list(islice(shifts, MOST_TRIPS)))


def _shift(state: Catacombs, after: Catacombs, path: Path) -> Shift | None:
    before, now = _usual_dc(state, path), _usual_dc(after, path)
    if before is None or now is None:
        return None
    habit = after.habits[path]
    return Shift(
        " – ".join(map(state.name, path)), f"{label(habit.route)}, led by {state.name(habit.navigator)}", before, now
    )


def _usual_dc(state: Catacombs, path: Path) -> int | None:
    """None where its distance is unknown, or its navigator has left the story."""
    habit = state.habits[path]
    origin = next(end for end in path if end != habit.to)
    trip = {"action": "trip", "who": habit.navigator, "from": origin, "to": habit.to}
    try:
        return course_of(state, trip | {name: getattr(habit, name) for name in REPEATED}).dc
    except Invalid:
        return None
