"""Thirty-four evenings beneath Isarn. Every roll is written down here, so the demo is the same each time."""

import datetime
from typing import Any

from campaign.ledger import Draft
from campaign.rules.catacombs.planner import Odds
from campaign.rules.catacombs.tables import AID_BONUS
from tracker.games.catacombs.forecast import course_of

HAVEN, SANCTUM, GATE, MARKET = "Jeggare's Haven", "Lily's Sanctum", "Quarry Gate", "Tallow Market"
BATHS, STAIRS, OSSUARY, PRESS = "Old Baths", "Ferry Stairs", "Ossuary Chapel", "The Printer's Cellar"

# Its entrance, where its pin is, and its bank of the Kantele.
PLACES = {
    HAVEN: ("logical", 380, 470, "left"),
    SANCTUM: ("unusual", 860, 250, "right"),
    GATE: ("public", 110, 150, "left"),
    MARKET: ("public", 110, 640, "left"),
    BATHS: ("unusual", 470, 110, "left"),
    STAIRS: ("logical", 860, 600, "right"),
    OSSUARY: ("obscure", 470, 850, "left"),
    PRESS: ("secret", 880, 880, "right"),
}
CAST: list[dict[str, Any]] = [
    {"name": "Amiel", "survival": 16, "trained": ["survival"], "dweller": 2},
    {"name": "Brune", "speed": 20, "survival": 2, "engineering": 15, "trained": ["engineering"]},
    {"name": "Colette", "survival": 14, "trained": ["survival"]},
    {"name": "Dorian", "survival": 3},
    {"name": "Esmé", "survival": 11, "engineering": 9, "trained": ["survival", "engineering"]},
]
FOUNDERS, ALL = ["Amiel", "Brune", "Colette", "Dorian"], [each["name"] for each in CAST]
TITLES = """
    A door under the chandler's; The sanctuary; Candles by the gross; What the quarrymen heard; A wrong turning;
    Bread for the cells; The informer; Steam and whispers; Low water; A name on the list; The night ferry; A fifth
    lamp; Soldiers at the gate; The widow's errand; Counting the skulls; Wet ink; Three pamphlets; The tribunal
    sits; A debt repaid; Curfew; The long way round; A cold trail; Smoke in the vaults; The bellringer; Two keys;
    Flood season; A false passport; The quiet week; Powder; The roof comes down; Digging out; A message for Lily;
    Parting ways; The lamp gutters
"""
ERRANDS = [MARKET, SANCTUM, GATE, SANCTUM, MARKET, STAIRS, BATHS]
GUIDE = "Old Gaspard"
HARD = 12
FIRST_EVENING = datetime.date(2025, 1, 9)


class Evenings:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.titles = [" ".join(title.split()) for title in TITLES.split(";")]
        self.faces = iter([14, 9, 17, 5, 12, 19, 8, 15, 11, 20, 3, 16, 13, 7, 18, 10] * 40)

    def do(self, action: str, **fields: Any) -> None:
        self.draft.add({"action": action} | {name.rstrip("_"): value for name, value in fields.items()})

    def begin(self, number: int) -> None:
        date = FIRST_EVENING + datetime.timedelta(weeks=number - 1)
        self.do("session", number=number, title=self.titles[number - 1], date=date.isoformat())
        if number == 1:
            self.do("clock", at="21 Arodus 4723 18:00")
        else:
            self.do("wait", until="18:00")

    def trip(self, who: list[str], to: str, missed_by: int = 0, **fields: Any) -> None:
        """With the next face that arrives, and help where it is needed. Or else with one that misses."""
        request = {"action": "trip", "who": who, "to": to} | fields
        course = course_of(self.draft.state, request)
        needed = (course.dc or 0) - Odds(course, course.dc or 0).bonus
        aid = len(who) - 1 if needed > HARD and not missed_by else 0
        face = needed - missed_by if missed_by else next(f for f in self.faces if f + AID_BONUS * aid >= needed)
        distance = course.distance
        feet = distance.feet * distance.dice * (2 + face % 4) if distance and not missed_by else None
        self.draft.add(request | {"d20": face, "aid": aid, "feet": feet})

    def there_and_back(self, who: list[str], to: str, **fields: Any) -> None:
        self.trip(who, to, **fields)
        self.trip(who, HAVEN, **fields)


def play(draft: Draft) -> None:
    table = Evenings(draft)
    table.do("scale", length=200, miles=1)
    for name, (entrance, x, y, bank) in PLACES.items():
        table.do("place", name=name, entrance=entrance)
        table.do("pin", place=name, x=x, y=y, bank=bank)
    # There are six colours, so Esmé, the seventh, has that of the first: he is dead by then.
    for character in [{"name": "Firmin"}, *CAST[:-1]]:
        table.do("character", at=HAVEN, **character)
    for number in range(1, 30):
        table.begin(number)
        _evening(table, number)
    _the_last_month(table)


def _evening(table: Evenings, number: int) -> None:
    party, errand = FOUNDERS if number < 12 else ALL, ERRANDS[number % len(ERRANDS)]
    if number == 5:
        table.trip(party, BATHS, missed_by=6, note="The chalk marks had been washed away.")
        table.do("bearings", who="Amiel", d20=4)
        table.trip(party, MARKET, miles=0.5)
        table.do("move", who=party, to=HAVEN)
    elif number == 8:
        table.do("character", name=GUIDE, survival=18, trained=["survival"], at=HAVEN, npc=True)
        table.trip([*party, GUIDE], STAIRS, navigator=GUIDE)
        table.trip(party, HAVEN, note="The ferryman stays with his boat.")
    elif number == 11:
        table.there_and_back(party, errand)
        table.do("retire", who="Firmin", how="died", note="He kept the door while they were below, and it was forced.")
    elif number == 12:
        table.do("character", at=HAVEN, **CAST[-1])
        table.do("note", text="[[Esmé]] joins the cell, with a lamp of her own and **no wish to say why**.")
    elif number == 15:
        table.do("recall", who="Brune", place=OSSUARY, d20=17)
        table.there_and_back(["Brune", "Dorian"], OSSUARY)
        table.do("encounter", who=["Brune", "Dorian"], text="Someone has been restacking the skulls.", minutes=20)
    elif number == 16:
        table.do("discover", who=["Colette"], place=PRESS, associate=True)
        table.trip(["Colette"], PRESS)
        table.trip(["Colette"], STAIRS)
        table.do("move", who=["Colette"], to=HAVEN)
    elif number == 18:
        table.do("entrance", place=BATHS, name="The Furnace Flue", kind="obscure")
        table.do("entrance", place=SANCTUM, name="The Baptistery Drain", kind="secret")
        table.do("discover", who=["Amiel"], place=SANCTUM, entrance="The Baptistery Drain", associate=True)
        table.do("discover", who=["Brune"], place=BATHS, entrance="The Furnace Flue")
        table.trip(party, SANCTUM, navigator="Amiel", exit="The Baptistery Drain")
        table.trip(party, HAVEN)
    elif number == 20:
        table.do("trip", who=party, to=GATE, outcome="turned_back", note="Soldiers were camped on the stair.")
    elif number % 4 == 3:
        table.trip(party[:3], errand)
        why = f"The way back from {errand} was clear, so they took the streets."
        table.do("move", who=party[:3], to=HAVEN, note=why)
    elif number % 9 == 0:
        table.trip(party, GATE, route="illicit")
        table.trip(party, BATHS)
        table.trip(party, HAVEN)
    else:
        table.there_and_back(party, errand)


def _the_last_month(table: Evenings) -> None:
    table.begin(30)
    table.do("collapse", from_=HAVEN, to=SANCTUM, note="The powder store went up, and took the river gallery with it.")
    table.begin(31)
    table.do("deadline", name="Lily bars her door", at="06:00")
    table.trip(ALL, STAIRS)
    table.do("encounter", who=ALL, text="Rats, by the hundred, running from the blast.", minutes=40)
    table.trip(ALL, SANCTUM)
    table.do("deadline", name="Lily bars her door", done=True)
    table.begin(32)
    table.trip(ALL, HAVEN)
    table.begin(33)
    table.do("block", from_=HAVEN, to=GATE, note="The watch has walled up the quarry gallery.")
    table.do("block", place=BATHS, note="The baths are shut by order, but the flue is still open.")
    chandler = "The chandler is selling their comings and goings to the tribunal."
    table.do("note", text=chandler, about=MARKET, gm_only=True)
    sel = f"Keeps a salt stall at [[{MARKET}]], and sells what she overhears. She owes [[the Lamplighters]] a favour."
    table.do("page", name="Madame Sel", kind="person", aliases="Sel", text=sel)
    table.do("page", name="Madame Sel", text="Her son is a clerk to the tribunal.", gm_only=True)
    table.do("note", text=f"[[Sel]] says that the watch has a new map. [[{GUIDE}]] went very quiet.")
    table.do("note", text=f"Knock twice at [[{HAVEN}]], and ask for the lamplighter.")
    table.do("note", text=f"[[{GUIDE}]] will turn for twenty crowns, and hate himself for it.", gm_only=True)
    table.do("note", text=f"Who has been restacking the skulls under [[{OSSUARY}]]?", thread=True)
    table.do("note", id="plates", text=f"Fetch the plates from [[{PRESS}]].", thread=True)
    table.trip(["Esmé", "Amiel"], MARKET)
    table.begin(34)
    table.do("close", entry="plates")
    table.do(
        "note", text="[[Brune]] and [[Dorian]] will carry the plates to the chapel. The others draw off the watch."
    )
    ambush = f"Two of the watch wait at [[{STAIRS}]]. They follow whoever comes up, and do not fight."
    table.do("note", text=ambush, thread=True, gm_only=True)
    table.do("deadline", name="The plates must reach the chapel", at="01:00")
    table.do("deadline", name="The watch raids the Haven", at="04:00", gm_only=True)
    table.do("counter", who="Brune", name="Lamp oil", lasts="2 h")
    table.do("counter", who="Brune", name="Rations", change=2, lasts="1 day", burns="always")
    table.trip(["Amiel", "Esmé"], HAVEN)
    table.trip(["Colette"], STAIRS)
    table.do("move", who=GUIDE, to=HAVEN, leaves="19:00", gm_only=True, note="He has been paid, and takes the streets.")
    table.trip(["Brune", "Dorian"], OSSUARY, missed_by=4, note="Their lamp is nearly dry.")
    table.do("bearings", who="Brune", d20=6)
