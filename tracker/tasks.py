"""When the site backs itself up."""

import math
import time
from datetime import timedelta

from campaign.jobs.models import Job
from campaign.jobs.queue import at_shutdown, enqueue, task, watcher
from campaign.storage.backups import fingerprint, take_backup

QUIET_SECONDS = 120
LONGEST_UNSAVED_SECONDS = 30 * 60


@task("backup", every=timedelta(days=1))
def back_up(job: Job) -> str:
    return take_backup(job.arguments.get("occasion", "daily")).name


@at_shutdown
def back_up_at_shutdown() -> None:
    take_backup("shutdown")


class QuietSpells:
    """Asks for a backup when changes have paused, or have gone on for long without a pause."""

    def __init__(self) -> None:
        self.next_look = time.monotonic() + QUIET_SECONDS
        self.seen = ""
        self.unsaved_since = math.inf

    def look(self) -> None:
        if (now := time.monotonic()) < self.next_look:
            return
        self.next_look = now + QUIET_SECONDS
        before, self.seen = self.seen, fingerprint()
        if self.seen != before:
            self.unsaved_since = min(self.unsaved_since, now)
        if now - self.unsaved_since >= (0 if self.seen == before else LONGEST_UNSAVED_SECONDS):
            enqueue("backup", {"occasion": "quiet"}, key="quiet")
            self.unsaved_since = math.inf


watcher(QuietSpells().look)
