"""What a correction relies on: events that apply to any state, and results that can be compared."""

import random

import msgspec
import pytest

from campaign.rules.actor import COMMAND_LINE
from campaign.rules.decider import decide, evolve
from campaign.rules.parsing import parse
from campaign.rules.play import Namer, Scene
from campaign.rules.refusals import Invalid
from campaign.rules.sewers.game import GAME
from campaign.rules.sewers.state import Sewers

SPACES = ["Flask Street", "Walkway", "Wharf", "Sewage Exhaust", "Speakers' Corner", "Ruins", "ruins"]


def decided(state, request, entry="entry"):
    return decide(GAME, Scene(state, COMMAND_LINE, lambda sides: 1, entry), parse(request, GAME.actions))


def random_request(rng):
    who = {"who": rng.choice(["Dwarf", "Thief"])}
    objects = {"objects": rng.choices(["Axe", "axe", "Mule", "Raft"], k=rng.randint(1, 2))}
    at = {"at": rng.choice([None, *SPACES]), "board": rng.choice([None, "city"])}
    requests = {
        "setup": {"dice": "roll"} | objects,
        "move": who | {"to": rng.choice(SPACES)},
        "forced": who | at | {"to": rng.choice([None, *SPACES])},
        "climb": who | at,
        "enemy": who | at | {"name": "Boar", "kind": "animal", "outcome": rng.choice([None, "won", "lost"])},
        "stench": who | {"change": rng.randint(-2, 5)},
        "followers": who | {"change": rng.randint(-2, 5), "names": rng.choices("AB", k=rng.randint(0, 2))},
        "counter": who | {"name": "life", "change": rng.randint(-2, 2)},
        "turn": {},
        **dict.fromkeys(["wash", "retire", "return", "win"], who),
        **dict.fromkeys(["gain", "lose", "browse"], who | objects),
        **dict.fromkeys(["drop", "take"], who | at | objects),
        "flush": objects,
    }
    action = rng.choice(list(requests))
    return {"action": action, "overrule": "Chaos"} | requests[action]


@pytest.mark.parametrize("seed", range(5))
def test_random_play_can_be_stored_decided_again_and_replayed_with_gaps(seed):
    rng, state, log = random.Random(seed), Sewers(), []
    cast = [{"action": "character", "name": name} for name in ("Dwarf", "Thief")]
    for number, request in enumerate([*cast, *(random_request(rng) for _ in range(150))]):
        try:
            play, events = decided(state, request, str(number))
        except Invalid:
            continue
        assert decided(state, play.as_request(), str(number))[1] == events
        assert GAME.rule_for(play.action).narrate(play, Namer(state.name)).endswith(".")
        kept, packed = state, msgspec.msgpack.encode(state)
        evolve(state := state.copy(), events)
        assert msgspec.msgpack.decode(packed, type=Sewers) == kept
        log.append(events)
    gapped = Sewers()
    for events in log:
        if rng.random() < 0.7:
            evolve(gapped, events)
    assert gapped.face_down >= 0
    assert all(number > 0 for number in gapped.pile.values())
    assert all(each.stench >= 0 and each.unnamed_followers >= 0 for each in gapped.characters.values())


def test_a_change_is_stored_as_asked_and_a_wash_as_a_reset(table):
    _, shed = decided(table.state, {"action": "stench", "who": "Thief", "change": -2})
    _, washed = decided(table.state, {"action": "wash", "who": "Thief"})
    table.do("stench", who="Thief", change=5)
    evolve(table.state, shed)
    assert table.character("Thief")["stench"] == 3
    evolve(table.state, washed)
    assert table.character("Thief")["stench"] == 0


def test_a_first_setup_begins_a_new_game_once_an_older_one_is_put_before_it(table):
    _, first = decided(Sewers(), {"action": "setup", "dice": "roll"})
    evolve(table.state, first)
    assert (table.report["pile"], table.character("Thief")["at"]) == ([], None)


@pytest.mark.parametrize(
    ("played", "correction", "words"),
    [
        (
            {"action": "climb"},
            {"action": "move", "to": "Guilds' Street"},
            "It led to Walkway; it would now lead to Dirt Water.",
        ),
        (
            {"action": "forced"},
            {"action": "move", "to": "Wharf"},
            "It led to Walkway; it would now lead to Sewage Exhaust.",
        ),
        ({"action": "stench"}, {"action": "followers", "change": 3}, "It cost 0 followers; it would now cost 1."),
        (
            {"action": "drop", "objects": "Axe"},
            {"action": "move", "to": "Ruins"},
            "Objects were flushed to the pile; none would be now.",
        ),
        (
            {"action": "retire"},
            {"action": "gain", "objects": "Axe"},
            "Nothing was flushed; objects would now go to the pile.",
        ),
        (
            {"action": "enemy", "name": "Boar", "kind": "animal"},
            {"action": "stench", "change": 5},
            "The enemy fought; it would now evade.",
        ),
    ],
)
def test_an_entry_that_would_now_come_out_otherwise_says_how(table, played, correction, words):
    was, _ = decided(table.state, played | {"who": "Dwarf"})
    table.do(who="Dwarf", **correction)
    now, _ = decided(table.state, was.as_request())
    rule = GAME.rule_for(was.action)
    assert any(was.result[key] != now.result[key] for key in rule.decisive)
    assert rule.dispute(was.result, now.result) == words


def test_the_difference_between_two_states_is_put_in_words(table):
    before = table.state.copy()
    assert list(GAME.changes(before, table.state)) == []
    table.do("followers", who="Dwarf")
    table.do("stench", who="Thief", change=5)
    table.do("enemy", who="Thief", name="Boar", kind="animal")
    table.do("take", who="Thief", at="Sewage Exhaust", objects="Raft")
    table.do("browse", objects=["Axe", "Axe"])
    assert list(GAME.changes(before, table.state)) == [
        "The pile also holds Axe ×2.",
        "The pile is without Raft.",
        "The pile has 0 face-down cards, not 2.",
        "Boar is left on Cesspool.",
        "Dwarf has 1 follower, not 0.",
        "Thief is at Sewage Exhaust in the Sewer, not at Cesspool in the Sewer.",
        "Thief has 5 stench markers, not 0.",
        "Thief also carries Raft.",
    ]
