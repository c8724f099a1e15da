"""What the commands that read a campaign or a file, or print what is in one, share."""

import json
import re
import sys
from argparse import ArgumentTypeError
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandParser

from campaign.campaigns import find_campaign
from campaign.rules.actor import COMMAND_LINE
from campaign.viewer import Viewer

_TERMINAL_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LEFT_RAW_BY_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")


def add_reading_arguments(parser: CommandParser, session_help: str) -> None:
    parser.add_argument("name", help="the campaign")
    parser.add_argument("--json", action="store_true", help="for programs")
    parser.add_argument("--session", type=_session_number, metavar="N", help=session_help)
    parser.add_argument("--as-player", metavar="CHARACTER", help="only what that character's player may see")


def viewer_for(options: dict[str, Any]) -> Viewer:
    campaign, character = find_campaign(options["name"]), options["as_player"]
    return Viewer.of(campaign, COMMAND_LINE) if character is None else Viewer.as_player(campaign, character)


def file_or_stdin(name: str) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb")


def harmless(text: str) -> str:
    """Text that a terminal will show and not obey."""
    return _TERMINAL_CONTROLS.sub("\ufffd", text)


def json_line(value: object) -> str:
    """Readable JSON, with nothing in it that a terminal obeys or a reader takes for the end of a line."""
    return _LEFT_RAW_BY_JSON.sub(lambda raw: f"\\u{ord(raw[0]):04x}", json.dumps(value, ensure_ascii=False))


def _session_number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise ArgumentTypeError("a session is a whole number, from 0")
    return int(text)
