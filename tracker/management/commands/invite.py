from argparse import ArgumentParser
from typing import Any

from campaign.campaigns import find_campaign
from campaign.management.base import ProductCommand
from tracker.accounts.links import gm_link, make_link
from tracker.accounts.models import Grant
from tracker.accounts.seats import adopt_campaigns, find_character
from tracker.hosting.addresses import site_url


class Command(ProductCommand):
    help = "Print a link that seats one person at a campaign's table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the campaign")
        guest = parser.add_mutually_exclusive_group(required=True)
        guest.add_argument("--gm", action="store_true", help="as a GM")
        guest.add_argument("--player", metavar="CHARACTER", help="as this character's player")

    def handle(self, *args: Any, **options: Any) -> None:
        campaign = find_campaign(options["name"])
        adopt_campaigns()  # Once the guest has a seat, the campaign would no longer look like the owner's.
        if options["gm"]:
            path = gm_link(campaign)
        else:
            path = make_link(Grant.CHARACTER, campaign=campaign, character=find_character(campaign, options["player"]))
        self.tell("This link works once, within a week.")
        self.emit(site_url() + path)
