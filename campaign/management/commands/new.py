from typing import Any

from django.core.management import CommandError, CommandParser

from campaign.campaigns import campaigns_called, clean_name, create_campaign, find_campaign
from campaign.exchange.worlds import start_from
from campaign.management.base import ProductCommand
from campaign.rules.game import all_games


class Command(ProductCommand):
    help = "Start a campaign. It belongs to the site's owner, now or once there is one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--game", type=str.lower, choices=[game.key for game in all_games()])
        parser.add_argument("--from", dest="source", metavar="OTHER", help="begin with that campaign's world")

    def handle(self, *, name: str, game: str | None, source: str | None = None, **options: Any) -> None:
        if taken := campaigns_called(clean_name(name)):
            raise CommandError(f"There is already a campaign called “{taken[0].name}”.")
        if source is not None:
            other = find_campaign(source)
            if game not in (None, other.game):
                raise CommandError(f"{other.name} is a campaign of {other.game}, not {game}.")
            self.tell(f"Started “{start_from(other, name).name}” in the world of “{other.name}”.")
        elif game:
            self.tell(f"Started “{create_campaign(name, game).name}”.")
        else:
            raise CommandError("Say which --game it plays, or which campaign to start --from.", returncode=2)
