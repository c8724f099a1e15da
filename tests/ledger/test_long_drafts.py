"""A long draft looks its ids up together."""

import pytest

from campaign import ledger
from campaign.ledger.draft import IDS_LOOKED_UP_SINGLY
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.refusals import Invalid
from tests.support.stories import request

LONG = IDS_LOOKED_UP_SINGLY + 1


def notes(count, text="Quiet"):
    return [request("note", id=f"note-{number}", text=text) for number in range(count)]


def test_an_id_that_is_stored_is_known_at_the_end_of_a_long_draft(story):
    *_, again = ledger.record_together(story.campaign, COMMAND_LINE, [*notes(LONG), request("session", id="first")])
    assert again.repeated
    assert story.viewer().state.session == 1


def test_another_use_of_a_stored_id_refuses_a_long_draft(story):
    with pytest.raises(Invalid, match="belongs to another"):
        ledger.record_together(story.campaign, COMMAND_LINE, [*notes(LONG), request("note", id="first", text="No")])
