"""One sheet: its preview, the GM's choices about it, and importing it."""

from uuid import UUID

import msgspec
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign.exchange.sheets.batches import is_taken_back
from campaign.exchange.sheets.preview import Preview
from campaign.exchange.sheets.vocabulary import Vocabulary
from tracker.imports.forms import ANSWERED, ConfirmForm, changed_choices, field_options
from tracker.imports.models import Upload
from tracker.imports.tasks import start
from tracker.web.access import CampaignRequest, gm_view
from tracker.web.errors import Gone


@gm_view
def preview(request: CampaignRequest, upload_id: UUID) -> HttpResponse:
    upload = _upload(request, upload_id)
    if upload.imported and upload.job is None:
        return redirect("import", request.campaign.slug)
    return _page(request, upload, ConfirmForm())


@gm_view
@require_POST
def choose(request: CampaignRequest, upload_id: UUID) -> HttpResponse:
    upload = _upload(request, upload_id)
    if upload.is_open:
        upload.choices = changed_choices(upload.choices, request.POST, _preview(upload) or Preview())
        start(upload, request.actor)
    return redirect(upload)


@gm_view
@require_POST
def confirm(request: CampaignRequest, upload_id: UUID) -> HttpResponse:
    upload = _upload(request, upload_id)
    shown = _preview(upload)
    if not upload.is_open:
        return redirect(upload)
    if shown is None or request.POST.get("shown") != str(upload.job_id):
        messages.warning(request, "The preview has changed since you opened it. Look it over again.")
        return redirect(upload)
    form = ConfirmForm(request.POST)
    if form.is_valid() and shown.objections.count and not form.overrule:
        form.add_error("accept", "Tick this to import the rows above, or correct them in your sheet.")
    if form.errors:
        return _page(request, upload, form)
    start(upload, request.actor, commit=True, overrule=form.overrule)
    return redirect(upload)


@gm_view
@require_POST
def discard(request: CampaignRequest, upload_id: UUID) -> HttpResponse:
    upload, campaign = _upload(request, upload_id), request.campaign
    if not upload.is_open:
        return redirect(upload)
    return redirect("import-campaign") if upload.discard() else redirect("import", campaign.slug)


def _upload(request: CampaignRequest, upload_id: UUID) -> Upload:
    if upload := request.campaign.sheet_uploads.select_related("job").defer("data").filter(id=upload_id).first():
        return upload
    raise Gone("That sheet was discarded, or sent again since. Your sheets are under More, then Import.")


def _preview(upload: Upload) -> Preview | None:
    return msgspec.convert(upload.job.result, Preview) if upload.job and upload.job.result else None


def _page(request: CampaignRequest, upload: Upload, form: ConfirmForm) -> HttpResponse:
    shown = _preview(upload)
    context = {
        "upload": upload,
        "job": upload.job,
        "preview": shown,
        "taken_back": shown and shown.batch and is_taken_back(request.campaign, shown.batch),
        "form": form,
        "answered": [name for name in ANSWERED if upload.choices.get(name)],
        "merges": list(upload.choices.get("merges", {}).items()),
        "fields": field_options(
            Vocabulary(request.viewer.game, request.viewer.state), shown.usable_fields if shown else ()
        ),
    }
    return render(request, "imports/sheet.html", context, status=422 if form.errors else 200)
