from campaign.jobs.models import Job
from campaign.jobs.queue import task
from campaign.storage.backups.taking import take_backup


@task("backup", daily=True)
def daily_backup(job: Job) -> str:
    return take_backup("daily").name
