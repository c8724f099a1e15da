"""From what the table gives (a total, a face, a 10, or "roll") to a total."""

from typing import NamedTuple, TypeVar

from msgspec import structs

from campaign.rules.catacombs.actions import Rolled
from campaign.rules.catacombs.house import rows
from campaign.rules.catacombs.house.tables import House
from campaign.rules.catacombs.state import Catacombs, Traveller
from campaign.rules.catacombs.tables import AID_BONUS, Skill
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Dice, Scene

R = TypeVar("R", bound=Rolled)


class Part(NamedTuple):
    """One line of a sum."""

    label: str
    value: int


def usual_skill(traveller: Traveller, house: House) -> Skill:
    """The first in the table, unless they have a better one. Pathfinder asks for training in that."""
    first, *others = house.skill_values
    usable = (skill for skill in others if skill in traveller.trained or house.edition == "5e")
    return max([first, *usable], key=traveller.bonus)


def edge(action: Rolled, house: House) -> int:
    """1 with advantage and -1 with disadvantage, which cancel out."""
    helped = house.edition == "5e" and action.aid > 0
    return (action.advantage or helped) - action.disadvantage


def has_roll(action: Rolled) -> bool:
    ways = [name for name in ("total", "d20") if getattr(action, name) is not None] + ["take10"] * action.take10
    if len(ways) > 1:
        raise Invalid(f"Give the roll one way only, not both {ways[0]} and {ways[1]}.", ways[1])
    return bool(ways)


def rolled(action: R, traveller: Traveller, roll: Dice, house: House) -> R:
    """The action with its skill named and its die cast."""
    if not has_roll(action):
        raise Invalid("A roll is needed: give a total or a d20, or take 10.", "total")
    face = action.d20
    if face == "roll":
        lean = edge(action, house)
        face = (max if lean > 0 else min)(roll(20), roll(20)) if lean else roll(20)
    return structs.replace(action, d20=face, skill=house.skill_called(action.skill or usual_skill(traveller, house)))


def cast(scene: Scene[Catacombs], action: R, who: str) -> R:
    """`rolled`, under the house rules and with their objections."""
    house = scene.state.house
    action = rolled(action, scene.state.characters[who], scene.roll, house)
    if action.take10 and not house.take10:
        scene.object("Under these house rules nobody takes 10.")
    if action.advantage != action.disadvantage and not house.advantage:
        scene.object("These house rules have no advantage or disadvantage.")
    return action


def bonuses(action: Rolled, traveller: Traveller, house: House, *, as_dweller: bool = False) -> list[Part]:
    """What is added to a face or a 10."""
    skill = action.skill or usual_skill(traveller, house)
    extras = [
        Part("Helpers", AID_BONUS * action.aid if house.edition == "pathfinder" else 0),
        Part("Catacomb Dweller", (traveller.dweller or 0) if as_dweller else 0),
        Part("Other bonus", action.bonus),
    ]
    return [Part(rows.skill_label(skill), traveller.bonus(skill)), *(part for part in extras if part.value)]


def summed(action: Rolled, traveller: Traveller, house: House, *, as_dweller: bool = False) -> tuple[int, list[Part]]:
    """The total of a roll that has been cast, and how it was reached."""
    if action.total is not None:
        return action.total, []
    name = {1: "d20, with advantage", 0: "d20", -1: "d20, with disadvantage"}[edge(action, house)]
    die = Part(name, action.d20) if isinstance(action.d20, int) else Part("Took 10", 10)
    parts = [die, *bonuses(action, traveller, house, as_dweller=as_dweller)]
    return sum(part.value for part in parts), parts
