"""The threads and processes that run jobs. Celery's worker is inside `serve`, or with Redis a process of its own."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import UUID

from celery import Celery
from celery.worker import state as worker_state
from django.conf import settings
from django.db import close_old_connections, connection, connections
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from campaign.jobs.models import Job
from campaign.jobs.queue import enqueue, intervals, new_work, watchers
from campaign.jobs.runner import is_running, run, run_shutdown_steps

SECONDS_BETWEEN_LOOKS = 1.0
SECONDS_BETWEEN_REGULAR_CHECKS = 60.0
# A broker can lose a message, so a job that nobody starts is sent again, at ever longer intervals between these.
SOONEST_RESEND, LATEST_RESEND = 5.0, 120.0

RUN_JOB = "wellworn.run-job"
# Workers have nothing to tell each other: the table of jobs holds all that they share.
WORKER_OPTIONS: dict[str, Any] = {
    "pool": "solo",
    "concurrency": 1,
    "use_eventloop": False,
    "without_gossip": True,
    "without_heartbeat": True,
    "without_mingle": True,
}

logger = logging.getLogger(__name__)


class Poller:
    """Enqueues the regular work, and sends each job that is due to a worker."""

    def __init__(self, send: Callable[[UUID], object]) -> None:
        autodiscover_modules("tasks")
        self._send = send
        self._sent: dict[tuple[UUID, int], tuple[float, float]] = {}
        self._next_regular_check = 0.0
        self._troubled: set[Callable[[], None]] = set()

    @contextmanager
    def running(self) -> Iterator[None]:
        stopping = threading.Event()
        thread = threading.Thread(target=self._run, args=[stopping], name="jobs-poller", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            new_work.set()
            thread.join(0.25)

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

    def _run(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            new_work.clear()
            self.look()
            close_old_connections()
            new_work.wait(SECONDS_BETWEEN_LOOKS)
        connection.close()

    def _enqueue_regular(self) -> None:
        if time.monotonic() < self._next_regular_check:
            return
        for name, every in intervals.items():
            if not Job.objects.filter(task=name, key="regular", created_at__gt=timezone.now() - every).exists():
                enqueue(name, key="regular")
        self._next_regular_check = time.monotonic() + SECONDS_BETWEEN_REGULAR_CHECKS

    def _send_due(self) -> None:
        due = list(Job.objects.due().values_list("id", "attempts", "state"))
        turns = {(job_id, attempts) for job_id, attempts, _ in due}
        self._sent = {turn: sent for turn, sent in self._sent.items() if turn in turns}
        for job_id, attempts, state in due:
            sent_at, delay = self._sent.get((job_id, attempts), (0.0, 0.0))
            if time.monotonic() >= sent_at + delay and (state == Job.State.WAITING or not is_running(job_id)):
                self._send(job_id)
                self._sent[job_id, attempts] = time.monotonic(), min(max(2 * delay, SOONEST_RESEND), LATEST_RESEND)


def make_celery() -> Celery:
    # Meant for some other program, but Celery would put them before anything that it is told here.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    # Without Celery's Django fix-up, which would run the system checks again and close other threads' connections.
    app = Celery("wellworn", broker=_broker_url(), fixups=[])
    app.conf.update(
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        # Redis need not remember what it has handed out, since the poller sends again whatever is not done.
        broker_transport_options=(
            {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0, "ack_emulation": False}
            if settings.REDIS_URL
            else {"polling_interval": 0.1}
        ),
        task_default_queue="wellworn",
        task_ignore_result=True,
        task_publish_retry=False,
        worker_cancel_long_running_tasks_on_connection_loss=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        # With any limit, one acknowledgement lost to a broker outage stops the worker taking messages for good.
        worker_prefetch_multiplier=0,
        worker_redirect_stdouts=False,
    )
    app.task(name=RUN_JOB, shared=False)(_run_job)
    # Other threads would otherwise fall back to Celery's own app, and its default broker.
    app.set_default()
    return app


@contextmanager
def background() -> Iterator[None]:
    """Keeps background work moving while a server runs. A job cut short by leaving runs again at the next start."""
    app = make_celery()
    try:
        with _poller(app).running(), nullcontext() if settings.REDIS_URL else _embedded_worker(app):
            yield
    finally:
        run_shutdown_steps()


def work() -> int:
    """Runs jobs until SIGTERM or Ctrl-C, and gives the exit status."""
    app = make_celery()
    worker = app.Worker(quiet=True, **WORKER_OPTIONS)
    with _poller(app).running():
        worker.start()
    return int(worker.exitcode or 0)


def _broker_url() -> str:
    """Unlike Redis's own client, kombu checks no certificate unless the address asks it to."""
    url = urlsplit(settings.REDIS_URL)
    if url.scheme != "rediss":
        return settings.REDIS_URL or "memory://wellworn/"
    options = {"ssl_cert_reqs": "required", **dict(parse_qsl(url.query))}
    options.setdefault("ssl_check_hostname", "false" if options["ssl_cert_reqs"] == "none" else "true")
    return str(url._replace(query=urlencode(options)).geturl())


def _run_job(job_id: str) -> None:
    try:
        run(job_id)
    finally:
        connections.close_all()


def _poller(app: Celery) -> Poller:
    return Poller(lambda job_id: app.tasks[RUN_JOB].delay(str(job_id)))


@contextmanager
def _embedded_worker(app: Celery) -> Iterator[None]:
    worker_state.should_terminate = None
    thread = threading.Thread(target=app.WorkController(**WORKER_OPTIONS).start, name="jobs-worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        worker_state.should_terminate = 0  # type: ignore[assignment]
