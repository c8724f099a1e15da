"""A campaign's Members page, what a GM can do to a seat, and viewing as a player."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaign.rules.refusals import Invalid
from tracker.accounts.forms import InviteForm, SeatForm
from tracker.accounts.links import make_link
from tracker.accounts.models import Grant, Link, Member, Role
from tracker.accounts.seats import as_merged, change_seat, remove_seat, table_characters
from tracker.hosting.addresses import phone_url
from tracker.web.access import CampaignRequest, UserRequest, find_seat, gm_view, user_view, view_as_key
from tracker.web.forms import redirect_to_show, render_showing, showing_refusal


@gm_view
def members(request: CampaignRequest) -> HttpResponse:
    campaign = request.campaign
    names = table_characters(campaign)
    form = InviteForm(request.POST if request.method == "POST" else None, table_characters(campaign, retired=False))
    if form.is_valid():
        grant, character = form.invitation()
        path = make_link(grant, campaign=campaign, character=character, made_by=request.member)
        link = Link(grant=grant, character=character)
        return redirect_to_show(request, request.path, path=path, guest=_guest(link, names), once=link.works_once)
    seats = campaign.members.order_by("role", "name")
    links = Link.objects.open().filter(campaign=campaign).select_related("seat").order_by("-expires_at")
    context = {
        "form": form,
        "reachable": phone_url(request),
        "seats": [(seat, _plays(seat, names)) for seat in seats],
        "links": [(link, _guest(link, names)) for link in links],
    }
    return render_showing(request, "accounts/members/members.html", context, 422 if form.errors else 200)


def _plays(seat: Member, names: dict[str, str]) -> list[str]:
    played = as_merged(seat.campaign, seat.characters)
    return [name for character, name in names.items() if character in played]


def _guest(link: Link, names: dict[str, str]) -> str:
    if link.seat:
        return f"{link.seat.name}’s new device"
    if link.character:
        return f"{names.get(link.character, 'a character')}’s player"
    return {Grant.GM: "a co-GM", Grant.TV: "a TV"}.get(Grant(link.grant), "players")


@gm_view
@require_safe
def set_up_tv(request: CampaignRequest) -> HttpResponse:
    return render(request, "accounts/members/tv.html")


@gm_view
@require_POST
def revoke_link(request: CampaignRequest, link_id: int) -> HttpResponse:
    request.campaign.links.filter(pk=link_id).delete()
    messages.success(request, "That link no longer works.")
    return redirect("members", request.campaign.slug)


@gm_view
def edit_seat(request: CampaignRequest, seat_id: int) -> HttpResponse:
    seat = _seat(request, seat_id)
    form = SeatForm(request.POST if request.method == "POST" else None, seat, table_characters(request.campaign))
    if form.is_valid():
        gained, lost = form.characters_gained_and_lost()
        name, role = form.changes.get("name", ""), form.changes.get("role", "")
        with showing_refusal(form, "role"):
            change_seat(seat, name=name, role=role, gained=gained, lost=lost)
            messages.success(request, f"{form.cleaned_data['name']}’s seat is saved.")
            stepped_down = seat == request.member and not seat.is_gm
            return redirect("dashboard" if stepped_down else "members", request.campaign.slug)
    return render_showing(
        request, "accounts/members/seat.html", {"seat": seat, "form": form}, 422 if form.errors else 200
    )


@gm_view
@require_POST
def hand_over_seat(request: CampaignRequest, seat_id: int) -> HttpResponse:
    seat = _seat(request, seat_id)
    seat.handovers.all().delete()
    path = make_link(Grant.SEAT, campaign=request.campaign, seat=seat, made_by=request.member)
    return redirect_to_show(request, reverse("member", args=[request.campaign.slug, seat_id]), path=path)


@gm_view
@require_POST
def remove_member(request: CampaignRequest, seat_id: int) -> HttpResponse:
    seat = get_object_or_404(request.campaign.members.all(), pk=seat_id)
    leaving = seat == request.member
    try:
        remove_seat(seat)
    except Invalid as refusal:
        messages.error(request, refusal.message)
        return redirect("member", request.campaign.slug, seat_id)
    gone = f"{seat.name} has left the table, and any link for many players has ended. What they recorded stays."
    messages.success(request, "That TV no longer shows the display." if seat.is_tv else gone)
    return redirect("campaigns") if leaving else redirect("members", request.campaign.slug)


def _seat(request: CampaignRequest, seat_id: int) -> Member:
    return get_object_or_404(request.campaign.members.exclude(role=Role.TV), pk=seat_id)


@gm_view
@require_POST
def view_as(request: CampaignRequest, seat_id: int) -> HttpResponse:
    player = get_object_or_404(request.campaign.members.all(), pk=seat_id, role=Role.PLAYER)
    request.session[view_as_key(request.campaign)] = player.pk
    return redirect("dashboard", request.campaign.slug)


@user_view
def stop_view_as(request: UserRequest, slug: str) -> HttpResponse:
    """Not a `member_view`, which refuses every POST from someone who is viewing as a player."""
    seat = find_seat(request.user, slug)
    if request.method == "POST":
        request.session.pop(view_as_key(seat.campaign), None)
    return redirect("dashboard", slug)
