"""From what the table gives (a total, a face, a 10, or "roll") to a total."""

from typing import NamedTuple, TypeVar

from msgspec import structs

from campaign.rules.catacombs.actions import Rolled
from campaign.rules.catacombs.state import Traveller
from campaign.rules.catacombs.tables import AID_BONUS, Skill
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Dice

R = TypeVar("R", bound=Rolled)

SKILL_NAMES: dict[Skill, str] = {"survival": "Survival", "engineering": "Knowledge (engineering)"}


class Part(NamedTuple):
    """One line of a sum."""

    label: str
    value: int


def usual_skill(traveller: Traveller) -> Skill:
    better = "engineering" in traveller.trained and traveller.engineering > traveller.survival
    return "engineering" if better else "survival"


def has_roll(action: Rolled) -> bool:
    ways = [name for name in ("total", "d20") if getattr(action, name) is not None] + ["take10"] * action.take10
    if len(ways) > 1:
        raise Invalid(f"Give the roll one way only, not both {ways[0]} and {ways[1]}.", ways[1])
    return bool(ways)


def rolled(action: R, traveller: Traveller, roll: Dice) -> R:
    """The action with its skill named and its die cast."""
    if not has_roll(action):
        raise Invalid("A roll is needed: give a total or a d20, or take 10.", "total")
    face = roll(20) if action.d20 == "roll" else action.d20
    return structs.replace(action, d20=face, skill=action.skill or usual_skill(traveller))


def bonuses(action: Rolled, traveller: Traveller, *, as_dweller: bool = False) -> list[Part]:
    """What is added to a face or a 10."""
    skill = action.skill or usual_skill(traveller)
    extras = [
        Part("Helpers", AID_BONUS * action.aid),
        Part("Catacomb Dweller", (traveller.dweller or 0) if as_dweller else 0),
        Part("Other bonus", action.bonus),
    ]
    return [Part(SKILL_NAMES[skill], getattr(traveller, skill)), *(part for part in extras if part.value)]


def summed(action: Rolled, traveller: Traveller, *, as_dweller: bool = False) -> tuple[int, list[Part]]:
    """The total of a roll that has been cast, and how it was reached."""
    if action.total is not None:
        return action.total, []
    die = Part("d20", action.d20) if isinstance(action.d20, int) else Part("Took 10", 10)
    parts = [die, *bonuses(action, traveller, as_dweller=as_dweller)]
    return sum(part.value for part in parts), parts
