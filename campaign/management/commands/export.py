import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from campaign.exchange.exports.export import FORMATS, Export
from campaign.exchange.files import whole_or_not_at_all
from campaign.management.base import ProductCommand
from campaign.management.reading import viewer_for


class Command(ProductCommand):
    help = "Write a campaign out as an archive, a spreadsheet, a recap or a chronicle."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--format", required=True, choices=FORMATS)
        parser.add_argument("-o", "--output", metavar="FILE", default="-", help="standard output by default")
        parser.add_argument("--sheet", help="journal, actions, or one of the game's own, such as paths")
        parser.add_argument("--session", metavar="N", type=int, help="only this session")
        parser.add_argument("--as-player", metavar="CHARACTER", help="only what this character's player may see")

    def handle(self, *args: Any, **options: Any) -> None:
        export = Export(viewer_for(options), options["format"], options["sheet"], options["session"])
        if options["output"] != "-":
            self.save(export, Path(options["output"]))
        elif sys.stdout.isatty() and not export.content_type.startswith("text/"):
            raise CommandError(f"That is not text. Name a file for it: -o {export.file_name}", returncode=2)
        else:
            export.write(sys.stdout.buffer)

    def save(self, export: Export, path: Path) -> None:
        if path.is_dir():
            path /= export.file_name
        # A pipe or a device can only be written to, never replaced.
        special = path.exists() and not path.is_file()
        try:
            with path.open("wb") if special else whole_or_not_at_all(path.resolve()) as out:
                export.write(out)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from error
        self.tell(f"Wrote {path}.")
