"""The corrections that bring no action of their own: striking out, restoring, and undoing another correction."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from campaign.exchange.imports.batches import successor_of
from campaign.ledger import Receipt
from campaign.rules.refusals import Refusal
from tracker.history import drafts
from tracker.history.addresses import told_or_404
from tracker.history.review import Correction, ReasonForm, confirmed, move_on, review_of
from tracker.play.action_form import new_entry_id
from tracker.web.access import CampaignRequest, gm_view

page_with_a_form = require_http_methods(["GET", "HEAD", "POST"])


@gm_view
@page_with_a_form
def retract(request: CampaignRequest, entry: str) -> HttpResponse:
    return _ask(request, entry, {"action": "retract", "entry": entry}, {"heading": "Strike out this entry"})


@gm_view
@page_with_a_form
def restore(request: CampaignRequest, entry: str) -> HttpResponse:
    return _ask(request, entry, {"action": "restore", "entry": entry}, {"heading": "Restore this entry"})


@gm_view
@page_with_a_form
def undo(request: CampaignRequest, entry: str, correction: str) -> HttpResponse:
    for corrected in told_or_404(request.viewer, entry).corrections():
        if corrected.id == correction:
            context = {"heading": "Undo this correction", "corrected": corrected}
            return _ask(request, entry, {"action": "undo", "entry": correction}, context)
    raise Http404


def _ask(request: CampaignRequest, entry: str, correction: Correction, context: dict[str, Any]) -> HttpResponse:
    item, sent = told_or_404(request.viewer, entry), drafts.sent(request)
    reason, entry_id = ReasonForm(sent or None), sent.get("entry_id") or new_entry_id()
    correction |= reason.as_envelope() | {"id": entry_id}
    if request.method == "POST":
        receipt = confirmed(request, correction) if reason.is_valid() else None
        return move_on(request, receipt, correction["action"], entry) if receipt else drafts.keep_and_show(request)
    context |= {"item": item, "reason": reason, "entry_id": entry_id, "has_sent": bool(sent)}
    if item.retracted and item.batch:
        context["imported_since"] = successor_of(request.campaign, item.batch)
    try:
        answer = review_of(request, correction, sent)
    except Refusal as refusal:
        return render(request, "history/strike.html", context | {"refusal": refusal}, status=422 if sent else 200)
    if isinstance(answer, Receipt):
        return move_on(request, answer, correction["action"], entry)
    status = 409 if answer.outdated else 422 if reason.errors else 200
    return render(request, "history/strike.html", context | {"review": answer}, status=status)
