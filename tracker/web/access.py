"""Who may open a page. Strangers are sent to sign in, and a campaign does not exist for anyone outside it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, NamedTuple, cast
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.cache import patch_cache_control
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from campaign.models import Campaign
from campaign.rules.actor import ONLOOKER, Actor
from campaign.viewer import Viewer
from tracker.accounts.models import Member, Role, User
from tracker.accounts.seats import adopt_campaigns
from tracker.accounts.sessions import stay_signed_in


class UserRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


class CampaignRequest(UserRequest):
    campaign: Campaign
    member: Member
    actor: Actor
    viewer: Viewer
    onlooker: Member | None
    """The GM who is really there, while `member` is the player whom they are viewing as."""


View = Callable[..., HttpResponseBase]
UserView = Callable[Concatenate[UserRequest, ...], HttpResponseBase]
CampaignView = Callable[Concatenate[CampaignRequest, ...], HttpResponseBase]


def user_view(view: UserView) -> View:
    """For anyone who is signed in."""

    @wraps(view)
    def guarded(request: UserRequest, **route: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            stay_signed_in(request)
            response = view(request, **route)
        else:
            response = _ask_to_sign_in(request)
        if not response.has_header("Cache-Control"):
            patch_cache_control(response, private=True, no_store=True)
        return response

    return guarded


def host_view(view: UserView) -> View:
    """For those who may start campaigns."""
    refusal = "To start campaigns here, ask the site’s owner for a GM’s invitation."
    return user_view(_only_if(lambda request: request.user.may_host, refusal, view))


def owner_view(view: UserView) -> View:
    return user_view(_only_if(lambda request: request.user.is_owner, "Only the site’s owner can do that.", view))


def display_view(view: CampaignView) -> View:
    """For every seat of the campaign that the route's `slug` names, even a TV's."""

    @wraps(view)
    def guarded(signed_in: UserRequest, slug: str, **route: Any) -> HttpResponseBase:
        request = cast(CampaignRequest, signed_in)
        seat = find_seat(request.user, slug)
        player = viewed_player(request, seat)
        request.campaign = seat.campaign
        request.member = player or seat
        request.onlooker = seat if player else None
        request.actor = request.member.actor
        request.viewer = Viewer.of(request.campaign, request.actor)
        if player and request.method not in ("GET", "HEAD"):
            raise PermissionDenied(f"You are viewing as {player.name}, which is read-only. Go back to your own view.")
        return view(request, **route)

    return user_view(guarded)


def member_view(view: CampaignView) -> View:
    """For the campaign's GMs and players. Whatever a TV asks for, it is sent to the display."""

    @wraps(view)
    def guarded(request: CampaignRequest, **route: Any) -> HttpResponseBase:
        return redirect("display", request.campaign.slug) if request.member.is_tv else view(request, **route)

    return display_view(guarded)


def gm_view(view: CampaignView) -> View:
    """For the campaign's GMs."""
    return member_view(_only_if(lambda request: request.member.is_gm, "That page is behind the GM’s screen.", view))


def _only_if(is_allowed: Callable[[CampaignRequest], bool], refusal: str, view: CampaignView) -> View:
    @wraps(view)
    def guarded(request: CampaignRequest, **route: Any) -> HttpResponseBase:
        if not is_allowed(request):
            raise PermissionDenied(refusal)
        return view(request, **route)

    return guarded


def find_seat(user: User, slug: str) -> Member:
    seats = Member.objects.select_related("campaign").filter(user=user, campaign__slug=slug)
    if not seats and user.is_owner:
        adopt_campaigns()
        seats = seats.all()
    if not seats:
        raise Http404
    return seats[0]


def view_as_key(campaign: Campaign) -> str:
    return f"view-as-{campaign.pk}"


def campaign_context(request: HttpRequest) -> dict[str, object]:
    """Gives every template of a campaign's page its `campaign`, `member`, `actor` and `viewer`."""
    return {
        name: getattr(request, name) for name in ("campaign", "member", "actor", "viewer") if hasattr(request, name)
    }


def viewed_player(request: HttpRequest, seat: Member) -> Member | None:
    if seat.is_gm and (chosen := request.session.get(view_as_key(seat.campaign))):
        return seat.campaign.members.filter(pk=chosen, role=Role.PLAYER).first()
    return None


def _ask_to_sign_in(request: UserRequest) -> HttpResponseBase:
    if not request.htmx:
        return redirect_to_login(request.get_full_path())
    # htmx would swap the sign-in page into a corner of the old one. Come back to the page, not its fragment.
    page = urlsplit(request.htmx.current_url_abs_path or "/").path
    response = HttpResponseClientRedirect(redirect_to_login(page).url)
    response.status_code = 401
    return response


class Audience(NamedTuple):
    viewer: Viewer
    title: str
    """For the head of what is handed out."""
    tag: str
    """For the name of a file."""


def audience_for(member: Member, *, secrets: bool) -> Audience:
    if not member.is_gm:
        return Audience(Viewer.of(member.campaign, member.actor), f"{member.name}’s copy", "")
    return with_secrets(Viewer.of(member.campaign, member.actor)) if secrets else for_the_players(member.campaign)


def with_secrets(gm: Viewer) -> Audience:
    return Audience(gm, "The GM’s copy, with secrets", "with-secrets")


def for_the_players(campaign: Campaign) -> Audience:
    return Audience(all_the_players(campaign), "The players’ copy", "for-players")


def all_the_players(campaign: Campaign, asking: Actor | None = None) -> Viewer:
    """A character in play who has no seat counts as someone's, since not every player signs in.

    A player who is `asking` counts even if they have none, and so learns nothing from it.
    """
    table = Viewer.of(campaign, ONLOOKER).state
    players = campaign.members.filter(role=Role.PLAYER)
    seats = [frozenset(map(table.canonical, each.characters)) for each in players if each.characters]
    seated = frozenset().union(*seats)
    unseated = [
        frozenset([who])
        for who, each in table.characters.items()
        if who not in seated and not (each.retired or each.npc)
    ]
    own = [frozenset(map(table.canonical, asking.characters))] if asking and not asking.is_gm else []
    return Viewer.for_all(campaign, seats + unseated + own)
