"""Celery: a worker inside `serve` when there is no Redis, and a process of its own when there is."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import UUID

from celery import Celery
from celery.worker import state
from django.conf import settings
from django.db import connections

from campaign.jobs.poller import Poller
from campaign.jobs.runner import run, run_shutdown_steps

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
        with _polling(app), nullcontext() if settings.REDIS_URL else _embedded_worker(app):
            yield
    finally:
        run_shutdown_steps()


def work() -> int:
    """Runs jobs until SIGTERM or Ctrl-C, and gives the exit status."""
    app = make_celery()
    worker = app.Worker(quiet=True, **WORKER_OPTIONS)
    with _polling(app):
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


@contextmanager
def _polling(app: Celery) -> Iterator[None]:
    def send(job_id: UUID) -> None:
        app.tasks[RUN_JOB].delay(str(job_id))

    poller = Poller(send)
    poller.start()
    try:
        yield
    finally:
        poller.stop()


@contextmanager
def _embedded_worker(app: Celery) -> Iterator[None]:
    state.should_terminate = None
    thread = threading.Thread(target=app.WorkController(**WORKER_OPTIONS).start, name="jobs-worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        state.should_terminate = 0  # type: ignore[assignment]
