"""A task for real processes to run, which leaves its traces in the data folder."""

import os

from django.conf import settings

from campaign.jobs.queue import task
from tests.support.processes import wait_until


@task("chore")
def chore(job):
    name = job.arguments["name"]
    with (settings.DATA_DIR / f"{name}.starts").open("a") as starts:
        print(os.getpid(), file=starts)
    wait_until(lambda: not (settings.DATA_DIR / "hold").exists())
    (settings.DATA_DIR / f"{name}.done").touch()
