"""An import looks its ids up together."""

import pytest

from campaign import ledger
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.refusals import Invalid
from tests.support.stories import request


def imported(story, last):
    rows = [request("note", id="quiet", text="Quiet"), last]
    return ledger.write(story.campaign, COMMAND_LINE, lambda draft: [*map(draft.add, rows)], batch="sheet")


def test_an_import_knows_an_id_that_is_stored(story):
    *_, again = imported(story, request("session", id="first"))
    assert again.repeated
    assert story.viewer().state.session == 1


def test_another_use_of_a_stored_id_refuses_an_import(story):
    with pytest.raises(Invalid, match="belongs to another"):
        imported(story, request("note", id="first", text="No"))
