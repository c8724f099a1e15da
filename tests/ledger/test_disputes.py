"""A correction's disputes are those of deciding every later line again."""

import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

from campaign.models import Campaign, Line
from campaign.projections.disputes import judge
from campaign.projections.rebuild import rebuild
from campaign.projections.verify import verify
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.decider import evolve
from campaign.rules.fields import fields_of
from campaign.rules.game import all_games
from campaign.rules.refusals import Refusal
from campaign.viewer import Viewer
from tests.archive.files import restored
from tests.support.random_play import NAMES, opening, random_action, random_correction
from tests.support.stories import Story, request

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("frequent_snapshots")]

HOUSE_RULES = {"distance_dc": [0, 1, 4], "lost_dc": [0, 10], "well_worn_dc": [0, 5, 25], "widest": [3, 9]}


def decided_again(viewer):
    """The model: with no snapshot and no memory of any correction, the lines that would now come out otherwise."""
    game, gm, table, found = viewer.game, viewer.game.state(), viewer.game.state(), set()
    for item in viewer.journal.all():
        for state in [] if item.retracted else [gm] if item.gm_only else [gm, table]:
            if judge(game, state, item.play).key:
                found.add(item.id)
            evolve(state, item.events)
    return found


def disputed(viewer):
    return {item.id for item in viewer.journal.all() if item.dispute}


def random_ruling(game, dice):
    if "house_rules" in game.actions and dice.random() < 0.4:
        name = dice.choice([*HOUSE_RULES])
        return {"action": "house_rules", name: dice.choice(HOUSE_RULES[name])}
    field = dice.choice(fields_of(game.actions["rulings"]))
    values = [*field.choices] or ([True, False] if field.kind == "flag" else [1, 2, 3])
    return {"action": "rulings", field.name: dice.choice(values)}


def close_call(game, dice):
    """Play that a small change of the rules would turn."""
    if dice.random() < 0.4:
        return random_action(game, dice)
    if "trip" not in game.actions:
        enemy = request("enemy", who="Ada", name="Rat", kind="animal", at="Staircase", overrule="So be it")
        return dice.choice([enemy, enemy, request("stench", who="Ada", change=dice.choice([-1, 3, 6]))])
    start, end = dice.sample(NAMES["place"][:3], 2)
    trip = request("trip", who=dice.choice(NAMES["character"][:3]), from_=start, to=end, overrule="So be it")
    return trip | {"miles": dice.randint(1, 9) / 2, "total": dice.randint(9, 17)}


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.key)
def test_every_correction_disputes_what_deciding_every_line_again_would(game, monkeypatch):
    assert sum(len(play_and_compare(game, seed, monkeypatch)) for seed in range(3)) > 3


def play_and_compare(game, seed, monkeypatch):
    """Gives every line that was ever disputed."""
    story, dice = Story(game.key), random.Random(seed)
    monkeypatch.setattr("campaign.ledger.draft.FAIR_DICE", lambda sides: dice.randint(1, sides))
    entries, rulings, ever = [story.do(**action).id for action in opening(game)], [], set()
    for number in range(130):
        chance, uid = dice.random(), f"e{number}"
        if chance < 0.15:
            sent = random_ruling(game, dice)
        elif chance < 0.65 or not rulings:
            sent = close_call(game, dice)
        elif chance < 0.75:
            sent = request(dice.choice(["retract", "retract", "restore"]), entry=dice.choice(rulings))
        elif chance < 0.85:
            sent = request("insert", before=dice.choice(entries), with_=random_ruling(game, dice))
        elif (sent := random_correction(game, dice, entries))["action"] == "keep":
            continue
        with suppress(Refusal):
            story.do(**sent, id=uid)
            entries.append(uid)
            rulings += [uid] * (sent["action"] in ("rulings", "house_rules"))
            if story.campaign.last_correction == story.campaign.head:
                ever |= (found := disputed(story.viewer()))
                assert found == decided_again(story.viewer()), sent
    assert verify(story.campaign) == []
    return ever


class TestWhatRelease11Missed:
    """It struck out a ruling that rounded miles up, and disputed none of the trips that got Lost only because of that.

    Of those, `kept` had been disputed and kept before, and `secret` is GM-only. `clear` arrives either way.
    """

    @pytest.fixture
    def campaign(self):
        return restored((Path(__file__).parent / "missed-disputes.wellworn").read_bytes())

    def disputed(self, campaign):
        assert verify(campaign) == []
        return disputed(Viewer.of(campaign, COMMAND_LINE))

    def test_is_disputed_once_restored(self, campaign):
        assert self.disputed(campaign) == {"missed", "secret"}

    def test_is_found_by_verify_and_by_the_first_reader_after_an_upgrade(self, campaign):
        Line.objects.filter(uid="missed").update(table_verdict="", verdict="", dispute="", disputed=False)
        assert "The journal differs from the log" in verify(campaign)[0]
        Campaign.objects.update(projection_version=4)
        campaign.refresh_from_db()
        assert disputed(Viewer.of(campaign, COMMAND_LINE)) == self.disputed(campaign) == {"missed", "secret"}

    def test_can_be_kept_or_undone_for_good(self, campaign):
        story = Story("catacombs")
        story.campaign = campaign
        story.do("keep", entry="missed")
        rebuild(campaign)
        assert self.disputed(campaign) == {"secret"}
        story.do("restore", entry="ruling")
        rebuild(campaign)
        assert self.disputed(campaign) == set()

    def test_is_not_confused_with_what_a_changed_rule_would_decide(self, campaign, monkeypatch):
        game = Viewer.of(campaign, COMMAND_LINE).game
        rule = game.rule_named["trip"]

        def decide(scene, trip):
            return rule.decide(scene, structs.replace(trip, total=0) if trip.total == 30 else trip)

        monkeypatch.setitem(game.rule_named, "trip", replace(rule, decide=decide))
        assert "clear" in decided_again(Viewer.of(campaign, COMMAND_LINE))
        rebuild(campaign)
        assert self.disputed(campaign) == {"missed", "secret"}
