"""Celery for real: inside `serve`, and as a worker on Redis."""

import sys

import pytest

from tests.support.processes import wait_until

START = "import sys; from tracker.cli import main, start; start(); import tests.jobs.chores; "
ENQUEUE = "from campaign.jobs.queue import enqueue; enqueue('chore', {'name': sys.argv[1]})"


def enqueue_chore(site, name):
    site.command = [sys.executable, "-c", START + ENQUEUE]
    site.run(name)
    site.command = [sys.executable, "-c", START + "main()"]


def starts(site, name):
    path = site.data_dir / f"{name}.starts"
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def test_serve_does_the_work_without_redis_and_a_job_cut_short_by_stopping_runs_at_the_next_start(site):
    enqueue_chore(site, "sweep")
    (site.data_dir / "hold").touch()
    first = site.serve()
    wait_until(lambda: starts(site, "sweep"))
    first.stop()
    assert first.process.returncode == 0
    (site.data_dir / "hold").unlink()

    second = site.serve()
    wait_until((site.data_dir / "sweep.done").exists)
    assert starts(site, "sweep") == [first.process.pid, second.process.pid]


def test_a_job_waits_out_a_stopped_or_hung_broker_and_a_killed_worker(site, redis_server):
    site.env["WELLWORN_REDIS_URL"] = redis_server.url
    redis_server.stop()
    enqueue_chore(site, "sweep")
    (site.data_dir / "hold").touch()
    first = site.start("worker")
    first.wait_for("held up")
    redis_server.start()
    wait_until(lambda: starts(site, "sweep"))
    second = site.start("worker")
    second.wait_for("is running")
    first.kill()
    (site.data_dir / "hold").unlink()

    wait_until((site.data_dir / "sweep.done").exists)
    assert starts(site, "sweep") == [first.process.pid, second.process.pid]

    redis_server.stop()
    redis_server.start()
    redis_server.hang()
    enqueue_chore(site, "mop")
    second.wait_for("held up")
    redis_server.resume()
    wait_until((site.data_dir / "mop.done").exists)
    assert starts(site, "mop") == [second.process.pid]
    second.stop()
    assert second.process.returncode == 0


@pytest.mark.once
def test_a_worker_without_redis_says_what_to_do(site):
    assert "WELLWORN_REDIS_URL" in site.run("worker", status=1).stderr
