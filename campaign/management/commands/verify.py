from typing import Any

from django.core.management import CommandError, CommandParser

from campaign.campaigns import one_or_all
from campaign.management.base import ProductCommand
from campaign.projections.verifying import verify
from campaign.rules.prose import counted


class Command(ProductCommand):
    help = "Replay the log, and report any gap, damage or difference. It changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", help="the campaign; all by default")

    def handle(self, *, name: str | None, **options: Any) -> None:
        unsound = 0
        for campaign in one_or_all(name):
            faults = verify(campaign)
            unsound += bool(faults)
            for finding in faults or [f"{counted(campaign.head, 'entry', 'entries')}, all in order."]:
                self.emit(f"{campaign.name}: {finding}")
        if unsound:
            raise CommandError(f"{counted(unsound, 'campaign has', 'campaigns have')} faults.")
