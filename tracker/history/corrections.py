"""The pages that correct the story. Every correction is previewed first, and only what was previewed is confirmed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from campaign import ledger
from campaign.exchange.imports.batches import successor_of
from campaign.items import JournalItem
from campaign.ledger import Receipt
from campaign.ledger.previews import Preview
from campaign.ledger.reveals import reveal_but_for_its_note
from campaign.rules import limits
from campaign.rules.fields import fields_of
from campaign.rules.play import Namer
from campaign.rules.refusals import Invalid, Refusal
from campaign.rules.text import Reader, Reading
from campaign.viewer import Viewer
from tracker.history.addresses import item_or_404
from tracker.play.action_form import ActionForm, Request, new_entry_id
from tracker.play.forms import form_for
from tracker.play.recording import needs_of
from tracker.web.access import CampaignRequest, gm_view

DRAFTS, MOST_KEPT = "corrections", 5
GONE = "That preview has been confirmed, or is too old. This is the entry as it now stands."

Correction = dict[str, Any]

Kind = Literal["amend", "insert"]

page_with_a_form = require_http_methods(["GET", "HEAD", "POST"])


class ReasonForm(forms.Form):
    why = forms.CharField(
        required=False,
        max_length=limits.TEXT,
        label="Why? (optional)",
        help_text="Whoever can see the entry can read this.",
    )

    def as_envelope(self) -> Correction:
        return {"note": self.cleaned_data["why"]} if self.is_valid() and self.cleaned_data["why"] else {}


@dataclass(frozen=True)
class Review:
    """A preview, in the words of its page."""

    viewer: Viewer
    preview: Preview
    outdated: bool = False
    """Something else had been previewed and confirmed, and was not recorded."""

    @property
    def text(self) -> str:
        """How the entry would read, if the correction brings an action."""
        if (play := self.preview.receipt.play) is None:
            return ""
        state = self.viewer.state

        def name(subject: str) -> str:
            return str(
                state.name(subject) if state.has(subject) and subject != play.introduced else play.names[subject]
            )

        told = play.reworded(Reader(state, privy=True, gone=play.links or {}).written)
        return self.viewer.game.rule_for(play.action).narrate(told, Namer(name, self.viewer.gist, state.name_today))

    @property
    def reading(self) -> Reading:
        play = self.preview.receipt.play
        return Reader(self.viewer.state, privy=True).read(play.texts().get("text", "") if play else "")

    @property
    def is_note(self) -> bool:
        play = self.preview.receipt.play
        return play is not None and play.action.name_of() == "note"

    @property
    def disputes(self) -> list[tuple[JournalItem, str]]:
        words = {each.entry: each.words for each in self.preview.disputes}
        return [(item, words[item.id]) for item in self.viewer.journal.among(list(words))]


@gm_view
@page_with_a_form
def retract(request: CampaignRequest, entry: str) -> HttpResponse:
    return _ask_reason(request, entry, {"action": "retract", "entry": entry}, {"heading": "Strike out this entry"})


@gm_view
@page_with_a_form
def restore(request: CampaignRequest, entry: str) -> HttpResponse:
    return _ask_reason(request, entry, {"action": "restore", "entry": entry}, {"heading": "Restore this entry"})


@gm_view
@page_with_a_form
def undo(request: CampaignRequest, entry: str, correction: str) -> HttpResponse:
    for corrected in item_or_404(request.viewer, entry).corrections():
        if corrected.id == correction:
            context = {"heading": "Undo this correction", "corrected": corrected}
            return _ask_reason(request, entry, {"action": "undo", "entry": correction}, context)
    raise Http404


def _ask_reason(request: CampaignRequest, entry: str, correction: Correction, context: dict[str, Any]) -> HttpResponse:
    item, sent = item_or_404(request.viewer, entry), _form_as_sent(request)
    reason, entry_id = ReasonForm(sent or None), sent.get("entry_id") or new_entry_id()
    correction |= reason.as_envelope() | {"id": entry_id}
    if request.method == "POST":
        receipt = _confirmed(request, correction) if reason.is_valid() else None
        return _move_on(request, receipt, correction["action"], entry) if receipt else _keep_draft_and_show(request)
    context |= {"item": item, "reason": reason, "entry_id": entry_id, "has_sent": bool(sent)}
    if item.retracted and item.batch:
        context["imported_since"] = successor_of(request.campaign, item.batch)
    try:
        answer = _review_of(request, correction, sent)
    except Refusal as refusal:
        return render(request, "history/strike.html", context | {"refusal": refusal}, status=422 if sent else 200)
    if isinstance(answer, Receipt):
        return _move_on(request, answer, correction["action"], entry)
    status = 409 if answer.outdated else 422 if reason.errors else 200
    return render(request, "history/strike.html", context | {"review": answer}, status=status)


@gm_view
@page_with_a_form
def amend(request: CampaignRequest, entry: str) -> HttpResponse:
    item, sent = item_or_404(request.viewer, entry), _form_as_sent(request)
    if item.retracted and not sent:
        messages.info(request, "That entry is struck out. Restore it first to change it.")
        return redirect("entry", request.campaign.slug, entry)
    if not (action := request.GET.get("action", item.action)):
        return _choose(request, "amend", item)
    form = _form(request, item, action, sent, _as_played(item) if action == item.action else {"note": item.play.note})
    form.initial["gm_only"], form.fields["gm_only"].disabled = item.gm_only, True
    form.fields["gm_only"].help_text = "To change this, reveal or hide the entry in the journal."
    return _ask_action(request, "amend", item, form, sent)


@gm_view
@page_with_a_form
def insert(request: CampaignRequest, entry: str) -> HttpResponse:
    item, sent = item_or_404(request.viewer, entry), _form_as_sent(request)
    if not (action := request.GET.get("action")):
        return _choose(request, "insert", item)
    return _ask_action(request, "insert", item, _form(request, item, action, sent, {}), sent)


def _ask_action(
    request: CampaignRequest, kind: Kind, item: JournalItem, form: ActionForm, sent: QueryDict
) -> HttpResponse:
    reason = ReasonForm(sent or None)
    is_complete = form.is_valid() and reason.is_valid()
    answer: Review | Receipt | None
    if request.method == "POST":
        _reveal_what_was_asked(request)
        answer = _confirmed(request, _correction(kind, item, form, reason), needs_of(form)) if is_complete else None
        if answer is None:
            return _keep_draft_and_show(request)
    else:
        answer = _review(request, _correction(kind, item, form, reason), form, sent) if is_complete else None
    if isinstance(answer, Receipt):
        return _move_on(request, answer, kind, item.id if kind == "amend" else answer.id)
    # Read after the preview, so that no edit which the preview would replace can go unmentioned.
    now, opened_at = item_or_404(Viewer.of(request.campaign, request.actor), item.id), sent.get("revision")
    context: dict[str, Any] = {"kind": kind, "item": now, "form": form, "reason": reason, "review": answer}
    context |= {"revision": opened_at or item.revision, "has_sent": bool(sent)}
    if kind == "amend" and opened_at and opened_at != now.revision:
        context["rival"] = next((each for each in now.corrections() if each.id == now.revision), None)
    status = (409 if answer.outdated else 200) if answer else 422 if form.is_bound else 200
    return render(request, "history/amend.html", context, status=status)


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
    return form_for(then, action, request=sent or start, additions=False, names_then=item.names_then)


def _as_played(item: JournalItem) -> Request:
    """A stored action leaves its defaults out, and a form would fill those gaps with what is usual instead."""
    action: type = type(item.play.action)
    defaults = {field.name: field.default for field in fields_of(action) if field.choices}
    return defaults | item.play.as_request() | {"gm_only": item.gm_only}


def _correction(kind: Kind, item: JournalItem, form: ActionForm, reason: ReasonForm) -> Correction:
    correction = {"action": kind, "entry" if kind == "amend" else "before": item.id, "with": form.as_request()}
    return correction | reason.as_envelope() | {"id": form.entry_id}


def _review(
    request: CampaignRequest, correction: Correction, form: ActionForm, sent: QueryDict
) -> Review | Receipt | None:
    try:
        return _review_of(request, correction, sent, needs_of(form))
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
                with ledger.unit_of_work(request.campaign):
                    reveal_but_for_its_note(request.campaign, request.actor, hidden, new_entry_id())
        except Refusal as refusal:
            messages.error(request, f"Nothing was revealed. {refusal.message}")


@gm_view
@require_POST
def decide_again(request: CampaignRequest, entry: str) -> HttpResponse:
    onward = _decide_again(request, entry)
    return HttpResponseClientRedirect(onward["Location"]) if request.htmx else onward


def _decide_again(request: CampaignRequest, entry: str) -> HttpResponse:
    item, entry_id = item_or_404(request.viewer, entry), request.POST.get("entry_id") or new_entry_id()
    if item.revision == entry_id:  # A second tap.
        return redirect("entry", request.campaign.slug, entry)

    def check(draft: ledger.Draft, receipt: Receipt) -> None:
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
    return _move_on(request, receipt, "amend", entry)


def _review_of(
    request: CampaignRequest, correction: Correction, sent: QueryDict, first: Sequence[Correction] = ()
) -> Review | Receipt:
    """Its preview, or its receipt if it has been recorded already. Raises any refusal."""
    preview = ledger.preview(request.campaign, request.actor, correction, first=first)
    if preview.receipt.repeated:
        return preview.receipt
    outdated = sent.get("confirm", preview.token) != preview.token
    return Review(Viewer.of(request.campaign, request.actor), preview, outdated)


def _confirmed(request: CampaignRequest, correction: Correction, first: Sequence[Correction] = ()) -> Receipt | None:
    """Record it, if what was posted confirms its present preview. If not, a fresh preview will say why."""
    if token := request.POST.get("confirm"):
        with suppress(Refusal):
            return ledger.confirm(request.campaign, request.actor, correction, token, first=first)
    return None


def _move_on(request: CampaignRequest, receipt: Receipt, kind: str, entry: str) -> HttpResponse:
    """To the entries that it left disputed, or else to the one that it corrected. Either page offers an Undo."""
    _forget_draft(request)
    slug, outcome = request.campaign.slug, {"did": receipt.id, "as": kind, "of": entry}
    if receipt.result["disputed"]:
        address = f"{reverse('journal', args=[slug])}?{urlencode({'disputed': 1} | outcome)}"
    else:
        address = f"{reverse('entry', args=[slug, entry])}?{urlencode(outcome)}"
    return HttpResponseRedirect(address, status=303)


def _form_as_sent(request: CampaignRequest) -> QueryDict:
    """What is being posted, or else the draft that the address names. Drafts wait in the session until confirmed."""
    if request.method == "POST":
        return request.POST
    kept = request.session.get(DRAFTS, {}).get(_draft_address(request))
    if kept is None and "draft" in request.GET:
        messages.info(request, GONE)
    return QueryDict(kept)


def _keep_draft_and_show(request: CampaignRequest) -> HttpResponse:
    posted = request.POST.copy()
    for spent in ("csrfmiddlewaretoken", "reveal"):
        posted.pop(spent, None)
    address = _draft_address(request, draft=request.GET.get("draft") or new_entry_id())
    request.session[DRAFTS] = dict([*_other_drafts(request, address), (address, posted.urlencode())][-MOST_KEPT:])
    return HttpResponseRedirect(address, status=303)


def _forget_draft(request: CampaignRequest) -> None:
    request.session[DRAFTS] = dict(_other_drafts(request, _draft_address(request)))


def _draft_address(request: CampaignRequest, **added: object) -> str:
    """This page's, with nothing in it but what says which form and which draft."""
    query = {name: request.GET[name] for name in ("action", "draft") if name in request.GET}
    return f"{request.path}?{urlencode(query | added)}"


def _other_drafts(request: CampaignRequest, address: str) -> list[tuple[str, str]]:
    return [(each, draft) for each, draft in request.session.get(DRAFTS, {}).items() if each != address]
