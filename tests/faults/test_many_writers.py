from contextlib import ExitStack

from tests.faults.aftermath import assert_nothing_lost
from tests.support.writers import command_line_writer


def test_eight_processes_write_to_one_campaign_at_once(shared_site, campaign):
    with ExitStack() as running:
        writers = [running.enter_context(command_line_writer(shared_site, "Isarn")) for _ in range(8)]
        for writer in writers * 2:
            writer.wait_for_more()

    acknowledged = [uid for writer in writers for uid in writer.acknowledged]
    assert_nothing_lost(campaign, acknowledged)
    assert campaign.head == len(acknowledged)
