"""A long draft looks its ids up together, and on PostgreSQL is written by COPY."""

import pytest
from django.core.management import call_command
from django.db import IntegrityError, transaction

from campaign import ledger
from campaign.ledger.draft import IDS_LOOKED_UP_SINGLY
from campaign.log import sql
from campaign.models import Term
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.refusals import Invalid
from tests.support.stories import request

LONG = max(IDS_LOOKED_UP_SINGLY, sql.WORTH_A_COPY) + 1


def notes(count, text="Quiet"):
    return [request("note", id=f"note-{number}", text=text) for number in range(count)]


def test_an_id_that_is_stored_is_known_at_the_end_of_a_long_draft(story):
    *_, again = ledger.record_together(story.campaign, COMMAND_LINE, [*notes(LONG), request("session", id="first")])
    assert again.repeated
    assert story.viewer().state.session == 1


def test_another_use_of_a_stored_id_refuses_a_long_draft(story):
    with pytest.raises(Invalid, match="belongs to another"):
        ledger.record_together(story.campaign, COMMAND_LINE, [*notes(LONG), request("note", id="first", text="No")])


def test_a_long_draft_makes_no_query_for_each_id(story, django_assert_max_num_queries):
    with django_assert_max_num_queries(IDS_LOOKED_UP_SINGLY + 10):
        draft = ledger.Draft(story.campaign, COMMAND_LINE)
        for note in notes(3 * LONG):
            draft.add(note)


def test_text_that_copy_gives_a_meaning_to_is_stored_as_typed(story):
    text = 'Tab\there\n\\.\n\\N \\x41 "é" 🐀'
    ledger.record_together(story.campaign, COMMAND_LINE, notes(LONG, text))
    assert story.viewer().journal.get("note-0").play.action.text == text
    call_command("verify")


def test_a_long_insert_fails_with_djangos_own_error(story):
    with pytest.raises(IntegrityError), transaction.atomic():
        sql.insert(Term, ("campaign_id", "term", "order", "lines"), [(story.campaign.pk, b"twice", "1", b"")] * LONG)
