"""`wellworn import`: a spreadsheet or notes in Markdown, all or nothing."""

import json
import shlex
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.progress import Progress

from campaign.campaigns import campaigns_called, create_campaign, delete_campaign, find_campaign
from campaign.exchange.imports.importer import File, Report
from campaign.exchange.imports.preview import Choices, Findings, Preview, Question
from campaign.exchange.imports.text import OLDER_ENCODINGS
from campaign.exchange.sheets.cells import ORDERS
from campaign.exchange.sheets.importer import COUNTS, UNKNOWN
from campaign.exchange.sheets.reimport import ANSWERS
from campaign.exchange.vault.files import MAX_ZIP, zip_of_folder
from campaign.exchange.vault.importer import importer_for
from campaign.management.base import ProductCommand
from campaign.management.reading import file_or_stdin
from campaign.models import Campaign
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.game import all_games
from campaign.rules.prose import counted, listed

PRIVATE = "What is new is GM-only. To let the players read a folder: --public FOLDER"


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.rpartition("=")
    if not (equals and left.strip()):
        raise ArgumentTypeError("write it as ONE=OTHER")
    return left.strip(), right.strip()


class Command(ProductCommand):
    help = "Bring in a spreadsheet (CSV, TSV or XLSX), or notes in Markdown: a file, a zip or a folder."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME", help="the campaign")
        add("file", metavar="FILE", help="the sheet or the notes, or - for standard input")
        add(
            "--public",
            action="append",
            default=[],
            metavar="FOLDER",
            help="a folder of notes that the players may read; repeat it for several, or give . for all",
        )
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
        file, choices = _read(options["file"]), _choices(options)
        name, game = options["name"], options["game"]
        is_new = bool(game) and not campaigns_called(name)
        campaign = create_campaign(name, game) if is_new else find_campaign(name)
        if game not in (None, campaign.game):
            raise CommandError(f"{campaign.name} is a campaign of {campaign.game}, not {game}.")
        try:
            with _progress_bar() as report:
                work = importer_for(file)(campaign, COMMAND_LINE, file, choices, report)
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


def _read(file: str) -> File:
    """One byte past the limit is enough to refuse it."""
    if file != "-" and Path(file).is_dir():
        return File(Path(file).resolve().name + "/", zip_of_folder(Path(file)))
    with file_or_stdin(file) as source:
        return File("" if file == "-" else Path(file).name, source.read(MAX_ZIP + 1))


def _choices(options: dict[str, Any]) -> Choices:
    return Choices(
        **{name: options[name] for name in ("before", "header_row", "tabs", "party", "dates", "encoding", "earlier")},
        **{name: options[name] for name in ("clock", "calendar", "unknown", "counts", "public")},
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


def remarks(preview: Preview) -> Iterator[str]:
    """How the sheet was read."""
    if preview.encoding:
        yield from _question(preview.encoding)
    if mapping := [f"{column.label} → {column.field}" for column in preview.columns if column.field]:
        yield f"Columns: {', '.join(mapping)}"
    yield from (f"Left out: {line[0].lower()}{line[1:]}" for line in preview.left_out)
    yield from preview.remarks
    if preview.clock_settings:
        yield f"Its game dates set the clock {counted(preview.clock_settings, 'time')}."
    elif preview.has_game_dates and preview.rows:
        yield "Its game dates are kept as words. To have them set the clock: --clock"
    for new in preview.suggestions:
        merge = shlex.quote(f"{new.name}={new.alike[0]}")
        yield f"“{new.name}” may be another spelling of “{new.alike[0]}”. To read it so: --merge {merge}"


def obstacles(preview: Preview, *, overruled: bool) -> Iterator[str]:
    if preview.refusal:
        yield preview.refusal
    if preview.question:
        yield from preview.differences
        yield from _question(preview.question)
    yield from _findings(preview.problems, "", "" if preview.is_vault else "Row ")
    if preview.lacks_who:
        yield "To say who is meant where a row names nobody: --party NAMES"
    yield from _findings(preview.objections, ", overruled" if overruled else ", objection")
    if preview.objections.count and not overruled:
        yield "To accept the objections as played: --overrule REASON"


def outcome(preview: Preview) -> Iterator[str]:
    before = counted(preview.known_rows, "file" if preview.is_vault else "row")
    known = f" {before} had been imported before." if preview.known_rows else ""
    if not preview.rows:
        yield f"Nothing new to import.{known}"
        return
    sessions = f" in {counted(preview.sessions, 'new session')}" if preview.sessions else ""
    place = f", before session {preview.before_session}" if preview.before_session else ""
    what = _notes(preview) if preview.is_vault else f"{counted(preview.rows, 'row')}{sessions}{place}"
    yield f"{'Imported' if preview.batch else 'Would import'} {what}.{known}"
    if preview.is_vault:
        yield f"For the players: {counted(preview.shared, 'file')}." if preview.shared else PRIVATE
    for kind, names in groupby(preview.new_names, lambda new: new.kind):
        yield f"New {kind}s: {', '.join(f'{new.name} ({new.detail})' if new.detail else new.name for new in names)}"
    yield from (f"Disputed: {entry} {why}" for entry, why in preview.disputed.rows)
    if preview.counts:
        yield from _table([preview.count_headings, *preview.counts])
    if preview.batch:
        yield f"To take it back, record: {json.dumps({'action': 'retract', 'batch': preview.batch})}"


def _notes(preview: Preview) -> str:
    held = listed(map(counted, (preview.sessions, preview.pages, preview.links), ("session", "page", "link")))
    return f"{counted(preview.rows, 'file')}: {held}" + f". {preview.updated:,} had changed" * bool(preview.updated)


def _question(question: Question) -> Iterator[str]:
    yield question.text
    for answer, wording in question.options.items() or [("NAMES", "")]:
        yield f"  --{question.choice} {shlex.quote(answer)}  {wording}".rstrip()


def _findings(findings: Findings, kind: str, what: str = "Row ") -> Iterator[str]:
    yield from (f"{what}{row}{kind}: {message}" for row, message in findings.rows)
    if findings.unlisted:
        yield f"And {findings.unlisted:,} more."


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(set_cell_size, row, widths)).rstrip()
