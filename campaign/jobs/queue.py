"""Declaring tasks and asking for them to be run. Nothing here touches the broker, so nothing here can wait on it."""

import threading
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import TypeVar

from django.db import transaction
from django.utils import timezone

from campaign.jobs.models import Job
from campaign.models import Campaign

Work = TypeVar("Work", bound=Callable[[Job], object])


class Retry(Exception):
    """Raised by a task to be run again later."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


tasks: dict[str, Callable[[Job], object]] = {}
intervals: dict[str, timedelta] = {}
watchers: list[Callable[[], None]] = []
shutdown_steps: list[Callable[[], object]] = []
new_work = threading.Event()


def task(name: str, *, every: timedelta | None = None) -> Callable[[Work], Work]:
    """Declares a task, in an app's `tasks.py`. It must be idempotent: if its process dies, it starts again.

    With `every` it is also enqueued by itself, whenever that long has passed since it last was.
    """

    def declare(work: Work) -> Work:
        tasks[name] = work
        if every:
            intervals[name] = every
        return work

    return declare


def watcher(look: Callable[[], None]) -> Callable[[], None]:
    """Declares a quick look for work to enqueue, which the poller takes every second."""
    watchers.append(look)
    return look


def at_shutdown(step: Callable[[], object]) -> Callable[[], object]:
    """Declares something for `serve` to do once it has stopped taking requests, in an app's `tasks.py`."""
    shutdown_steps.append(step)
    return step


def enqueue(
    name: str,
    arguments: Mapping[str, object] | None = None,
    *,
    campaign: Campaign | None = None,
    key: str = "",
    delay: float = 0,
) -> Job:
    """Adds a job in the caller's transaction, or finds the unfinished one with this key."""
    fields = {
        "arguments": dict(arguments or {}),
        "campaign": campaign,
        "run_at": timezone.now() + timedelta(seconds=delay),
    }
    if key:
        job, created = Job.objects.unfinished().get_or_create(task=name, key=key, defaults=fields)
    else:
        job, created = Job.objects.create(task=name, **fields), True
    if created:
        transaction.on_commit(new_work.set)
    return job


def bring_forward(job: Job, to: datetime | None = None) -> None:
    """Has a job that is waiting for a later time run at this one instead, or now."""
    to = to or timezone.now()
    if Job.objects.filter(id=job.id, run_at__gt=to).update(run_at=to):
        transaction.on_commit(new_work.set)
