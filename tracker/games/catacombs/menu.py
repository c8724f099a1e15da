"""How Record… offers this game's actions."""

from campaign.rules.catacombs.state import Catacombs
from campaign.viewer import Viewer
from tracker.web.seam import Menu

MENU: Menu = {
    "Getting about": {
        "trip": "travel go journey navigate",
        "move": "walk surface go",
        "bearings": "lost exits",
        "encounter": "fight combat ambush",
    },
    "Time": {"wait": "rest sleep camp hours morning", "deadline": "countdown", "clock": "date time calendar"},
    "Places and entrances": {
        "place": "new add",
        "entrance": "door way",
        "discover": "found learn secret",
        "recall": "know remember",
        "pin": "map bank",
        "scale": "map distance",
    },
    "Paths": {"tally": "count", "collapse": "cave relearn", "block": "flood closed", "unblock": "clear open"},
}


def likely(viewer: Viewer) -> list[str]:
    travellers = viewer.state_as(Catacombs).characters
    ours = (each for who, each in travellers.items() if viewer.is_gm or who in viewer.actor.characters)
    if any(each.lost and each.lost.exits is None and not each.retired for each in ours):
        return ["bearings", "trip"]
    return ["trip"] if travellers else ["character", "place"]


def unused(viewer: Viewer) -> list[str]:
    state = viewer.state_as(Catacombs)
    needs = {"wait": state.calendar, "deadline": state.calendar, "unblock": state.blocked or state.blocked_entrances}
    return [action for action, need in needs.items() if not need]
