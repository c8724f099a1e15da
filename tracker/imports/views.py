"""Sending a file, its preview and the GM's choices about it, importing it, and taking it back."""

import csv
from typing import Any
from uuid import UUID

import msgspec
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign import ledger
from campaign.campaigns import create_campaign
from campaign.exchange.imports.batches import imports_of, is_taken_back
from campaign.exchange.imports.preview import Preview
from campaign.exchange.sheets.vocabulary import Vocabulary, hints_for
from campaign.ledger.previews import Outdated
from campaign.rules.game import all_games, get_game
from campaign.rules.refusals import Invalid, Refusal
from tracker.accounts.seats import seat_gm
from tracker.imports.forms import (
    ANSWERED,
    CampaignFromSheetForm,
    ConfirmForm,
    SheetForm,
    changed_choices,
    field_options,
)
from tracker.imports.models import Upload
from tracker.imports.tasks import start
from tracker.web.access import CampaignRequest, UserRequest, gm_view, host_view, user_view
from tracker.web.errors import Gone

EXAMPLE_ROWS_SHOWN = 5


@gm_view
def imports(request: CampaignRequest) -> HttpResponse:
    form = SheetForm(request.POST, request.FILES) if request.method == "POST" else SheetForm()
    if form.is_valid():
        upload = Upload.receive(request.campaign, form.cleaned_data["sheet_name"], form.cleaned_data["data"])
        start(upload, request.actor)
        return redirect(upload)
    hints = hints_for(get_game(request.campaign.game))
    context = {
        "form": form,
        "advice": hints.advice,
        "example": list(csv.reader(hints.example.splitlines()[: EXAMPLE_ROWS_SHOWN + 1])),
        "waiting": request.campaign.sheet_uploads.filter(imported=False).defer("data").order_by("-created_at"),
        "imports": imports_of(request.campaign)[::-1],
    }
    return render(request, "imports/imports.html", context, status=422 if form.errors else 200)


@gm_view
def take_back(request: CampaignRequest) -> HttpResponse:
    """Shows what it would do, and does just that once it is confirmed."""
    campaign, sent = request.campaign, request.POST or request.GET
    chosen = next((each for each in imports_of(campaign) if each.batch == sent.get("batch")), None)
    if chosen is None:
        messages.warning(request, "There is no such import. Choose one of these.")
        return redirect("import", campaign.slug)
    retraction = {"action": "retract", "batch": chosen.batch, "note": "The import was taken back."}
    context: dict[str, Any] = {"import": chosen}
    try:
        if token := request.POST.get("confirm"):
            ledger.confirm(campaign, request.actor, retraction, token)
        else:
            context["review"] = ledger.preview(campaign, request.actor, retraction)
    except Outdated as outdated:
        context |= {"review": outdated.preview, "outdated": True}
    except Refusal as refusal:
        context["refusal"] = refusal.message
    if is_taken_back(campaign, chosen.batch):  # A second tap, or another GM's, also has what it asked for.
        messages.success(request, "The import is taken back. Its rows can be imported again.")
        return redirect("import", campaign.slug)
    return render(request, "imports/take_back.html", context, status=409 if request.method == "POST" else 200)


@host_view
def new_campaign(request: UserRequest) -> HttpResponse:
    form = CampaignFromSheetForm(request.POST, request.FILES) if request.method == "POST" else CampaignFromSheetForm()
    if form.is_valid():
        sent = form.cleaned_data
        try:
            with transaction.atomic():
                _discard_earlier_tries(request, sent["name"])
                campaign = create_campaign(sent["name"], sent["game"])
                seat = seat_gm(campaign, request.user)
                upload = campaign.sheet_uploads.create(name=sent["sheet_name"], data=sent["data"], began_campaign=True)
        except Invalid as refusal:
            form.add_error("name", refusal.message)
        else:
            start(upload, seat.actor)
            return redirect(upload)
    context = {"form": form, "games": [game for game in all_games() if hints_for(game).example]}
    return render(request, "imports/new_campaign.html", context, status=422 if form.errors else 200)


@user_view
def example(request: UserRequest, game: str) -> HttpResponse:
    text = next((hints_for(each).example for each in all_games() if each.key == game), "")
    if not text:
        raise Http404
    headers = {"Content-Disposition": f'attachment; filename="{game}-example.csv"'}
    # Without the byte-order mark Excel reads UTF-8 as the system's own encoding.
    return HttpResponse(text.encode("utf-8-sig"), content_type="text/csv; charset=utf-8", headers=headers)


def _discard_earlier_tries(request: UserRequest, name: str) -> None:
    """Whoever goes back from a preview and sends a mended sheet means one campaign, not two."""
    theirs = Upload.objects.filter(campaign__members__user=request.user, campaign__name=name, began_campaign=True)
    for upload in theirs.defer("data"):
        if upload.is_open and upload.is_all_its_campaign_has:
            upload.discard()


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
    sent = set(request.POST.getlist("folders"))
    ticked = [folder.path for number, folder in enumerate(shown.folders) if str(number) in sent]
    start(upload, request.actor, commit=True, overrule=form.overrule, folders=ticked)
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
