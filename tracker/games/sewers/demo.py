"""A group that meets on Thursdays: two games over five evenings, the second of them still on the table."""

import datetime
from typing import Any

from campaign.ledger import Draft
from campaign.rules.sewers.tables import EXHAUST
from tracker.games.storyteller import Storyteller

CAST = ("Troll", "Elf", "Thief", "Prophetess")


class Club(Storyteller):
    def set_up(self, dice: list[int], streets: list[str]) -> None:
        self.do("setup", dice=dice)
        for who, street in zip(CAST, streets, strict=True):
            self.do("move", who=who, to=street)

    def turn(self, who: str, action: str, **fields: Any) -> None:
        """Begins their turn with that action."""
        self.do("turn", who=who)
        self.do(action, who=who, **fields)


def script(draft: Draft) -> None:
    club = Club(draft, datetime.date(2025, 1, 9))
    for name in CAST:
        club.do("character", name=name)
    for evening in (_the_first_lid, _deserted, _won_by_a_nose, _fresh_boots, _even_the_ogres):
        evening(club)


def _the_first_lid(club: Club) -> None:
    club.begin("Lifting the first lid")
    club.set_up([1, 4, 2], ["Gold Lane", "Town Square", "Street of Temples", "Flask Street"])
    club.turn("Troll", "climb")
    club.do("stench", who="Troll", change=2)
    club.turn("Elf", "gain", objects=["Sword", "Helmet"])
    club.turn("Thief", "climb")
    club.do("stench", who="Thief")
    club.turn("Prophetess", "followers", names=["Porter", "Minstrel"])
    club.turn("Troll", "enemy", at="Dirt Water", name="Giant Rat", kind="animal", outcome="won")
    club.turn("Elf", "drop", at="Wharf", objects="Sword", note="Only for a moment, to count her gold.")
    club.turn("Thief", "move", to=EXHAUST)
    club.do("browse", who="Thief", objects=["Axe", "Raft", "Shield", "Water Bottle"])
    club.do("take", who="Thief", objects=["Sword", "Raft"])
    club.note("[[Elf]] wants her Sword back.", id="sword", thread=True)
    club.sum_up("""
        [[Troll]] went down the first manhole that he saw, and said that it was like home. [[Elf]] stayed in the clean
        air and bought a Sword. She put it down for one moment on the Wharf, and so we all learnt what flushing is.

        [[Thief]] had read the rules beforehand. He was one move from the Sewage Exhaust, and says that he *found* it.
    """)


def _deserted(club: Club) -> None:
    club.begin("Deserted in the dark")
    club.turn("Prophetess", "forced", at="Droppings Lane", note="She did not see it coming.")
    club.do("stench", who="Prophetess", change=2, discard="Minstrel")
    club.turn("Troll", "stench", change=2)
    club.turn("Elf", "move", to="South Side Alley")
    club.turn("Thief", "enemy", at="Staircase", name="Goblin", kind="monster", outcome="lost")
    club.turn("Prophetess", "stench", discard="Porter")
    club.turn("Troll", "enemy", at="Walkway", name="Serpent", kind="animal", outcome="standoff")
    club.turn("Elf", "climb")
    club.do("stench", who="Elf", change=3)
    club.turn("Thief", "climb")
    club.turn("Prophetess", "move", to="Old Sewer Canal")
    club.turn("Elf", "move", to="Staircase")
    club.describe("The Rat King", "Said to hold court below. [[Troll]] has seen a very small crown.", kind="rumour")
    club.note("House rule, by three votes to one: whoever has the most stench fetches the snacks.")
    club.sum_up("""
        [[Prophetess]] fell into the Cesspool with two loyal followers. The Minstrel left at once. The Porter bore it
        for one more turn, and then remembered an aunt.

        [[Elf]] held her nose and went down after her Sword, just as [[Thief]] came up another ladder with it. [[Troll]]
        passed the evening staring at a Serpent, and now believes in someone called [[the Rat King]].
    """)


def _won_by_a_nose(club: Club) -> None:
    club.begin("Won by a nose")
    club.turn("Prophetess", "climb")
    club.turn("Troll", "stench")
    club.do("enemy", who="Troll", name="Serpent", kind="animal")
    club.turn("Elf", "climb")
    club.turn("Thief", "drop", at="Town Square", objects=["Sword", "Raft"], note="Searched by the watch.")
    club.turn("Prophetess", "move", to="Fields")
    club.do("wash", who="Prophetess", water="Storm River")
    club.turn("Troll", "move", to=EXHAUST)
    club.do("take", who="Troll", objects=["Sword", "Axe"])
    club.turn("Elf", "enemy", at="Gold Lane", name="Bandit", kind="other", outcome="lost", note="By one point.")
    club.turn("Prophetess", "move", to="Crown of Command")
    club.do("win", who="Prophetess")
    club.do("close", entry="sword")
    club.sum_up("""
        The watch made [[Thief]] turn out his pockets, and the Sword went down the drain a second time. [[Troll]] has
        it now. [[Elf]] lost her last fight by one point, which is exactly what her smell had cost her.

        While the three of them argued, [[Prophetess]] climbed out, had a bath, and won the game. She says that she
        knew she would.
    """)


def _fresh_boots(club: Club) -> None:
    club.begin("Fresh boots")
    club.set_up([5, 1, 4], ["The Pentagram", "Guilds' Street", "Flask Street", "Imperial Avenue"])
    club.turn("Troll", "climb")
    club.do("stench", who="Troll", change=3)
    club.turn("Elf", "gain", objects=["Sword", "Shield"])
    club.do("followers", who="Elf", names=["Minstrel", "Fussy Squire", "Old Dog"])
    club.turn("Thief", "climb")
    club.do("stench", who="Thief", change=2)
    club.turn("Prophetess", "gain", objects="Water Bottle")
    club.turn("Troll", "stench", change=2)
    club.do("enemy", who="Troll", at="Underground River", name="Giant Rat", kind="animal")
    club.note("Is [[the Rat King]] real? [[Troll]] means to find out.", thread=True)
    club.sum_up("""
        A new game, with the lids in new places. [[Elf]] bought another Sword, hired three followers to watch it, and
        has sworn never to put it down.

        [[Troll]] is not trying to win. He has gone to look for [[the Rat King]], and already smells so strongly that
        the only rat he met would not stay to be asked.
    """)


def _even_the_ogres(club: Club) -> None:
    club.begin("Even the ogres leave")
    club.prepare("""
        - [x] Look through the deck for [[the Rat King]]. There is no such card.
        - [ ] Make one, and slip it in before [[Troll]] arrives
    """)
    club.turn("Elf", "move", to="Speakers' Corner")
    club.do("stench", who="Elf", discard="Fussy Squire", note="Splashed by a cart.")
    club.do("drop", who="Elf", objects="Sword", note="To wipe her hands.")
    club.turn("Thief", "move", to="Old Sewer Canal")
    club.turn("Prophetess", "move", to="Chapel")
    club.turn("Troll", "move", to="Cesspool")
    club.do("stench", who="Troll")
    club.do("enemy", who="Troll", name="Ogre", kind="monster")
    club.turn("Elf", "gain", objects="Helmet")
    club.turn("Thief", "move", to=EXHAUST)
    club.note("[[Elf]] wants her Sword back, again.", thread=True)
    club.sum_up("""
        A cart splashed [[Elf]], her Fussy Squire gave notice, and she put down the Sword to wipe her hands. Nobody
        said a word. [[Troll]] reached six stench in the Cesspool, where an Ogre looked at him and left.

        We packed up in the middle of [[Thief]]'s turn. He is at the Sewage Exhaust, and has asked to see the pile.
    """)
