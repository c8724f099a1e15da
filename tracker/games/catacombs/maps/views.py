"""The map, now or in the past, and uploading, sharing, lining up, removing and serving its picture."""

import msgspec
from django import forms
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.utils.html import json_script
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from campaign.jobs.models import Job
from campaign.rules.catacombs.state import Catacombs
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.games.catacombs.maps import imaging, pictures, tasks
from tracker.games.catacombs.maps.drawing import sheet_of
from tracker.games.catacombs.maps.forms import LineUpForm, PinForm, ScaleForm, UploadForm
from tracker.games.catacombs.maps.models import SHEET_WIDTH, Picture
from tracker.games.catacombs.maps.pictures import picture_for
from tracker.games.catacombs.whereabouts import tokens_of
from tracker.games.seam import Context, only_in
from tracker.play.inputs import Subject
from tracker.play.rights import offers
from tracker.web.access import CampaignRequest, gm_view, member_view

EVERYONE = "everyone"


@member_view
@only_in("catacombs")
@require_safe
def map_page(request: CampaignRequest) -> HttpResponse:
    return _show(request)


def _show(request: CampaignRequest, line_up: LineUpForm | None = None) -> HttpResponse:
    """`line_up` is a form that has been turned back."""
    viewer, session = _moment(request)
    tokens, picture = tokens_of(viewer), picture_for(viewer)
    own = (who for who in tokens if who in viewer.actor.characters and not viewer.is_gm)
    walker = tokens.get(request.GET.get("wear") or next(own, EVERYONE))
    sheet = sheet_of(viewer, picture, walker.id if walker else None)
    context = {
        "sheet": sheet,
        "sheet_json": json_script(msgspec.to_builtins(sheet)),
        "picture": picture,
        "tokens": list(tokens.values()),
        "walker": walker,
        "is_past": viewer.is_past,
        "session": session,
        "can": offers(viewer, read_only=viewer.is_past),
        "ends": _ends(viewer),
    }
    if viewer.is_gm and not viewer.is_past:
        context |= _tools(request, picture, line_up)
    return render(request, "maps/map.html", context, status=422 if line_up else 200)


def _moment(request: CampaignRequest) -> tuple[Viewer, int]:
    now, entry, session = request.viewer, request.GET.get("entry"), request.GET.get("session")
    try:
        if session is not None and 0 <= int(session) <= now.state.session:
            return now.at_session(int(session)).in_todays_names(), int(session)
        if session is None:
            viewer = now if entry is None else now.after(entry).in_todays_names()
            return viewer, viewer.state.session
    except (Invalid, ValueError):
        pass
    raise Http404


def _ends(viewer: Viewer) -> forms.Form:
    """A GM's page lists the places already, in the form for a pin."""
    form = forms.Form(auto_id="trip-%s", use_required_attribute=False)
    start, end = (Subject(viewer.state, viewer.state_as(Catacombs).places) for _ in range(2))
    end.borrow_names_from("place" if viewer.is_gm else "from")
    if viewer.is_gm:
        start.borrow_names_from("place")
    form.fields = {"from": start, "to": end}
    return form


def _tools(request: CampaignRequest, picture: Picture | None, line_up: LineUpForm | None) -> Context:
    pin, scale = PinForm(request.viewer, "pin"), ScaleForm(request.viewer, "scale")
    pin.auto_id, scale.auto_id = "pin-%s", "scale-%s"
    tools = ["pins", "scale", *(["picture"] if picture else [])]
    asked = "picture" if line_up else request.GET.get("tool")
    return {
        "tools": ["travel", *tools],
        "tool": asked if asked in tools else "travel",
        "graticule": range(0, SHEET_WIDTH + 1, 100),
        "pin": pin,
        "scale": scale,
        "line_up": line_up or (picture and LineUpForm(initial=vars(picture))),
    }


@gm_view
@only_in("catacombs")
@require_http_methods(["GET", "HEAD", "POST"])
def upload_picture(request: CampaignRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            tasks.begin_preparing(request.campaign, form.cleaned_data["file"], shared=form.cleaned_data["shared"])
            return redirect(f"{request.path}?sent")
        except Invalid as refusal:
            form.add_error("file", refusal.message)
    job = request.campaign.jobs.filter(task=tasks.PREPARE).order_by("created_at").last()
    awaited = not form.is_bound and ("sent" in request.GET or bool(request.htmx))
    if job and job.state == Job.State.DONE and awaited:
        return _to_the_map(request, _next_step(request))
    shown = job if job and (awaited or not job.finished) else None
    context = {"form": form, "job": shown, "picture": picture_for(request.viewer)}
    return render(request, "maps/picture.html", context, status=422 if form.errors else 200)


@gm_view
@only_in("catacombs")
@require_POST
def share_picture(request: CampaignRequest) -> HttpResponse:
    """It names the picture, so that a page left open cannot share one that replaced it meanwhile."""
    with pictures.changing(request.campaign) as picture:
        shared = request.POST.get("shared") == "true"
        if not picture or (shared and picture.key != request.POST.get("key")):
            messages.warning(request, "The picture has changed since that page was opened. Look at it first.")
        else:
            picture.shared = shared
            picture.save()
            messages.success(request, f"The players {'can now' if shared else 'can no longer'} see the picture.")
    return _to_the_map(request)


@gm_view
@only_in("catacombs")
@require_POST
def line_up_picture(request: CampaignRequest) -> HttpResponse:
    form = LineUpForm(request.POST)
    if not form.is_valid():
        return _show(request, form)
    with pictures.changing(request.campaign) as picture:
        if picture:
            picture.left, picture.top, picture.span = (form.cleaned_data[name] for name in ("left", "top", "span"))
            picture.save()
            messages.success(request, "The picture has moved. The pins and the scale are as they were.")
    return _to_the_map(request, "picture")


@gm_view
@only_in("catacombs")
@require_POST
def remove_picture(request: CampaignRequest) -> HttpResponse:
    pictures.remove(request.campaign)
    messages.success(request, "The picture is gone. The pins are now on a blank sheet.")
    return _to_the_map(request)


@member_view
@only_in("catacombs")
@require_safe
def serve_picture(request: CampaignRequest, key: str, size: str) -> HttpResponseBase:
    picture = picture_for(request.viewer)
    if not (picture and picture.key == key and size in imaging.SIZES):
        raise Http404
    tag = f'"{key}"'
    try:
        unchanged = get_conditional_response(request, etag=tag)
        response = unchanged or FileResponse(imaging.file_of(picture.folder, size).open("rb"))
    except FileNotFoundError:
        raise Http404 from None
    # A browser may keep it, but asks each time whether it may still show it.
    response["ETag"], response["Cache-Control"] = tag, "private, no-cache"
    return response


def _next_step(request: CampaignRequest) -> str:
    state = request.viewer.state_as(Catacombs)
    if any(place.pin for place in state.places.values()):
        return "picture"
    return "pins" if state.miles_per_unit else "scale"


def _to_the_map(request: CampaignRequest, tool: str = "") -> HttpResponse:
    address = reverse("map", args=[request.campaign.slug], query={"tool": tool} if tool else None)
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)
