"""A group that meets on Thursdays: three games over thirty-two evenings, the last of them still on the table."""

import calendar
import datetime
import random
from typing import Any, get_args

from campaign.ledger import Draft
from campaign.rules.sewers import tables
from campaign.rules.sewers.state import Adventurer, Sewers, has_mule, spread

CAST = ("Troll", "Elf", "Thief", "Prophetess")
PURCHASES = ("Sword", "Axe", "Shield", "Helmet", "Armour", "Raft", "Water Bottle", "Mule")
FOLLOWERS = ("Porter", "Minstrel", "Rat Catcher", "Old Dog", "Lamplighter")
ENEMIES = (
    ("Giant Rat", "animal"),
    ("Serpent", "animal"),
    ("Goblin", "monster"),
    ("Ogre", "monster"),
    ("Ghost", "other"),
)
GAMES = (
    (
        "Lifting the first lid",
        "Something in the water",
        "The Troll's shortcut",
        "Nobody sits next to the Thief",
        "A fortune at the Exhaust",
        "Deserted in the dark",
        "Bath night",
        "What the drains gave back",
        "One more turn",
        "The race for the ladder",
        "A crown, faintly smelling",
    ),
    (
        "Fresh boots",
        "Straight down again",
        "The Elf holds her nose",
        "Rats know better",
        "Bargains in the muck",
        "Left canal or right?",
        "A long way from soap",
        "The Prophetess saw it coming",
        "Lost property",
        "Up for air",
        "Won by a nose",
    ),
    (
        "Third time unlucky",
        "The lids are somewhere new",
        "Followers with standards",
        "A quiet night on Gold Lane",
        "Everything must go",
        "Down among the drains",
        "The river, at last",
        "Finders keepers",
        "A turn for the worse",
        "Even the ogres leave",
    ),
)
NOTES = (
    "House rule, by three votes to one: whoever has the most stench fetches the snacks.",
    "The Thief swears that the Helmet was **found**, not stolen.",
    "Packed up in mid-turn. The Elf moves first next week.",
    "We looked it up again: stench does nothing to *psychic* combat.",
)
ROUNDS = 3


def script(draft: Draft) -> None:
    club = Club(draft)
    for name in CAST:
        club.do("character", name=name)
    today = datetime.date.today()
    last_evening = today - datetime.timedelta(days=(today.weekday() - calendar.THURSDAY) % 7)
    date = last_evening - datetime.timedelta(weeks=sum(map(len, GAMES)) - 1)
    for game in GAMES:
        for title in game:
            club.do("session", title=title, date=date.isoformat())
            if title == game[0]:
                club.set_up()
            club.play_evening()
            if title == game[-1] and game is not GAMES[-1]:
                club.do("win", who=club.dice.choice(CAST))
            date += datetime.timedelta(weeks=1)
    club.leave_a_good_scene()


class Club:
    """Plays by the rules, with seeded dice, so that every demo tells the same story."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.dice = random.Random(1983)

    @property
    def state(self) -> Sewers:
        state: Sewers = self.draft.state
        return state

    def character(self, name: str) -> Adventurer:
        return self.state.characters[self.state.named(name)[0]]

    def do(self, action: str, **fields: Any) -> None:
        self.draft.add({"action": action, **fields})

    def set_up(self) -> None:
        self.do("setup", dice=[self.dice.randint(1, 6) for _ in range(tables.MANHOLES)])
        for name in CAST:
            self.do("move", who=name, to=self.dice.choice(list(tables.STREETS)))
            for counter in get_args(tables.CounterName):
                self.do("counter", who=name, name=counter, change=self.dice.randint(2, 6))

    def play_evening(self) -> None:
        for name in CAST * ROUNDS:
            self.do("turn")
            at = self.character(name).at
            if at and self.state.through_manhole(at) and self.dice.random() < 0.8:
                self.do("climb", who=name)
            elif at and at.board == "sewer":
                self.turn_below(name)
            else:
                self.turn_above(name)
        if self.dice.random() < 0.25:
            self.do("note", text=self.dice.choice(NOTES))

    def turn_above(self, who: str) -> None:
        character, roll = self.character(who), self.dice.randint(1, 6)
        street = self.dice.choice(list(tables.STREETS))
        if character.stench >= 3:
            self.do("move", who=who, to="Fields")
            self.do("wash", who=who, water="Storm River")
        elif roll <= 2:
            self.do("move", who=who, to=self.dice.choice(self.state.manholes).street)
        elif roll == 3:
            self.do("forced", who=who, at=street, to=self.dice.choice(tables.across(street)).name)
        elif roll == 4 and character.objects:
            self.do("drop", who=who, at=street, objects=self.dice.choice(spread(character.objects)))
        elif roll == 5 and _has_room(character):
            self.do("gain", who=who, objects=self.dice.choice(PURCHASES))
            self.do("counter", who=who, name="gold", change=-1 if character.counters["gold"] else 2)
        elif not character.stench:
            self.do("followers", who=who, names=self.dice.choice(FOLLOWERS))
        else:
            self.do("move", who=who, to=street)

    def turn_below(self, who: str) -> None:
        character, roll = self.character(who), self.dice.randint(1, 6)
        if character.stench >= 6 or roll == 1:
            self.do("move", who=who, to=self.dice.choice(self.state.manholes).sewer)
        elif roll == 2 and (self.state.pile or self.state.face_down) and _has_room(character):
            self.do("move", who=who, to=tables.EXHAUST)
            if self.state.face_down:
                self.do("browse", who=who, objects=self.dice.sample(PURCHASES, self.state.face_down))
            self.do("take", who=who, objects=self.dice.choice(spread(self.state.pile)))
        elif roll == 3:
            self.meet_an_enemy(who)
        else:
            self.do("stench", who=who, change=self.dice.choice((1, 1, 2)))

    def meet_an_enemy(self, who: str) -> None:
        character, (enemy, kind) = self.character(who), self.dice.choice(ENEMIES)
        evades = kind in self.state.penalty(character.stench).evaded_by
        outcome = None if evades else self.dice.choice(("won", "won", "won", "lost", "standoff"))
        self.do("enemy", who=who, at=self.dice.choice(list(tables.SEWERS)), name=enemy, kind=kind, outcome=outcome)
        if outcome == "lost" and character.counters["life"] > 1:
            self.do("counter", who=who, name="life", change=-1)

    def leave_a_good_scene(self) -> None:
        self.do("turn")
        self.do("forced", who="Troll", to="Cesspool", note="The floor gave way.")
        if (short := 6 - self.character("Troll").stench) > 0:
            self.do("stench", who="Troll", change=short)
        self.do("enemy", who="Troll", name="Ogre", kind="monster")
        self.do("flush", objects=["Sword", "Shield"], note="Spilt from a merchant's cart.")
        self.do("forced", who="Thief", to="Old Sewer Canal")
        self.do("move", who="Thief", to=tables.EXHAUST)
        self.do("forced", who="Prophetess", to="Chapel", note="Teleported.")
        self.do("forced", who="Elf", to="Fields", note="Swept out by a flood.")
        self.do("wash", who="Elf", water="Storm River")
        self.do("followers", who="Elf", names=["Minstrel", "Fussy Squire", "Old Dog"])
        self.do("move", who="Elf", to=self.state.manholes[1].street)
        self.do("stench", who="Elf", discard="Fussy Squire")
        self.do("turn")
        self.do("note", text="The next card down the drain is a Mule. Say nothing.", thread=True, gm_only=True)
        self.do("note", text="[[Thief]] has promised [[Troll]] the first pick of the pile.", thread=True)
        self.do("page", name="The Rat King", kind="rumour", text="He holds court below. [[Troll]] has seen a crown.")
        self.do("note", text="Something dragged a sword off the pile. [[The Rat King]]?")
        self.do("note", text="Will go to any length for a bath.", about="Elf")


def _has_room(character: Adventurer) -> bool:
    return has_mule(character.objects) or sum(character.objects.values()) < character.capacity
