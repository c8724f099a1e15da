"""Tells what kind of file a sheet is by its content, since names and extensions lie."""

from collections.abc import Callable
from dataclasses import replace

from campaign.exchange.sheets.delimited import read_delimited
from campaign.exchange.sheets.encodings import decode
from campaign.exchange.sheets.grid import Tab
from campaign.exchange.sheets.limits import check_size
from campaign.rules.refusals import Invalid

ZIP = b"PK\x03\x04"
OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook, or one with a password",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"<?xml": "an XML file",
    b"<!DOCTYPE": "a web page",
    b"<html": "a web page",
}


def read_tabs(data: bytes, count_headings: Callable[[list[str]], int], encoding: str = "") -> list[Tab]:
    """Every tab with something in it."""
    check_size(len(data))
    for signature, kind in OTHER_FILES.items():
        if data.startswith(signature):
            raise Invalid(f"This is {kind}. Save the sheet as XLSX or CSV, or paste its cells.")
    if data.startswith(ZIP):
        from campaign.exchange.sheets.workbook import read_workbook  # which brings in openpyxl: 9 MB that few need

        tabs = read_workbook(data)
    else:
        text, read_as = decode(data, encoding)
        tabs = [replace(read_delimited(text, count_headings), encoding=read_as)]
    if not any(tab.rows for tab in tabs):
        raise Invalid("The sheet is empty.")
    return [tab for tab in tabs if tab.rows]
