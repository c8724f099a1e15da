"""Pages that sum up many sessions do a fixed amount of asking, and no page keeps what it has read."""

import gc

import pytest
from django.db import connection
from django.test.signals import template_rendered
from django.test.utils import CaptureQueriesContext

from campaign.campaigns import create_campaign
from campaign.items import JournalItem
from campaign.ledger import record_together
from campaign.rules.actor import COMMAND_LINE
from tests.accounts.seats import client_for, make_gm, make_player
from tracker.games.catacombs import charts

PLACES = [f"Cellar {number}" for number in range(16)]
OPENINGS = {
    "catacombs": [*({"action": "place", "name": name} for name in PLACES), {"action": "character", "name": "Ada"}],
    "sewers": [{"action": "setup", "dice": [1, 2, 3]}, {"action": "character", "name": "Ada"}],
}


def play(campaign, sessions):
    for number in sessions:
        trip = {"action": "trip", "from": PLACES[0], "to": PLACES[number], "miles": 1, "total": 40}
        action = trip if campaign.game == "catacombs" else {"action": "stench"}
        record_together(campaign, COMMAND_LINE, [{"action": "session"}, action | {"who": "Ada"}])


def started(game):
    campaign = create_campaign("Undercroft", game)
    record_together(campaign, COMMAND_LINE, OPENINGS[game])
    return campaign


@pytest.mark.parametrize("game", OPENINGS)
@pytest.mark.parametrize(("route", "most"), [("sessions", 20), ("charts", 20)])
def test_more_sessions_take_no_more_queries(db, game, route, most):
    campaign, counts = started(game), []
    clients = [client_for(make_gm(campaign)), client_for(make_player(campaign, "Ada"))]
    for sessions in (range(1, 3), range(3, 16)):
        play(campaign, sessions)
        counts.append([])
        for client in clients:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(f"/c/undercroft/{route}/").status_code == 200
            counts[-1].append(len(queries))
    assert all(many <= few for few, many in zip(*counts, strict=True))
    assert max(counts[0]) <= most


def test_only_the_charts_that_are_shown_are_made(db, monkeypatch):
    campaign, made, make = started("catacombs"), [], charts._path
    play(campaign, [*range(1, 16)] * 2)
    monkeypatch.setattr(charts, "_path", lambda *arguments: made.append(arguments) or make(*arguments))
    assert client_for(make_gm(campaign)).get("/c/undercroft/charts/?page=2").text.count("Worn in") == len(made) == 3


@pytest.mark.parametrize("route", ["", "journal/", "journal/?q=rats", "sessions/", "sessions/1/", "sessions/print/"])
def test_a_request_leaves_no_entry_for_the_garbage_collector(db, route, monkeypatch):
    monkeypatch.setattr(template_rendered, "send", lambda **_: [])  # The test client would keep every context.
    campaign = started("catacombs")
    play(campaign, range(1, 3))
    record_together(campaign, COMMAND_LINE, [{"action": "note", "text": "Rats"}])
    client = client_for(make_gm(campaign))
    gc.collect()
    gc.disable()
    try:
        assert client.get(f"/c/undercroft/{route}").status_code == 200
        assert sum(type(each) is JournalItem for each in gc.get_objects()) == 0
    finally:
        gc.enable()
