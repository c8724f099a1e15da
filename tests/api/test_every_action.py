"""Whatever can be recorded at the table can be sent to the API, and its document says how."""

import jsonschema_rs
import pytest

from campaign.campaigns import create_campaign
from campaign.rules.actions import CORRECTIONS
from campaign.rules.game import get_game
from tests.accounts.seats import make_gm
from tests.api.conftest import Caller
from tests.support.stories import request

PATH = {"from": "Gate", "to": "Well"}
TIDES = {"name": "Tides", "months": [{"name": "Ebb", "days": 30}], "weekdays": ["Odd", "Even"]}

OF_EVERY_GAME = [
    request("session", title="One"),
    *(request("character", name=name) for name in ("Ada", "Bo", "Bow")),
    request("character", name="Guide", npc=True),
    request("merge", name="Bow", into="Bo"),
    request("rename", name="Guide", to="Gaspard"),
    request("retire", who="Gaspard", how="died"),
    request("return", who="Gaspard"),
    request("note", id="key", text="Has [[Ada]] the key?", about=["Bo"], thread=True),
    request("close", entry="key"),
    request("page", name="Madame Sel", text="She knows [[Ada]].", kind="person", aliases=["Sel"]),
]
OWN = {
    "catacombs": [
        request("rulings", ends="harder"),
        request("house_rules", city="Ombre", routes=[{"name": "Drain", "dc": 8}], modifiers=[{"name": "Fog", "dc": 2}]),
        *(request("place", name=name) for name in ("Gate", "Well")),
        request("entrance", place="Well", name="The chute", kind="logical"),
        request("discover", who="Ada", place="Well", entrance="The chute", associate=True),
        request("recall", who="Bo", place="Well", entrance="The chute", total=30),
        request("pin", place="Gate", x=10, y=10),
        request("scale", length=250, miles=1),
        request("clock", at="3 Ebb 12 18:00", calendar=TIDES, weekday="Even"),
        request("deadline", name="The tide", at="06:00"),
        request("move", who=["Ada", "Bo"], to="Gate", km=1, pace="hustle", leaves="in 5 minutes"),
        request("trip", who="Ada", **PATH, route="Drain", exit="The chute", km=2, total=40, modifiers=["Fog"]),
        request("encounter", who="Ada", text="Ghouls", minutes=20),
        request("trip", who="Bo", **PATH, outcome="turned_back"),
        request("trip", who="Bo", **PATH, total=1, modifiers=[{"name": "Flooded", "dc": 5}]),
        request("bearings", who="Bo", total=20),
        request("counter", who="Bo", name="Oil", lasts=60),
        request("wait", until="07:00"),
        request("deadline", name="The tide", done=True),
        request("tally", who="Ada", **PATH, trips=3),
        request("block", **PATH),
        request("unblock", **PATH),
        request("collapse", **PATH),
    ],
    "sewers": [
        request("rulings", loot_when_forced=True),
        request("setup", dice=[3, 1, 1]),
        request("move", who="Ada", to="Flask Street"),
        request("turn"),
        request("climb", who="Ada"),
        request("counter", who="Ada", name="strength", change=4),
        request("followers", who="Ada", names=["Maiden", "Gnome", "Guide"]),
        request("stench", who="Ada", discard="Gnome"),
        request("enemy", who="Ada", name="Ogre", kind="monster", outcome="standoff"),
        request("gain", who="Ada", objects=["Axe", "Wand"]),
        request("lose", who="Ada", objects="Wand"),
        request("drop", who="Ada", objects="Axe"),
        request("flush", objects="Raft"),
        request("take", who="Ada", at="Sewage Exhaust", objects="Raft"),
        request("browse", who="Ada", objects="Helmet"),
        request("forced", who="Ada"),
        request("wash", who="Ada"),
        request("win", who="Ada"),
    ],
}
AFTERTHOUGHTS = [
    request("insert", id="rats", before="key", with_=request("note", text="Rats")),
    request("amend", id="bats", entry="rats", with_=request("note", text="Bats")),
    request("undo", entry="bats"),
    *(request(correction, entry="rats") for correction in ("hide", "reveal", "retract", "restore")),
    request("insert", before="key", with_=request("retire", who="Bo")),
    request("keep", entry="gone"),
]


@pytest.mark.parametrize("game", OWN)
def test_every_action_is_recorded_as_the_document_describes_it(db, game):
    gm = Caller(make_gm(create_campaign("Everything", game)))
    document = gm.client.get("/api/openapi.json").json()
    body = document["paths"]["/api/campaigns/{slug}/actions"]["post"]["requestBody"]["content"]["application/json"]
    described = jsonschema_rs.validator_for(body["schema"] | {"components": document["components"]})
    evening = [*OF_EVERY_GAME, *OWN[game], request("retire", id="gone", who="Bo"), *AFTERTHOUGHTS]

    assert {each["action"] for each in evening} == {*get_game(game).actions, *CORRECTIONS}
    assert not described.is_valid(request("note", text="Hello", colour="red"))
    for each in evening:
        assert described.is_valid(each), each
        assert (reply := gm.post(each)).status_code == 200, (each, reply.json())
    assert gm.member.campaign.entries.count() == len(evening)
