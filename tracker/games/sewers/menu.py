"""How Record… offers this game's actions."""

from campaign.rules.sewers.state import Sewers
from campaign.viewer import Viewer
from tracker.web.seam import Menu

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
