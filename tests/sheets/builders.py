import csv
import io

import openpyxl

from campaign.exchange.sheets.choices import Choices
from campaign.exchange.sheets.preview import Preview
from campaign.exchange.sheets.reading import read_sheet
from campaign.exchange.sheets.vocabulary import Vocabulary
from campaign.rules.games import get_game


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
