"""Listings as an XLSX file, a row at a time, so that no text ever becomes a formula."""

import re
from collections.abc import Iterable
from typing import IO

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._write_only import WriteOnlyWorksheet

from campaign.rules.game import Listing
from campaign.rules.refusals import Invalid

LONGEST_CELL = 32_767
CUT = "… (A cell holds no more. The CSV has all of it.)"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_xlsx(listings: Iterable[Listing], out: IO[bytes], *, may_cut: bool) -> None:
    book = Workbook(write_only=True)
    for listing in listings:
        sheet = book.create_sheet(listing.title)
        sheet.freeze_panes = "A2"
        for number, width in enumerate(listing.widths.values(), 1):
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.append([_heading(sheet, heading) for heading in listing.widths])
        for row in listing.rows:
            if not may_cut and any(len(str(value)) > LONGEST_CELL for value in row):
                sheet.close()
                raise Invalid(f"A workbook’s cell holds {LONGEST_CELL:,} characters, and a text has more. Use CSV.")
            sheet.append([_text(sheet, value) if isinstance(value, str) and value else value for value in row])
    book.save(out)


def _text(sheet: WriteOnlyWorksheet, text: str) -> Cell:
    if len(text) > LONGEST_CELL:
        text = text[: LONGEST_CELL - len(CUT)] + CUT
    cell = WriteOnlyCell(sheet, _NOT_XML.sub("\ufffd", text))
    if cell.data_type != "s":
        # openpyxl took it for a formula or an error code. The prefix keeps it text when someone edits the cell.
        cell.data_type = "s"
        cell.quotePrefix = True
    return cell


def _heading(sheet: WriteOnlyWorksheet, text: str) -> Cell:
    cell = _text(sheet, text)
    cell.font = Font(bold=True)
    return cell
