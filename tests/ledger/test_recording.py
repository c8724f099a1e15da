from copy import copy

import pytest
from django.db import DatabaseError, connection, transaction

from campaign import ledger
from campaign.campaigns import delete_campaign
from campaign.models import Campaign, Entry, Line
from campaign.projections import states
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tests.support.stories import Story, request

ROLLED = {"id": "t", "who": "Ada", "to": "Well", "miles": 1, "d20": "roll", "bonus": 20}


def test_the_same_request_again_records_nothing_and_gets_the_first_reply(story):
    first = story.do("trip", **ROLLED)
    again = story.do("trip", **dict(reversed(ROLLED.items())), note=None)
    assert (again.reply(), again.repeated, story.trips("Ada")) == (first.reply(), True, 10)


def test_a_retry_gets_the_first_reply_even_after_the_entry_was_corrected(story):
    first = story.do("trip", **ROLLED).reply()
    struck = story.do("retract", id="r", entry="t").reply()
    assert (story.do("trip", **ROLLED).reply(), story.do("retract", id="r", entry="t").reply()) == (first, struck)
    assert story.trips("Ada") == 9


def test_any_other_use_of_a_taken_id_is_invalid(story):
    story.do("trip", **ROLLED)
    assert "belongs to another" in story.refused("trip", **ROLLED | {"miles": 2}).message
    assert "belongs to another" in story.refused("trip", by=story.player("Ada"), **ROLLED).message


def test_a_refusal_takes_no_id(story):
    assert story.refused("trip", **ROLLED | {"miles": 20}).kind == "objection"
    assert story.do("trip", **ROLLED).repeated is False


def test_ids_belong_to_one_campaign(story):
    assert Story("sewers").do("note", id="gate", text="Another table").repeated is False


def test_actions_recorded_together_are_all_or_none(story):
    actions = [
        request("place", name="Crypt"),
        request("move", who="Ada", to="Crypt"),
        request("move", who="Nobody", to="Crypt"),
    ]
    with pytest.raises(Invalid):
        ledger.record_together(story.campaign, COMMAND_LINE, actions)
    assert not story.viewer().state.named("Crypt")
    ledger.record_together(story.campaign, COMMAND_LINE, actions[:2])
    assert story.character("Ada")["at"] == "Crypt"


def test_a_writer_with_an_old_copy_of_the_campaign_decides_on_the_present(story):
    old = Campaign.objects.get(pk=story.campaign.pk)
    story.do("trip", **ROLLED)
    assert ledger.record(old, COMMAND_LINE, request("trip", who="Ada", to="Gate", total=5)).result["well_worn"]


def test_a_draft_that_is_overtaken_is_worked_out_again(story):
    def build(draft):
        if len(seen) < 2:
            ledger.record(Campaign.objects.get(pk=story.campaign.pk), COMMAND_LINE, request("session"))
        seen.append(draft.add(request("session")).result["number"])

    seen = []
    ledger.write(story.campaign, COMMAND_LINE, build)
    assert (seen, story.viewer().state.session) == ([2, 3, 4], 4)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE campaign_entry SET author_name = 'x'",
        "DELETE FROM campaign_entry",
        {
            "sqlite": "INSERT OR REPLACE INTO campaign_entry SELECT * FROM campaign_entry",
            "postgresql": "TRUNCATE campaign_entry",
        },
    ],
    ids=["update", "delete", "otherwise"],
)
def test_the_database_refuses_to_change_an_entry(story, statement):
    connection.check_constraints()
    with pytest.raises(DatabaseError, match="never changed"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement if isinstance(statement, str) else statement[connection.vendor])


def test_deleting_a_campaign_takes_its_entries_and_no_others(story):
    other = Story("sewers")
    other.do("note", text="Still here")
    delete_campaign(story.campaign)
    assert (Entry.objects.count(), Line.objects.count()) == (1, 1)
    assert "deleted" in story.refused("session").message


def test_state_is_cached_only_once_it_is_committed(transactional_db, django_assert_num_queries):
    story = Story("catacombs")
    story.do("place", name="Gate")
    with transaction.atomic():
        story.do("place", name="Mirage")
        transaction.set_rollback(True)
    viewer = story.viewer()
    with django_assert_num_queries(0):
        assert list(viewer.state.names.values()) == ["Gate"]
    held = states.present(story.campaign)
    story.do("place", name="Well")
    assert list(held.gm.names.values()) == ["Gate"]


def test_a_reader_overtaken_by_a_correction_never_sees_half_of_it(story):
    overtaken = Viewer.of(copy(story.campaign), COMMAND_LINE)
    story.do("place", name="Crypt")
    story.do("retract", entry="nine")
    assert overtaken.state == story.viewer().state


def test_a_correction_is_not_recorded_among_other_actions(story):
    with pytest.raises(Invalid, match="by itself"):
        ledger.record_together(story.campaign, COMMAND_LINE, [request("session"), request("retract", entry="nine")])
