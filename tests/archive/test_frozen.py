"""Archives written by earlier releases, which every later one must open. Add to tests/logs/; never remake one."""

import json
from pathlib import Path

import pytest

from campaign.projections.verify import verify
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from campaign.viewer import Viewer
from tests.archive.files import archive_of, restored, unzipped
from tests.archive.stories import CANARY, STORIES, seen

FROZEN = sorted((Path(__file__).parents[1] / "logs").glob("*.wellworn"))


def cut_down(found, expected):
    """Leaves out the fields that a later release has added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: cut_down(value, expected[key]) for key, value in found.items() if key in expected}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return [cut_down(*pair) for pair in zip(found, expected, strict=True)]
    return found


def test_each_game_has_one():
    assert {path.stem.partition("-")[0] for path in FROZEN} >= set(STORIES)


@pytest.mark.django_db
@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_a_frozen_archive_gives_the_state_and_journal_that_it_always_did(path):
    campaign = restored(path.read_bytes())
    expected = json.loads(path.with_suffix(".json").read_bytes())
    found = {"gm": seen(Viewer.of(campaign, COMMAND_LINE)), "table": seen(Viewer.of(campaign, ONLOOKER))}
    assert cut_down(found, expected) == expected
    assert CANARY in str(found["gm"])
    assert CANARY not in str(found["table"])
    assert verify(campaign) == []
    assert unzipped(archive_of(campaign)).keys() >= unzipped(path.read_bytes()).keys()
