"""What the site no longer uses still does what it did, for the programs that do."""

import json

import pytest
from django.db.models import Q

from campaign.campaigns import create_campaign
from campaign.journal import filters
from campaign.ledger import record_together
from campaign.ledger.revision import Revision
from campaign.log.story import story_from_log
from campaign.projections import rebuilding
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


def test_a_filter_as_conditions_on_terms(db):
    viewer = played(4)
    kind, word = filters.clauses(filters.Filters(kind="trip", search="zeb"), viewer.state, for_gm=False)
    assert kind == [filters.Terms(matching=Q(term=b"#trip"), is_one=True)]
    assert word == [filters.Terms(Q(term__gte=b"wzeb", term__lt=b"wzeb\xff"))]


@pytest.mark.parametrize("just_decided", [False, True])
def test_a_line_is_judged_as_it_is_told_unless_it_was_just_decided(db, just_decided):
    campaign = played(4).campaign
    *_, trip = story_from_log(campaign)
    rebuilding.new_telling(campaign).tell(trip, just_decided=just_decided)
    assert trip.disputed is not just_decided


def test_a_revision_takes_a_line(db):
    campaign = played(4).campaign
    *_, trip = story_from_log(campaign)
    revision = Revision(campaign)
    revision.add(line=trip)
    assert (revision.added, revision.folds.length) == ([trip], 5)


def test_refusing(rf):
    reply = guards.refuse(rf.get("/api/"), 429, "busy", "Wait", "Not now.")
    assert (reply.status_code, json.loads(reply.content)) == (429, {"ok": False, "kind": "busy", "message": "Not now."})
