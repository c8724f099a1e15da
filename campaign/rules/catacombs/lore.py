"""Knowing entrances: by discovery, by recalling them, and by taking bearings when Lost."""

from msgspec import structs

from campaign.rules.catacombs import entrances, rolls
from campaign.rules.catacombs.actions import Bearings, Discover, Recall
from campaign.rules.catacombs.entrances import End
from campaign.rules.catacombs.events import BearingsTaken, Discovered, EntranceDiscovered
from campaign.rules.catacombs.house.rows import label
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.events import Event
from campaign.rules.play import Decision
from campaign.rules.prose import a_or_an
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene


def discover(scene: Scene[Catacombs], action: Discover) -> Decision:
    end = _learnable(scene, action)
    return Decision(structs.replace(action, entrance=end.named), [_learnt(action.who, end, action.associate)])


def recall(scene: Scene[Catacombs], action: Recall) -> Decision:
    traveller, name, end = scene.state.characters[action.who], scene.name(action.who), _learnable(scene, action)
    action = structs.replace(rolls.cast(scene, action, action.who), entrance=end.named)
    total, roll = rolls.summed(action, traveller, scene.state.house, as_dweller=True)
    row, known = scene.state.house.entrance_table[end.kind], end.is_known_to(scene.state, action.who)
    if row.dc_to_know is None and known:
        scene.object(f"{name} already knows this way into {scene.name(end.place)}, so there is nothing to roll for.")
    elif row.dc_to_know is None:
        scene.object(f"{a_or_an(label(end.kind), 'A')} entrance must be discovered in play. No roll finds it.")
    elif row.needs_training and action.skill not in traveller.trained:
        scene.object(f"{label(end.kind)} entrances need training in the skill used, and {name} has none.")
    recalled = row.dc_to_know is None or total >= row.dc_to_know
    result = {"dc": row.dc_to_know, "total": total, "recalled": recalled, "known": recalled or known}
    return Decision(action, [_learnt((action.who,), end)] if recalled else [], result, {"roll": roll})


def _learnable(scene: Scene[Catacombs], action: Discover | Recall) -> End:
    end = entrances.chosen(scene, action.place, action.entrance)
    if not (end.own or end.named):
        raise Invalid(f"{scene.name(end.place)} has no such entrance to learn. Add it, with a name, first.", "entrance")
    return end


def _learnt(who: tuple[str, ...], end: End, associate: bool = False) -> Event:
    return EntranceDiscovered(who, end.named, associate) if end.named else Discovered(who, end.place, associate)


def take_bearings(scene: Scene[Catacombs], action: Bearings) -> Decision:
    traveller = scene.state.characters[action.who]
    action = rolls.cast(scene, action, action.who)
    total, roll = rolls.summed(action, traveller, scene.state.house, as_dweller=True)
    if not traveller.lost:
        scene.object(f"Only someone who is Lost takes bearings, and {scene.name(action.who)} is not.")
    trained = action.skill in traveller.trained
    exits = tuple(
        kind
        for kind, entrance in scene.state.house.entrance_table.items()
        if entrance.dc_to_know is not None and total >= entrance.dc_to_know and (trained or not entrance.needs_training)
    )
    result = {"total": total, "exits": list(exits), "nearest": bool(exits) and traveller.dweller is not None}
    return Decision(action, [BearingsTaken(action.who, exits)], result, {"roll": roll})
