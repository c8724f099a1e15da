"""Clearing away old jobs and their files."""

import shutil
from datetime import timedelta

from django.utils import timezone

from campaign.jobs.models import Job, jobs_folder
from campaign.jobs.queue import task

KEPT_FOR = timedelta(days=7)
# A folder can be made just before its job is committed.
GRACE = timedelta(hours=1)


@task("clear-old-jobs", every=timedelta(days=1))
def clear_old_jobs(_: Job) -> None:
    now = timezone.now()
    Job.objects.filter(finished_at__lt=now - KEPT_FOR).delete()
    living = {str(job_id) for job_id in Job.objects.values_list("id", flat=True)}
    for path in jobs_folder().iterdir():
        if path.stem not in living and path.stat().st_mtime < (now - GRACE).timestamp():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
