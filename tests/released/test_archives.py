"""A release's archives hold every kind of entry that it could write, and open with the same meaning."""

import json

import pytest

from campaign.projections.verify import verify
from tests.archive.files import restored, unzipped
from tests.archive.stories import do
from tests.archive.test_frozen import cut_down
from tests.released import RELEASES, plays
from tests.released.facts import facts_for_all, less_the_leak

pytestmark = pytest.mark.parametrize("game", ["catacombs", "sewers"])

# It merged only places, and this game has none.
NEVER_WRITTEN = {("1a48faf", "sewers"): {"sewers action merge", "sewers event merged.1"}}


def test_it_has_every_action_and_event_of_its_game(release, game):
    stored = set()
    for entry in map(json.loads, unzipped((release / f"{game}.wellworn").read_bytes())["entries.jsonl"].splitlines()):
        stored |= {f"{game} event {event['event']}" for event in entry["events"] or ()}
        stored |= {f"{game} action {entry['play']['action']['action']}"} if entry["play"] else set()
    shapes = json.loads((release / "shapes.json").read_bytes())
    stored |= NEVER_WRITTEN.get((release.name, game), set())
    assert stored == {name for name in shapes if name.startswith((f"{game} event", f"{game} action"))}


@pytest.mark.django_db
def test_it_opens_as_it_was_and_a_correction_disputes_nothing_more(release, game):
    campaign = restored((release / f"{game}.wellworn").read_bytes())
    expected = less_the_leak(json.loads((release / f"{game}.json").read_bytes()))
    assert cut_down(facts_for_all(campaign), expected) == expected
    assert verify(campaign) == []

    note = do(campaign, "insert", before=expected["gm journal"][0]["id"], with_={"action": "note", "text": "At first"})
    disputed = {line["id"]: line["disputed"] for line in facts_for_all(campaign)["gm journal"]}
    assert disputed == {note: False} | {line["id"]: line["disputed"] for line in expected["gm journal"]}


@pytest.mark.django_db
def test_the_requests_that_made_the_latest_still_give_the_same_state(game):
    frozen = json.loads((RELEASES[-1] / f"{game}.json").read_bytes())
    expected = {name: frozen[name] for name in ("gm state", "table state")}
    assert cut_down(facts_for_all(getattr(plays, game)()), expected) == expected
