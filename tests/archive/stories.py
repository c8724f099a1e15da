"""A short campaign of each game, with secrets, an import, and every kind of correction in it."""

from campaign.campaigns import create_campaign
from campaign.ledger import record, write
from campaign.rules.actor import COMMAND_LINE, Actor
from campaign.viewer import Viewer

GWEN = Actor("gwen", "Gwen", is_gm=True)
CANARY = "Zanzibar"


def do(campaign, action, actor=GWEN, **fields):
    """Records one action and gives its id. A trailing underscore frees a field's name from Python's keywords."""
    return record(campaign, actor, {"action": action} | {name.rstrip("_"): fields[name] for name in fields}).id


def bring_in(campaign, *requests, batch="old-sheet"):
    write(campaign, GWEN, lambda draft: [draft.add(request) for request in requests], batch=batch)


def seen(viewer):
    """All that a viewer is told of a campaign."""
    lines = [
        told.report() | {"corrections": [[each.kind, each.author_name, each.reason] for each in told.corrections()]}
        for told in viewer.journal.all()
    ]
    return {"state": viewer.report(), "journal": lines}


def seen_by_gm(campaign):
    return seen(Viewer.of(campaign, COMMAND_LINE))


def catacombs(name="Beneath Isarn"):
    campaign = create_campaign(name, "catacombs")
    do(campaign, "place", name="Haven")
    do(campaign, "place", name="Café Noël", entrance="logical")
    do(campaign, "place", name="Hidden Vault", entrance="secret")
    do(campaign, "character", name="Amiel", survival=5, at="Haven")
    do(campaign, "character", name="Brune", speed=20, at="Haven")
    bring_in(campaign, {"action": "tally", "who": "Amiel", "from": "Haven", "to": "Café Noël", "trips": 8})
    do(campaign, "session", title="Down the well", date="2026-03-06")
    there = {"action": "trip", "who": ["Amiel", "Brune"], "to": "Café Noël", "miles": 1.5, "total": 30, "feet": 100}
    record(campaign, GWEN, there | {"id": "there"})
    do(campaign, "trip", id="back", who=["Amiel", "Brune"], to="Haven", total=28, feet=250, note="Rats! 🐀")
    do(campaign, "note", id="villain", text=f"The villain is {CANARY}.", gm_only=True)
    do(campaign, "note", id="rumour", text="A *rumour* of gold.", gm_only=True)
    do(campaign, "session", title="Lost")
    do(campaign, "discover", who="Brune", place="Hidden Vault")
    do(campaign, "trip", who="Brune", to="Hidden Vault", miles=2, total=3)
    do(campaign, "bearings", who="Brune", total=22)
    do(campaign, "reveal", entry="rumour")
    do(campaign, "amend", entry="there", with_=there | {"total": 31}, note="Forgot the torch")
    do(campaign, "insert", before="back", with_={"action": "collapse", "from": "Haven", "to": "Café Noël"})
    do(campaign, "retract", entry="back", note="Did it happen?")
    do(campaign, "restore", entry="back")
    do(campaign, "retract", entry=do(campaign, "note", text="A slip of the pen."))
    do(campaign, "hide", entry=do(campaign, "note", text=f"{CANARY} was seen."))
    do(campaign, "pin", place="Haven", x=120, y=80)
    do(campaign, "rename", name="Haven", to="Jeggare’s Haven")
    return campaign


def sewers(name="Under the City"):
    campaign = create_campaign(name, "sewers")
    do(campaign, "session", title="First game")
    do(campaign, "setup", dice=[1, 3, 5], objects=["Sword", "Axe"])
    do(campaign, "character", name="Troll", at="Cesspool")
    do(campaign, "followers", id="friends", who="Troll", change=3)
    do(campaign, "stench", id="reek", who="Troll", change=4)
    do(campaign, "drop", who="Troll", objects="Shield")
    do(campaign, "flush", id="trap", objects=f"{CANARY} Blade", gm_only=True)
    do(campaign, "amend", entry="friends", with_={"action": "followers", "who": "Troll", "change": 1})
    do(campaign, "keep", entry="reek", note="As played")
    do(campaign, "session")
    do(campaign, "take", who="Troll", objects="Sword", at="Sewage Exhaust")
    do(campaign, "undo", entry=do(campaign, "wash", who="Troll"))
    do(campaign, "insert", before="reek", with_={"action": "note", "text": "It smelt already."})
    return campaign


STORIES = {"catacombs": catacombs, "sewers": sewers}
