from campaign.jobs.models import Job
from campaign.jobs.runner import run


def run_due():
    """Runs in this thread every job that is due, and those that they enqueue."""
    tried = set()
    while job := Job.objects.due().exclude(id__in=tried).first():
        tried.add(job.id)
        run(job.id)
