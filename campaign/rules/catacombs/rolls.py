"""From what the table gives (a total, a face, a 10, or "roll") to a total."""

from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from msgspec import Meta, structs

from campaign.rules.actions import Action
from campaign.rules.catacombs.state import Catacombs, Traveller
from campaign.rules.catacombs.tables import AID_BONUS, Bonus, House, Skill, skill_label
from campaign.rules.fields import about
from campaign.rules.game import Result
from campaign.rules.play import Namer, Play, Scene
from campaign.rules.prose import listed
from campaign.rules.refusals import Invalid


class Rolled(Action, frozen=True, kw_only=True):
    total: Annotated[Annotated[int, Meta(ge=-200, le=1000)] | None, about("Total", "With every bonus added.")] = None
    d20: Annotated[Annotated[int, Meta(ge=1, le=20)] | Literal["roll"] | None, about("d20")] = None
    take10: Annotated[bool, about("Take 10", table="take10")] = False
    skill: Skill | None = None
    aid: Annotated[int, Meta(ge=0, le=100), about("Helpers", "Each who made DC 10 adds 2.", table="aid")] = 0
    bonus: Annotated[Bonus, about("Other bonus")] = 0
    advantage: Annotated[bool, about("Advantage", table="advantage")] = False
    disadvantage: Annotated[bool, about("Disadvantage", table="advantage")] = False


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


def advantage_of(action: Rolled, house: House) -> int:
    """1 with advantage and -1 with disadvantage, which cancel out."""
    helped = house.edition == "5e" and action.aid > 0
    return (action.advantage or helped) - action.disadvantage


def has_roll(action: Rolled) -> bool:
    ways = [name for name in ("total", "d20") if getattr(action, name) is not None] + ["take10"] * action.take10
    if len(ways) > 1:
        raise Invalid(f"Give the roll one way only, not both {ways[0]} and {ways[1]}.", ways[1])
    return bool(ways)


def make_roll(scene: Scene[Catacombs], action: R, who: str) -> R:
    """The action with its skill named and its die cast."""
    if not has_roll(action):
        raise Invalid("A roll is needed: give a total or a d20, or take 10.", "total")
    house, face = scene.state.house, action.d20
    if face == "roll":
        lean = advantage_of(action, house)
        face = (max if lean > 0 else min)(scene.roll(20), scene.roll(20)) if lean else scene.roll(20)
    skill = house.skill_called(action.skill or usual_skill(scene.state.characters[who], house))
    if action.take10 and not house.take10:
        scene.object("Under these house rules nobody takes 10.")
    if action.advantage != action.disadvantage and not house.advantage:
        scene.object("These house rules have no advantage or disadvantage.")
    return structs.replace(action, d20=face, skill=skill)


def bonuses(action: Rolled, traveller: Traveller, house: House, *, as_dweller: bool = False) -> list[Part]:
    """What is added to a face or a 10."""
    skill = action.skill or usual_skill(traveller, house)
    extras = [
        Part("Helpers", AID_BONUS * action.aid if house.edition == "pathfinder" else 0),
        Part("Catacomb Dweller", (traveller.dweller or 0) if as_dweller else 0),
        Part("Other bonus", action.bonus),
    ]
    return [Part(skill_label(skill), traveller.bonus(skill)), *(part for part in extras if part.value)]


def summed(action: Rolled, traveller: Traveller, house: House, *, as_dweller: bool = False) -> tuple[int, list[Part]]:
    """The total of a roll that has been cast, and how it was reached."""
    if action.total is not None:
        return action.total, []
    name = {1: "d20, with advantage", 0: "d20", -1: "d20, with disadvantage"}[advantage_of(action, house)]
    die = Part(name, action.d20) if isinstance(action.d20, int) else Part("Took 10", 10)
    parts = [die, *bonuses(action, traveller, house, as_dweller=as_dweller)]
    return sum(part.value for part in parts), parts


def roll_arithmetic(play: Play[Any], namer: Namer) -> list[tuple[str, str]]:
    if play.result["total"] is None:
        return []
    return [*sum_rows(play.detail.get("roll", [])), ("Rolled", str(play.result["total"]))]


def sum_rows(parts: list[Any]) -> list[tuple[str, str]]:
    return [(name, f"{value:+}" if row else str(value)) for row, (name, value) in enumerate(parts)]


def roll_dispute(was: Result, now: Result) -> str:
    played = f"{was['total']} {'met' if was['total'] >= (was['dc'] or 0) else 'missed'} DC {was['dc']}"
    changes = [
        f"the {name} would now be {now[key]}"
        for key, name in (("dc", "DC"), ("total", "total"))
        if now[key] != was[key]
    ]
    return f"{played}; {listed(changes)}." if changes else f"{played}."
