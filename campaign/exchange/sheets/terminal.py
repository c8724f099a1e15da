"""A preview as lines of text, for the command line."""

import json
import shlex
from collections.abc import Iterator
from itertools import groupby

from rich.cells import cell_len, set_cell_size

from campaign.exchange.sheets.choices import Question
from campaign.exchange.sheets.preview import Findings, Preview
from campaign.rules.prose import counted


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
    yield from _findings(preview.problems, "")
    if preview.lacks_who:
        yield "To say who is meant where a row names nobody: --party NAMES"
    yield from _findings(preview.objections, ", overruled" if overruled else ", objection")
    if preview.objections.count and not overruled:
        yield "To accept the objections as played: --overrule REASON"


def outcome(preview: Preview) -> Iterator[str]:
    known = f" {counted(preview.known_rows, 'row')} had been imported before." if preview.known_rows else ""
    if not preview.rows:
        yield f"Nothing new to import.{known}"
        return
    sessions = f" in {counted(preview.sessions, 'new session')}" if preview.sessions else ""
    place = f", before session {preview.before_session}" if preview.before_session else ""
    yield f"{'Imported' if preview.batch else 'Would import'} {counted(preview.rows, 'row')}{sessions}{place}.{known}"
    for kind, names in groupby(preview.new_names, lambda new: new.kind):
        yield f"New {kind}s: {', '.join(f'{new.name} ({new.detail})' if new.detail else new.name for new in names)}"
    yield from (f"Disputed: {entry} {why}" for entry, why in preview.disputed.rows)
    if preview.counts:
        yield from _table([preview.count_headings, *preview.counts])
    if preview.batch:
        yield f"To take it back, record: {json.dumps({'action': 'retract', 'batch': preview.batch})}"


def _question(question: Question) -> Iterator[str]:
    yield question.text
    for answer, wording in question.options.items() or [("NAMES", "")]:
        yield f"  --{question.choice} {shlex.quote(answer)}  {wording}".rstrip()


def _findings(findings: Findings, kind: str) -> Iterator[str]:
    yield from (f"Row {row}{kind}: {message}" for row, message in findings.rows)
    if findings.unlisted:
        yield f"And {findings.unlisted:,} more."


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(set_cell_size, row, widths)).rstrip()
