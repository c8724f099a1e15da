"""The game's times are stored by the block, so that a correction which shifts them all writes little."""

import pytest

from campaign import ledger
from campaign.models import Times
from campaign.projections import lines
from campaign.projections.rebuilding import rebuild
from campaign.projections.verifying import verify
from campaign.rules.actor import COMMAND_LINE
from tests.support.stories import request

WAITS = 10


@pytest.fixture
def story(frequent_snapshots, story):
    story.do("clock", at="21 Arodus 4723 00:00")
    ledger.record_together(
        story.campaign, COMMAND_LINE, [request("wait", id=f"wait-{number}", minutes=60) for number in range(WAITS)]
    )
    return story


def hours(story):
    return [int(told.timing.moment.time[:2]) for told in story.viewer().journal.all() if told.timing]


@pytest.mark.parametrize("struck", range(3))
def test_shifting_the_time_rewrites_no_line_but_the_corrected_one(story, struck, monkeypatch):
    rewritten, replace = [], lines.replace
    monkeypatch.setattr(lines, "replace", lambda *args: rewritten.extend(args[1]) or replace(*args))
    story.do("retract", entry=f"wait-{struck}")
    assert [line.uid for _, line in rewritten] == [f"wait-{struck}"]
    assert (hours(story), verify(story.campaign)) == ([*range(WAITS)], [])


def test_times_that_cannot_be_read_are_remade(story):
    Times.objects.update(data=b"rubbish")
    assert "cannot be read" in verify(story.campaign)[0]
    assert (hours(story), verify(story.campaign)) == ([*range(WAITS + 1)], [])


def test_verify_finds_lost_times_and_rebuild_mends_them(story):
    Times.objects.order_by("order").last().delete()
    assert "wellworn rebuild" in verify(story.campaign)[0]
    rebuild(story.campaign)
    assert (hours(story), verify(story.campaign)) == ([*range(WAITS + 1)], [])
