"""Turns, fights and named followers on the pages, with JavaScript off."""

import pytest

from campaign.exchange.recaps import recap_of
from campaign.ledger import record
from campaign.rules.refusals import Forbidden, Invalid
from tests.play.visitor import Visitor, words
from tracker.games.sewers.board import pieces


@pytest.fixture
def gm(game):
    return Visitor(game.gm)


def test_a_table_that_only_counts_stench_sees_no_turns_or_counters(game, gm):
    game.do("stench", who="Thief")
    gm.open()
    assert gm.text("#turn") == ""
    assert not {"Life", "Strength", "Fate"} & set(gm.text("#cards").split())


def test_ending_a_turn_chooses_the_next_and_offers_the_climb_to_whoever_starts_on_a_manhole(game, gm):
    gm.open().press("Take turns")
    assert gm.text("#turn p") == "Dwarf’s turn Turn 1 · may climb to Walkway"
    game.do("move", who="Dwarf", to="Guilds' Street")
    assert "Climb" not in gm.open().text("#cards")
    gm.press("End turn")
    assert gm.text("#cards > :not([data-unchosen]) h2") == "Thief"


def test_a_player_is_told_of_their_turn_and_can_end_no_other(game):
    player = Visitor(game.player("Thief"))
    game.do("turn")
    assert player.open().text("#turn button") == ""
    game.do("turn")
    assert "Your turn, Thief" in player.open().text("#turn")
    player.press("End turn")
    assert game.report["turn"] == "Dwarf"


def test_two_people_who_end_one_turn_end_it_once(game, gm):
    game.do("turn")
    late = gm.open().filled("End turn")
    Visitor(game.player("Dwarf")).open().press("End turn")
    assert gm.send(*late).status == 409
    assert game.report["turn"] == "Thief"


def test_a_fight_shows_the_strength_that_is_left_and_a_card_on_the_space_brings_its_kind(game, gm):
    game.do("counter", who="Thief", name="strength", change=5)
    game.do("stench", who="Thief", change=4)
    game.do("enemy", who="Thief", name="Ogre", kind="monster", outcome="lost")
    gm.open("act/enemy/", who="Thief")
    assert "Strength 3: 5, less 2 for the stench. How it went" in gm.text("#fight")
    gm.press("Record", name="Ogre", outcome="Stand-off")
    assert [(card.name, card.kind) for card in game.viewer.state.enemies] == [("Ogre", "monster")]


def test_an_enemy_that_will_evade_is_not_asked_about(game, gm):
    game.do("stench", who="Thief", change=5)
    gm.open("act/enemy/refresh/", who="Thief", kind="animal")
    assert gm.text("#fight") == "Animals evade this much stench, so there is no fight."


@pytest.mark.parametrize(("action", "change", "field"), [("stench", 1, "discard"), ("followers", -1, "names")])
@pytest.mark.parametrize(("pick", "kept"), [("Maiden", ["Gnome"]), ("An unnamed one", ["Maiden", "Gnome"])])
def test_it_asks_which_follower_goes(game, gm, action, change, field, pick, kept):
    game.do("followers", who="Thief", names=["Maiden", "Gnome"])
    game.do("followers", who="Thief")
    gm.send(f"{game.url}act/{action}/", {"who": game.id("Thief"), "change": change})
    assert (gm.status, gm.text(".error")) == (422, "Which follower leaves Thief?")
    gm.press("Record", **{field: pick})
    assert (game.character("Thief")["followers"], game.character("Thief")["follower_names"]) == (2, kept)


def test_it_does_not_ask_when_they_all_go(game, gm):
    game.do("followers", who="Thief", names=["Maiden", "Gnome"])
    gm.send(f"{game.url}act/stench/", {"who": game.id("Thief"), "change": 3})
    assert "Discard Maiden and Gnome." in gm.text("#outcome")


def test_a_win_is_told_on_the_table_in_the_recap_and_among_earlier_games(game, gm):
    game.do("turn")
    game.do("stench", who="Dwarf", change=2)
    won = game.do("win", who="Thief")
    tale = ["Thief won game 1 after 1 turn.", "Dwarf stank worst, at 2 markers."]
    assert " ".join(tale) in gm.open().text("#turn")
    moments, sections, _ = recap_of(game.viewer, 1).telling
    assert (moments[0].text, sections[-1]) == (tale[0], ("All of game 1", tale[1:]))
    game.do("setup", dice="roll")
    assert gm.open("games/").text("main h2") == "Game 1: Thief"
    game.do("amend", entry=won.id, **{"with": {"action": "win", "who": "Dwarf"}})
    assert gm.open("games/").text("main h2") == "Game 1: Dwarf"


def test_a_forgotten_move_disputes_the_climb_that_followed_it(game):
    game.do("turn")
    climb = game.do("climb", who="Dwarf")
    put_in = game.do("insert", before=climb.id, **{"with": {"action": "move", "who": "Dwarf", "to": "Flask Street"}})
    assert put_in.result["disputed"] == [climb.id]


def test_the_journal_groups_entries_by_turn_and_counts_them_afresh_after_a_correction(game, gm):
    def headed(page):
        return [(words(part), len(part.find_next("ol").select(":scope > li"))) for part in page.page.select(".part")]

    first = game.do("turn")
    game.do("turn")
    for _ in range(45):
        game.do("stench", who="Thief")
    game.do("turn")
    assert headed(gm.open("journal/")) == [("Turn 3: Dwarf", 1), ("Turn 2: Thief", 39)]
    game.do("retract", entry=first.id)
    assert headed(gm.open("sessions/1/"))[0][0] == "Turn 1: Thief"
    assert headed(gm.open("journal/", q="stench")) == []


def test_secrets_take_no_turn_and_stay_out_of_the_players_tale(game, gm):
    game.do("character", name="Assassin", at="Wharf", gm_only=True)
    game.do("stench", who="Assassin", change=6, gm_only=True)
    game.do("counter", who="Thief", name="gold", gm_only=True)
    for _ in range(3):
        game.do("turn")
    assert game.report["turn"] == "Dwarf"
    assert gm.open().page.select_one("#turn")["data-order"].split() == [game.id("Dwarf"), game.id("Thief")]
    game.do("win", who="Thief")
    player = Visitor(game.player("Thief"))
    assert "Gold" not in player.open().text("#cards")
    assert player.open("games/").text(".tale") == "Thief won game 1 after 3 turns."
    assert "Assassin stank worst" in gm.open("games/").text(".tale")


def test_counting_begins_with_whoever_has_the_turn_not_whoever_the_page_was_drawn_for(game, gm):
    game.do("turn")
    link = gm.open(f"?who={game.id('Thief')}").page.find("a", string="Count life, gold or another")
    assert f"who={game.id('Dwarf')}" in link["href"]


def test_the_cards_have_only_the_counters_that_the_table_keeps(game, gm):
    assert gm.open().text(".figures-kept") == ""
    game.do("counter", who="Thief", name="gold", change=2)
    assert {words.text.split()[0] for words in gm.open().page.select(".figures-kept p")} == {"Gold"}


def test_games_are_on_the_menu_once_one_is_over(game, gm):
    assert "Who won each" not in gm.open("more/").text("main")
    game.do("win", who="Thief")
    assert "Who won each" in gm.open("more/").text("main")


def test_the_display_gives_nobody_a_life_that_was_never_counted(game, gm):
    game.do("counter", who="Dwarf", name="gold", change=3)
    assert "life" not in gm.open("display/").text(".roll-call")
    game.do("counter", who="Thief", name="life", change=4)
    assert gm.open("display/").text(".roll-call").count("life") == 1


@pytest.mark.parametrize(
    ("playing", "next_turns"),
    [("Thief", ["Monk", "Dwarf", "Elf", "Monk"]), ("Dwarf", ["Dwarf", "Elf", "Monk", "Dwarf"])],
    ids=["in their own turn", "in another's"],
)
def test_a_successor_keeps_the_seat_and_nobody_s_colour_changes(game, gm, playing, next_turns):
    def colours():
        return {piece.name: piece.colour for piece in pieces(game.viewer.state)}

    game.do("character", name="Monk")
    game.do("turn", who=playing)
    before = colours()
    gm.open(f"characters/{game.id('Thief')}/successor/").press("Take over", name="Elf")
    assert colours().items() > before.items()
    for name in next_turns:
        assert game.report["turn"] == name
        game.do("turn")


def test_a_successor_whose_entry_is_corrected_still_has_the_seat(game, gm):
    gm.open(f"characters/{game.id('Dwarf')}/successor/").press("Take over", name="Elf")
    entry = game.viewer.journal.latest(1)[0].id
    gm.open(f"journal/{entry}/").follow("Edit").press("Preview", capacity="5").press("Confirm")
    game.do("turn")
    assert (game.report["turn"], game.character("Elf")["capacity"]) == ("Elf", 5)


def test_a_new_game_brings_back_only_the_dead_from_whom_nobody_took_over(game, gm):
    def next_cast():
        game.do("setup", dice="roll")
        return gm.open().text("#cards h2")

    gm.open(f"characters/{game.id('Dwarf')}/successor/").press("Take over", name="Elf")
    game.do("retire", who="Thief", how="died")
    assert [next_cast(), next_cast()] == ["Elf Thief", "Elf Thief"]
    game.do("return", who="Dwarf")
    game.do("retire", who="Dwarf", how="died")
    assert next_cast() == "Dwarf Elf Thief"


def test_only_the_gm_says_who_takes_over(game):
    game.do("character", name="Monk")
    request = {"action": "character", "name": "Dwarf", "succeeds": "Thief"}
    with pytest.raises(Forbidden, match="Only the GM can say who takes over"):
        record(game.campaign, game.player("Dwarf").actor, request)
    with pytest.raises(Invalid, match="from themselves"):
        game.do(**request | {"succeeds": "Dwarf"})
    game.do(**request)
    assert game.viewer.journal.latest(1)[0].text == "Dwarf took over from Thief."
    assert list(game.viewer.state.characters) == [game.id(name) for name in ("Thief", "Dwarf", "Monk")]
