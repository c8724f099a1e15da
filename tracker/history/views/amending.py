"""The corrections that bring an action, through that action's own form: amending and inserting."""

from typing import Any, Literal

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from campaign import ledger
from campaign.journal import JournalItem
from campaign.rules.fields import fields_of
from campaign.rules.refusals import Invalid, Refusal
from campaign.viewer import Viewer
from tracker.history import drafts
from tracker.history.addresses import told_or_404
from tracker.history.review import Correction, ReasonForm, Review, confirmed, move_on, review_of
from tracker.history.views.striking import page_with_a_form
from tracker.play.action_form import ActionForm, Request, new_entry_id
from tracker.play.forms import form_for
from tracker.play.recording import needs_of
from tracker.web.access import CampaignRequest, gm_view

Kind = Literal["amend", "insert"]


@gm_view
@page_with_a_form
def amend(request: CampaignRequest, entry: str) -> HttpResponse:
    item, sent = told_or_404(request.viewer, entry), drafts.sent(request)
    if item.retracted and not sent:
        messages.info(request, "That entry is struck out. Restore it first to change it.")
        return redirect("entry", request.campaign.slug, entry)
    if not (action := request.GET.get("action", item.action)):
        return _choose(request, "amend", item)
    form = _form(request, item, action, sent, _as_played(item) if action == item.action else {"note": item.note})
    form.initial["gm_only"], form.fields["gm_only"].disabled = item.gm_only, True
    form.fields["gm_only"].help_text = "To change this, reveal or hide the entry in the journal."
    return _ask(request, "amend", item, form, sent)


@gm_view
@page_with_a_form
def insert(request: CampaignRequest, entry: str) -> HttpResponse:
    item, sent = told_or_404(request.viewer, entry), drafts.sent(request)
    if not (action := request.GET.get("action")):
        return _choose(request, "insert", item)
    return _ask(request, "insert", item, _form(request, item, action, sent, {}), sent)


@gm_view
@require_POST
def decide_again(request: CampaignRequest, entry: str) -> HttpResponse:
    onward = _decide_again(request, entry)
    return HttpResponseClientRedirect(onward["Location"]) if request.htmx else onward


def _decide_again(request: CampaignRequest, entry: str) -> HttpResponse:
    item, entry_id = told_or_404(request.viewer, entry), request.POST.get("entry_id") or new_entry_id()

    if item.revision == entry_id:  # A second tap.
        return redirect("entry", request.campaign.slug, entry)

    def check(draft: ledger.Draft, receipt: ledger.Receipt) -> None:
        line = Viewer.of(draft.campaign, request.actor).journal.get(entry)
        if not line.dispute or line.revision != item.revision:
            raise Invalid("Someone has settled it meanwhile.")

    again = {"action": "amend", "id": entry_id, "entry": entry, "with": item.play.as_request(), "note": "Decided again"}
    try:
        receipt = ledger.record(request.campaign, request.actor, again, check=check)
    except Refusal as refusal:
        messages.error(request, f"That entry was not decided again. {refusal.message}")
        return redirect("amend" if item.dispute else "entry", request.campaign.slug, entry)
    if Viewer.of(request.campaign, request.actor).journal.get(entry).dispute:
        messages.info(request, "It stays disputed because of a GM-only entry. Keep it as played, or reveal that one.")
    return move_on(request, receipt, "amend", entry)


def _as_played(item: JournalItem) -> Request:
    """A stored action leaves its defaults out, and a form would fill those gaps with what is usual instead."""
    action: type = type(item.play.action)
    defaults = {field.name: field.default for field in fields_of(action) if field.choices}
    return defaults | item.play.as_request() | {"gm_only": item.gm_only}


def _choose(request: CampaignRequest, kind: Kind, item: JournalItem) -> HttpResponse:
    actions = [(name, rule.title, rule.action.__doc__) for name, rule in request.viewer.game.rule_named.items()]
    return render(request, "history/choose.html", {"kind": kind, "item": item, "actions": actions})


def _form(request: CampaignRequest, item: JournalItem, action: str, sent: QueryDict, start: Request) -> ActionForm:
    if action not in request.viewer.game.actions:
        raise Http404
    then = request.viewer.before(item.id).in_todays_names()
    # With JavaScript off, a form that refreshes has a button called "look" for the purpose.
    if sent and "look" not in sent:
        return form_for(then, action, sent, additions=False)
    return form_for(then, action, request=sent or start, additions=False)


def _ask(request: CampaignRequest, kind: Kind, item: JournalItem, form: ActionForm, sent: QueryDict) -> HttpResponse:
    reason = ReasonForm(sent or None)
    is_complete = form.is_valid() and reason.is_valid()
    answer: Review | ledger.Receipt | None
    if request.method == "POST":
        _reveal_what_was_asked(request)
        answer = confirmed(request, _correction(kind, item, form, reason), needs_of(form)) if is_complete else None
        if answer is None:
            return drafts.keep_and_show(request)
    else:
        answer = _review(request, _correction(kind, item, form, reason), form, sent) if is_complete else None
    if isinstance(answer, ledger.Receipt):
        return move_on(request, answer, kind, item.id if kind == "amend" else answer.id)
    # Read after the preview, so that no edit which the preview would replace can go unmentioned.
    now, opened_at = told_or_404(Viewer.of(request.campaign, request.actor), item.id), sent.get("revision")
    context: dict[str, Any] = {"kind": kind, "item": now, "form": form, "reason": reason, "review": answer}
    context |= {"revision": opened_at or item.revision, "has_sent": bool(sent)}
    if kind == "amend" and opened_at and opened_at != now.revision:
        context["rival"] = next((each for each in now.corrections() if each.id == now.revision), None)
    status = (409 if answer.outdated else 200) if answer else 422 if form.is_bound else 200
    return render(request, "history/amend.html", context, status=status)


def _correction(kind: Kind, item: JournalItem, form: ActionForm, reason: ReasonForm) -> Correction:
    correction = {"action": kind, "entry" if kind == "amend" else "before": item.id, "with": form.as_request()}
    return correction | reason.as_envelope() | {"id": form.entry_id}


def _review(
    request: CampaignRequest, correction: Correction, form: ActionForm, sent: QueryDict
) -> Review | ledger.Receipt | None:
    try:
        return review_of(request, correction, sent, needs_of(form))
    except Refusal as refusal:
        if refusal.field == "id":
            form.entry_id = new_entry_id()
            refusal = Invalid("This form has been used before. Preview it again to make a new correction.")
        form.refuse(refusal)
        return None


def _reveal_what_was_asked(request: CampaignRequest) -> None:
    """A preview cannot suppose a reveal, so that is recorded first, and by itself."""
    for hidden in request.viewer.journal.among(request.POST.getlist("reveal")):
        try:
            if hidden.gm_only:
                ledger.record(request.campaign, request.actor, {"action": "reveal", "entry": hidden.id})
        except Refusal as refusal:
            messages.error(request, f"Nothing was revealed. {refusal.message}")
