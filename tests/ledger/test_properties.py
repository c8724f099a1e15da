"""Seeded random play with random corrections, in every game."""

import random
from contextlib import suppress

import pytest

from campaign import ledger
from campaign.log.story import replay, story_from_log
from campaign.projections import states
from campaign.projections.snapshots import States
from campaign.projections.verify import verify
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.rules.game import all_games
from campaign.rules.refusals import Refusal
from tests.support.random_play import opening, random_action, random_correction
from tests.support.stories import Story

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("frequent_snapshots")]


class RandomStory(Story):
    def __init__(self, game, seed):
        super().__init__(game.key)
        self.game, self.dice = game, random.Random(seed)
        self.entries = [self.do(**action).id for action in opening(game)]

    def next_request(self, correcting=0.3):
        if self.dice.random() < correcting:
            return random_correction(self.game, self.dice, self.entries)
        return random_action(self.game, self.dice)

    def play(self, requests):
        for _ in range(requests):
            with suppress(Refusal):
                self.entries.append(self.do(**self.next_request(), id=f"e{len(self.entries)}").id)

    def standing(self):
        return states.present(self.campaign), [(told.id, told.dispute) for told in self.viewer().journal.all()]


@pytest.fixture(
    params=[
        pytest.param((game, seed), id=f"{game.key}-{seed}", marks=pytest.mark.long if seed else pytest.mark.once)
        for game in all_games()
        for seed in range(2)
    ]
)
def story(request, db, frequent_snapshots, monkeypatch):
    story = RandomStory(*request.param)
    monkeypatch.setattr("campaign.ledger.draft.FAIR_DICE", lambda sides: story.dice.randint(1, sides))
    story.play(120)
    assert story.campaign.head > 25
    assert story.campaign.last_correction
    return story


def test_replay_equals_live_state_and_earlier_entries_never_change(story, django_capture_on_commit_callbacks):
    earlier = list(story.campaign.entries.order_by("position").values())
    for _ in range(40):
        with django_capture_on_commit_callbacks(execute=True):
            story.play(1)
        assert story.viewer().state == replay(story.campaign)
    assert list(story.campaign.entries.order_by("position").values())[: len(earlier)] == earlier
    assert verify(story.campaign) == []


def test_state_from_snapshots_equals_a_replay_from_nothing_at_every_point(story):
    viewer, replayed = story.viewer(), States(story.game.state())
    for line in story_from_log(story.campaign):
        replayed.advance([] if line.retracted else viewer.codec.events(line.events, 0), gm_only=line.gm_only)
        assert viewer.after(line.uid).states == replayed


def test_retract_then_restore_changes_nothing(story):
    before, struck = story.standing(), 0
    for entry in story.dice.sample(story.entries, 15):
        try:
            story.do("retract", entry=entry)
        except Refusal:
            continue
        story.do("restore", entry=entry)
        struck += 1
        assert story.standing() == before
    assert struck


def test_the_preview_equals_the_result(story):
    confirmed = 0
    for number in range(25):
        request, disputed = story.next_request(correcting=1) | {"id": f"c{number}"}, story.ids(disputed=True)
        try:
            preview = ledger.preview(story.campaign, COMMAND_LINE, request)
        except Refusal:
            continue
        before = story.viewer().report()
        assert ledger.confirm(story.campaign, COMMAND_LINE, request, preview.token).result == preview.receipt.result
        newly = [uid for uid in story.ids(disputed=True) if uid not in disputed and not story.told(uid).corrections()]
        assert set(newly) - {request["id"]} <= {dispute.entry for dispute in preview.disputes}
        assert all(story.told(entry).dispute == words for entry, words in preview.disputes)
        assert preview.changes or _unordered(story.viewer().report()) == _unordered(before)
        confirmed += 1
    assert confirmed


def test_whatever_the_gm_does_in_secret_the_table_sees_the_same(story):
    def seen():
        viewer = story.viewer(ONLOOKER)
        return viewer.version, viewer.report(), [told.report() for told in viewer.journal.all()]

    before, head = seen(), story.campaign.head
    for _ in range(40):
        request = story.next_request() | {"gm_only": True}
        if request["action"] not in ("reveal", "hide", "undo"):
            with suppress(Refusal):
                story.entries.append(story.do(**request).id)
    assert story.campaign.head > head
    assert seen() == before


def _unordered(value):
    if isinstance(value, dict):
        return {key: _unordered(each) for key, each in value.items()}
    return sorted(map(_unordered, value), key=repr) if isinstance(value, list) else value
