"""What can be done in the catacombs. A docstring here is the help that the action's form shows."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.catacombs.clock.calendars import Calendar
from campaign.rules.catacombs.house.rows import DC, EncounterRow, EntranceRow, Modifier, RouteRow, SkillRow
from campaign.rules.catacombs.house.tables import Edition
from campaign.rules.catacombs.house.units import Unit
from campaign.rules.catacombs.tables import (
    AN_EXIT,
    LOST,
    Bank,
    Closeness,
    EndName,
    EntranceKind,
    Pace,
    RouteName,
    Skill,
    Trips,
)
from campaign.rules.fields import CharacterRef, Name, PlaceRef, Text, about, row_of

Bonus = Annotated[int, Meta(ge=-100, le=100)]
Miles = Annotated[float, Meta(ge=0, le=100)]
Kilometres = Annotated[float, Meta(ge=0, le=160.9344)]
Coordinate = Annotated[float, Meta(ge=-100_000, le=100_000)]
Minutes = Annotated[int, Meta(ge=0, le=1_000_000)]
Outcome = Literal["arrived", "lost", "turned_back"]
Party = tuple[CharacterRef, ...]
NamedEntrance = Annotated[
    Annotated[str, row_of("named")] | None, about("Entrance", "The place's own, unless you choose another.")
]
ROWS = Meta(max_length=limits.ROWS)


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


class Place(Action, frozen=True, tag="place"):
    """Somewhere that a trip can start or end."""

    name: Name
    entrance: Annotated[EntranceKind | None, about("Its own entrance")] = None


class Discover(Action, frozen=True, tag="discover"):
    """They were shown an entrance, or found it in play."""

    who: Party
    place: PlaceRef
    associate: Annotated[bool, about("Owner or associate", "A Secret entrance adds nothing to their DC.")] = False
    entrance: NamedEntrance = None


class NewEntrance(Action, frozen=True, tag="entrance"):
    """One more way into a place. A Secret one is hidden from the players, but does not hide its place."""

    place: PlaceRef
    name: Name
    kind: EntranceKind | None = None


class Blocking(Action, frozen=True):
    origin: Annotated[PlaceRef | None, about("The path from")] = field(default=None, name="from")
    to: PlaceRef | None = None
    place: Annotated[PlaceRef | None, about("Or a way into")] = None
    entrance: Annotated[EndName | None, about("Entrance", "The place's own, unless you choose another.")] = None


class Block(Blocking, frozen=True, tag="block"):
    """A path or an entrance cannot be used for now. Nobody's count changes."""


class Unblock(Blocking, frozen=True, tag="unblock"):
    """A path or an entrance can be used again."""


class Rolled(Action, frozen=True, kw_only=True):
    total: Annotated[Annotated[int, Meta(ge=-200, le=1000)] | None, about("Total", "With every bonus added.")] = None
    d20: Annotated[Annotated[int, Meta(ge=1, le=20)] | Literal["roll"] | None, about("d20")] = None
    take10: Annotated[bool, about("Take 10", table="take10")] = False
    skill: Skill | None = None
    aid: Annotated[int, Meta(ge=0, le=100), about("Helpers", "Each who made DC 10 adds 2.", table="aid")] = 0
    bonus: Annotated[Bonus, about("Other bonus")] = 0
    advantage: Annotated[bool, about("Advantage", table="advantage")] = False
    disadvantage: Annotated[bool, about("Disadvantage", table="advantage")] = False


class Recall(Rolled, frozen=True, tag="recall"):
    """Roll to know of a place's entrance."""

    who: CharacterRef
    place: PlaceRef
    entrance: NamedEntrance = None


class Bearings(Rolled, frozen=True, tag="bearings"):
    """Roll to find which exits are near, after getting Lost."""

    who: CharacterRef


class Trip(Rolled, frozen=True, tag="trip"):
    """Navigate from one place to another underground."""

    who: Annotated[Party, about("Travellers")]
    to: Annotated[PlaceRef, about("To", word=AN_EXIT)]
    origin: Annotated[PlaceRef | None, about("From", word=LOST)] = field(default=None, name="from")
    navigator: CharacterRef | None = None
    route: RouteName = "public"
    entrance: EndName | None = None
    exit: EndName | None = None
    close: Annotated[Closeness | None, about("Closer exit")] = None
    close_entrance: Annotated[Closeness | None, about("Closer entrance")] = None
    miles: Annotated[Miles | None, about("Miles", "As measured on the surface.", table="miles")] = None
    river: Annotated[bool | None, about("Under the river", table="river")] = None
    pace: Pace = "walk"
    outcome: Annotated[Outcome | None, about("Outcome", "Enough if the dice are forgotten.")] = None
    minutes: Minutes | None = None
    feet: Annotated[Annotated[int, Meta(ge=0, le=100_000)] | None, about("Feet from the exit", table="miles")] = None
    exit_name: Annotated[Name | None, about("Name of the exit", "It becomes a place if they reach it.")] = None
    km: Annotated[Kilometres | None, about("Kilometres", "As measured on the surface.", table="km")] = None
    metres: Annotated[Annotated[float, Meta(ge=0, le=30_480)] | None, about("Metres from the exit", table="km")] = None
    modifiers: Annotated[tuple[Name | Modifier, ...], ROWS] = ()
    encounter_minutes: Annotated[
        Minutes | None, about("Minutes of an encounter", "Added to the trip's own. The note says what happened.")
    ] = None


class Move(Action, frozen=True, tag="move"):
    """Go somewhere with no roll. It wears in no path."""

    who: Party
    to: PlaceRef
    underground: bool = False
    minutes: Annotated[Minutes, about("Minutes", "If it takes long enough to matter.")] = 0


class Tally(Action, frozen=True, tag="tally"):
    """Count trips made before this record began, or between sessions. Nobody moves."""

    who: Party
    origin: PlaceRef = field(name="from")
    to: PlaceRef
    trips: Trips


class Collapse(Action, frozen=True, tag="collapse"):
    """The tunnels have changed. Whoever had worn this path in must relearn it."""

    origin: PlaceRef = field(name="from")
    to: PlaceRef
    who: Annotated[Party | None, about("Only for", "Everyone, unless you choose.")] = None


class Pin(Action, frozen=True, tag="pin"):
    """Put a place on the map, or take it off."""

    place: PlaceRef
    x: Coordinate | None = None
    y: Coordinate | None = None
    bank: Annotated[Bank | None, about("Bank of the river", table="river")] = None
    remove: Annotated[bool, about("Take it off the map")] = False


class Scale(Action, frozen=True, tag="scale"):
    """Set the map's scale from a known distance."""

    length: Annotated[float, Meta(ge=0.000001, le=1_000_000), about("Length on the map")]
    miles: Annotated[Annotated[float, Meta(ge=0.001, le=100)] | None, about("Miles", table="miles")] = None
    km: Annotated[Annotated[float, Meta(ge=0.002, le=160.9344)] | None, about("Kilometres", table="km")] = None


class Clock(Action, frozen=True, tag="clock"):
    """Say what time it is in the game, for everyone. From then on the clock moves by itself."""

    at: Annotated[Name, about("Date and time")]
    calendar: Name | Calendar | None = None
    weekday: Annotated[Name | None, about("Day of the week", "Only if your table counts otherwise.")] = None


class Wait(Action, frozen=True, tag="wait"):
    """Rest, search, or wait for the others."""

    who: Annotated[Party | None, about("Only for", "Everyone, unless you choose.")] = None
    minutes: Minutes | None = None
    until: Annotated[Name | None, about("Or until", "A time of day such as 07:00, or a later date.")] = None


class Encounter(Action, frozen=True, tag="encounter"):
    """Something happened on the way. It shows on the path of their latest trip."""

    who: Party
    text: Annotated[Text, about("What happened")]
    minutes: Minutes = 0


class Deadline(Action, frozen=True, tag="deadline"):
    """Something that will happen at a set time, and counts down until then. The same name again moves it."""

    name: Annotated[Name, about("What will happen")]
    at: Annotated[Name | None, about("When", "A time of day such as 06:00, or a date.")] = None
    done: Annotated[bool, about("It is done with")] = False


Margin = Annotated[int, Meta(ge=1, le=100)]
LEAST_WIDTH, MOST_WIDTH = 0.1, 1000
PRESET_NAMES = {"isarn": "the author's rules", "5e": "Wellworn's rules for the fifth edition"}
EDITIONS = {"pathfinder": "Pathfinder", "5e": "Fifth edition"}


class HouseRules(Action, frozen=True, tag="house_rules"):
    """Change the city and its tables from this point in the story on."""

    preset: Annotated[Literal["isarn", "5e"] | None, about("Start from", wording=PRESET_NAMES)] = None
    city: Name | None = None
    river: Annotated[Name | None, about("River", may_be_blank=True)] = None
    unit: Unit | None = None
    routes: Annotated[tuple[RouteRow, ...], ROWS] | None = None
    entrances: Annotated[tuple[EntranceRow, ...], ROWS] | None = None
    distance_dc: Annotated[DC | None, about("DC for each whole unit of distance")] = None
    widest: Annotated[Annotated[float, Meta(ge=LEAST_WIDTH, le=MOST_WIDTH)] | None, about("Longest trip")] = None
    river_dc: Annotated[DC | None, about("DC for passing under the river")] = None
    lost_dc: Annotated[DC | None, about("DC for starting from Lost")] = None
    closer_dc: Annotated[DC | None, about("DC for each row closer")] = None
    well_worn_dc: Annotated[DC | None, about("DC on a well-worn path")] = None
    faster_by: Annotated[Margin | None, about("Margin that speeds a trip up")] = None
    changes_by: Annotated[Margin | None, about("Miss that changes a well-worn path")] = None
    skills: Annotated[tuple[Name | SkillRow, ...], ROWS] | None = None
    take10: Annotated[bool | None, about("Taking 10")] = None
    advantage: bool | None = None
    modifiers: Annotated[tuple[Modifier, ...], ROWS] | None = None
    encounters: Annotated[tuple[EncounterRow, ...], ROWS] | None = None
    edition: Annotated[Edition | None, about("Core rules", wording=EDITIONS)] = None
