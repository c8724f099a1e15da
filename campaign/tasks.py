from campaign.jobs.models import Job
from campaign.jobs.queue import Retry, task
from campaign.ledger import Overtaken, spares


@task(spares.TASK)
def make_spare_snapshots(job: Job) -> None:
    try:
        if job.campaign:
            spares.make(job.campaign, job.arguments["after"])
    except Overtaken:
        raise Retry(seconds=10) from None
