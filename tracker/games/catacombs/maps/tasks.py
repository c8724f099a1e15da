"""Preparing an upload in the background, and clearing away what a killed process left."""

import shutil
import time
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from campaign.jobs.models import Job, jobs_folder
from campaign.jobs.queue import enqueue, task
from campaign.ledger import unit_of_work
from campaign.models import Campaign
from campaign.rules.refusals import Invalid
from tracker.games.catacombs.maps import pictures
from tracker.games.catacombs.maps.models import Picture, pictures_folder, set_aside

PREPARE = "prepare-map"
UPLOAD = "upload"
STRAY_AFTER = timedelta(days=1)


def begin_preparing(campaign: Campaign, upload: IO[bytes], *, shared: bool) -> Job:
    """One at a time, so that an earlier upload can never land on top of a later one."""
    with TemporaryDirectory(dir=jobs_folder()) as scratch:
        with (copy := Path(scratch, UPLOAD)).open("wb") as file:
            shutil.copyfileobj(upload, file)
        with unit_of_work(campaign):
            if campaign.jobs.unfinished().filter(task=PREPARE).exists():
                raise Invalid("Another picture is still being prepared. Send this one when that is done.")
            job = enqueue(PREPARE, {"shared": shared}, campaign=campaign)
            copy.replace(job.folder / UPLOAD)
    return job


@task(PREPARE)
def prepare_map(job: Job) -> None:
    upload = job.folder / UPLOAD
    if not (job.campaign and upload.exists()):
        raise Invalid("The server stopped while that picture was being prepared. If it is not here, send it again.")
    job.report(0, 0, "Scaling it for phones")
    try:
        pictures.install(job.campaign, upload, shared=job.arguments["shared"])
    except Invalid:
        upload.unlink(missing_ok=True)
        raise
    # It still has its metadata, so it is not left to be cleared with the job.
    upload.unlink(missing_ok=True)


@task("clear-stray-maps", every=timedelta(days=1))
def clear_stray_maps(_: Job) -> None:
    kept = set(Picture.objects.values_list("key", flat=True))
    for folder in pictures_folder().glob("*"):
        if folder.name not in kept and time.time() - folder.stat().st_mtime > STRAY_AFTER.total_seconds():
            set_aside(folder)
