"""Nine evenings beneath Isarn. Every roll is written down here, so the demo is the same each time."""

import datetime
from pathlib import Path
from typing import Any

from campaign.ledger import Draft, record
from campaign.models import Campaign
from campaign.rules.actor import Actor
from tracker.games.catacombs.maps import pictures
from tracker.games.storyteller import Storyteller

MAP = Path(__file__).with_name("demo.svg")
SHOP, LOFT, MARKET, STAIRS = "The Chandlery", "The Almshouse", "Tallow Market", "Ferry Stairs"
GATE, BATHS, HALL, CHAPEL, PRESS = "Quarry Gate", "Old Baths", "Hall of Lists", "Bone Chapel", "Printer's Cellar"
# Its entrance, the feet from there to its door, where its pin is, and its bank of the Kantele.
PLACES = {
    SHOP: ("logical", 750, 450, 420, "left"),
    LOFT: ("logical", 1250, 790, 400, "right"),
    MARKET: ("public", 2000, 450, 680, "left"),
    STAIRS: ("logical", 1000, 780, 680, "right"),
    GATE: ("public", 2500, 120, 130, "left"),
    BATHS: ("unusual", 500, 120, 410, "left"),
    HALL: ("public", 3000, 790, 140, "right"),
    CHAPEL: ("obscure", 300, 120, 690, "left"),
    PRESS: ("secret", None, 450, 140, "left"),
}
FOUR = ["Colette", "Amiel", "Brune", "Dorian"]
FIVE = [*FOUR, "Esmé"]
TO_THE_FERRY = {"action": "trip", "who": FOUR, "to": STAIRS, "d20": 11, "feet": 1000}


class Table(Storyteller):
    def evening(self, title: str, at: str) -> None:
        self.begin(title)
        self.do("wait", until=at)

    def place(self, name: str, description: str) -> None:
        entrance, _, x, y, bank = PLACES[name]
        self.do("place", name=name, entrance=entrance)
        self.do("pin", place=name, x=x, y=y, bank=bank)
        self.describe(name, description)

    def trip(self, who: list[str], to: str, d20: int, **fields: Any) -> None:
        """The first of them navigates."""
        self.do("trip", who=who, to=to, d20=d20, feet=PLACES[to][1], **fields)


def play(draft: Draft) -> None:
    table = Table(draft, datetime.date(2025, 1, 9))
    for part in (
        _the_cast,
        _eleven_loaves,
        _tomorrows_news,
        _the_long_night,
        _chalk,
        _the_broken_g,
        _by_heart,
        _the_race,
        _who_told,
        _twelve_passes,
    ):
        part(table)


def finish(campaign: Campaign, gm: Actor) -> None:
    hustled = TO_THE_FERRY | {"pace": "hustle"}
    record(campaign, gm, {"action": "amend", "entry": "ferry", "with": hustled, "note": "We ran all the way."})
    pictures.install(campaign, MAP, shared=True)


def _the_cast(table: Table) -> None:
    table.do("scale", length=250, miles=1)
    table.note("This quarter of Isarn, its map and its people are made up for the demo. The house rule has no map.")
    table.place(SHOP, "A candle shop with one window. Behind the dipping vat is a drain, and it has steps in it.")
    table.place(LOFT, "Twenty beds for the old, across the river. The loft above them is not on any plan.")
    # There are six colours, so Esmé, the seventh, has that of the first.
    table.do("character", name="Firmin", at=SHOP, npc=True)
    table.do("character", name="Amiel", at=SHOP, survival=14, trained="survival", dweller=2)
    table.do("character", name="Brune", at=SHOP, speed=20, survival=2, engineering=13, trained="engineering")
    table.do("character", name="Colette", at=SHOP, survival=15, trained="survival")
    table.do("character", name="Dorian", at=SHOP, survival=3)
    table.describe("Firmin", "The chandler. Seventy, deaf when it suits him, and never known to give credit.")
    table.describe("Amiel", "Ran brandy under the walls until there was nobody left who could afford it.")
    table.describe("Brune", "Inspected the city's drains for nineteen years. She is slow, and will not be hurried.")
    table.describe("Colette", "A shepherd's daughter, who came to town for one winter. She never forgets a turning.")
    table.describe("Dorian", "An actor, between theatres. He is afraid of the dark and has told nobody.")
    table.place(GATE, "Where the carts come in. Flour costs half as much on the far side of it.")
    table.place(BATHS, "Shut since the boiler burst. The way down is under the cold plunge.")
    table.do("tally", who="Amiel", from_=GATE, to=BATHS, trips=10, note="From his years in brandy.")
    table.describe(
        "The Tribunal",
        "Seven judges whom nobody has seen. Each morning they post a list, and by noon those on it have been fetched.",
        kind="faction",
        aliases="Tribunal",
    )


def _eleven_loaves(table: Table) -> None:
    table.begin("Eleven loaves")
    table.do("clock", at="1 Lamashan 4723 20:00")
    table.trip(FOUR, LOFT, 13)
    table.do("encounter", who=FOUR, text="A child counts the loaves twice, and then thanks them.", minutes=30)
    table.trip(FOUR, SHOP, 16)
    table.describe(
        "The Lodgers",
        """
        Those who read their names on the list in time. They live in their socks in the loft of [[The Almshouse]].
        %%The old woman who calls herself Nan is the mother of [[Vautrin]], who hunts them. He does not know.%%
        """,
        kind="faction",
        aliases="lodgers",
    )
    table.note("Who sends [[Firmin]] the list a day early?", id="sender", thread=True)
    table.sum_up("""
        [[Firmin]] the chandler hired four people who owed him money, and showed them the steps behind his vat. The job
        was to carry a basket under the river and not look in it. They looked. It held eleven loaves.

        In the loft of [[The Almshouse]] they met the eleven [[lodgers]], each of whom [[the Tribunal]] had sent for
        and not found. Firmin had warned them all. His wicks come wrapped in waste paper, he said, and since the spring
        the paper has been tomorrow's list.
    """)


def _tomorrows_news(table: Table) -> None:
    table.evening("Tomorrow's news", "4 Lamashan 23:00")
    table.place(MARKET, "Fat, salt and gossip, sold all night under one leaking roof.")
    table.place(STAIRS, "Forty green steps down to the Kantele. The lime barges tie up here.")
    table.do("deadline", name="Warn the ferryman", at="02:00")
    table.do("move", who=FOUR, to=MARKET, note="By the streets, arm in arm, singing like drunks.")
    table.do("encounter", who=FOUR, text="[[Madame Sel]] knows where he sleeps, and takes her time.", minutes=110)
    table.describe(
        "Madame Sel",
        "Keeps the salt stall at [[Tallow Market]], and sells what she overhears by the same small spoon.",
        kind="person",
        aliases="Sel",
    )
    table.describe("Madame Sel", "Her son went on the list last winter. She will never sell them.", gm_only=True)
    table.draft.add(TO_THE_FERRY | {"id": "ferry"})
    table.do("deadline", name="Warn the ferryman", met=True)
    table.describe("Gaspard", "The ferryman. He once rowed the wrong man across, and did not ask why.", kind="person")
    table.trip(FOUR, LOFT, 15, note="[[Gaspard]] brings one oar, and will not be parted from it.")
    table.trip(FOUR, SHOP, 14)
    table.describe(
        "The Proofs",
        "Tomorrow's list, still damp, wrapped round a bundle of wicks. Every *g* in it has a broken tail.",
        kind="thing",
        aliases="proofs",
    )
    table.note("[[Dorian]] owes [[Madame Sel]] one true secret.", id="debt", thread=True)
    table.sum_up("""
        The wicks came late, and the third name on [[the Proofs]] was [[Gaspard]] the ferryman, to be fetched at two.
        Nobody knew where he slept. [[Madame Sel]] did, and would not take money, so [[Dorian]] promised her one true
        secret, to be paid when she asks.

        They ran the whole way under the river, and had him out of his boat while the watch was still on the top step.
        It is twelve loaves now.
    """)


def _the_long_night(table: Table) -> None:
    three = ["Amiel", "Brune", "Dorian"]
    table.evening("The long night", "8 Lamashan 21:00")
    table.do("counter", who="Brune", name="Lamp oil", lasts="6 h")
    table.do("move", who=three, to=GATE)
    table.do("trip", who=three, to=BATHS, route="discreet", d20=1, note="There is a wall where there never was one.")
    table.do("bearings", who="Amiel", d20=2)
    table.do("trip", who=three, to=BATHS, miles=0.5, d20=3, note="They come upon their own footprints.")
    table.do("encounter", who=three, text="They sit down to wait for the lamp to die, and it does.", minutes=180)
    table.do("encounter", who=three, text="[[Dorian]] recites all of a comedy, doing every voice.", minutes=120)
    table.do("bearings", who="Brune", d20=15, note="She follows a draught with a wet finger.")
    table.trip(["Brune", "Amiel", "Dorian"], GATE, 14, miles=0.5)
    table.do("move", who=three, to=SHOP)
    table.note("What thumps in the dark, east of [[Quarry Gate]]?", id="thumping", thread=True)
    table.sum_up("""
        Twelve people eat more flour than a chandler can explain, so [[Amiel]] offered to bring a sack in by his old
        brandy run. He could walk it blind, he said. The tunnels had changed, and by morning he had been made to try.

        When the lamp went out, [[Dorian]] began to talk, and did not stop for two hours. It was in the hush afterwards
        that [[Brune]] heard something thumping behind the rock, as steady as a pulse. She brought them up after dawn,
        at the gate where they had gone down. They still had the flour.
    """)


def _chalk(table: Table) -> None:
    three = ["Colette", "Amiel", "Brune"]
    table.evening("Chalk", "11 Lamashan 20:00")
    table.do("counter", who="Brune", name="Lamp oil", remove=True)
    table.trip(FOUR, LOFT, 12, note="[[Colette]] draws a small loaf at every turning.")
    table.trip(FOUR, SHOP, 18)
    table.do("wait", until="13 Lamashan 20:00")
    table.trip(three, LOFT, 15, note="[[Dorian]] minds the shop.")
    table.trip(three, SHOP, 19)
    table.place(HALL, "[[The Tribunal]] sits upstairs. The list is nailed to the door at six.")
    table.do("character", name="Vautrin", at=HALL, npc=True, survival=9)
    table.describe(
        "Vautrin",
        """
        An inspector of [[the Tribunal]], with a cold and beautiful manners. He counts things.

        > [!secret] He has no informer, and wants none. He works from bakers' bills and the wear on steps.
        """,
    )
    table.sum_up("""
        Nobody wanted another night like the last, so [[Colette]] chalked a small loaf at every turning between the
        shop and the loft. The bread went over twice without a wrong step.

        [[Dorian]], who was minding the counter, sold one candle to a polite man with a cold. The man asked whether
        [[Firmin]] had a large family, since he bought so much yeast. He left his card. It says [[Vautrin]].
        %%He also saw the chalk on Dorian's cuff.%%
    """)


def _the_broken_g(table: Table) -> None:
    table.evening("The broken g", "16 Lamashan 18:00")
    table.trip(FOUR, LOFT, 14)
    table.trip(FOUR, SHOP, 17)
    table.place(PRESS, "One press, one bed and no window. The door to the street locks from the outside.")
    table.trip(["Brune", "Amiel", "Colette", "Dorian"], GATE, 12)
    table.do("encounter", who=FOUR, text="[[Brune]] goes along the wall with a cup to her ear.", minutes=45)
    table.do("discover", who=FOUR, place=PRESS, associate=True)
    table.trip(["Brune", "Amiel", "Colette", "Dorian"], PRESS, 9)
    table.do("character", name="Esmé", at=PRESS, lives_there=True, survival=11, trained="survival")
    table.describe("Esmé", "Sets the list in type every night. She reads backwards faster than forwards.")
    table.do("close", entry="thumping")
    table.do("close", entry="sender")
    table.trip(FOUR, SHOP, 10)
    table.sum_up("""
        [[Brune]] had been thinking about the thumping, and said that no pump keeps such hours. After the bread run she
        led them back, took nine bricks out of a wall, and climbed through into [[Printer's Cellar]].

        A young woman stood there with a mallet. This was [[Esmé]], whom [[the Tribunal]] keeps locked in to print its
        list. Every night she spoils one sheet and throws it out with the waste, and for half a year she had not known
        whether anyone read it. Colette told her: twelve. She sat down on the floor.
    """)


def _by_heart(table: Table) -> None:
    table.evening("By heart", "20 Lamashan 19:00")
    table.trip(FIVE, LOFT, 16, note="[[Esmé]] comes out through the wall, on her night off.")
    table.do("encounter", who=FIVE, text="Supper in the loft, in whispers. [[Firmin]] has sent a cake.", minutes=120)
    table.trip(FIVE, SHOP, 6, note="Nobody looks at the chalk.")
    table.note("Whose handkerchief was lying in the tunnel?", id="handkerchief", thread=True)
    table.note("[[Vautrin]] has followed the chalk one way. Next he will try the other.", gm_only=True)
    table.sum_up("""
        A good night, and the last for a while. They took [[Esmé]] to meet the [[lodgers]], and she knew every one of
        them by the spelling. [[Firmin]] sent a cake, with a bill for it.

        Somewhere under the river [[Colette]] noticed that she had not looked at a chalk mark all evening. They have
        the way by heart. At the foot of the shop's steps she picked up a clean handkerchief, which was nobody's.
    """)


def _the_race(table: Table) -> None:
    runners = ["Amiel", "Colette", "Dorian"]
    table.evening("Seventeen minutes", "23 Lamashan 21:00")
    table.trip(FOUR, PRESS, 12)
    table.do("wait", who=FIVE, until="23:30", note="[[Esmé]] is handed the copy, and stops at the first line.")
    table.do("deadline", name="Get Firmin out", at="midnight")
    table.do("move", who="Vautrin", to=SHOP, leaves="23:26", note="Over the bridge, with six men.")
    table.trip(runners, SHOP, 2, note="The gallery is flooded to the waist.")
    table.do("wait", who="Firmin", until="00:17", note="He keeps the fire in.")
    table.do("deadline", name="Get Firmin out", met=False)
    table.do("retire", who="Firmin", how="died", note="He would not come away from the vat.")
    table.trip(["Colette", "Amiel", "Dorian"], LOFT, 9)
    table.note("Who told [[Vautrin]] about the shop?", id="traitor", thread=True)
    table.sum_up("""
        They were with [[Esmé]] when the copy came down, and the first name on it was [[Firmin]], for midnight.
        [[Vautrin]] had already left by the bridge. They left [[Brune]] behind and went through the flooded gallery,
        and he beat them by seventeen minutes.

        Firmin could have gone down the steps. Instead he tipped the vat over them, two hundredweight of hot tallow, and
        stood in front of it being deaf until one of the six lost his temper. They heard the end of it from underneath.
    """)


def _who_told(table: Table) -> None:
    table.evening("Who told?", "25 Lamashan 18:00")
    table.place(CHAPEL, "The city's old dead, stacked by kind. The sexton asks no names.")
    table.do("move", who=FOUR, to=CHAPEL, from_=LOFT, note="Behind a handcart, with their hats off.")
    table.trip(FOUR, MARKET, 16)
    table.do("encounter", who=FOUR, text="[[Amiel]] puts a knife on the counter. [[Sel]] weighs it.", minutes=30)
    for thread in ("debt", "handkerchief", "traitor"):
        table.do("close", entry=thread)
    table.trip(FOUR, SHOP, 13)
    table.trip(FOUR, LOFT, 11, minutes=300, note="With buckets and brushes, and then with no marks at all.")
    table.do("block", place=SHOP, note="The steps are one block of tallow, and there is a guard on it.")
    table.describe("Firmin", "The chandler. He left a ledger, with four debts struck out on the first night.")
    table.sum_up("""
        They buried [[Firmin]] at [[Bone Chapel]], and went to have it out with [[Madame Sel]]. She called in her debt
        first. [[Dorian]] told her that he is afraid of the dark, and she said that everyone knew, but it would do.

        Then she gave them one for nothing: nobody told. [[Vautrin]] had found a little chalk loaf on a wall, and
        followed it. [[Colette]] did not speak. She borrowed a bucket, and they scrubbed every turning from the shop to
        the loft. He has lost the way, and they have not.
    """)


def _twelve_passes(table: Table) -> None:
    table.evening("Twelve passes", "28 Lamashan 20:00")
    table.do("deadline", name="The lime barge sails", at="05:00")
    table.do("deadline", name="Vautrin searches the Almshouse", at="04:00", gm_only=True)
    table.describe(
        "The Passes",
        "Twelve permits to leave the city, on paper meant for [[the Tribunal]]. Perfect, but for the tail of the *g*.",
        kind="thing",
        aliases="passes",
    )
    table.note("Get the [[lodgers]] and their [[passes]] to [[Ferry Stairs]].", thread=True)
    table.note("Will [[Vautrin]] know his mother when he sees her?", thread=True, gm_only=True)
    table.prepare("""
        The last night. Begin in the dark, with [[Brune]] and [[Dorian]].

        - [x] Write out the twelve [[passes]], to hand across the table
        - [ ] If the lamp dies, they hear [[Gaspard]] knocking on the stairs with his oar
        - [ ] Nan will not leave [[The Almshouse]] without her shoes
        - [ ] [[Vautrin]] reads every pass at [[Ferry Stairs]], and sees the broken *g*. Hers is the last.
    """)
    table.trip(FOUR, PRESS, 14)
    table.do("counter", who="Brune", name="Lamp oil", lasts="1 h")
    table.trip(["Colette", "Esmé"], LOFT, 15)
    table.trip(["Amiel"], GATE, 12)
    table.trip(["Amiel"], BATHS, 17, note="Loudly, dropping things, with half of the watch behind him.")
    table.do("move", who="Vautrin", to=HALL, leaves="22:15", gm_only=True, note="He goes for a warrant.")
    table.do("move", who=["Brune", "Dorian"], to=MARKET, note="There are soldiers on the bridge.")
    table.do("trip", who=["Brune", "Dorian"], to=STAIRS, d20=5, note="They have the [[passes]].")
    table.do("bearings", who="Brune", d20=1)
    table.sum_up("""
        [[Gaspard]] knows a bargeman who sails at five and cannot read. [[Esmé]] printed twelve [[passes]], set her own
        name at the head of tomorrow's list, and left by the hole in the wall. She and [[Colette]] are waking the
        [[lodgers]]. [[Amiel]] has led the watch off to [[Old Baths]].

        That left [[Brune]] and [[Dorian]] to take the passes to [[Ferry Stairs]]. They should have smelt the river by
        now. The lamp is low, and Dorian has asked if she would like to hear a comedy.
    """)
