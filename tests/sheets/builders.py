import csv
import io

import openpyxl

from campaign.exchange.imports.importer import File
from campaign.exchange.imports.preview import Choices, Preview
from campaign.exchange.sheets.importer import SheetImport
from campaign.exchange.sheets.reading import read_sheet
from campaign.exchange.sheets.vocabulary import Vocabulary
from campaign.ledger import record
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.game import get_game
from campaign.viewer import Viewer


def as_bytes(sheet):
    return sheet if isinstance(sheet, bytes) else sheet.encode()


def grid(text):
    return list(csv.reader(io.StringIO(text)))


def delimited(rows, separator=",", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(merged=(), **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append([None if cell == "" else cell for cell in row])
        for cells in merged:
            tab.merge_cells(cells)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def read(sheet, game="catacombs", **choices):
    """A sheet's rows, and the preview as reading leaves it."""
    preview = Preview()
    return read_sheet(as_bytes(sheet), Vocabulary(get_game(game)), Choices(**choices), preview), preview


def actions(sheet, game="catacombs", **choices):
    rows, _ = read(sheet, game, **choices)
    assert [(row.label, row.problem) for row in rows if row.problem] == []
    return [action for row in rows for action in (row.session, row.request) if action]


def problems(sheet, game="catacombs", **choices):
    return {row.label: row.problem for row in read(sheet, game, **choices)[0] if row.problem}


def bring_in(campaign, sheet, name="", **choices):
    return SheetImport(campaign, COMMAND_LINE, File(name, as_bytes(sheet)), Choices(**choices)).commit()


def look_at(campaign, sheet, name="", **choices):
    return SheetImport(campaign, COMMAND_LINE, File(name, as_bytes(sheet)), Choices(**choices)).preview()


def do(campaign, action, **fields):
    return record(campaign, COMMAND_LINE, {"action": action, **fields})


def gm_view(campaign):
    campaign.refresh_from_db()
    return Viewer.of(campaign, COMMAND_LINE)


def trips(campaign):
    """Every count, by character and path."""
    return {
        f"{character['name']}: {' – '.join(path['between'])}": path["trips"]
        for character in gm_view(campaign).report()["characters"]
        for path in character["paths"]
    }


def story(campaign, *actions):
    """The session and action of each standing entry."""
    standing = (told for told in gm_view(campaign).journal.all() if not told.retracted)
    return [(told.session, told.action) for told in standing if not actions or told.action in actions]
