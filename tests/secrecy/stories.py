"""For each game, a short story with secrets woven through it. Every secret name holds the canary."""

from dataclasses import dataclass

from campaign.ledger import record
from campaign.rules.actor import COMMAND_LINE, Actor
from campaign.rules.names import mint

CANARY = "Xanthippe"
VILLAIN, LAIR = f"{CANARY} the Grey", f"{CANARY} Vault"
GATE, BATHS, EXHAUST = "Quarry Gate", "Old Baths", "Sewage Exhaust"


@dataclass
class Secret:
    """A step that the players must not notice. A correction is not marked GM-only: it is as secret as its entry."""

    request: dict


@dataclass
class ByPlayer:
    request: dict


def step(entry_id, action, **fields):
    return {"id": entry_id, "action": action} | {name.rstrip("_"): value for name, value in fields.items()}


def secret(entry_id, action, **fields):
    return Secret(step(entry_id, action, gm_only=True, overrule=CANARY, **fields))


def opening(*steps):
    return [
        step("first-session", "session", title="The door"),
        secret("plot", "note", text=f"{CANARY} pays the ferryman."),
        step("hero", "character", name="Amiel"),
        secret("villain", "character", name=VILLAIN),
        step("friend", "character", name="Brune"),
        *steps,
    ]


def corrections(public, hidden, replacement):
    late = {"action": "note", "text": f"{CANARY} was there first.", "gm_only": True}
    return [
        step("second-session", "session", title="The stair"),
        step("mistake", "note", text="The ferryman is late."),
        Secret(step("forgotten", "insert", before=public, with_=late)),
        Secret(step("changed", "amend", entry=hidden, with_=replacement | {"gm_only": True}, note=CANARY)),
        step("struck", "retract", entry="mistake"),
        Secret(step("struck-too", "retract", entry="plot", note=CANARY)),
        Secret(step("put-back", "restore", entry="plot")),
        Secret(step("unchanged", "undo", entry="changed")),
        step("riddle", "note", text="Whom does [[Amiel]] trust?", thread=True),
        secret("answer", "note", text=f"[[Amiel]] trusts [[{VILLAIN}]].", about="Brune", thread=True),
        secret("solved", "close", entry="riddle"),
        secret("prepared", "note", text=f"{CANARY} waits.", thread=True),
        Secret(step("used-up", "close", entry="prepared")),
        step("guild", "page", name="Guild", text="They pay [[Otho]].", kind="faction"),
        secret("front", "page", name="Guild", text=f"[[{CANARY} Cult]] and [[Otho]].", kind=CANARY, aliases=CANARY),
        secret("cult", "page", name=f"{CANARY} Cult", text="[[Amiel]] is next."),
        Secret(step("coven", "rename", name=f"{CANARY} Cult", to=f"{CANARY} Coven")),
        secret("planned", "note", text=f"- [ ] {CANARY}", preparation=True),
        secret("truly", "note", text=f"# {CANARY}", summary=True),
        secret("looking-back", "note", text=CANARY, summary=True, for_session=1),
        step("summed-up", "note", text="[[Amiel]] slept.", summary=True, for_session=1),
        step("last-word", "note", text="The lamp gutters."),
        secret("afterthought", "note", text=CANARY),
        Secret(step("undone", "undo", entry="afterthought")),
        secret("retired", "retire", who="Brune"),
    ]


STORIES = {
    "catacombs": opening(
        step("gate", "place", name=GATE),
        secret("lair", "place", name=LAIR),
        step("baths", "place", name=BATHS),
        step("start", "move", who=["Amiel", "Brune"], to=GATE),
        secret("quicker", "character", name="Amiel", speed=60, survival=20),
        secret("harder", "place", name=BATHS, entrance="obscure"),
        secret("watched", "note", text=f"{CANARY} watches [[{BATHS}]] from [[{LAIR}]].", about=GATE),
        secret("drain", "entrance", place=BATHS, name=f"{CANARY} Drain", kind="logical"),
        step("clock", "clock", at="21 Arodus 4723 18:00"),
        step("tide", "deadline", name="The tide turns", at="23:00"),
        secret("raid", "deadline", name=f"{CANARY} strikes", at="18:30"),
        secret("delay", "wait", who="Amiel", minutes=500),
        secret("tide-moved", "deadline", name="The tide turns", at="18:45"),
        step("hatch", "entrance", place=GATE, name="Coal Hatch", kind="unusual"),
        secret("barred", "block", place=GATE, entrance="Coal Hatch"),
        secret("scale", "scale", length=100, miles=1),
        *(secret(f"pin-{x}", "pin", place=place, x=x, y=5, bank="left") for x, place in ((1, GATE), (900, BATHS))),
        secret("prowl", "trip", who=VILLAIN, from_=LAIR, to=BATHS, miles=7, total=40),
        secret("downtime", "tally", who="Amiel", from_=GATE, to=BATHS, trips=12),
        secret("gone", "retire", who="Brune"),
        step("played", "trip", who=["Amiel", "Brune"], to=BATHS, miles=2, total=25, feet=100),
        Secret(step("kept", "keep", entry="played")),
        secret("back", "return", who="Brune"),
        secret("eyes", "encounter", who="Amiel", text=f"{CANARY} watches.", minutes=5),
        secret("walled", "block", from_=GATE, to=BATHS),
        secret("fall", "collapse", from_=GATE, to=BATHS),
        secret("held", "trip", who="Amiel", to=GATE, miles=9, total=1),
        secret("found", "discover", who="Amiel", place=LAIR),
        *corrections("played", "prowl", {"action": "move", "who": VILLAIN, "to": GATE}),
        ByPlayer(step("own", "place", name="Ferry Stairs")),
        secret("ambush", "move", who=VILLAIN, to="Ferry Stairs"),
    ),
    "sewers": opening(
        step("setup", "setup", dice=[1, 2, 3], objects=["Sword", "Axe"]),
        secret("lair", "move", who=VILLAIN, to=LAIR, board="sewer"),
        secret("peek", "browse", objects=f"{CANARY} Ring"),
        secret("theft", "take", who=VILLAIN, objects="Sword", at=EXHAUST),
        secret("reek", "stench", who="Amiel", change=5),
        step("played", "move", who="Amiel", to=EXHAUST),
        step("smell", "stench", who="Amiel"),
        secret("prowl", "enemy", who="Amiel", name=f"{CANARY} Hound", kind="animal"),
        secret("planted", "gain", who="Amiel", objects=f"{CANARY} Key"),
        secret("held", "forced", who="Amiel", to="Cesspool"),
        *corrections("played", "prowl", {"action": "flush", "objects": f"{CANARY} Lamp"}),
        ByPlayer(step("own", "gain", who="Amiel", objects="Rope")),
        secret("filched", "lose", who="Amiel", objects="Rope"),
    ),
}
HERO, FRIEND, HIDDEN_CHARACTER = (mint("character", entry) for entry in ("hero", "friend", "villain"))
OPEN_PLACE, OTHER_PLACE, HIDDEN_PLACE = (mint("place", entry) for entry in ("gate", "baths", "lair"))
PLAYER = Actor("pat", "Pat", is_gm=False, characters=frozenset([HERO]))


def play(campaign, story, *, secrets=True):
    for each in story:
        if secrets or not isinstance(each, Secret):
            record(campaign, PLAYER if isinstance(each, ByPlayer) else COMMAND_LINE, getattr(each, "request", each))
