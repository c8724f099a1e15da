"""Record…: its groups, what it puts first, and finding an action by a few letters."""

import pytest

from campaign.campaigns import create_campaign
from campaign.ledger import record
from campaign.rules.game import all_games
from tests.accounts.seats import make_gm
from tests.play.visitor import Visitor
from tracker.games.seam import pages_for
from tracker.play.menu import SHARED


def do(visitor, action, **fields):
    record(visitor.member.campaign, visitor.member.actor, {"action": action, **fields})


def listed(visitor, where="#choices .menu"):
    return [link["href"].split("/")[-2] for link in visitor.page.select(f"{where} a")]


def typed(visitor, letters):
    return listed(
        visitor._see(visitor.client.get(f"{visitor.home}act/", {"q": letters}, headers={"HX-Request": "true"}))
    )


@pytest.mark.parametrize("game", [game for game in all_games() if pages_for(game.key).menu], ids=lambda game: game.key)
def test_every_action_is_listed_once_or_found_by_its_title(db, game):
    gm = Visitor(make_gm(create_campaign("Ours", game.key)))
    placed = [action for menu in (pages_for(game.key).menu, SHARED) for group in menu.values() for action in group]
    assert len(placed) == len(set(placed))
    shown = listed(gm.open("act/"))
    assert len(shown) == len(set(shown)) > 10
    for action in shown:
        assert action in typed(gm, game.rule_named[action].title)


def test_time_stays_out_of_the_way_until_there_is_a_clock(gm):
    assert {"clock", "wait", "deadline"} & {*listed(gm.open("act/"))} == {"clock"}
    assert typed(gm, "deadl") == ["deadline"]
    do(gm, "clock", at="1 Rova 4723")
    assert {"clock", "wait", "deadline"} <= {*listed(gm.open("act/"))}


def test_what_play_calls_for_comes_first_and_then_the_tables_habits(gm):
    for _ in range(20):
        do(gm, "note", text="Drip.")
    assert listed(gm.open("act/"), "#choices nav")[:2] == ["trip", "note"]
    do(gm, "place", name="Far End")
    do(gm, "trip", who="Amiel", to="Far End", outcome="lost")
    assert listed(gm.open("act/"), "#choices nav")[:3] == ["bearings", "trip", "note"]


@pytest.mark.parametrize(("letters", "action"), [("bear", "bearings"), ("DIED", "retire"), ("set cl", "clock")])
def test_a_few_letters_and_enter_open_the_one_form_that_fits(gm, letters, action):
    assert typed(gm, letters) == [action]
    assert gm.open("act/", q=letters).response.wsgi_request.path == f"{gm.home}act/{action}/"


def test_a_title_comes_before_another_word_and_the_help_is_the_last_resort(gm):
    assert typed(gm, "map") == ["scale", "pin"]
    assert typed(gm, "tunnels") == ["collapse"]


def test_a_player_finds_only_what_they_may_record(pat):
    assert "tally" not in listed(pat.open("act/"))
    assert "Nothing here is called “<b>tally”" in pat.open("act/", q="<b>tally\0").text()
    assert typed(pat, "tally") == []
