"""A campaign of each game to look around in, made by the same actions as any other."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaign.campaigns import create_campaign
from campaign.ledger import write
from campaign.models import Campaign
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.game import all_games
from tracker.accounts.models import Role, User
from tracker.accounts.seats import seat_gm
from tracker.games.seam import pages_for
from tracker.web.access import UserRequest, host_view

DEMO_MARK = " (demo)"


def add_demos(gm: User | None = None) -> list[Campaign]:
    """Those that this GM has already are used again. With no GM they go to the site's owner, now or later."""
    gm = gm or User.objects.filter(is_owner=True).first()
    theirs = Campaign.objects.filter(members__user=gm, members__role=Role.GM) if gm else Campaign.objects.all()
    campaigns = []
    for game in all_games():
        if demo := pages_for(game.key).demo:
            name = demo.name + DEMO_MARK
            with transaction.atomic():
                if not (campaign := theirs.filter(name=name, game=game.key).first()):
                    campaign = create_campaign(name, game.key)
                    actor = seat_gm(campaign, gm).actor if gm else COMMAND_LINE
                    write(campaign, actor, demo.script)
                    demo.finish(campaign, actor)
            campaigns.append(campaign)
    return campaigns


@host_view
@require_POST
def demo(request: UserRequest) -> HttpResponse:
    first, *_ = add_demos(request.user)
    messages.success(request, "This demo is yours to play with. Your campaigns now include one for each game.")
    return redirect("dashboard", first.slug)
