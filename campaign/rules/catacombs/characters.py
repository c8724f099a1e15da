"""Bringing in and describing characters."""

from typing import Annotated

from msgspec import Meta, Struct, structs

from campaign.rules.actions import Action
from campaign.rules.catacombs.discovery import Discovered
from campaign.rules.catacombs.state import Catacombs, Traveller
from campaign.rules.catacombs.tables import ROWS, Bonus, House, Skill, skill_label
from campaign.rules.catacombs.walks import Moved
from campaign.rules.events import Event
from campaign.rules.fields import CharacterRef, Name, PlaceRef, about
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.prose import listed, sentences
from campaign.rules.refusals import Forbidden, Invalid
from campaign.rules.shared import given


class SkillBonus(Struct, frozen=True):
    skill: Name
    bonus: Bonus


class Character(Action, frozen=True, tag="character"):
    """Someone who travels. Only the name is needed."""

    name: Name
    speed: Annotated[Annotated[int, Meta(ge=1, le=1000)] | None, about("Base speed", "In feet. Usually 30.")] = None
    survival: Annotated[Bonus | None, about("Survival bonus", table="skill")] = None
    engineering: Annotated[Bonus | None, about("Knowledge (engineering) bonus", table="skill")] = None
    trained: Annotated[tuple[Skill, ...] | None, about("Trained in")] = None
    dweller: Annotated[Bonus | None, about("Catacomb Dweller bonus", "Leave it blank without the trait.")] = None
    at: Annotated[PlaceRef | None, about("Where they are")] = None
    lives_there: Annotated[bool, about("They live there", "They know its entrance, even a Secret one.")] = False
    npc: Annotated[bool | None, about("Played by the GM", "Listed apart, and offered to no player.")] = None
    bonuses: Annotated[Annotated[tuple[SkillBonus, ...], ROWS] | None, about("Other skills", table="other skills")] = (
        None
    )
    joins: Annotated[CharacterRef | None, about("Or they join", "Wherever that character is, even Lost.")] = None


class CharacterJoined(Event, frozen=True, tag="character_joined.1"):
    who: str
    name: str
    among: tuple[str, ...] = ()
    """They begin at the latest time of these, or with none at the clock's."""

    def apply(self, state: Catacombs) -> None:
        if self.who not in state.characters:
            state.characters[self.who] = Traveller(time=state.time_of(self.among))
            state.call(self.who, self.name)


class CharacterDescribed(Event, frozen=True, tag="character_described.1"):
    who: str
    speed: int | None = None
    survival: int | None = None
    engineering: int | None = None
    trained: tuple[Skill, ...] | None = None
    dweller: int | None = None
    npc: bool | None = None
    bonuses: dict[str, int] = {}

    def apply(self, state: Catacombs) -> None:
        for traveller in state.present([self.who]):
            for detail, value in structs.asdict(self).items():
                if detail not in ("who", "bonuses") and value is not None:
                    setattr(traveller, detail, value)
            for skill, bonus in self.bonuses.items():
                traveller.set_bonus(skill, bonus)


class CompanyJoined(Event, frozen=True, tag="company_joined.1"):
    who: str
    companion: str

    def apply(self, state: Catacombs) -> None:
        if (traveller := state.character(self.who)) and (other := state.character(self.companion)):
            traveller.at, traveller.lost, traveller.came_up_by = other.at, other.lost, other.came_up_by
            traveller.time, traveller.arrived, traveller.lost_for = other.time, other.arrived, other.lost_for
            if other.at:
                traveller.visited.add(other.at)


def describe_character(scene: Scene[Catacombs], action: Character) -> Decision:
    who, new = scene.find_or_introduce(action.name, "character")
    if action.at and not new and not scene.actor.is_gm and scene.state.characters[who].lost:
        raise Forbidden("Only the GM can place someone who is Lost. Take bearings, then make a trip.", "at")
    if action.joins and not scene.actor.is_gm:
        raise Forbidden("Only the GM can put one character with another.", "joins")
    if action.joins and action.at:
        raise Invalid("Say either where they are or whom they join, not both.", "joins")
    if action.npc is not None and not scene.actor.is_gm:
        raise Forbidden("Only the GM can say who plays a character.", "npc")
    action = _with_skills(scene.state.house, action)
    decided: list[Event] = [CharacterJoined(who, action.name, scene.state.timekeepers())] if new else []
    said_otherwise = ("name", "at", "joins", "lives_there")
    if details := {key: value for key, value in given(action).items() if key not in said_otherwise}:
        details["bonuses"] = {each.skill: each.bonus for each in action.bonuses or ()}
        decided.append(CharacterDescribed(who, **details))
    if action.at:
        decided.append(Moved((who,), action.at))
    if action.joins:
        decided.append(CompanyJoined(who, action.joins))
    if action.lives_there:
        if not scene.actor.is_gm:
            raise Forbidden("Only the GM can say that someone lives at a place.", "lives_there")
        if not action.at:
            raise Invalid("Say where they are, since they live there.", "at")
        decided.append(Discovered((who,), action.at, associate=True))
    return Decision(action if new else structs.replace(action, name=who), decided)


def _with_skills(house: House, action: Character) -> Character:
    trained = action.trained and tuple(house.skill_called(skill, "trained") for skill in action.trained)
    bonuses = action.bonuses and tuple(
        SkillBonus(house.skill_called(each.skill, "bonuses"), each.bonus) for each in action.bonuses
    )
    return structs.replace(action, trained=trained, bonuses=bonuses)


def tell_character(play: Play[Character], namer: Namer) -> str:
    action = play.action
    name = namer.name(play.introduced or action.name)
    at = f" at {namer.name(action.at)}" if action.at else ""
    at += f" with {namer.name(action.joins)}" if action.joins else ""
    at += ", and lives there" * action.lives_there
    if play.introduced:
        return f"{name}{', played by the GM,' * bool(action.npc)} joined the story{at}."
    details = [
        None if action.speed is None else f"speed {action.speed} ft",
        None if action.survival is None else f"Survival {action.survival:+}",
        None if action.engineering is None else f"engineering {action.engineering:+}",
        *(f"{skill_label(each.skill)} {each.bonus:+}" for each in action.bonuses or ()),
        None
        if action.trained is None
        else f"training in {listed(map(skill_label, action.trained)) or 'neither skill'}",
        None if action.dweller is None else f"Catacomb Dweller {action.dweller:+}",
    ]
    has = listed(filter(None, details))
    played = None if action.npc is None else f"{name} is {'' if action.npc else 'not '}played by the GM."
    return sentences(has and f"{name} now has {has}.", at and f"{name} is{at}.", played) or f"{name} is unchanged."


RULES = (Rule(Character, "Character", describe_character, tell_character, open_to="anyone"),)
EVENTS = (CharacterJoined, CharacterDescribed, CompanyJoined)
