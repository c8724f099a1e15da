"""The one view that records, and what it then says. Every form and button posts here, with JavaScript or without."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count, takewhile
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from campaign.items import JournalItem
from campaign.ledger import record, record_together, unit_of_work
from campaign.ledger.reveals import reveal_but_for_its_note
from campaign.rules import limits
from campaign.rules.actions import CORRECTIONS
from campaign.rules.fields import fields_of
from campaign.rules.parsing import Envelope
from campaign.rules.refusals import UNSTORABLE, Invalid, Refusal
from campaign.viewer import Viewer
from tracker.play.action_form import MOST_OWN_TAPS, ActionForm, Changed, Request, new_entry_id
from tracker.play.forms import form_for
from tracker.play.inputs import LinkLabels, is_yes
from tracker.play.rights import ONE_TAP_CORRECTIONS, may_record
from tracker.web.access import CampaignRequest, member_view
from tracker.web.errors import invalid_as_404

LONGEST_ADDRESS = 2000


@member_view
@require_http_methods(["GET", "HEAD", "POST"])
def act(request: CampaignRequest, action: str) -> HttpResponse:
    if request.headers.get("Wellworn-Author", request.actor.id) != request.actor.id:
        raise PermissionDenied("Someone else has signed in on this browser since. Sign in again to send it.")
    _check_offered(request, action)
    # With JavaScript off, a form that refreshes has a button called "look" for the purpose.
    if request.method != "POST" or "look" in request.POST:
        form = form_for(request.viewer, action, request=request.POST or request.GET)
        return render(request, "play/act.html", _context(request, form))
    form = form_for(request.viewer, action, request.POST)
    if form.rule and _arrived_before(request, form):
        return _recorded(request, describe(form))
    if not form.is_valid():
        return _turned_back(request, form, 422)
    if why := _why_needless(request, form):
        return _needless(request, why)
    try:
        record_form(form, request.POST.getlist("reveal"), _replaces(request))
    except Changed:
        return _turned_back(request, _afresh(request, form), 409)
    except Refusal as refusal:
        form = _afresh(request, form)
        form.refuse(refusal)
        if refusal.field == "id":
            form.entry_id = new_entry_id()
            form.add_error(None, "This form has been used before. Send it again to record it as a new entry.")
        return _turned_back(request, form, 422)
    return _recorded(request, describe(form))


@member_view
@require_safe
def refresh(request: CampaignRequest, action: str) -> HttpResponse:
    """A form's own fields again, for those that depend on others. `before` is the entry that a correction is for."""
    _check_offered(request, action)
    before = request.GET.get("before")
    with invalid_as_404():
        viewer = request.viewer.before(before).in_todays_names() if before else request.viewer
    form = form_for(viewer, action, request=request.GET, additions=not before)
    return render(request, "play/fields.html#following", {"form": form})


@member_view
@require_POST
def reading(request: CampaignRequest, action: str) -> HttpResponse:
    """How a form's texts would read: to the players if that differs, and to their author as a `preview`."""
    _check_offered(request, action)
    viewer = request.viewer
    fields = (*fields_of(viewer.game.actions.get(action, Envelope)), *fields_of(Envelope))
    names = [*(field.name for field in fields if field.is_text), "why"]
    texts = {name: UNSTORABLE.sub("", request.POST.get(name, "")).replace("\r\n", "\n") for name in names}
    if any(len(text) > limits.TEXT for text in texts.values()):
        return HttpResponse(status=413)
    labels = LinkLabels(request.POST)
    texts = {name: labels.restored(text) for name, text in texts.items()}
    own = {name: viewer.as_its_author_reads(text) for name, text in texts.items() if text.strip()}
    theirs = {} if is_yes(request.POST.get("gm_only")) else {name: viewer.as_players_read(texts[name]) for name in own}
    context = {
        "own": own.get(request.POST.get("preview", "")),
        "for_players": [each for name, each in theirs.items() if each.written != own[name].written],
    }
    return render(request, "play/reading.html#reading" if request.htmx else "play/reading.html", context)


def _arrived_before(request: CampaignRequest, form: ActionForm) -> bool:
    """The outbox resends what got no answer. If it did arrive, its own effects may now make it look like a mistake."""
    if "Wellworn-Resent" not in request.headers or not form.entry_id.isalnum():
        return False
    return bool(request.viewer.written_among([form.entry_id]))


def _why_needless(request: CampaignRequest, form: ActionForm) -> str:
    why = form.needless() if "if_needed" in request.POST and not form.outdated else ""
    # It may look so only because of its own earlier sending, which it is about to take back.
    return "" if why and correction_among(request.viewer, _replaces(request)) else why


def _check_offered(request: CampaignRequest, action: str) -> None:
    if action not in (*request.viewer.game.actions, *ONE_TAP_CORRECTIONS):
        raise Http404
    if not may_record(request.viewer, action):
        needs_character = request.actor.may_record and not request.actor.characters
        raise PermissionDenied(
            "Only the GM can record that" + (", or a player with a character." if needs_character else ".")
        )


def _afresh(request: CampaignRequest, form: ActionForm) -> ActionForm:
    # The campaign's head may have moved in a transaction that was then rolled back.
    request.campaign.refresh_from_db()
    return as_things_stand(form)


def _context(request: CampaignRequest, form: ActionForm) -> dict[str, Any]:
    # If the earlier sending can no longer be taken back, the form says so once, and can then be sent without that.
    replaces = [] if form.non_field_errors() else _replaces(request)
    return {"form": form, "next": _next(request), "reveals": request.POST.getlist("reveal"), "replaces": replaces}


def _replaces(request: CampaignRequest) -> list[str]:
    return request.POST.getlist("replaces")[-MOST_OWN_TAPS:]


def _turned_back(request: CampaignRequest, form: ActionForm, status: int) -> HttpResponse:
    context = _context(request, form)
    if request.htmx.target != "outcome":
        return render(request, "play/act.html#form" if request.htmx else "play/act.html", context, status=status)
    # The sheet asks only for what is wrong, and carries the rest along.
    asked = {"csrfmiddlewaretoken", "entry_id", "shown", "seen", *(["overrule"] if form.objections else [])}
    asked |= set() if context["replaces"] else {"replaces"}
    asked |= {name for field in form.faulty_fields for name in (field.name, f"{field.name}_typed")}
    context["kept"] = [(name, value) for name, values in request.POST.lists() if name not in asked for value in values]
    form.auto_id = "outcome_%s"
    return render(request, "play/turned_back.html", context, status=status)


def _recorded(request: CampaignRequest, query: dict[str, str]) -> HttpResponse:
    if request.htmx.target == "outcome":
        viewer = Viewer.of(request.campaign, request.actor)
        context = {"outcome": outcome_of(viewer, query), "viewer": viewer, "next": _next(request)}
        return trigger_client_event(render(request, "play/outcome.html#told", context), "recorded")
    page = urlsplit(_next(request))
    kept = [(name, value) for name, value in parse_qsl(page.query) if name not in PARAMETERS]
    address = page._replace(query=urlencode([*kept, *query.items()])).geturl()
    return HttpResponseClientRedirect(address) if request.htmx else HttpResponseRedirect(address, status=303)


def _needless(request: CampaignRequest, why: str) -> HttpResponse:
    if request.htmx.target == "outcome":
        return trigger_client_event(render(request, "play/needless.html", {"why": why}), "recorded")
    messages.info(request, why)
    return HttpResponseRedirect(_next(request), status=303)


def _next(request: CampaignRequest) -> str:
    dashboard = reverse("dashboard", args=[request.campaign.slug])
    asked = request.POST.get("next") or request.GET.get("next", "")
    inside = asked.startswith(dashboard) and asked.isprintable() and len(asked) <= LONGEST_ADDRESS
    return asked if inside and url_has_allowed_host_and_scheme(asked, None) else dashboard


MENDED = "m"
"""The outbox adds this to an entry's id each time that a form is mended while its last sending has no answer."""
MOST_MENDINGS = 50


def record_form(form: ActionForm, reveals: Sequence[str] = (), replaces: Sequence[str] = ()) -> None:
    """Record its action, after the reveals and whatever else it needs: all of them or none.

    It `replaces` what the same form sent before and got no answer to, which is taken back if it did arrive.
    """
    campaign, actor = form.viewer.campaign, form.viewer.actor
    action = form.as_request() | {"id": form.entry_id}
    if action["action"] in CORRECTIONS and not (reveals or replaces):
        # A correction may take long, and the ledger knows how to keep that outside the lock.
        def check(*_: object) -> None:
            _refuse_if_superseded(form)
            form.check_again()

        record(campaign, actor, action, check=check)
        if action["action"] == "undo" and "entry" in action:
            _hide_again(form.viewer, action["entry"])
        return
    with unit_of_work(campaign):
        present = as_things_stand(form)
        _refuse_if_superseded(present)
        changed = present.outdated
        for number, sent in enumerate(form.viewer.journal.among(list(replaces))):
            if not sent.retracted:
                record(campaign, actor, {"action": "undo", "entry": sent.id, "id": f"{form.entry_id}-undo-{number}"})
        if correction := correction_among(form.viewer, replaces):
            record(campaign, actor, {"action": "undo", "entry": correction, "id": f"{form.entry_id}-undo"})
            # An amendment adds to the entry as it stands, which was with the first sending's words and minutes.
            if (present := as_things_stand(form)).is_valid():
                action = present.as_request() | {"id": form.entry_id}
        # In story order, since the entry that brings someone in may itself name a hidden place.
        for number, item in enumerate(form.viewer.journal.among(list(reveals))):
            reveal_but_for_its_note(campaign, actor, item, _reveal_id(form.entry_id, number))
        *_, receipt = record_together(campaign, actor, [*needs_of(form), action])
        # Only now is it known to be no retry, whose own first sending would be the change.
        if changed and not receipt.repeated:
            raise Changed


def correction_among(viewer: Viewer, sendings: Sequence[str]) -> str | None:
    """The last of a form's sendings to have arrived, which took the others back, if it was a correction."""
    arrived = viewer.written_among(sendings)
    return arrived[-1] if arrived and not viewer.journal.among(arrived[-1:]) else None


def _refuse_if_superseded(form: ActionForm) -> None:
    """It may have been so long on its way that a mended version got here first."""
    if form.data.get("seen") in (None, "", form.viewer.version):
        return
    if form.viewer.written_among([form.entry_id + MENDED * n for n in range(1, MOST_MENDINGS + 1)]):
        raise Invalid("This was mended and sent again, and that is what has been recorded.")


def needs_of(form: ActionForm) -> list[Request]:
    """Its prerequisites, with ids that are the same each time that it is sent."""
    secrecy = {"gm_only": True} if form.cleaned_data["gm_only"] else {}
    return [secrecy | each | {"id": prerequisite_id(form.entry_id, n)} for n, each in enumerate(form.prerequisites())]


def prerequisite_id(entry: str, number: int) -> str:
    return f"{entry}-{number}"


def _reveal_id(entry: str, number: int) -> str:
    return f"{entry}-reveal-{number}"


def _hide_again(viewer: Viewer, entry: str) -> None:
    """Take back what was revealed so that it could be recorded, unless other play has named that since."""
    ids = (_reveal_id(entry, number) for number in count())
    for reveal in reversed([*takewhile(lambda each: viewer.written_among([each]), ids)]):
        with suppress(Invalid):
            record(viewer.campaign, viewer.actor, {"action": "undo", "entry": reveal, "id": f"{reveal}-undo"})


def as_things_stand(form: ActionForm) -> ActionForm:
    """The same posted form, on the present state."""
    return form.sent_to(Viewer.of(form.viewer.campaign, form.viewer.actor))


CORRECTED = {
    "undo": "Taken back",
    "reveal": "Revealed to the players",
    "hide": "Hidden from the players",
    "keep": "Kept as played",
    "restore": "Restored",
    "retract": "Struck out",
    "amend": "Corrected",
    "insert": "Put in",
}
PARAMETERS = ("did", "as", "of")


class Outcome(NamedTuple):
    entry: str
    told: JournalItem | None
    may_undo: bool
    correction: str = ""
    left: JournalItem | None = None
    """What was recorded along with an entry that is now struck out, such as a trip's new place, and still stands."""


def describe(form: ActionForm) -> dict[str, str]:
    """The query that makes the next page show the outcome, so that a reload repeats nothing but the words."""
    if form.is_valid() and (request := form.as_request())["action"] in CORRECTED:
        return {"did": form.entry_id, "as": request["action"], "of": request.get("entry", "")}
    return {"did": form.entry_id}


def outcome_of(viewer: Viewer, query: Mapping[str, Any]) -> Outcome | None:
    if not (entry := query.get("did")):
        return None
    may_undo = query.get("as") != "undo" and (viewer.is_gm or viewer.undoable == entry)
    if correction := CORRECTED.get(query.get("as", "")):
        item = _item(viewer, query.get("of", ""))
        left = _item(viewer, prerequisite_id(item.id, 0)) if item and item.retracted else None
        return Outcome(entry, item, may_undo, correction, left if left and not left.retracted else None)
    item = _item(viewer, entry)
    return Outcome(entry, item, may_undo) if item and not item.retracted else None


def _item(viewer: Viewer, entry: str) -> JournalItem | None:
    return next(iter(viewer.journal.among([entry])), None)
