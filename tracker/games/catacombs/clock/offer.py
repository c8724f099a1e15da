"""Offering the clock, once, to a campaign that began without it."""

from contextlib import suppress
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaign.models import Campaign
from campaign.rules.catacombs.clock import dates
from campaign.rules.catacombs.clock.presets import CALENDARS
from campaign.rules.refusals import Invalid
from campaign.search import Filters
from campaign.viewer import Viewer
from tracker.web.access import CampaignRequest, gm_view
from tracker.web.seam import only_in

SESSIONS_SEARCHED = 12


class Suggestion(NamedTuple):
    at: str = ""
    calendar: str = "golarion"


def suggestion_for(viewer: Viewer) -> Suggestion:
    """The latest date in the game that a session was given, if any calendar can read it."""
    sessions = viewer.journal.page(Filters(kind="session"), newest_first=True, size=SESSIONS_SEARCHED).lines
    if written := next(filter(None, (each.play.action.game_date for each in sessions if not each.retracted)), None):
        for key, calendar in CALENDARS.items():
            with suppress(Invalid):
                if (when := dates.read(written, calendar)).has_date:
                    return Suggestion(str(when), key)
    return Suggestion()


@gm_view
@only_in("catacombs")
@require_POST
def decline(request: CampaignRequest) -> HttpResponse:
    Campaign.objects.filter(pk=request.campaign.pk).update(clock_offered=True)
    messages.info(request, "If you want a clock later, it is under Record… > Set the clock.")
    return redirect("dashboard", request.campaign.slug)
