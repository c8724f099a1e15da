"""SIGKILL, which gives a process no chance to tidy up."""

import random
import time

import pytest

from campaign import ledger
from campaign.jobs.models import Job
from campaign.projections.rebuild import LINES_AT_A_TIME, rebuild
from campaign.rules.actor import COMMAND_LINE
from tests.faults.aftermath import assert_nothing_lost
from tests.faults.doomed import run_until_killed
from tests.support.processes import free_port, wait_until
from tests.support.writers import Phone, Writer, command_line_writer, note
from tracker.imports import tasks as imports
from tracker.imports.models import Upload

ROWS = 2000


def test_a_server_killed_in_mid_write_again_and_again_loses_nothing(shared_site, campaign, gm):
    port, moments = free_port(), random.Random(7)
    with Phone(f"http://127.0.0.1:{port}", gm) as phone, Writer(phone.send_note) as a, Writer(phone.send_note) as b:
        for _ in range(3):
            server = shared_site.serve(port=port)
            a.wait_for_more()
            b.wait_for_more()
            time.sleep(moments.uniform(0, 0.02))
            server.kill()

    assert_nothing_lost(campaign, a.acknowledged + b.acknowledged)


@pytest.fixture
def old_notes(campaign):
    """A campaign long enough that a rebuild takes several transactions, with every line's projection spoilt."""
    uids = [f"old-{number}" for number in range(4 * LINES_AT_A_TIME)]
    ledger.record_together(campaign, COMMAND_LINE, map(note, uids))
    campaign.lines.update(session=99)
    return uids


def start_rebuild(site, campaign):
    """Returns once it has committed its first chunk."""
    process = site.start("rebuild")
    wait_until(campaign.lines.filter(uid="old-0", session=0).exists, "the rebuild to begin")
    return process


def test_a_killed_rebuild_leaves_every_line_in_place_and_the_next_one_finishes(shared_site, campaign, old_notes):
    run_until_killed(shared_site, "rebuild", after="campaign.projections.lines.add", calls=2)
    assert campaign.lines.filter(session=99).count() == len(old_notes) - LINES_AT_A_TIME
    assert list(campaign.lines.order_by("order").values_list("uid", flat=True)) == old_notes

    rebuild(campaign)
    assert_nothing_lost(campaign, old_notes)


def test_a_rebuild_races_writers_and_a_correction(shared_site, campaign, old_notes):
    with command_line_writer(shared_site, "Isarn") as a, command_line_writer(shared_site, "Isarn") as b:
        a.wait_for_more()
        b.wait_for_more()
        rebuilding = start_rebuild(shared_site, campaign)
        ledger.record(campaign, COMMAND_LINE, {"action": "retract", "entry": a.acknowledged[0]})
        assert rebuilding.wait() == 0
        a.wait_for_more()

    assert_nothing_lost(campaign, old_notes + a.acknowledged + b.acknowledged)


@pytest.mark.parametrize(
    ("after", "saved"),
    [("campaign.projections.lines.add", 0), ("campaign.exchange.sheets.importer.SheetImport.commit", ROWS)],
    ids=["as it writes", "before it says so"],
)
def test_an_import_whose_worker_is_killed_is_finished_by_the_next_one_once(
    redis_server, shared_site, campaign, gm, after, saved
):
    shared_site.env["WELLWORN_REDIS_URL"] = redis_server.url
    uids = [f"row-{number}" for number in range(ROWS)]
    sheet = "\n".join(["Action,Text", *(f"note,{note(uid)['text']}" for uid in uids)])
    upload = Upload.receive(campaign, "notes.csv", sheet.encode())
    imports.start(upload, gm.actor, commit=True)
    job = Job.objects.filter(id=upload.job.id)

    run_until_killed(shared_site, "worker", after)
    assert not job.get().finished
    assert campaign.entries.count() == saved

    shared_site.start("worker")
    wait_until(lambda: job.get().finished, "the import")
    assert job.get().state == Job.State.DONE
    assert_nothing_lost(campaign, uids)
