"""A task for real processes to run."""

import os

from django.conf import settings

from campaign.jobs.queue import task
from tests.support.processes import wait_until


@task("chore")
def chore(job):
    with (job.folder / "starts").open("a") as starts:
        print(os.getpid(), file=starts)
    wait_until(lambda: not (settings.DATA_DIR / "hold").exists())
