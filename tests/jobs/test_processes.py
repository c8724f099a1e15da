"""Celery for real: inside `serve`, and as a worker on Redis."""

import sys

import pytest
from django.core.management import CommandError, call_command

from campaign.jobs.models import Job
from campaign.jobs.queue import enqueue
from tests.support.processes import wait_until

pytestmark = pytest.mark.once


@pytest.fixture
def chores(shared_site):
    """A site that knows the task "chore", which does not finish until `hold` is removed."""
    script = "from tracker.cli import main, start; start(); import tests.jobs.chores; main()"
    shared_site.command = [sys.executable, "-c", script]
    shared_site.hold = shared_site.data_dir / "hold"
    shared_site.hold.touch()
    return shared_site


def starts(job):
    """The processes that have begun it."""
    path = job.folder / "starts"
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def is_done(job):
    return Job.objects.get(id=job.id).state == "done"


def test_serve_does_the_work_without_redis_and_a_job_cut_short_by_stopping_runs_at_the_next_start(chores):
    job, first = enqueue("chore"), chores.serve()
    wait_until(lambda: starts(job))
    first.stop()
    assert first.process.returncode == 0
    chores.hold.unlink()

    second = chores.serve()
    wait_until(lambda: is_done(job))
    assert starts(job) == [first.process.pid, second.process.pid]


@pytest.mark.long
def test_work_waits_out_a_killed_worker_and_a_broker_that_stops_or_hangs(chores, redis_server):
    chores.env["WELLWORN_REDIS_URL"] = redis_server.url
    redis_server.stop()
    job, first = enqueue("chore"), chores.start("worker")
    first.wait_for("held up")
    redis_server.start()
    wait_until(lambda: starts(job))
    second = chores.start("worker")
    first.kill()
    wait_until(lambda: starts(job) == [first.process.pid, second.process.pid])

    # In the middle of a job, so that the worker cannot acknowledge its message.
    redis_server.stop()
    chores.hold.unlink()
    wait_until(lambda: is_done(job))
    redis_server.start()
    redis_server.hang()
    later = enqueue("chore")
    second.wait_for("held up")
    redis_server.resume()
    wait_until(lambda: is_done(later))
    assert starts(later) == [second.process.pid]
    second.stop()
    assert second.process.returncode == 0


def test_a_worker_without_redis_says_what_to_do():
    with pytest.raises(CommandError, match="WELLWORN_REDIS_URL"):
        call_command("worker")
