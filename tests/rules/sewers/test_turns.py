import pytest

from campaign.rules.play import Namer
from campaign.rules.sewers.turns import tell_tale


def whose_turns(table, number):
    return [table.do("turn") or table.report["turn"] for _ in range(number)]


def test_turns_go_round_in_the_order_of_joining_less_the_retired(table):
    table.do("character", name="Monk")
    assert table.report["turn"] is None
    assert whose_turns(table, 5) == ["Dwarf", "Thief", "Monk", "Dwarf", "Thief"]
    table.do("retire", who="Thief")
    assert whose_turns(table, 4) == ["Dwarf", "Monk", "Dwarf", "Monk"]
    table.do("turn", who="Monk")
    assert table.report["turn"] == "Monk"
    table.do("setup", dice="roll")
    assert table.report["turn"] is None


def test_there_is_no_turn_with_nobody_playing(table):
    table.do("retire", who=["Dwarf", "Thief"])
    assert "Nobody is playing" in table.invalid("turn")


def test_a_player_ends_only_their_own_turn_and_cannot_keep_it(table):
    dwarf = table.player("Dwarf")
    assert "your own" in table.invalid("turn", by=dwarf)
    table.do("turn")
    assert "order of play" in table.invalid("turn", by=dwarf, who="Dwarf")
    table.do("turn", by=dwarf)
    assert "your own" in table.invalid("turn", by=dwarf)


def test_a_turn_that_begins_on_a_manhole_offers_the_climb(table):
    table.do("turn")
    assert table.told == "Dwarf’s turn began. They may climb to Walkway in place of moving."
    table.do("turn")
    assert table.told == "Thief’s turn began."


@pytest.mark.parametrize("first", [{"action": "move", "to": "Guilds' Street"}, {"action": "climb"}])
def test_once_turns_are_taken_a_climb_cannot_follow_ones_own_move_or_climb(table, first):
    table.do("turn")
    table.do(who="Dwarf", **first)
    assert "already moved" in table.objection("climb", who="Dwarf")
    table.do("turn", who="Dwarf")
    assert "move there first" in table.objection("climb", who="Dwarf", at="Lower Rainwater Drain")
    table.do("climb", who="Dwarf")


def test_being_forced_or_anothers_move_does_not_stop_a_climb(table):
    table.do("turn")
    table.do("move", who="Thief", to="Tunnel")
    table.do("forced", who="Dwarf")
    assert table.do("climb", who="Dwarf")["at"] == "Flask Street"


@pytest.mark.parametrize(("outcome", "stays"), [("won", False), ("lost", True), ("standoff", True), (None, False)])
def test_an_enemy_stays_after_a_fight_that_was_not_won(table, outcome, stays):
    table.do("enemy", who="Thief", name="Ogre", kind="monster", outcome="lost")
    table.do("enemy", who="Thief", name="ogre", kind="monster", outcome=outcome)
    assert table.report["enemies"] == [{"name": "Ogre", "at": "Cesspool"}] * stays


def test_a_fight_is_told_with_the_strength_that_the_stench_leaves(table):
    table.do("counter", who="Thief", name="strength", change=5)
    table.do("stench", who="Thief", change=5)
    table.do("enemy", who="Thief", name="Ogre", kind="monster", outcome="won")
    assert table.told == "Thief met Ogre at Cesspool. Thief won the fight. Strength 2: 5, less 3 for the stench."
    assert "no fight" in table.objection("enemy", who="Thief", name="Boar", kind="animal", outcome="won")


def test_counters_stop_at_none_and_a_new_game_clears_them(table):
    assert table.do("counter", who="Thief", name="gold", change=3) == {"value": 3}
    table.do("counter", who="Thief", name="gold", change=-5)
    assert (table.told, table.character("Thief")["counters"]) == ("Thief lost 3 gold, and has none.", {"gold": 0})
    table.do("setup", dice="roll")
    assert table.character("Thief")["counters"] == {}


@pytest.fixture
def retinue(table):
    table.do("followers", who="Thief", names=["Maiden", "Gnome"])
    table.do("followers", who="Thief")
    table.do("followers", who="Thief", names="Guide")
    return table


@pytest.mark.parametrize(
    ("discard", "kept", "told"),
    [
        ([], ["Maiden", "Gnome"], "Discard Guide and 1 other."),
        (["maiden"], ["Gnome", "Guide"], "Discard Maiden and 1 other."),
        (["Maiden", "Guide"], ["Gnome"], "Discard Maiden and Guide."),
    ],
)
def test_those_picked_go_first_then_the_unnamed_then_the_latest_gained(retinue, discard, kept, told):
    retinue.do("stench", who="Thief", discard=discard)
    assert (retinue.character("Thief")["followers"], retinue.character("Thief")["follower_names"]) == (2, kept)
    assert retinue.told.endswith(told)


def test_names_set_the_size_of_a_loss(retinue):
    retinue.do("followers", who="Thief", names=["Gnome", "Maiden"], change=-1)
    assert retinue.told == "Thief lost Gnome and Maiden, and has 2 followers."
    assert retinue.character("Thief")["follower_names"] == ["Guide"]


def test_nobody_goes_who_is_not_there_or_need_not(retinue):
    assert "Did you mean" in retinue.invalid("stench", who="Thief", discard=["Gnoem", "Prince"])
    assert "costs Thief 2 followers" in retinue.invalid("stench", who="Thief", discard=["Gnome", "Guide", "Maiden"])


def test_a_win_ends_the_game_and_its_tale_is_kept(table):
    whose_turns(table, 3)
    table.do("stench", who="Dwarf", change=4)
    table.do("wash", who="Dwarf")
    table.do("stench", who="Thief")
    table.do("drop", who="Dwarf", objects=["Axe", "Axe"])
    table.do("take", who="Thief", at="Sewage Exhaust", objects="Axe")
    table.do("win", who="Thief")
    assert (table.report["winner"], table.report["turn"]) == ("Thief", None)
    assert "game is over" in table.objection("turn")
    assert "game is over" in table.objection("win", who="Dwarf")
    table.do("setup", dice="roll")
    table.do("setup", dice="roll")
    assert table.report["winner"] is None
    assert [list(tell_tale(tale, Namer(table.state.name))) for tale in table.state.tales.values()] == [
        [
            "Thief won game 1 after 3 turns.",
            "Dwarf stank worst, at 4 markers.",
            "The drains carried off Axe ×2.",
            "Thief fished out Axe.",
        ],
        ["Game 2 ended with no winner."],
    ]


def test_two_spellings_of_a_character_add_up_and_keep_the_turn(table):
    table.do("character", name="Theif")
    for who in ("Thief", "Theif"):
        table.do("counter", who=who, name="gold", change=2)
        table.do("followers", who=who, names=f"{who}’s dog")
        table.do("gain", who=who, objects="Axe")
    table.do("turn", who="Theif")
    table.do("merge", name="Theif", into="Thief")
    thief = table.character("Thief")
    assert (thief["counters"], thief["followers"], thief["objects"]) == ({"gold": 4}, 2, ["Axe", "Axe"])
    assert (table.report["turn"], thief["at"]) == ("Thief", "Cesspool")
    assert whose_turns(table, 1) == ["Dwarf"]


def test_who_the_gm_plays_lasts_through_a_new_game(table):
    table.do("character", name="Dwarf", npc=True)
    table.do("setup", dice="roll")
    assert [each["npc"] for each in table.report["characters"]] == [True, False]


@pytest.mark.parametrize(
    ("gone", "following"),
    [(["Dwarf"], "Thief"), (["Dwarf", "Thief"], "Monk"), (["Thief"], "Dwarf"), (["Dwarf", "Thief", "Monk"], None)],
)
def test_the_turn_of_someone_who_dies_goes_to_the_next(table, gone, following):
    table.do("character", name="Monk")
    table.do("turn")
    table.do("retire", who=gone, how="died")
    assert table.report["turn"] == following


def test_a_new_game_brings_back_the_dead_but_not_those_who_left(table):
    table.do("retire", who="Dwarf", how="died")
    table.do("retire", who="Thief", how="left")
    table.do("setup", dice="roll")
    assert [(each["retired"], each["died"]) for each in table.report["characters"]] == [(False, False), (True, False)]
