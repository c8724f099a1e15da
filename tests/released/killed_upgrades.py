"""Upgrades a site again and again, with SIGKILL one step later each time, until an upgrade gets to its end.

After each try it prints the exit status, and waits for a line of input.
"""

import os
import signal
from importlib import import_module
from itertools import count

from django.db import connection

from tracker.cli import start


def upgrade(last_step):
    from campaign.storage.schema import prepare_database

    steps = count(1)

    def step(*_):
        if next(steps) == last_step:
            os.kill(os.getpid(), signal.SIGKILL)

    def after_each_write(execute, sql, *arguments):
        result = execute(sql, *arguments)
        if not sql.lstrip().startswith(("SELECT", "PRAGMA", "SAVEPOINT", "RELEASE")):
            step()
        return result

    commit = connection.commit
    connection.commit = lambda: (step(), commit(), step())
    with connection.execute_wrapper(after_each_write):
        prepare_database(tell=step)


if __name__ == "__main__":
    start()
    for name in ("campaign.storage.schema", "django.core.management.commands.migrate"):
        import_module(name)
    for last_step in count(1):
        if not (child := os.fork()):
            upgrade(last_step)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        input()
