"""The one view that records. Every form and every one-tap button posts here, with JavaScript or without."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from campaign.rules.refusals import Invalid, Refusal
from campaign.viewer import Viewer
from tracker.play import outcome
from tracker.play.action_form import ActionForm, new_entry_id
from tracker.play.forms import form_for
from tracker.play.premises import MOST_OWN_TAPS
from tracker.play.recording import Changed, as_things_stand, correction_among, record_form
from tracker.play.rights import ONE_TAP_CORRECTIONS, may_record
from tracker.web.access import CampaignRequest, member_view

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
        return _recorded(request, outcome.describe(form))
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
    return _recorded(request, outcome.describe(form))


@member_view
@require_safe
def refresh(request: CampaignRequest, action: str) -> HttpResponse:
    """A form's own fields again, for those that depend on others. `before` is the entry that a correction is for."""
    _check_offered(request, action)
    before = request.GET.get("before")
    try:
        viewer = request.viewer.before(before).in_todays_names() if before else request.viewer
    except Invalid:
        raise Http404 from None
    form = form_for(viewer, action, request=request.GET, additions=not before)
    return render(request, "play/fields.html#following", {"form": form})


def _arrived_before(request: CampaignRequest, form: ActionForm) -> bool:
    """The outbox resends what got no answer. If it did arrive, its own effects may now make it look like a mistake."""
    if "Wellworn-Resent" not in request.headers or not form.entry_id.isalnum():
        return False
    return request.viewer.has_written(form.entry_id)


def _why_needless(request: CampaignRequest, form: ActionForm) -> str:
    why = form.needless() if "if_needed" in request.POST and not form.change else ""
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
        context = {"outcome": outcome.outcome_of(viewer, query), "viewer": viewer, "next": _next(request)}
        return trigger_client_event(render(request, "play/outcome.html#told", context), "recorded")
    page = urlsplit(_next(request))
    kept = [(name, value) for name, value in parse_qsl(page.query) if name not in outcome.PARAMETERS]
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
