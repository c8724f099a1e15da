"""Exports and restores that are too long to keep a request waiting."""

from itertools import chain, count
from typing import Any

from campaign.exchange.archive.reader import Archive, finish_restoring
from campaign.exchange.exports.export import Export, needs_secrets
from campaign.exchange.files import whole_or_not_at_all
from campaign.jobs.models import Job
from campaign.jobs.queue import task
from campaign.models import Campaign
from campaign.rules import limits
from campaign.rules.names import fold
from campaign.rules.refusals import Invalid, Refusal
from tracker.accounts.models import Member, User
from tracker.accounts.seats import seat_gm
from tracker.web.access import audience_for

FILE = "file"


def standing_of(member: Member) -> str:
    """An export is for one member as they were when they asked: a GM who is made a player may no longer fetch it."""
    return " ".join([str(member.pk), member.role, *sorted(member.characters)])


def export_for(member: Member, *, secrets: bool | None = None, **wanted: Any) -> Export:
    """A link that names no audience gets the players' copy, if there can be one."""
    if secrets is None and needs_secrets(wanted["format"], wanted["sheet"]):
        return Export(audience_for(member, secrets=True).viewer, **wanted)
    audience = audience_for(member, secrets=bool(secrets))
    return Export(audience.viewer, **wanted, copy=audience.title, tag=audience.tag)


@task("export")
def write_export(job: Job) -> dict[str, str]:
    member = Member.objects.filter(pk=job.arguments["member"]).first()
    if member is None or standing_of(member) != job.arguments["standing"]:
        raise Invalid("Your place at the table has changed since you asked for this.")
    export = export_for(member, **job.arguments["wanted"])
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
    user = User.objects.get(pk=job.arguments["user"])

    def claim(campaign: Campaign) -> None:
        seat_gm(campaign, user)
        job.change(result=_made(campaign))

    job.report(0, 0, f"Replaying {archive.manifest.entries:,} entries")
    return archive.restore(job.arguments["name"] or _unlike_their_others(archive.manifest.name, user), claim)


def _unlike_their_others(name: str, user: User) -> str:
    """Two campaigns of one name could not be told apart in this person's list."""
    taken = set(map(fold, user.seats.values_list("campaign__name", flat=True)))
    endings = chain(("", " (restored)"), (f" (restored {number})" for number in count(2)))
    names = (name[: limits.NAME - len(ending)] + ending for ending in endings)
    return next(each for each in names if fold(each) not in taken)


def _made(campaign: Campaign) -> dict[str, object]:
    return {"id": campaign.pk, "slug": campaign.slug}
