"""Bringing in characters and places, and moving people with no roll."""

from msgspec import structs

from campaign.rules.catacombs import events
from campaign.rules.catacombs.actions import Character, Move, Place, SkillBonus
from campaign.rules.catacombs.clock.rules import passing
from campaign.rules.catacombs.house.presets import ISARN
from campaign.rules.catacombs.house.tables import House
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.events import Event
from campaign.rules.play import Decision
from campaign.rules.prose import said_of
from campaign.rules.refusals import Forbidden, Invalid
from campaign.rules.scene import Scene
from campaign.rules.shared import given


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
    decided: list[Event] = [events.CharacterJoined(who, action.name)] if new else []
    said_otherwise = ("name", "at", "joins", "lives_there")
    if details := {key: value for key, value in given(action).items() if key not in said_otherwise}:
        details["bonuses"] = {each.skill: each.bonus for each in action.bonuses or ()}
        decided.append(events.CharacterDescribed(who, **details))
    if action.at:
        decided.append(events.Moved((who,), action.at))
    if action.joins:
        decided.append(events.CompanyJoined(who, action.joins))
    if action.lives_there:
        if not scene.actor.is_gm:
            raise Forbidden("Only the GM can say that someone lives at a place.", "lives_there")
        if not action.at:
            raise Invalid("Say where they are, since they live there.", "at")
        decided.append(events.Discovered((who,), action.at, associate=True))
    return Decision(action if new else structs.replace(action, name=who), decided)


def _with_skills(house: House, action: Character) -> Character:
    trained = action.trained and tuple(house.skill_called(skill, "trained") for skill in action.trained)
    bonuses = action.bonuses and tuple(
        SkillBonus(house.skill_called(each.skill, "bonuses"), each.bonus) for each in action.bonuses
    )
    return structs.replace(action, trained=trained, bonuses=bonuses)


def describe_place(scene: Scene[Catacombs], action: Place) -> Decision:
    place, new = scene.find_or_introduce(action.name, "place")
    house = scene.state.house
    if action.entrance:
        action = structs.replace(action, entrance=house.kind_called(action.entrance, "entrance"))
    elif new and house.usual_entrance != ISARN.usual_entrance:
        # An entry that names no kind is told as Public, so any other must be spelt out.
        action = structs.replace(action, entrance=house.usual_entrance)
    by = () if scene.actor.is_gm else tuple(sorted(scene.actor.characters))
    decided: list[Event] = [events.PlaceNamed(place, action.name, by)] if new else []
    if action.entrance:
        decided.append(events.EntranceSet(place, action.entrance))
    return Decision(action if new else structs.replace(action, name=place), decided)


def move(scene: Scene[Catacombs], action: Move) -> Decision:
    if lost := [scene.name(who) for who in action.who if scene.state.characters[who].lost]:
        scene.object(said_of(lost, "is Lost, and must take bearings and make a trip to get out."))
    moved = events.Moved(action.who, action.to, action.minutes)
    return Decision(action, [moved], aside=passing(scene, action.who, action.minutes))
