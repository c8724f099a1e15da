import os
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from campaign.jobs import queue, runner, worker
from campaign.jobs.models import Job
from campaign.jobs.queue import Retry, enqueue, task
from campaign.jobs.runner import GAVE_UP, MOST_MISHAPS, holding, run, run_shutdown_steps
from campaign.jobs.worker import Poller
from campaign.models import Campaign
from campaign.rules.refusals import Invalid
from tests.support.jobs import run_due

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _forget_the_tests_tasks():
    yield
    queue.tasks.pop("test", None)
    queue.intervals.pop("test", None)


def job_that(work, **options):
    task("test")(work)
    return enqueue("test", **options)


def job_that_raises(error):
    def work(job):
        raise error

    return job_that(work)


def after_running(job):
    Job.objects.update(run_at=timezone.now())
    run(job.id)
    return Job.objects.get(id=job.id)


def test_a_job_asked_for_twice_runs_once_and_keeps_its_result():
    runs = []
    job = job_that(lambda job: runs.append(1) or {"twice": job.arguments["n"] * 2}, arguments={"n": 21})
    run(job.id)
    job = after_running(job)
    assert (job.state, job.finished, job.result, runs) == ("done", True, {"twice": 42}, [1])


def test_a_job_goes_with_the_transaction_that_asked_for_it():
    with transaction.atomic():
        enqueue("test")
        transaction.set_rollback(True)
    assert not Job.objects.exists()


def test_a_key_allows_one_unfinished_job():
    job = job_that(lambda job: None, key="k")
    assert enqueue("test", key="k") == job
    run_due()
    assert enqueue("test", key="k") != job


def test_progress_can_be_read_while_the_job_runs():
    def work(job):
        job.report(3, 10, "Reading")
        return list(Job.objects.values_list("state", "done", "total", "step").get())

    assert after_running(job_that(work)).result == ["running", 3, 10, "Reading"]


def test_a_refusal_fails_the_job_with_its_message():
    job = after_running(job_that_raises(Invalid("Row 3 has no name.")))
    assert (job.state, job.error, job.finished) == ("failed", "Row 3 has no name.", True)


def test_a_waiting_job_of_a_kind_that_is_gone_ends_quietly_and_holds_up_no_other(caplog):
    gone, job = enqueue("a-task-of-an-older-release"), job_that(lambda job: "done")
    run_due()
    assert Job.objects.get(id=gone.id).finished
    assert Job.objects.get(id=job.id).result == "done"
    assert caplog.records == []


def test_a_shutdown_step_that_fails_is_logged_and_the_others_are_taken(monkeypatch, caplog):
    taken = []
    monkeypatch.setattr(runner, "shutdown_steps", [lambda: 1 / 0, lambda: taken.append("second")])
    run_shutdown_steps()
    assert taken == ["second"]
    assert "ZeroDivisionError" in caplog.text


def test_a_retry_is_not_run_early_and_is_never_given_up():
    job = job_that_raises(Retry(60))
    for _ in range(MOST_MISHAPS + 1):
        after_running(job)
    run(job.id)
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("waiting", MOST_MISHAPS + 1)
    assert job.run_at > timezone.now() + timedelta(seconds=30)


def test_a_crashing_job_is_tried_five_times():
    job = job_that_raises(ZeroDivisionError())
    assert [after_running(job).state for _ in range(5)] == ["waiting"] * 4 + ["failed"]


def test_a_job_that_keeps_killing_its_process_is_given_up():
    job = job_that_raises(SystemExit())
    for _ in range(MOST_MISHAPS):
        with pytest.raises(SystemExit):
            run(job.id)
    assert after_running(job).error == GAVE_UP


def test_a_running_job_is_left_alone_until_its_lock_is_free():
    job, sent = job_that(lambda job: None), []
    job.change(state="running")
    looking = Poller(sent.append)
    with holding(job.id):
        looking.look()
        assert after_running(job).state == "running"
    assert job.id not in sent
    looking.look()
    assert job.id in sent


def test_a_job_whose_campaign_is_deleted_under_it_stays_deleted():
    campaign = Campaign.objects.create(name="Brief", slug="brief", game="sewers")
    run(job_that(lambda job: campaign.delete() and None, campaign=campaign).id)
    assert not Job.objects.exists()


def test_a_job_is_sent_once_the_broker_is_back_and_again_if_the_message_is_lost(monkeypatch, caplog):
    job, sent, broker_is_up = enqueue("test"), [], False

    def send(job_id):
        if not broker_is_up:
            raise ConnectionError
        sent.append(job_id)

    looking = Poller(send)
    looking.look()
    looking.look()
    assert len(caplog.records) == 1
    broker_is_up = True
    looking.look()
    looking.look()
    assert sent.count(job.id) == 1
    later = worker.time.monotonic() + worker.SOONEST_RESEND
    monkeypatch.setattr(worker.time, "monotonic", lambda: later)
    looking.look()
    assert sent.count(job.id) == 2


def test_regular_work_is_enqueued_once_in_its_interval_however_often_the_site_restarts():
    task("test", every=timedelta(days=1))(lambda job: None)
    for hours_later, count in [(0, 1), (23, 1), (25, 2)]:
        Job.objects.update(created_at=timezone.now() - timedelta(hours=hours_later), finished_at=timezone.now())
        Poller(lambda job_id: None).look()
        assert Job.objects.filter(task="test").count() == count


def test_old_jobs_go_with_their_files():
    old, recent = enqueue("test"), enqueue("test")
    old.change(finished_at=timezone.now() - timedelta(days=8))
    recent.change(finished_at=timezone.now() - timedelta(days=6))
    folders = [old.folder, recent.folder]
    for folder in folders:
        os.utime(folder, (0, 0))
    run(enqueue("clear-old-jobs").id)
    assert list(Job.objects.filter(task="test")) == [recent]
    assert [folder.exists() for folder in folders] == [False, True]
