"""The one thread in a process that looks for due jobs and talks to the broker."""

import logging
import threading
import time
from collections.abc import Callable
from uuid import UUID

from django.db import close_old_connections, connection
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from campaign.jobs.models import Job
from campaign.jobs.queue import enqueue, new_work, tasks, watchers
from campaign.jobs.runner import holding

SECONDS_BETWEEN_LOOKS = 1.0
SECONDS_BETWEEN_REGULAR_CHECKS = 60.0
# A broker can lose a message, so a job that nobody starts is sent again, at ever longer intervals between these.
SOONEST_RESEND, LATEST_RESEND = 5.0, 120.0

logger = logging.getLogger(__name__)


class Poller:
    def __init__(self, send: Callable[[UUID], None]) -> None:
        autodiscover_modules("tasks")
        self._send = send
        self._sent: dict[tuple[UUID, int], tuple[float, float]] = {}
        self._next_regular_check = 0.0
        self._troubled: set[Callable[[], None]] = set()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="jobs-poller", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        new_work.set()
        self._thread.join(0.25)

    def look(self) -> None:
        """One round. A step that fails is logged once, and holds up neither the others nor the next round."""
        for step in (self._enqueue_regular, *watchers, self._send_due):
            try:
                step()
            except Exception as error:
                if step not in self._troubled:
                    logger.warning("Background work is held up, and will be done later: %r", error)
                self._troubled.add(step)
            else:
                self._troubled.discard(step)

    def _run(self) -> None:
        while not self._stopping.is_set():
            new_work.clear()
            self.look()
            close_old_connections()
            new_work.wait(SECONDS_BETWEEN_LOOKS)
        connection.close()

    def _enqueue_regular(self) -> None:
        if time.monotonic() < self._next_regular_check:
            return
        for name, task in tasks.items():
            if task.every and not Job.objects.filter(task=name, created_at__gt=timezone.now() - task.every).exists():
                enqueue(name, key="regular")
        self._next_regular_check = time.monotonic() + SECONDS_BETWEEN_REGULAR_CHECKS

    def _send_due(self) -> None:
        due = list(Job.objects.due().values_list("id", "attempts", "state"))
        turns = {(job_id, attempts) for job_id, attempts, _ in due}
        self._sent = {turn: sent for turn, sent in self._sent.items() if turn in turns}
        for job_id, attempts, state in due:
            sent_at, patience = self._sent.get((job_id, attempts), (0.0, 0.0))
            if time.monotonic() >= sent_at + patience and (state == Job.State.WAITING or _is_abandoned(job_id)):
                self._send(job_id)
                self._sent[job_id, attempts] = time.monotonic(), min(max(2 * patience, SOONEST_RESEND), LATEST_RESEND)


def _is_abandoned(job_id: UUID) -> bool:
    with holding(job_id) as held:
        return held
