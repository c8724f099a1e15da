"""PostgreSQL's statistics know nothing of a campaign that has just been restored or imported."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.campaigns import create_campaign
from campaign.ledger import record_together
from campaign.log.story import END, START
from campaign.projections import lines
from campaign.rules.actor import COMMAND_LINE
from campaign.viewer import Viewer

NOTES = 240
PLANS = {
    "postgresql": ("EXPLAIN ANALYZE", r"Removed by (Join )?Filter: \d{3}"),
    "sqlite": ("EXPLAIN QUERY PLAN", r"SCAN |AUTOMATIC"),
}


def is_of_both(query):
    return "campaign_line" in query and "campaign_entry" in query


def noted(name):
    campaign = create_campaign(name, "catacombs")
    record_together(campaign, COMMAND_LINE, [{"action": "note", "text": "Drip."}] * NOTES)
    return campaign


def test_reading_a_new_campaign_does_not_compare_every_line_with_every_entry(db):
    explain, wasteful = PLANS[connection.vendor]
    with connection.cursor() as cursor:
        noted("Known")
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE campaign_line, campaign_entry")
        viewer = Viewer.of(noted("New"), COMMAND_LINE)
        with CaptureQueriesContext(connection) as made:
            viewer.journal.told(0, 1)
            viewer.journal.latest(50)
            list(lines.in_chunks(viewer.campaign, START, END))
        plans = []
        for query in (each["sql"] for each in made.captured_queries if is_of_both(each["sql"])):
            cursor.execute(f"{explain} {query}")
            plans.append(str(cursor.fetchall()))
    assert len(plans) >= 3
    assert [plan for plan in plans if re.search(wasteful, plan)] == []
