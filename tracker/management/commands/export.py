import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from campaign.campaigns import find_campaign
from campaign.exchange.exports.export import FORMATS, Export, needs_secrets
from campaign.exchange.files import whole_or_not_at_all
from campaign.management.base import ProductCommand
from campaign.management.reading import viewer_for
from campaign.rules.actor import COMMAND_LINE
from campaign.viewer import Viewer
from tracker.web.access import for_the_players, with_secrets


class Command(ProductCommand):
    help = "Write a campaign out as an archive, a spreadsheet, a recap, a vault of Markdown files or a chronicle."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--format", required=True, choices=FORMATS)
        parser.add_argument("-o", "--output", metavar="FILE", default="-", help="standard output by default")
        parser.add_argument("--sheet", help="journal, actions, or one of the game's own, such as paths")
        parser.add_argument("--session", metavar="N", type=int, help="only this session")
        whose = parser.add_mutually_exclusive_group()
        whose.add_argument("--as-player", metavar="CHARACTER", help="only what this character's player may see")
        whose.add_argument("--with-secrets", action="store_true", help="the GM's copy, and not the players'")

    def handle(self, *args: Any, **options: Any) -> None:
        export = self.export(options)
        if options["output"] != "-":
            self.save(export, Path(options["output"]))
        elif sys.stdout.isatty() and not export.content_type.startswith("text/"):
            raise CommandError(f"That is not text. Name a file for it: -o {export.file_name}", returncode=2)
        else:
            export.write(sys.stdout.buffer)

    def export(self, options: dict[str, Any]) -> Export:
        wanted = options["format"], options["sheet"], options["session"]
        if options["as_player"] is not None or needs_secrets(options["format"], options["sheet"]):
            return Export(viewer_for(options), *wanted)
        campaign = find_campaign(options["name"])
        if options["with_secrets"]:
            gm = with_secrets(Viewer.of(campaign, COMMAND_LINE))
            return Export(gm.viewer, *wanted, copy=gm.title, tag=gm.tag)
        self.tell("This is the players’ copy. For the GM’s, add --with-secrets.")
        players = for_the_players(campaign)
        return Export(players.viewer, *wanted, copy=players.title)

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
