"""Knowing entrances: by discovery, by recalling them, and by taking bearings when Lost."""

from campaign.rules.catacombs import rolls
from campaign.rules.catacombs.actions import Bearings, Discover, Recall
from campaign.rules.catacombs.events import BearingsTaken, Discovered
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.catacombs.tables import ENTRANCES
from campaign.rules.play import Decision
from campaign.rules.scene import Scene


def discover(scene: Scene[Catacombs], action: Discover) -> Decision:
    return Decision(action, [Discovered(action.who, action.place, action.associate)])


def recall(scene: Scene[Catacombs], action: Recall) -> Decision:
    traveller = scene.state.characters[action.who]
    action = rolls.rolled(action, traveller, scene.roll)
    total, roll = rolls.summed(action, traveller, as_dweller=True)
    kind = scene.state.places[action.place].entrance
    dc = ENTRANCES[kind].dc_to_know
    if dc is None:
        scene.object("A Secret entrance must be discovered in play. No roll finds it.")
    elif ENTRANCES[kind].needs_training and action.skill not in traveller.trained:
        scene.object(
            f"{kind.title()} entrances need training in the skill used, and {scene.name(action.who)} has none."
        )
    recalled = dc is None or total >= dc
    result = {"dc": dc, "total": total, "recalled": recalled, "known": recalled or action.place in traveller.knows}
    return Decision(action, [Discovered((action.who,), action.place)] if recalled else [], result, {"roll": roll})


def take_bearings(scene: Scene[Catacombs], action: Bearings) -> Decision:
    traveller = scene.state.characters[action.who]
    action = rolls.rolled(action, traveller, scene.roll)
    total, roll = rolls.summed(action, traveller, as_dweller=True)
    if not traveller.lost:
        scene.object(f"Only someone who is Lost takes bearings, and {scene.name(action.who)} is not.")
    trained = action.skill in traveller.trained
    exits = tuple(
        kind
        for kind, entrance in ENTRANCES.items()
        if entrance.dc_to_know and total >= entrance.dc_to_know and (trained or not entrance.needs_training)
    )
    result = {"total": total, "exits": list(exits), "nearest": bool(exits) and traveller.dweller is not None}
    return Decision(action, [BearingsTaken(action.who, exits)], result, {"roll": roll})
