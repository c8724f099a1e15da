"""A person's campaigns: starting one, afresh or in another's world, changing its settings, and deleting it."""

from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from campaign.campaigns import create_campaign, delete_campaign
from campaign.exchange.archive.writer import keep_archive
from campaign.exchange.worlds import start_from
from campaign.ledger import record_together, unit_of_work
from campaign.models import Campaign
from campaign.rules import limits
from campaign.rules.actor import Actor
from campaign.rules.game import all_games, get_game
from campaign.rules.names import fold
from campaign.rules.refusals import Invalid
from tracker.accounts.forms import NameField
from tracker.accounts.models import Role, User, new_actor_id
from tracker.accounts.seats import adopt_campaigns, seat_gm
from tracker.accounts.views import last_download
from tracker.games.seam import pages_for
from tracker.web.access import CampaignRequest, UserRequest, gm_view, host_view, member_view, user_view
from tracker.web.forms import ChangesForm, showing_refusal


@user_view
def campaigns(request: UserRequest) -> HttpResponse:
    if request.user.is_owner:
        adopt_campaigns()
    seats = request.user.seats.select_related("campaign").annotate(size=Count("campaign__members")).order_by("-pk")
    context = {"seats": [(seat, get_game(seat.campaign.game)) for seat in seats], **_new_campaign_context(None)}
    if request.user.is_owner and Campaign.objects.exists():
        context |= {"offer_backup": True, "last_download": last_download()}
    return render(request, "accounts/campaigns/list.html", context)


class NewCampaignForm(forms.Form):
    name = NameField(label="Name of the campaign", max_length=limits.NAME)
    game = forms.ChoiceField(
        choices=lambda: [(game.key, game.title) for game in all_games()],
        error_messages={"required": "Choose a game.", "invalid_choice": "Choose one of these games."},
    )


@host_view
def new_campaign(request: UserRequest) -> HttpResponse:
    context = _new_campaign_context(request.POST if request.method == "POST" else None)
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
    return render(request, "accounts/campaigns/new.html", context, status=422 if form.is_bound else 200)


def _new_campaign_context(sent: QueryDict | None) -> dict[str, Any]:
    """The form for a new campaign, and each game's own questions. Only the chosen game's are read."""
    openings = []
    for game in all_games():
        ask, answers = pages_for(game.key).opening, sent if sent and sent.get("game") == game.key else None
        openings.append((game, ask(answers, prefix=game.key) if ask else None))
    return {"form": NewCampaignForm(sent), "games": all_games(), "openings": openings}


class CopiedWorldForm(forms.Form):
    source = forms.ModelChoiceField(
        Campaign.objects.none(), label="In the world of", to_field_name="slug", empty_label=None
    )
    name = NameField(label="Name of the new campaign", max_length=limits.NAME)

    def __init__(self, data: Any, user: User, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        # A world has its secrets in it, so only its own GMs may copy it.
        self.worlds = Campaign.objects.filter(members__user=user, members__role=Role.GM).order_by("-pk")
        self.fields["source"].queryset = self.worlds  # type: ignore[attr-defined]


@host_view
def new_from(request: UserRequest) -> HttpResponse:
    form = CopiedWorldForm(request.POST or None, request.user, {"source": request.GET.get("source")})
    if form.is_valid():
        source, author = form.cleaned_data["source"], Actor(new_actor_id(), request.user.name, is_gm=True)
        with showing_refusal(form):
            campaign = start_from(source, form.cleaned_data["name"], author, lambda new: seat_gm(new, request.user))
            messages.success(request, f"It has the world of {source.name}, and none of its play.")
            return redirect("dashboard", campaign.slug)
    return render(request, "accounts/campaigns/new_from.html", {"form": form}, status=422 if form.errors else 200)


@member_view
def more(request: CampaignRequest) -> HttpResponse:
    return render(request, "accounts/campaigns/more.html", {"game": get_game(request.campaign.game)})


class SettingsForm(ChangesForm):
    name = NameField(max_length=limits.NAME, help_text="Its address stays the same, so bookmarks keep working.")
    players_may_record = forms.BooleanField(
        required=False,
        label="Players may record for their own characters",
        help_text="Untick it, and players can only look on.",
    )


@gm_view
def campaign_settings(request: CampaignRequest) -> HttpResponse:
    campaign = request.campaign
    initial = {"name": campaign.name, "players_may_record": campaign.players_may_record}
    form = SettingsForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        Campaign.objects.filter(pk=campaign.pk).update(**form.changes)
        messages.success(request, "Saved.")
        return redirect("campaign-settings", campaign.slug)
    return render(request, "accounts/campaigns/settings.html", {"form": form}, status=422 if form.errors else 200)


class DeleteForm(forms.Form):
    confirmation = NameField(label="Type the campaign’s name to confirm", max_length=limits.NAME)


@gm_view
def delete_page(request: CampaignRequest) -> HttpResponse:
    form = DeleteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with showing_refusal(form):
            if fold(form.cleaned_data["confirmation"]) != fold(request.campaign.name):
                raise Invalid(f"That is not its name. Type “{request.campaign.name}”.", "confirmation")
            archive = _archive_and_delete(request.campaign)
            messages.success(request, f"Deleted. Its archive is archives/{archive.name}, in the site’s data folder.")
            return redirect("campaigns")
    return render(request, "accounts/campaigns/delete.html", {"form": form}, status=422 if form.errors else 200)


def _archive_and_delete(campaign: Campaign) -> Path:
    """Archiving is slow, so it is done outside the lock, and counts only if nothing was recorded meanwhile."""
    archived = campaign.head
    archive = keep_archive(campaign)
    with unit_of_work(campaign):
        if campaign.head != archived:
            raise Invalid("Someone recorded an entry while the archive was being saved, so nothing was deleted.")
        delete_campaign(campaign)
    return archive
