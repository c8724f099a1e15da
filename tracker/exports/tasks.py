"""Exports and restores that are too long to keep a request waiting."""

from campaign.exchange.archive.reader import Archive, finish_restoring
from campaign.exchange.exports.export import Export
from campaign.exchange.files import whole_or_not_at_all
from campaign.jobs.models import Job
from campaign.jobs.queue import task
from campaign.models import Campaign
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
def restore_archive(job: Job) -> dict[str, object]:
    upload = job.folder / FILE
    try:
        # An attempt that was killed may already have made the campaign.
        if campaign := job.result and Campaign.objects.filter(pk=job.result["id"]).first():
            finish_restoring(campaign)
        else:
            with upload.open("rb") as file:
                campaign = _restore(job, Archive(file))
    except Refusal:
        upload.unlink(missing_ok=True)
        raise
    upload.unlink(missing_ok=True)
    return _made(campaign)


def _restore(job: Job, archive: Archive) -> Campaign:
    def claim(campaign: Campaign) -> None:
        seat_gm(campaign, User.objects.get(pk=job.arguments["user"]))
        job.change(result=_made(campaign))

    job.report(0, 0, f"Replaying {archive.manifest.entries:,} entries")
    return archive.restore(job.arguments["name"] or None, claim)


def _made(campaign: Campaign) -> dict[str, object]:
    return {"id": campaign.pk, "slug": campaign.slug}
