"""A sheet as rows of text, whichever kind of file it came from."""

import re
import unicodedata
from dataclasses import dataclass, field

from campaign.exchange.sheets.choices import Question
from campaign.exchange.sheets.limits import MAX_COLUMNS, check_row
from campaign.rules.refusals import Invalid

COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
ODD_SPACES = re.compile(r"[\u00a0\u2009\u202f]")
FORMULA_GUARD = re.compile(r"""(?:^|(?<=[;\t\n]))'(?=[ "]*[=+\-@])""")  # as our own CSV has it
DASHES = "-–—"


@dataclass
class Tab:
    name: str
    rows: dict[int, list[str]] = field(default_factory=dict)  # by the number a spreadsheet shows; none is empty
    faults: dict[int, str] = field(default_factory=dict)  # rows that the file itself gets wrong, and how
    separator: str = ""
    encoding: Question | None = None  # how a file that is not Unicode was read

    def add(self, number: int, cells: list[str]) -> None:
        check_row(number)
        if any(cells[MAX_COLUMNS:]):
            raise Invalid(f"Row {number} has more than {MAX_COLUMNS} columns. Delete the ones that you don’t need.")
        cells = [tidy(cell) if cell else "" for cell in cells[:MAX_COLUMNS]]
        if any(cells):
            self.rows[number] = cells


def tidy(cell: str) -> str:
    """What a person sees in the cell. A dash is how people write "nothing"."""
    if not (cell.isascii() and cell.isprintable()):
        cell = INVISIBLE.sub("", COLOUR_CODES.sub("", cell.replace("\r\n", "\n").replace("\r", "\n")))
        cell = unicodedata.normalize("NFC", ODD_SPACES.sub(" ", cell))
    cell = FORMULA_GUARD.sub("", cell.strip())
    return cell if cell.strip(DASHES) else ""
