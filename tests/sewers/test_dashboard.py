import re

import pytest
from bs4 import BeautifulSoup
from django.utils.html import strip_tags

from campaign.ledger import write
from campaign.projections.verify import verify
from tests.accounts.seats import client_for
from tests.sewers.game import Game
from tracker.games.sewers import demo, pages
from tracker.games.sewers.board import pieces


def words(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text).split())


def test_every_sewer_space_is_drawn_under_its_street_with_a_ladder_only_where_one_was_rolled(game):
    streets = [street for strip in pages.dashboard(game.viewer, {})["strips"] for street in strip]
    drawn = {
        (street.cell.space.name, drain.cell.space.name): drain.manhole for street in streets for drain in street.drains
    }
    assert (len(streets), len(drawn)) == (13, 15)
    assert {shaft: manhole for shaft, manhole in drawn.items() if manhole} == {
        ("South Side Alley", "Upper Rainwater Drain"): 1,
        ("Flask Street", "Walkway"): 2,
        ("Guilds' Street", "Dirt Water"): 3,
    }


def test_the_dashboard_is_enough_to_set_the_board_up_again(game, gm):
    game.do("stench", who="Thief", change=5)
    game.do("enemy", who="Thief", name="Boar", kind="animal")
    game.do("gain", who="Thief", objects=["Wand", "Wand"])
    game.do("character", name="Monk", at="Chapel")
    game.do("followers", who="Monk", change=3)
    page = words(gm.get(game.url))
    for fact in (
        "South Side Alley to Upper Rainwater Drain",
        "Cesspool Card: Boar ThThief is here.",
        "Chapel Elsewhere MoMonk is here.",
        "Helmet Raft ×2 1 face down",
        "Stench 5",
        "No followers. Combat -3, not psychic. Animals evade.",
        "Wand ×2 (2 of 4)",
        "Followers 3",
        "It does not show adjacency",
    ):
        assert fact in page


def test_whoever_stands_on_a_manhole_is_ready_to_climb(game, gm):
    game.do("move", who="Thief", to="Lower Rainwater Drain")
    assert re.findall(r"(\w+) is ready to climb", words(gm.get(game.url))) == ["Dwarf"]


@pytest.mark.parametrize(
    ("markers", "followers", "cost"),
    [
        (0, 0, "At most 2 followers."),
        (0, 4, "Discard 2 followers."),
        (2, 1, "Discard 1 follower. Combat -1, not psychic."),
        (4, 0, "Combat -3, not psychic. Animals evade."),
        (5, 0, "Combat -4, not psychic. Animals and Monsters evade."),
    ],
)
def test_the_next_marker_costs_what_the_card_says(game, gm, markers, followers, cost):
    if markers:
        game.do("stench", who="Thief", change=markers)
    game.do("followers", who="Thief", change=followers)
    assert f"Next marker: {cost}" in words(gm.get(game.url))
    assert game.viewer.journal.get(game.do("stench", who="Thief").id).text.endswith(f"has {markers + 1}. {cost}")


def test_a_ladder_is_climbed_from_whichever_side_the_character_is_on(game, gm):
    for reached in ("Dirt Water", "Guilds' Street"):
        gm.post(f"{game.url}act/climb/", {"who": game.id("Dwarf"), "manhole": 3})
        assert game.character("Dwarf")["at"] == reached


def test_tapping_ones_own_space_is_no_move_and_does_not_open_the_pile(game):
    game.do("forced", who="Thief", to="Sewage Exhaust")
    player, thief = client_for(game.player("Thief")), game.id("Thief")
    reply = player.post(f"{game.url}act/move/", {"who": thief, "to": "Sewage Exhaust", "if_needed": True}, follow=True)
    assert "Thief is already at Sewage Exhaust." in words(reply)
    assert player.post(f"{game.url}act/take/", {"who": thief, "objects": "Raft"}).status_code == 422


@pytest.mark.parametrize(
    ("action", "fields"), [("wash", {}), ("stench", {"change": -1}), ("followers", {"change": -1})]
)
def test_a_tap_that_takes_from_none_says_so_and_records_nothing(game, gm, action, fields):
    before = game.campaign.entries.count()
    reply = gm.post(f"{game.url}act/{action}/", {"who": game.id("Thief"), "if_needed": True} | fields, follow=True)
    assert "Thief has no" in words(reply)
    assert game.campaign.entries.count() == before


def test_a_player_moves_and_marks_only_their_own_character(game):
    page = client_for(game.player("Thief")).get(game.url, {"who": game.id("Dwarf")})
    assert set(re.findall(r'name="who" value="(\w+)"', page.text)) == {game.id("Thief")}
    assert "Tap a space to move Thief" in words(page)


def test_a_player_with_no_character_can_only_look(game):
    page = client_for(game.player()).get(game.url)
    assert "Thief is here" in words(page)
    assert 'name="who"' not in page.text


def test_secret_play_changes_nothing_on_a_players_pages(game):
    player = client_for(game.player("Thief"))
    addresses = [
        game.url + page
        for page in ("", "spaces/", "space/?name=Cesspool", "space/?name=Lair", "act/gain/", "act/move/")
    ]
    before = [re.sub(r'value="\w{24,}"', "", player.get(address).text) for address in addresses]
    assert "Thief is here" in before[0]
    game.do("character", name="Assassin", at="Lair", gm_only=True)
    game.do("drop", who="Assassin", at="Wharf", objects="Dagger", gm_only=True)
    game.do("stench", who="Thief", change=5, gm_only=True)
    game.do("enemy", who="Thief", name="Boar", kind="animal", gm_only=True)
    assert [re.sub(r'value="\w{24,}"', "", player.get(address).text) for address in addresses] == before


def test_names_stay_text(game, gm):
    name = '"><i>x'
    game.do("character", name=name, at=name)
    game.do("stench", who=name, change=5)
    game.do("enemy", who=name, name=name, kind="animal")
    game.do("gain", who=name, objects=name)
    game.do("flush", objects=name)
    for page in ("", "spaces/", "space/", "act/enemy/", "act/take/", "act/forced/"):
        text = gm.get(game.url + page, {"who": game.id(name), "name": name}).text
        assert "&lt;i&gt;x" in text
        assert "<i>x" not in text


def test_tokens_differ_by_more_than_colour(game):
    game.do("character", name="Thug")
    game.do("character", name="dark cultist")
    assert [piece.initials for piece in pieces(game.viewer.state)] == ["Dw", "T1", "T2", "DC"]


def test_the_guided_start_lasts_until_there_are_characters_and_manholes(db):
    game = Game(opening=None)
    gm = client_for(game.gm)
    gm.post(f"{game.url}act/character/", {"name": "Monk"})
    assert "Lay out the game" in words(gm.get(game.url))
    gm.post(f"{game.url}act/setup/", {"dice": "roll"})
    assert "Lay out the game" not in words(gm.get(game.url))


def test_starting_a_session_shows_where_things_stand(game, gm):
    game.do("stench", who="Thief", change=2)
    game.do("character", name="Ghoul", at="Cesspool", gm_only=True)
    page = words(gm.get(f"{game.url}act/session/"))
    assert "Ghoul is" not in page
    assert "Dwarf is at Flask Street in the City. Ready to climb." in page
    assert "Thief is at Cesspool in the Sewer, with 2 stench markers." in page
    assert "The pile holds 4 cards." in page


def test_the_rules_page_follows_the_ruling_in_force(game, gm):
    assert "6+ 0 -4 Animals and Monsters" in words(gm.get(f"{game.url}rules/"))
    game.do("rulings", evasion="row_only")
    assert "6+ 0 -4 Monsters" in words(gm.get(f"{game.url}rules/"))


def test_a_space_has_a_page_with_what_is_there_and_what_happened(game, gm):
    game.do("climb", who="Dwarf")
    page = words(gm.get(f"{game.url}space/", {"name": "walkway"}))
    assert "Flask Street lies above, through a manhole." in page
    assert "Dwarf climbed down from Flask Street." in page
    assert "Thief joined" not in page
    assert gm.get(f"{game.url}space/", {"name": "Nowhere"}).status_code == 404


def test_spaces_are_searched_and_the_dashboard_offers_only_a_few_empty_ones(game, gm):
    game.do("character", name="Monk", at="Chapel")
    for number in range(10):
        game.do("move", who="Dwarf", to=f"Field {number}")
    offered = [cell.space.name for cell in pages.dashboard(game.viewer, {})["outlying"]]
    assert offered == ["Chapel", *(f"Field {number}" for number in range(3, 10))]
    found = words(gm.get(f"{game.url}spaces/", {"q": "FIELD 0"}))
    assert "Field 0" in found
    assert "Chapel" not in found


@pytest.mark.once
def test_the_demo_is_played_by_the_rules(db):
    game = Game(opening=None)
    write(game.campaign, game.gm.actor, demo.script)
    report = game.report
    assert report["games"]
    assert report["enemies"]
    assert report["pile"]
    assert {each["board"] for each in report["characters"]} == {"city", "sewer", "elsewhere"}
    assert verify(game.campaign) == []


def test_open_threads_are_on_the_table_once(game, gm):
    game.do("note", text="Who has the Mule?", thread=True)
    page = BeautifulSoup(gm.get(game.url).text, "html.parser")
    assert ["Who has the Mule?" in threads.text for threads in page.select("#threads")] == [True]
