import httpx
import pytest

from campaign.jobs.models import Job
from campaign.jobs.queue import enqueue
from tests.faults.aftermath import assert_nothing_lost
from tests.support.processes import wait_until
from tests.support.writers import Phone


@pytest.mark.once
def test_play_and_live_updates_go_on_while_redis_is_stopped_or_hung(redis_server, shared_site, campaign, gm):
    shared_site.env["WELLWORN_REDIS_URL"] = redis_server.url
    shared_site.start("worker")
    one, other = shared_site.serve(), shared_site.serve()
    notes = []

    with Phone(one.url, gm) as writer, Phone(other.url, gm) as reader, reader.listening() as hear_latest:

        def play(health):
            notes.append(f"note-{len(notes)}")
            assert writer.send_note(notes[-1])
            hear_latest()
            assert httpx.get(f"{one.url}/health").json()["status"] == health

        play("ok")
        redis_server.hang()
        play("degraded")
        redis_server.resume()
        play("ok")
        redis_server.stop()
        job = enqueue("backup", {})
        play("degraded")
        redis_server.start()
        play("ok")

    wait_until(Job.objects.filter(id=job.id, state=Job.State.DONE).exists, "the work that was put off")
    assert_nothing_lost(campaign, notes)
