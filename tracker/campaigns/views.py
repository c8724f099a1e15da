"""A person's campaigns, and starting another."""

from typing import Any

from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from campaign.campaigns import create_campaign
from campaign.ledger import record_together
from campaign.models import Campaign
from campaign.rules.games import all_games, get_game
from campaign.rules.refusals import Invalid
from tracker.accounts.seats import adopt_campaigns, seat_gm
from tracker.campaigns.backups import last_download
from tracker.campaigns.forms import NewCampaignForm
from tracker.web.access import CampaignRequest, UserRequest, host_view, member_view, user_view
from tracker.web.seam import pages_for


@user_view
def campaigns(request: UserRequest) -> HttpResponse:
    if request.user.is_owner:
        adopt_campaigns()
    seats = request.user.seats.select_related("campaign").annotate(size=Count("campaign__members")).order_by("-pk")
    context = {"seats": [(seat, get_game(seat.campaign.game)) for seat in seats], **_starting(None)}
    if request.user.is_owner and Campaign.objects.exists():
        context |= {"offer_backup": True, "last_download": last_download()}
    return render(request, "campaigns/list.html", context)


@host_view
def new_campaign(request: UserRequest) -> HttpResponse:
    context = _starting(request.POST if request.method == "POST" else None)
    form: NewCampaignForm = context["form"]
    opening = next((asked for game, asked in context["openings"] if asked and asked.is_bound), None)
    if form.is_valid() and (opening is None or opening.is_valid()):
        try:
            with transaction.atomic():
                campaign = create_campaign(form.cleaned_data["name"], form.cleaned_data["game"])
                seat = seat_gm(campaign, request.user)
                record_together(campaign, seat.actor, opening.requests() if opening else [])
        except Invalid as refusal:
            if opening and refusal.field in opening.fields:
                opening.add_error(refusal.field, refusal.message)
            else:
                form.add_error("name", refusal.message)
        else:
            return redirect("dashboard", campaign.slug)
    return render(request, "campaigns/new.html", context, status=422 if form.is_bound else 200)


def _starting(sent: QueryDict | None) -> dict[str, Any]:
    """The form for a new campaign, and each game's own questions. Only the chosen game's are read."""
    openings = []
    for game in all_games():
        ask, answers = pages_for(game.key).opening, sent if sent and sent.get("game") == game.key else None
        openings.append((game, ask(answers, prefix=game.key) if ask else None))
    return {"form": NewCampaignForm(sent), "games": all_games(), "openings": openings}


@member_view
def more(request: CampaignRequest) -> HttpResponse:
    return render(request, "campaigns/more.html", {"game": get_game(request.campaign.game)})
