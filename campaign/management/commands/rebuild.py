from typing import Any

from django.core.management import CommandError, CommandParser

from campaign.campaigns import one_or_all
from campaign.log.codec import DamagedEntry
from campaign.management.base import ProductCommand
from campaign.projections.rebuild import rebuild
from campaign.rules.prose import counted


class Command(ProductCommand):
    help = "Drop the projections and remake them from the log. Play can go on meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", help="the campaign; all by default")

    def handle(self, *, name: str | None, **options: Any) -> None:
        failures = []
        for campaign in one_or_all(name):
            try:
                rebuild(campaign)
                self.emit(f"{campaign.name}: rebuilt from {counted(campaign.head, 'entry', 'entries')}.")
            except DamagedEntry as damage:
                failures.append(f"{campaign.name}: {damage.message}")
        if failures:
            raise CommandError("\n".join(failures))
