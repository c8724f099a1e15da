"""Previewing and importing in the background."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone

from campaign.exchange.imports.importer import File
from campaign.exchange.imports.preview import Choices
from campaign.exchange.vault.importer import importer_for
from campaign.jobs.models import Job
from campaign.jobs.queue import enqueue, task
from campaign.jobs.runner import run
from campaign.rules.actor import Actor
from campaign.rules.refusals import Invalid
from tracker.imports.models import Upload

QUICK_BYTES = 16_000  # A sheet this small is done sooner than a progress bar could be shown.
KEEP_UNFINISHED = timedelta(days=7)


def start(
    upload: Upload, actor: Actor, *, commit: bool = False, overrule: str = "", folders: Sequence[str] = ()
) -> None:
    """Preview the sheet as it is now chosen to be read, or import it."""
    arguments = {
        "upload": str(upload.id),
        "choices": upload.choices | {"overrule": overrule, "folders": list(folders)},
        "author": [actor.id, actor.name],
        "commit": commit,
    }
    with transaction.atomic():
        upload.job = enqueue("import-sheet", arguments, campaign=upload.campaign)
        upload.save(update_fields=["choices", "job"])
    if len(upload.data) <= QUICK_BYTES:
        run(upload.job.id)


@task("import-sheet")
def import_sheet(job: Job) -> Any:
    upload = Upload.objects.filter(id=job.arguments["upload"]).first()
    if upload is None:
        raise Invalid("The sheet was discarded.")
    author, author_name = job.arguments["author"]
    file = File(upload.name, bytes(upload.data), token=upload.id.hex)
    work = importer_for(file)(
        upload.campaign,
        Actor(author, author_name, is_gm=True),
        file,
        msgspec.convert(job.arguments["choices"], Choices),
        job.report,
    )
    preview = work.commit() if job.arguments["commit"] else work.preview()
    if preview.batch:
        Upload.objects.filter(id=upload.id).update(imported=True, data=b"")
    return msgspec.to_builtins(preview)


@task("forget-sheets", every=timedelta(days=1))
def forget_sheets(job: Job) -> None:
    for upload in Upload.objects.filter(imported=False, created_at__lt=timezone.now() - KEEP_UNFINISHED).defer("data"):
        upload.discard()
