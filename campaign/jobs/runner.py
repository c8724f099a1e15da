"""Running one job, however many times and in however many processes it is asked for."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.db import connections
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules
from filelock import FileLock, Timeout

from campaign.jobs.models import Job, jobs_folder
from campaign.jobs.queue import Retry, shutdown_steps, tasks
from campaign.rules.refusals import Refusal

MOST_MISHAPS = 5
GAVE_UP = "This went wrong several times, so it was given up. The server’s log has the cause."
NO_LONGER_DONE = "This release of Wellworn no longer does this kind of work."

logger = logging.getLogger(__name__)


@contextmanager
def holding(job_id: UUID | str) -> Iterator[bool]:
    """Tries for a job's lock. The system frees it when a process dies, so there are no leases to renew or outlast."""
    lock = FileLock(jobs_folder() / f"{job_id}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def is_running(job_id: UUID) -> bool:
    with holding(job_id) as held:
        return not held


def run(job_id: UUID | str) -> None:
    """Does nothing if the job is finished, not yet due, or being run elsewhere."""
    autodiscover_modules("tasks")
    with holding(job_id) as held:
        if held and (job := Job.objects.due().filter(id=job_id).first()):
            _attempt(job)


def run_shutdown_steps() -> None:
    """Side by side, so that a step which fails or waits for the network holds up no other."""
    autodiscover_modules("tasks")
    with ThreadPoolExecutor() as threads:
        threads.map(_run_step, shutdown_steps)


def _run_step(step: Callable[[], object]) -> None:
    try:
        step()
    except Exception:
        logger.exception("%s went wrong at shutdown", step.__name__)
    finally:
        connections.close_all()


def _attempt(job: Job) -> None:
    mishaps = job.mishaps + (job.state == Job.State.RUNNING)  # Then its process was killed.
    if job.task not in tasks or mishaps >= MOST_MISHAPS:
        _fail(job, GAVE_UP if job.task in tasks else NO_LONGER_DONE)
        return
    job.change(state=Job.State.RUNNING, attempts=job.attempts + 1, mishaps=mishaps)
    try:
        result = tasks[job.task](job)
        job.change(state=Job.State.DONE, result=result, finished_at=timezone.now())
    except Retry as retry:
        _postpone(job, retry.seconds, mishaps)
    except Refusal as refusal:
        _fail(job, refusal.message)
    except Exception:
        logger.exception("Job %s went wrong", job)
        if mishaps + 1 < MOST_MISHAPS:
            _postpone(job, 2 * 3**mishaps, mishaps + 1)
        else:
            _fail(job, GAVE_UP)


def _postpone(job: Job, seconds: float, mishaps: int) -> None:
    job.change(state=Job.State.WAITING, run_at=timezone.now() + timedelta(seconds=seconds), mishaps=mishaps)


def _fail(job: Job, error: str) -> None:
    job.change(state=Job.State.FAILED, error=error, finished_at=timezone.now())
