"""`wellworn` in a process of its own, forked from one that has already imported its libraries.

Importing them is half of the work of starting, and the tests start over a hundred processes.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

CAN_FORK = sys.platform == "linux"
# None of these reads a setting as it is imported.
PRELOADED = [
    __name__,
    "tracker.cli",
    *("campaign.rules.catacombs.game", "campaign.rules.sewers.game"),
    *("celery.app.base", "celery.apps.worker", "celery.worker.consumer", "kombu.transport.redis"),
    *("django.contrib.auth.hashers", "django.core.handlers.wsgi", "django.db.migrations.executor", "django.test"),
    *("django.db.backends.postgresql.base", "django.db.backends.sqlite3.base", "django.views.generic"),
    *("a2wsgi", "environ", "filelock", "httpx", "markdown_it", "openpyxl", "PIL.Image", "pydantic.fields", "uvicorn"),
]


class Fork:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, streams, env, cwd):
        """`streams` are the files for its input, its output and its errors."""
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
        self.arguments = arguments
        self.child = context.Process(target=_wellworn, args=[arguments, streams, env, cwd])
        self.child.start()
        self.pid = self.child.pid

    def poll(self):
        return self.child.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self.child.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.arguments, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def run_forked(arguments, input, env, cwd):
    """As `subprocess.run` does, with its output captured as text."""
    with TemporaryDirectory() as folder:
        given, *printed = streams = [Path(folder, name) for name in ("in", "out", "err")]
        given.write_text(input, "utf-8")
        status = Fork(arguments, streams, env, cwd).wait()
        return subprocess.CompletedProcess(arguments, status, *(path.read_text("utf-8") for path in printed))


def _wellworn(arguments, streams, env, cwd):
    from django.conf import settings

    from tracker.cli import main

    for stream, path, mode in zip((sys.stdin, sys.stdout, sys.stderr), streams, ("rb", "ab", "ab"), strict=True):
        with path.open(mode) as file:
            os.dup2(file.fileno(), stream.fileno())
    assert not settings.configured, "A preloaded module has read the tests' settings in place of the site's"
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv = ["wellworn", *arguments]
    main()
