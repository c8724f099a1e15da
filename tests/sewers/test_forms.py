import re

import pytest
from django.urls import reverse

from campaign.viewer import Viewer
from tests.history.pages import visit
from tracker.play.forms import form_for


def offered(response, name):
    return re.findall(rf'<input type="(?:checkbox|radio)" name="{name}" value="([^"]*)"', response.text)


def seen_by_players(game):
    return Viewer.as_player(game.viewer.campaign, "Dwarf").report()["characters"]


def test_dropping_offers_what_is_carried_and_takes_what_is_typed(game, gm):
    game.do("gain", who="Dwarf", objects=["Axe", "Axe", "Wand"])
    address, who = f"{game.url}act/drop/", game.id("Dwarf")
    assert offered(gm.get(address, {"who": who}), "objects") == ["Axe", "Axe", "Wand"]
    gm.post(address, {"who": who, "objects": ["Axe"], "objects_typed": "Lamp, Rope"})
    assert game.report["pile"] == ["Axe", "Helmet", "Lamp", "Raft", "Raft", "Rope"]


def test_taking_offers_the_pile_and_keeps_the_ticks_through_an_objection(game, gm):
    address, who = f"{game.url}act/take/", game.id("Thief")
    assert offered(gm.get(address, {"who": who}), "objects") == ["Helmet", "Raft", "Raft"]
    refused = gm.post(address, {"who": who, "objects": ["Raft"]})
    assert (refused.status_code, refused.text.count('value="Raft" checked')) == (422, 1)


def test_a_forced_move_from_a_street_with_two_spaces_asks_which_and_picks_neither(game, gm):
    address, sent = f"{game.url}act/forced/", {"who": game.id("Dwarf"), "at": "speakers' corner"}
    asked = gm.post(address, sent)
    assert (asked.status_code, offered(asked, "to")) == (422, ["Right Sewer Canal", "Left Sewer Canal"])
    assert 'Canal" checked' not in asked.text
    gm.post(address, sent | {"to": "Left Sewer Canal"})
    assert game.character("Dwarf")["at"] == "Left Sewer Canal"


def test_the_space_that_a_card_names_wins_over_the_one_straight_below(game, gm):
    address, who = f"{game.url}act/forced/", game.id("Dwarf")
    assert "Straight down to Walkway" in gm.get(address, {"who": who}).text
    gm.post(address, {"who": who, "to": "", "to_typed": "Rat Nest", "board": "sewer"})
    assert (game.character("Dwarf")["at"], game.character("Dwarf")["board"]) == ("Rat Nest", "sewer")


def test_a_card_left_on_the_space_is_offered_as_the_enemy(game, gm):
    game.do("stench", who="Thief", change=5)
    game.do("enemy", who="Thief", name="Boar", kind="animal")
    assert offered(gm.get(f"{game.url}act/enemy/", {"who": game.id("Thief")}), "name") == ["Boar"]
    assert offered(gm.get(f"{game.url}act/enemy/", {"who": game.id("Dwarf")}), "name") == []


def test_a_new_game_warns_first_and_needs_all_three_dice(game, gm):
    address = f"{game.url}act/setup/"
    assert "A game is under way. This clears" in gm.get(address).text
    refused = gm.post(address, {"dice_1": "6", "dice_3": "x"})
    assert "Choose a face for each" in refused.text
    assert 'name="dice_1" value="6" checked' in refused.text
    gm.post(address, {"dice_1": "6", "dice_2": "3", "dice_3": "2", "objects_typed": "Axe"})
    assert [each["sewer"] for each in game.report["manholes"]] == ["Catacombs", "Hidden Passage", "Old Sewer Canal"]
    assert (game.report["pile"], game.report["face_down"]) == (["Axe"], 3)


def test_editing_a_character_changes_only_what_is_filled_in(game, gm):
    game.do("move", who="Thief", to="Sewage Exhaust")
    assert "Edit Thief" in gm.get(f"{game.url}act/character/", {"name": game.id("Thief")}).text
    gm.post(f"{game.url}act/character/", {"name": game.id("Thief"), "capacity": "6", "at": ""})
    game.do("take", who="Thief", objects="Raft")
    assert game.character("Thief")["capacity"] == 6


def test_a_climb_from_a_page_that_is_out_of_date_asks_first(game, gm):
    sent = {"who": game.id("Dwarf"), "shown": "Dwarf is at Flask Street in the City", "seen": game.viewer.version}
    game.do("climb", who="Dwarf")
    assert gm.post(f"{game.url}act/climb/", sent).status_code == 409
    assert game.character("Dwarf")["at"] == "Walkway"


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("setup", {"dice": [2, 4, 6], "objects": ["Axe", "Axe"]}),
        ("move", {"who": "Dwarf", "to": "Bank", "board": "city"}),
        ("climb", {"who": "Thief", "at": "Walkway"}),
        ("forced", {"who": "Dwarf"}),
        ("forced", {"who": "Dwarf", "at": "South Side Alley", "to": "Upper Rainwater Drain"}),
        ("drop", {"who": "Dwarf", "objects": ["Salt, fine"]}),
        ("take", {"who": "Thief", "at": "Sewage Exhaust", "objects": ["Raft", "Raft"]}),
        ("browse", {"objects": ["Axe"]}),
        ("enemy", {"who": "Thief", "name": "Imp", "kind": "other"}),
        ("enemy", {"who": "Thief", "name": "Imp", "kind": "other", "outcome": "standoff"}),
        ("followers", {"who": "Thief", "names": ["Gnome", "Guide"]}),
        ("counter", {"who": "Thief", "name": "gold", "change": -2}),
        ("turn", {}),
        ("win", {"who": "Thief"}),
        ("character", {"name": "Thief", "at": "Tunnel", "capacity": 0}),
    ],
)
def test_a_form_filled_in_for_amending_reads_back_as_the_action(game, action, fields):
    entry = game.do(action, **fields)
    stored = entry.play.as_request()
    form = form_for(game.viewer.before(entry.id), action, request=stored)
    assert form.so_far() == stored
    assert form.render()


def test_the_offers_follow_who_acts_and_keep_what_was_typed(game, gm):
    game.do("gain", who="Thief", objects="Wand")
    drop = gm.get(f"{game.url}act/drop/refresh/", {"who": game.id("Thief"), "objects_typed": "Rope"})
    assert offered(drop, "objects") == ["Wand"]
    assert re.search('name="objects_typed"[^>]* value="Rope"', drop.text)
    sent = {"who": game.id("Thief"), "to": "Left Sewer Canal", "to_typed": ""}
    assert (
        'name="to" value="" checked>Straight up to Droppings Lane'
        in gm.get(f"{game.url}act/forced/refresh/", sent).text
    )
    assert 'name="to_typed" value="Lair"' in gm.get(f"{game.url}act/forced/refresh/", sent | {"to_typed": "Lair"}).text


@pytest.mark.parametrize(
    ("action", "field", "picked", "others"),
    [
        ("drop", "objects", "Wand", {}),
        ("lose", "objects", "Wand", {}),
        ("followers", "names", "Guide", {"change": -1}),
        ("stench", "discard", "Guide", {"change": 3}),
        ("enemy", "name", "Ogre", {"kind": "monster"}),
        ("forced", "to", "Left Sewer Canal", {}),
    ],
)
def test_what_was_picked_for_one_character_is_not_recorded_for_another(game, gm, action, field, picked, others):
    game.do("move", who="Dwarf", to="Speakers' Corner")
    game.do("gain", who="Dwarf", objects=["Wand"])
    game.do("followers", who="Dwarf", names=["Guide"])
    game.do("followers", who="Thief")
    game.do("enemy", who="Dwarf", name="Ogre", kind="monster", outcome="lost")
    address, before = f"{game.url}act/{action}/", game.report
    shown = gm.get(address, {"who": game.id("Dwarf"), **others})
    assert picked in offered(shown, field)
    offered_for = re.search('name="offered_for" value="([^"]*)"', shown.text)[1]
    sent = {"who": game.id("Thief"), field: picked, f"{field}_typed": "", "offered_for": offered_for, **others}

    assert f'value="{picked}" checked' not in gm.get(address, sent).text
    assert f"no longer applies: {picked}." in gm.post(address, sent).text
    assert game.report == before


def test_somewhere_else_to_the_same_space_is_no_move_and_leaves_the_pile_shut(game, gm):
    game.do("forced", who="Thief", to="Sewage Exhaust")
    who = game.id("Thief")
    assert "already at Sewage Exhaust" in gm.post(f"{game.url}act/move/", {"who": who, "to": "sewage exhaust"}).text
    assert "came there another way" in gm.post(f"{game.url}act/take/", {"who": who, "objects": "Raft"}).text


@pytest.mark.parametrize("space", ["Sewage Exhaust", "Wharf"])
def test_wash_on_foul_water_quotes_the_rule_and_asks_which_other(game, gm, space):
    game.do("character", name="Thief", at=space)
    game.do("stench", who="Thief", change=2)
    address, tap = f"{game.url}act/wash/", {"who": game.id("Thief"), "if_needed": "true"}
    assert f"The {space} does not count as water, and washes nobody. Which other" in gm.post(address, tap).text
    assert game.character("Thief")["stench"] == 2
    gm.post(address, tap | {"water": "Storm River"})
    assert game.character("Thief")["stench"] == 0


def test_dead_or_gone_starts_on_died_but_a_correction_starts_on_what_was_recorded(game, gm):
    def chosen(address):
        return re.findall(r'name="how" value="(\w+)"[^>]* checked', gm.get(address).text)

    assert chosen(f"{game.url}act/retire/") == ["died"]
    game.do("retire", id="gone", who="Dwarf")
    assert chosen(reverse("amend", args=[game.campaign.slug, "gone"])) == ["left"]


def test_a_follower_whom_the_players_do_not_know_of_is_asked_about_only_in_secret(game, gm):
    game.do("followers", who="Thief", names=["Maiden", "Guide"])
    game.do("followers", who="Thief", names=["Imp"], gm_only=True)
    address, sent = f"{game.url}act/stench/", {"who": game.id("Thief"), "change": 1}
    assert offered(gm.post(address, sent | {"gm_only": "on"}), "discard") == ["Maiden", "Guide", "Imp"]
    assert gm.post(address, sent).status_code == 303
    assert offered(gm.post(address, sent), "discard") == ["Maiden", "Guide"]


@pytest.mark.parametrize("tap", [{}, {"if_needed": "true"}])
@pytest.mark.parametrize("to", ["Wharf", "Flask Street"])
def test_after_a_secret_move_either_space_can_be_moved_to_openly(game, gm, tap, to):
    game.do("move", who="Dwarf", to="Wharf", gm_only=True)
    gm.post(f"{game.url}act/move/", {"who": game.id("Dwarf"), "to": to} | tap)
    assert [each["at"] for each in (game.character("Dwarf"), seen_by_players(game)[0])] == [to, to]


@pytest.mark.parametrize("secret", ["stench", "wash"])
def test_stench_that_only_one_side_knows_of_can_be_washed_off(game, gm, secret):
    if secret == "wash":
        game.do("stench", who="Dwarf")
    game.do(secret, who="Dwarf", gm_only=True)
    gm.post(f"{game.url}act/wash/", {"who": game.id("Dwarf"), "if_needed": "true"})
    assert [each["stench"] for each in (game.character("Dwarf"), seen_by_players(game)[0])] == [0, 0]


def test_forcing_names_the_space_that_it_will_reach_after_a_secret_move(game, gm):
    game.do("move", who="Dwarf", to="Wharf", gm_only=True)
    address, sent = f"{game.url}act/forced/", {"who": game.id("Dwarf")}
    assert "Straight down to Walkway" in gm.get(address, sent).text
    assert "Straight down to Sewage Exhaust" in gm.get(address, sent | {"gm_only": "on"}).text


def test_a_hidden_characters_form_still_knows_where_they_are(game, gm):
    game.do("character", name="Spy", at="Wharf", gm_only=True)
    assert "Straight down to Sewage Exhaust" in gm.get(f"{game.url}act/forced/", {"who": game.id("Spy")}).text


def test_a_secret_entry_is_corrected_with_the_secrets_before_it(game, gm):
    game.do("followers", who="Thief", names=["Maiden", "Guide", "Imp"], gm_only=True)
    entry = game.do("stench", who="Thief", gm_only=True).id
    asked = visit(gm, f"{game.url}journal/{entry}/correct/").send(change=2).response
    assert offered(asked, "discard") == ["Maiden", "Guide", "Imp"]
