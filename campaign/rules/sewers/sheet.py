"""How tables keep a game of Sewers in a spreadsheet."""

from collections.abc import Mapping
from typing import Any

from campaign.rules.sheet_hints import SheetHints

EXAMPLE = """\
Session,Date,Action,Who,At,To,Change,Objects,Enemy,Kind,Dice,Notes
1,2026-01-16,setup,,,,,"Axe, Sword",,,1 4 6,Two more cards lie face down
,,climb,Troll,South Side Alley,,,,,,,
,,stench,Troll,,,2,,,,,
,,gain,Brune,,,,Shield & Helmet,,,,
,,followers,Brune,,,2,,,,,
,,drop,Brune,Gold Lane,,,Helmet,,,,Flushed to the pile
2,2026-01-30,move,Troll,,Sewage Exhaust,,,,,,
,,take,Troll,,,,Sword + Helmet,,,,
,,stench,Troll,,,3,,,,,
,,enemy,Troll,Cesspool,,,,Wolf,Animal,,It won't come near him
,,forced,Brune,,Catacombs,,,,,,A trapdoor
,,stench,Brune,,,2,,,,,One follower leaves
"""
# A column headed Name or Names says who acts, unless another one does.
WHO = {"name": "who", "names": "who"}


def counts(report: Mapping[str, Any]) -> list[list[str]]:
    rows = [
        [each["name"], each["at"] or "", str(each["stench"]), str(each["followers"]), ", ".join(each["objects"])]
        for each in report["characters"]
    ]
    pile = report["pile"] + [f"{report['face_down']} face down"] * bool(report["face_down"])
    return [*rows, ["The pile", "Sewage Exhaust", "", "", ", ".join(pile)]] if pile else rows


HINTS = SheetHints(
    headings={
        "who": "adventurer, hero",
        "at": "space, where, location, place, from, position",
        "to": "destination, dest, moved to, target",
        "change": "amount, markers, stench, stench markers, how many, quantity, qty, delta, +/-",
        "objects": "object, item, items, cards, card, loot",
        "name": "enemy, enemy name, foe, creature, counter, stat",
        "outcome": "result, fight, how it went",
        "names": "follower names, follower name",
        "discard": "discarded, discards",
        "kind": "enemy kind, enemy type, type",
        "dice": "manholes, manhole dice, roll, rolls",
        "water": "body of water, river",
    },
    values={
        "action": {
            "setup": "new game",
            "move": "moved, moves",
            "climb": "climbed, climb down, climb up",
            "forced": "force, forced move",
            "stench": "stink",
            "wash": "washed",
            "followers": "follower",
            "gain": "gained, buy, bought",
            "lose": "sell, sold",
            "drop": "dropped",
            "flush": "flushed",
            "take": "took, loot, looted",
            "enemy": "encounter, fight",
            "turn": "end turn, next turn, new turn",
            "win": "won, wins, winner, victory",
        },
        "outcome": {"won": "win, killed, beat", "lost": "loss, lose, defeat", "standoff": "draw, tie"},
        "name": {"life": "lives", "strength": "str", "gold": "coins"},
        "board": {"sewer": "sewers", "elsewhere": "other"},
    },
    stand_ins={
        **dict.fromkeys(("climb", "forced", "stench", "followers", "gain", "lose", "drop", "take", "turn", "win"), WHO),
        **{action: {"names": "who"} for action in ("enemy", "counter", "browse", "retire", "return")},
        "move": WHO | {"at": "to"},
        "wash": WHO | {"at": "water"},
        "character": {"to": "at", "names": "name"},
    },
    space_fields=("at", "to"),
    spaces=lambda state: [space.name for space in state.every_space],
    things=lambda state: state.cards.values(),
    advice="Each row names its Action, and fills in only the columns that it needs.",
    example=EXAMPLE,
    count_headings=("Who", "Where", "Stench", "Followers", "Objects"),
    counts=counts,
)
