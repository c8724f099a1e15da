from contextlib import suppress
from typing import Any

from django.core.management import CommandError, CommandParser

from campaign import projections
from campaign.campaigns import one_or_all
from campaign.log.codec import DamagedEntry
from campaign.management.base import ProductCommand
from campaign.projections.rebuild import rebuild
from campaign.projections.verify import verify
from campaign.rules.prose import counted


class Command(ProductCommand):
    help = "Replay the log, and report any gap, damage or difference. It mends nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", help="the campaign; all by default")

    def handle(self, *, name: str | None, **options: Any) -> None:
        unsound = 0
        for campaign in one_or_all(name):
            if campaign.projection_version not in (0, projections.VERSION):
                # The last step of an upgrade, which opening the campaign would take too. Damage is reported below.
                with suppress(DamagedEntry):
                    rebuild(campaign)
            faults = verify(campaign)
            unsound += bool(faults)
            for finding in faults or [f"{counted(campaign.head, 'entry', 'entries')}, all in order."]:
                self.emit(f"{campaign.name}: {finding}")
        if unsound:
            raise CommandError(f"{counted(unsound, 'campaign has', 'campaigns have')} faults.")
