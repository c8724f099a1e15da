import json
from contextlib import ExitStack

import pytest

from tests.faults.aftermath import assert_nothing_lost
from tests.support.writers import send_notes, start_record


@pytest.mark.long
def test_eight_processes_write_to_one_campaign_at_once(shared_site, campaign):
    with ExitStack() as running:
        writers = [running.enter_context(start_record(shared_site, "Isarn")) for _ in range(8)]
        # All send the same note first. It is recorded once, and its reply shows that each has finished starting.
        for writer in writers:
            send_notes(writer, "shared")
        assert len({writer.stdout.readline() for writer in writers}) == 1
        for number, writer in enumerate(writers):
            send_notes(writer, *(f"{number}-{line}" for line in range(20)))
            writer.stdin.close()
        acknowledged = [json.loads(line)["id"] for writer in writers for line in writer.stdout]

    assert len(acknowledged) == 8 * 20
    assert_nothing_lost(campaign, ["shared", *acknowledged])
