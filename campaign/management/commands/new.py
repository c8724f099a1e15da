from typing import Any

from django.core.management import CommandError, CommandParser

from campaign.campaigns import campaigns_called, clean_name, create_campaign
from campaign.management.base import ProductCommand
from campaign.rules.games import all_games


class Command(ProductCommand):
    help = "Start a campaign. It belongs to the site's owner, now or once there is one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--game", required=True, type=str.lower, choices=[game.key for game in all_games()])

    def handle(self, *, name: str, game: str, **options: Any) -> None:
        for taken in campaigns_called(clean_name(name)):
            raise CommandError(f"There is already a campaign called “{taken.name}”.")
        self.tell(f"Started “{create_campaign(name, game).name}”.")
