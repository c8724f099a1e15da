"""Changing a path's counts with no trip: tallies and collapses."""

from campaign.rules.catacombs.actions import Collapse, Tally
from campaign.rules.catacombs.events import PathChanged, Tallied
from campaign.rules.catacombs.state import Catacombs, Path, path_between
from campaign.rules.play import Decision
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene


def tally(scene: Scene[Catacombs], action: Tally) -> Decision:
    return Decision(action, [Tallied(action.who, _path(action), action.trips)])


def collapse(scene: Scene[Catacombs], action: Collapse) -> Decision:
    if action.who == ():
        raise Invalid("“who” needs at least one, or leave it out for everyone.", "who")
    return Decision(action, [PathChanged(_path(action), action.who)])


def _path(action: Tally | Collapse) -> Path:
    if action.origin == action.to:
        raise Invalid("A path joins two different places.", "to")
    return path_between(action.origin, action.to)
