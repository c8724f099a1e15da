"""Changing a path's counts with no trip: tallies and collapses."""

from campaign.rules.catacombs.actions import Collapse, Tally
from campaign.rules.catacombs.events import PathChanged, Tallied
from campaign.rules.catacombs.state import Catacombs, Path, path_between
from campaign.rules.play import Decision
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene


def tally(scene: Scene[Catacombs], action: Tally) -> Decision:
    path = path_joining(action.origin, action.to)
    return Decision(action, [Tallied(action.who, path, action.trips)], detail=_finished(scene.state, action, path))


def collapse(scene: Scene[Catacombs], action: Collapse) -> Decision:
    if action.who == ():
        raise Invalid("“who” needs at least one, or leave it out for everyone.", "who")
    return Decision(action, [PathChanged(path_joining(action.origin, action.to), action.who)])


def _finished(state: Catacombs, action: Tally, path: Path) -> dict[str, list[str]]:
    """Who wears the path in or relearns it, as a trip says it."""
    finished: dict[str, list[str]] = {}
    for who in action.who:
        if 0 < (wear := state.wear(who, path)).to_go <= action.trips:
            finished.setdefault("worn_in" if wear.status == "learning" else "relearnt", []).append(who)
    return finished


def path_joining(origin: str, to: str) -> Path:
    if origin == to:
        raise Invalid("A path joins two different places.", "to")
    return path_between(origin, to)
