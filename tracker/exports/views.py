"""The Export page and its files, and the page that brings an archive back as a new campaign."""

import shutil
from tempfile import TemporaryFile
from typing import IO, Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from campaign.campaigns import clean_name
from campaign.exchange.archive.reader import Archive
from campaign.exchange.recaps import titled_sessions
from campaign.jobs.models import Job
from campaign.jobs.queue import enqueue
from campaign.rules import limits
from campaign.rules.refusals import Forbidden, Refusal
from tracker.exports.tasks import FILE, export_for, standing_of
from tracker.play.inputs import is_yes
from tracker.web.access import CampaignRequest, UserRequest, audience_for, host_view, member_view
from tracker.web.errors import Gone

# Up to this many entries, the file is ready sooner than a page could say that it is on its way.
LONGEST_TO_WAIT_FOR = 2_000
NOT_KEPT = "That file is not kept any more. Ask for it again under More, then Export."


class ExportForm(forms.Form):
    format = forms.CharField(required=False, max_length=20)
    sheet = forms.CharField(required=False, max_length=40, empty_value=None)
    session = forms.IntegerField(required=False)
    secrets = forms.NullBooleanField(required=False, widget=forms.TextInput)


@member_view
@require_safe
def export_page(request: CampaignRequest) -> HttpResponse:
    return _export_page(request)


@member_view
@require_safe
def download_export(request: CampaignRequest) -> HttpResponseBase:
    form = ExportForm(request.GET)
    if not form.is_valid():
        return _export_page(
            request, 422, f"The link’s {next(iter(form.errors))} makes no sense. Choose from those below."
        )
    try:
        export = export_for(request.member, **form.cleaned_data)
        if request.viewer.sees_more_than(LONGEST_TO_WAIT_FOR):
            return redirect("export-job", request.campaign.slug, _start_job(request, form.cleaned_data).id)
        file = TemporaryFile()  # noqa: SIM115 (The response closes it.)
        export.write(file)
    except Refusal as refusal:
        return _export_page(request, 403 if isinstance(refusal, Forbidden) else 422, refusal.message)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=export.file_name, content_type=export.content_type)


@member_view
@require_safe
def export_job(request: CampaignRequest, job_id: UUID) -> HttpResponse:
    return render(request, "exports/job.html", {"job": _own_job(request, job_id)})


@member_view
@require_safe
def export_file(request: CampaignRequest, job_id: UUID) -> FileResponse:
    job = _own_job(request, job_id)
    # A backup holds the job, but not its file.
    if not (job.result and (job.folder / FILE).exists()):
        raise Gone(NOT_KEPT)
    name, content_type = job.result["file_name"], job.result["content_type"]
    return FileResponse((job.folder / FILE).open("rb"), as_attachment=True, filename=name, content_type=content_type)


def _export_page(request: CampaignRequest, status: int = 200, error: str = "") -> HttpResponse:
    viewer = request.viewer
    context = {
        "error": error,
        "audience": audience_for(request.member, secrets=is_yes(request.GET.get("secrets"))),
        "sessions": [*titled_sessions(viewer).values()][::-1],
        "sheets": {name: listing(viewer.game.state()).title for name, listing in viewer.game.listings.items()},
    }
    return render(request, "exports/export.html", context, status=status)


def _start_job(request: CampaignRequest, wanted: dict[str, Any]) -> Job:
    arguments = {"member": request.member.pk, "standing": standing_of(request.member), "wanted": wanted}
    earlier = request.campaign.jobs.filter(task="export", arguments__member=request.member.pk)
    for job in earlier:
        if job.arguments == arguments and not job.finished:
            return job
        if job.arguments["wanted"]["format"] == wanted["format"] and job.state != Job.State.RUNNING:
            # One of each format for each member, so that asking again and again cannot fill the disk.
            shutil.rmtree(job.folder, ignore_errors=True)
            job.delete()
    return enqueue("export", arguments, campaign=request.campaign)


def _own_job(request: CampaignRequest, job_id: UUID) -> Job:
    job = request.campaign.jobs.filter(id=job_id, task="export").first()
    if job is None or job.arguments["standing"] != standing_of(request.member):
        raise Gone(NOT_KEPT)
    return job


class RestoreForm(forms.Form):
    archive = forms.FileField(help_text="A file that ends in .wellworn, up to 100 MB.")
    name = forms.CharField(
        required=False,
        max_length=limits.NAME,
        help_text="Leave it empty to keep the old one. If you have a campaign of that name, “(restored)” is added.",
    )

    def clean_archive(self) -> IO[bytes]:
        upload: IO[bytes] = self.cleaned_data["archive"].file
        try:
            Archive(upload)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None
        upload.seek(0)
        return upload

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        try:
            return name and clean_name(name)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None


@host_view
def restore(request: UserRequest) -> HttpResponse:
    form = RestoreForm(request.POST, request.FILES) if request.method == "POST" else RestoreForm()
    if not form.is_valid():
        return render(request, "exports/restore.html", {"form": form}, status=422 if form.is_bound else 200)
    with transaction.atomic():
        job = enqueue("restore", {"user": request.user.pk, "name": form.cleaned_data["name"]})
        with (job.folder / FILE).open("wb") as copy:
            shutil.copyfileobj(form.cleaned_data["archive"], copy)
    return redirect("restore-job", job.id)


@host_view
def restore_job(request: UserRequest, job_id: UUID) -> HttpResponse:
    job = get_object_or_404(Job, id=job_id, task="restore", arguments__user=request.user.pk)
    if job.state != Job.State.DONE:
        return render(request, "exports/restoring.html", {"job": job})
    messages.success(request, "Restored, as a new campaign. Invite the players again from More, under Members.")
    dashboard = reverse("dashboard", args=[job.result["slug"]])
    return HttpResponseClientRedirect(dashboard) if request.htmx else redirect(dashboard)
