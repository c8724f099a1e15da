"""A campaign's settings."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from campaign.models import Campaign
from tracker.access import CampaignRequest, gm_view
from tracker.campaigns.forms import SettingsForm


@gm_view
def campaign_settings(request: CampaignRequest) -> HttpResponse:
    campaign = request.campaign
    initial = {"name": campaign.name, "players_may_record": campaign.players_may_record}
    form = SettingsForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        Campaign.objects.filter(pk=campaign.pk).update(**form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("campaign-settings", campaign.slug)
    return render(request, "campaigns/settings.html", {"form": form}, status=422 if form.errors else 200)
