"""`wellworn import`: a spreadsheet, all or nothing."""

from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress

from campaign.campaigns import campaigns_called, create_campaign, delete_campaign, find_campaign
from campaign.exchange.sheets.choices import Choices
from campaign.exchange.sheets.dates import ORDERS
from campaign.exchange.sheets.drafting import COUNTS, UNKNOWN
from campaign.exchange.sheets.earlier import ANSWERS
from campaign.exchange.sheets.encodings import OLDER_ENCODINGS
from campaign.exchange.sheets.importer import Report, Sheet, SheetImport
from campaign.exchange.sheets.limits import MAX_BYTES
from campaign.exchange.sheets.preview import Preview
from campaign.exchange.sheets.terminal import obstacles, outcome, remarks
from campaign.management.base import ProductCommand
from campaign.management.reading import file_or_stdin
from campaign.models import Campaign
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.games import all_games


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.rpartition("=")
    if not (equals and left.strip()):
        raise ArgumentTypeError("write it as ONE=OTHER")
    return left.strip(), right.strip()


class Command(ProductCommand):
    help = "Bring in a spreadsheet: CSV, TSV or XLSX."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME", help="the campaign")
        add("file", metavar="FILE", help="the sheet, or - for standard input")
        add("--dry-run", action="store_true", help="show what it would do, and record nothing")
        add("--overrule", metavar="REASON", default="", help="accept the rows that go against the rules, as played")
        add(
            "--game",
            choices=[game.key for game in all_games()],
            help="start the campaign, if there is none of that name",
        )
        add("--before", action="store_true", default=None, help="put it before the campaign’s first session")
        add("--clock", action="store_true", help="let its Game date column set the game’s clock")
        add("--calendar", default="", metavar="NAME", help="that those dates are in, if the campaign has none yet")
        add("--merge", type=pair, action="append", default=[], metavar="NAME=INTO", help="read one name as another")
        add("--column", type=pair, action="append", default=[], metavar="HEADING=FIELD", help="no FIELD leaves it out")
        add("--header-row", type=int, default=0, metavar="N", help="the row that holds the headings")
        add("--tabs", action="append", default=[], metavar="TAB", help="a tab to import; repeat it for several")
        add("--party", default="", metavar="NAMES", help="who is meant where a row says “all”, or names nobody")
        add("--dates", choices=ORDERS, default="", help="how to read a date such as 03/04/2026")
        add("--encoding", choices=OLDER_ENCODINGS, default="", help="for a file that is not UTF-8 or UTF-16")
        add("--unknown", choices=UNKNOWN, default="", help="what to make of a row that has “?” for a name")
        add("--counts", choices=COUNTS, default="", help="whether a count that keeps rising is a running total")
        add("--earlier", choices=ANSWERS, default="", help="what to do if the sheet differs from its earlier import")

    def handle(self, *args: Any, **options: Any) -> None:
        sheet, choices = _read(options["file"]), _choices(options)
        name, game = options["name"], options["game"]
        is_new = bool(game) and not campaigns_called(name)
        campaign = create_campaign(name, game) if is_new else find_campaign(name)
        if game not in (None, campaign.game):
            raise CommandError(f"{campaign.name} is a campaign of {campaign.game}, not {game}.")
        try:
            with _progress_bar() as report:
                work = SheetImport(campaign, COMMAND_LINE, sheet, choices, report)
                preview = work.preview() if options["dry_run"] else work.commit()
        finally:
            if is_new and not Campaign.objects.get(pk=campaign.pk).head:
                delete_campaign(campaign)
        self._show(preview, choices, dry_run=options["dry_run"])

    def _show(self, preview: Preview, choices: Choices, *, dry_run: bool) -> None:
        for line in remarks(preview):
            self.tell(line)
        if preview.is_readable and (dry_run or preview.batch or not preview.rows):
            for line in outcome(preview):
                self.emit(line)
        for line in obstacles(preview, overruled=bool(choices.overrule)):
            self.tell(line)
        if not preview.can_be_imported(choices):
            raise CommandError("Nothing was imported.")


def _read(file: str) -> Sheet:
    """One byte past the limit is enough to refuse it."""
    with file_or_stdin(file) as source:
        return Sheet("" if file == "-" else Path(file).name, source.read(MAX_BYTES + 1))


def _choices(options: dict[str, Any]) -> Choices:
    return Choices(
        **{name: options[name] for name in ("before", "header_row", "tabs", "party", "dates", "encoding", "earlier")},
        **{name: options[name] for name in ("clock", "calendar", "unknown", "counts")},
        columns={heading: field.lower() for heading, field in options["column"]},
        columns_must_exist=True,
        merges={name: into for name, into in options["merge"] if into},
        overrule=options["overrule"].strip(),
    )


@contextmanager
def _progress_bar() -> Iterator[Report]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("")
        yield lambda done, total, step: progress.update(bar, completed=done, total=total or None, description=step)
