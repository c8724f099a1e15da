from typing import Any

from django.core.management import CommandParser

from campaign.campaigns import find_campaign
from campaign.exchange import rules_file
from campaign.ledger import record_together
from campaign.management.base import ProductCommand
from campaign.management.reading import file_or_stdin, harmless
from campaign.rules.actor import COMMAND_LINE
from campaign.viewer import Viewer


class Command(ProductCommand):
    help = "Write a campaign's house rules and rulings out as a file, or load them from one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the campaign")
        parser.add_argument("--load", metavar="FILE", help="- reads standard input")

    def handle(self, *, name: str, load: str | None, **options: Any) -> None:
        campaign = find_campaign(name)
        viewer = Viewer.of(campaign, COMMAND_LINE)
        if load is None:
            self.emit(rules_file.write(viewer).decode())
            return
        with file_or_stdin(load) as file:
            requests = rules_file.read(file.read(rules_file.MOST_BYTES + 1), viewer)
        entries = [receipt.id for receipt in record_together(campaign, COMMAND_LINE, requests)]
        changes = [item.text for item in Viewer.of(campaign, COMMAND_LINE).journal.among(entries)]
        self.tell(harmless("\n".join(changes)) or "Those are its rules already.")
