from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from campaign.management.base import ProductCommand
from campaign.storage.backups import take_backup
from campaign.storage.restoring import restore_backup


class Command(ProductCommand):
    help = "Copy the whole site into one file while it runs, or go back to such a copy."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--restore", type=Path, metavar="FILE", help="go back to this backup; stop the site first")

    def prepare(self, options: dict[str, Any]) -> None:
        # A backup is restored just when the database is missing, damaged or too new to be prepared.
        if not options["restore"]:
            super().prepare(options)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["restore"]:
            aside = restore_backup(options["restore"])
            self.tell(f"Restored. The files that it replaced are in {aside}.")
        else:
            self.emit(str(take_backup("manual")))
