from datetime import timedelta

from campaign.jobs.models import Job
from campaign.jobs.queue import task
from campaign.storage.backups.taking import take_backup


@task("backup", every=timedelta(days=1))
def daily_backup(job: Job) -> str:
    return take_backup("daily").name
