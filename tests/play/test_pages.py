from dataclasses import replace

import pytest

from campaign.campaigns import create_campaign
from campaign.rules.game import games_by_key, get_game
from tests.accounts.seats import make_gm
from tests.play.visitor import Visitor


@pytest.fixture
def plain_game(monkeypatch):
    game = replace(get_game("catacombs"), key="plain")
    monkeypatch.setitem(games_by_key(), game.key, game)
    return game


def test_a_character_s_page_has_their_details_paths_and_entrances(isarn, gm):
    isarn.trip()
    gm.open().follow("Amiel")
    assert "At Sanctum Survival, trained +8" in gm.text("#traveller")
    assert gm.text("#counts") == "Haven – Sanctum 1 of 10"
    assert gm.text("#entrances li") == "Haven Sanctum"


def test_a_retired_character_leaves_the_dashboard_and_can_be_found_and_brought_back(isarn, gm):
    isarn.do("retire", who="Brune")
    assert "Brune" not in gm.open().text("#whereabouts")
    gm.follow("Brune").press("Return to play")
    assert not isarn.character("Brune")["retired"]


def test_a_merged_characters_old_address_leads_to_the_one_who_remains(isarn, gm):
    isarn.do("character", name="Amiell")
    page = f"characters/{isarn.id('Amiell')}/"
    isarn.do("merge", name="Amiell", into="Amiel")
    assert gm.open(page).text("h1") == "Amiel"


def test_a_hidden_character_has_no_page_for_a_player(isarn, gm, pat):
    isarn.do("character", name="Ghoul", gm_only=True)
    page = f"characters/{isarn.id('Ghoul')}/"
    assert (gm.open(page).status, pat.open(page).status) == (200, 404)


def test_paths_is_one_grid_of_characters_against_paths(isarn, pat):
    isarn.do("tally", who=["Amiel"], from_="Haven", to="Sanctum", trips=10)
    isarn.do("tally", who=["Amiel", "Brune"], from_="Haven", to="Quarry Gate", trips=3)
    rows = pat.open("paths/").page.select(".wear tbody tr")
    counts = [[td.a and td.select_one(".visually-hidden").text for td in row.select("td")] for row in rows]
    assert counts == [["Well-worn", None], ["3 of 10", "3 of 10"]]
    assert "counted 3 trips" in pat.follow("3 of 10").text()
    assert "counted 10 trips" not in pat.text()


def test_charts_draws_no_graph_of_a_count_of_one(isarn, gm):
    isarn.trip()
    assert gm.open("charts/").text(".chart h3") == "Time underground"
    isarn.trip(to="Haven")
    assert gm.open("charts/").text(".chart h3") == "Margins against the DC Time underground Haven – Sanctum"


@pytest.mark.parametrize(("pages", "name"), [("places", "Haven"), ("characters", "Amiel")])
def test_renaming_and_merging_are_under_edit(isarn, gm, pages, name):
    assert "Rename" not in gm.open(f"{pages}/{isarn.id(name)}/").text()
    assert "Merge" in gm.follow("Edit").text()
    assert gm.follow("Rename").press("Record", to="Lark").text("h1") == "Lark"


def test_a_place_s_page_says_who_is_there_and_changes_its_entrance(isarn, gm):
    isarn.trip(who="Amiel")
    gm.open("places/").follow("Sanctum")
    assert gm.text("#entrance .knowers, #here .cast") == "Known to Amiel. A Amiel"
    assert gm.text("#path-list tbody :is(th, .visually-hidden)") == "Haven – Sanctum 1 of 10"
    gm.follow("Edit").press("Record", entrance="Obscure +15")
    assert gm.text("#entrance h3") == "Its own entrance Obscure"


def test_places_and_paths_are_searched_and_paged(isarn, gm):
    names = [f"Écluse {number:02}" for number in range(25)]
    isarn.do_all({"action": "place", "name": name} for name in names)
    isarn.do_all({"action": "tally", "who": "Amiel", "from": "Haven", "to": name, "trips": 1} for name in names)
    for listing in ("places/", "paths/", f"characters/{isarn.id('Amiel')}/"):
        assert gm.open(listing, q="ecluse").text("#places, #path-list, #counts").count("Écluse") == 20
        gm.open(listing + gm.page.select_one("[rel=next]")["href"])
        assert gm.text("#places, #path-list, #counts").count("Écluse") == 5
        assert gm.open(listing, q="\0%", page="x").status == 200
    assert "Sanctum" in gm.open("places/", q="Santcum").text("#places")


def test_the_rules_page_shows_the_engine_s_tables_and_marks_what_is_not_the_author_s(pat):
    text = pat.open("rules/").text()
    assert "Les Catacombes" in text
    assert "Unusual Beneath a bath-house, or in a smugglers' store +10 25, trained 2d6 × 100 ft" in text
    assert "Our ruling Both ends add." in text
    assert "Pathfinder core A natural 1 or 20" in text
    assert not pat.page.select("main form")


def test_the_gm_changes_a_ruling_on_the_rules_page(isarn, gm):
    assert "Change one first" in gm.open("rules/").press("Record").text()
    gm.press("Record", ends="Harder")
    assert "Only the harder end adds." in gm.text()
    assert isarn.last.play.as_request() == {"action": "rulings", "ends": "harder"}


def test_one_game_s_pages_are_not_in_another_s_campaign(db):
    gm = Visitor(make_gm(create_campaign("Below", "sewers")))
    assert (gm.open("places/").status, gm.open("act/trip/").status) == (404, 404)


def test_a_game_with_no_pages_of_its_own_plays_on_plain_ones(db, plain_game):
    gm = Visitor(make_gm(create_campaign("Plain", "plain")))
    gm.open().follow("Record the first entry").follow("Character").press("Record", name="Ada", speed="25")
    assert "Ada joined the story." in gm.text("#latest")
    assert gm.follow("Ada").text("h1") == "Ada"
    assert "Rulings in force" in gm.open("rules/").text()
