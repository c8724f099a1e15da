"""What the site no longer uses still does what it did, for the programs that do."""

import json

from campaign.campaigns import create_campaign
from campaign.ledger import record_together
from campaign.rules.actor import COMMAND_LINE
from campaign.viewer import Viewer
from tracker.games.catacombs import wear, whereabouts
from tracker.history import review
from tracker.hosting import guards

TRIP = {"action": "trip", "who": ["Ada"], "miles": 1}
STORY = [
    {"action": "place", "name": "Gate", "entrance": "public"},
    {"action": "place", "name": "Baths", "entrance": "public"},
    {"action": "character", "name": "Ada", "at": "Gate"},
    TRIP | {"from": "Gate", "to": "Baths", "total": 40},
    TRIP | {"from": "Baths", "to": "Gate", "total": 1, "id": "astray"},
]


def played(entries):
    campaign = create_campaign("Undercroft", "catacombs")
    record_together(campaign, COMMAND_LINE, STORY[:entries])
    return Viewer.of(campaign, COMMAND_LINE)


def test_the_usual_trips(db):
    viewer = played(4)
    cast = list(whereabouts.tokens_of(viewer))
    (both_ways,) = whereabouts.usual_trips(viewer.state, cast, cast)
    assert [(each.origin, each.label, each.ready) for each in both_ways] == [
        ("Baths", "Gate", True),
        ("Gate", "Baths", False),
    ]
    assert wear.WELL_WORN.startswith("Well-worn: DC ")


def test_the_ways_out(db):
    viewer = played(5)
    (group,) = whereabouts.lost_groups_of(viewer.state, whereabouts.tokens_of(viewer).values())
    labels = [each.label for each in whereabouts.ways_out(viewer.state, group)]
    assert labels == ["On to Gate", "Back to Baths", "Somewhere else"]


def test_putting_a_correction_forward(db, rf):
    campaign, correction = played(5).campaign, {"action": "retract", "entry": "astray"}

    def put(**posted):
        request = rf.post("/", posted)
        request.campaign, request.actor = campaign, COMMAND_LINE
        return review.put_forward(request, correction, may_confirm=True)

    assert put(confirm="stale").outdated
    put(confirm=put().preview.token)
    assert Viewer.of(campaign, COMMAND_LINE).journal.get("astray").retracted


def test_refusing(rf):
    reply = guards.refuse(rf.get("/api/"), 429, "busy", "Wait", "Not now.")
    assert (reply.status_code, json.loads(reply.content)) == (429, {"ok": False, "kind": "busy", "message": "Not now."})
