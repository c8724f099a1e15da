import io
import re
from collections.abc import Iterator
from typing import IO, Any

from django.core.management import CommandError, CommandParser

from campaign import ledger
from campaign.campaigns import find_campaign
from campaign.management.base import ProductCommand
from campaign.management.reading import file_or_stdin, json_line
from campaign.rules import limits
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.parsing import read_json
from campaign.rules.prose import counted
from campaign.rules.refusals import Refusal

OPENS_A_DOCUMENT = re.compile(rb"\s*(\[|\{|\[\s*\{(.*,)?)\s*")
UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")


class Command(ProductCommand):
    help = "Record actions as the GM, one JSON object to a line. Each gets a line of reply once it is safely stored."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the campaign")
        parser.add_argument("file", nargs="?", default="-", help="standard input by default")

    def handle(self, *, name: str, file: str, **options: Any) -> None:
        campaign, refused = find_campaign(name), 0
        with file_or_stdin(file) as source:
            for number, line in enumerate(lines_of(source)):
                try:
                    reply = ledger.record(campaign, COMMAND_LINE, read_json(line)).reply()
                except Refusal as refusal:
                    reply, refused = ledger.refusal_reply(refusal), refused + 1
                self.emit(json_line(reply))
                # Going on would record whichever of its lines happen to be whole actions.
                if number == 0 and OPENS_A_DOCUMENT.fullmatch(line):
                    raise CommandError(
                        "This is JSON spread over several lines, so nothing was recorded. "
                        "Put each action on one line, with no brackets around them and no commas between."
                    )
        if refused:
            raise CommandError(f"{counted(refused, 'action was', 'actions were')} refused.")


def lines_of(source: IO[bytes]) -> Iterator[bytes]:
    """Each line that is not blank, in UTF-8. Of one past the limit, only enough is kept to refuse it."""
    buffered = source if isinstance(source, io.BufferedReader) else io.BufferedReader(source)  # type: ignore[type-var]
    wide = buffered.peek(2)[:2] in UTF_16_MARKS  # As Windows PowerShell redirects.
    text = io.TextIOWrapper(buffered, *(("utf-16", "replace") if wide else ("utf-8-sig", "surrogateescape")))
    while line := text.readline(limits.REQUEST_BYTES + 2):
        rest = line
        while len(rest) > limits.REQUEST_BYTES and not rest.endswith("\n"):
            rest = text.readline(limits.REQUEST_BYTES + 2)
        if line.strip() or len(line) > limits.REQUEST_BYTES + 1:
            yield line.removesuffix("\n").encode(errors="surrogateescape")
