"""Exports and restores that are too long to keep a request waiting."""

from django.db import transaction

from campaign.exchange.archive.reader import Archive
from campaign.exchange.exports.export import Export
from campaign.exchange.files import whole_or_not_at_all
from campaign.jobs.models import Job
from campaign.jobs.queue import task
from campaign.rules.refusals import Invalid, Refusal
from campaign.viewer import Viewer
from tracker.accounts.models import Member, User
from tracker.accounts.seats import seat_gm

FILE = "file"


def standing_of(member: Member) -> str:
    """An export is for one member as they were when they asked: a GM who is made a player may no longer fetch it."""
    return " ".join([str(member.pk), member.role, *sorted(member.characters)])


@task("export")
def write_export(job: Job) -> dict[str, str]:
    member = Member.objects.filter(pk=job.arguments["member"]).first()
    if member is None or standing_of(member) != job.arguments["standing"]:
        raise Invalid("Your place at the table has changed since you asked for this.")
    export = Export(Viewer.of(member.campaign, member.actor), **job.arguments["wanted"])
    job.report(0, 0, f"Writing {export.file_name}")
    with whole_or_not_at_all(job.folder / FILE) as out:
        export.write(out)
    return {"file_name": export.file_name, "content_type": export.content_type}


@task("restore")
def restore_archive(job: Job) -> None:
    upload = job.folder / FILE
    try:
        if job.campaign is None:
            with upload.open("rb") as file:
                _restore(job, Archive(file))
    except Refusal:
        upload.unlink()
        raise
    upload.unlink(missing_ok=True)


def _restore(job: Job, archive: Archive) -> None:
    job.report(0, 0, f"Replaying {archive.manifest.entries:,} entries")
    # The job learns of its campaign in the same transaction, so that being killed afterwards cannot make a second.
    with transaction.atomic():
        campaign = archive.restore(job.arguments["name"] or None)
        seat_gm(campaign, User.objects.get(pk=job.arguments["user"]))
        job.change(campaign=campaign)
