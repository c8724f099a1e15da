"""SQLite plans with no statistics, and can pick a scan of the whole story. Its count of steps shows when it does."""

import pytest
from django.db import connection

from campaign import ledger
from campaign.journal import Filters
from campaign.log import sql
from campaign.log.story import order_of
from campaign.projections import lines
from campaign.projections.blocks import BLOCK
from campaign.projections.states import states_through
from campaign.rules.actor import COMMAND_LINE
from tests.support.stories import request


def steps(work):
    counted = []
    connection.connection.set_progress_handler(lambda: counted.append(1), 10)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(counted)


@pytest.mark.once
def test_finding_lines_does_no_work_for_the_lines_that_cannot_match(story):
    def play_on(count):
        padding = [request("note", text="Quiet again")] * count
        ledger.record_together(story.campaign, COMMAND_LINE, [request("session"), *padding])

    def costs():
        journal = story.viewer().journal
        found = {repr(filters): steps(lambda filters=filters: journal.page(filters)) for filters in asked}
        return found | {"batch": steps(lambda: lines.lines_of_batch(story.campaign, "sheet"))}

    note = request("note", text="Smugglers followed Ada")
    ledger.write(story.campaign, COMMAND_LINE, lambda draft: draft.add(note), batch="sheet")
    asked = [
        *(Filters(search=words) for words in ("", "smug", "zebra", "ada smug", "ada gate")),
        Filters(session=1, search="smug"),
        Filters(character=story.id("Ada"), path=(story.id("Gate"), story.id("Well")), counted=True),
        Filters(batch="sheet"),
        Filters(disputed=True),
    ]
    play_on(BLOCK + 60)
    short = costs()
    play_on(4 * BLOCK)
    assert {name: (short[name], long) for name, long in costs().items() if long > 1.5 * short[name] + 10} == {}


def test_an_action_and_a_past_state_are_planned_only_once(story):
    def play(uid):
        ledger.record(story.campaign, COMMAND_LINE, request("note", id=uid, text="Quiet"))
        states_through(story.campaign, order_of(3))

    made = []
    with connection.execute_wrapper(lambda execute, text, *rest: made.append(text) or execute(text, *rest)):
        play("watched")
    assert {type(text) for text in made if "SAVEPOINT" not in text} == {sql.Prepared}
    if connection.vendor == "postgresql":
        play("once")
        play("twice")
        assert sql.select("SELECT 1 FROM pg_prepared_statements WHERE statement LIKE %s", "INSERT INTO campaign_entry%")


@pytest.mark.parametrize("newest_first", [True, False])
@pytest.mark.parametrize("search", ["rats fog", "ra fo", "ada rats"])
def test_scarce_matches_of_common_words_are_each_found_once_and_in_order(story, search, newest_first):
    padding = [request("note", text=text) for text in ("Rats", "Fog")] * 20
    padding += [request("tally", who="Ada", from_="Gate", to="Well", trips=1)] * 25
    meetings = [f"met-{number}" for number in range(5)]
    for uid in meetings:
        met = request("tally", id=uid, who="Ada", from_="Gate", to="Well", trips=1, note="Rats, ratty fog")
        ledger.record_together(story.campaign, COMMAND_LINE, [*padding, met, *padding])

    journal, found, after = story.viewer().journal, [], None
    for _ in range(3):
        told, after = journal.page(Filters(search=search), after=after, newest_first=newest_first, size=2)
        found += [each.id for each in told]
    assert (found, after) == (meetings[::-1] if newest_first else meetings, None)
