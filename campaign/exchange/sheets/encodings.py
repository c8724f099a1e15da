"""Bytes to text. An encoding that cannot be told for sure is asked, since a wrong guess mangles names for good."""

import codecs
import re

from campaign.exchange.sheets.choices import Ask, Question
from campaign.rules.refusals import Invalid

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
OLDER_ENCODINGS = {
    "windows-1252": "Western European",
    "mac-roman": "Western European, from an old Mac",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}
# What other encodings look like when read as Windows-1252: a run of accents, or a stray sign inside a word.
NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0“”‘’«»…–—]{3}|[A-Za-z][ŽŒƒˆ‰‹›†‡™¹³¿¡£¥\ufffd][a-z]|[a-z][ŽŠŒÕ]|ƒ\w|\ufffd")
UTF8_AS_WESTERN = re.compile(r"Ã[\xa1-\xbf]|â€")
ACCENTED_WORD = re.compile(r"\w{0,12}[^\x00-\x7f]\w{0,12}")
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a]")


def decode(data: bytes, chosen: str = "") -> str:
    encoding = next((name for mark, name in MARKS.items() if data.startswith(mark)), None) or _unmarked(data, chosen)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise Invalid(f"Line {line} is cut off or is not {encoding} text. Save the sheet again as CSV UTF-8.") from None
    start = text[:4000]
    if len(CONTROLS.findall(start)) > 2 + len(start) // 50:
        raise Invalid("This is not a spreadsheet. Choose a CSV, TSV or XLSX file.")
    return text


def _unmarked(data: bytes, chosen: str) -> str:
    start = data[:400]
    if start.count(0) > len(start) // 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    if _reading(data, "utf-8") is not None:
        return "utf-8"
    if chosen in OLDER_ENCODINGS:
        return chosen
    western = data.decode("windows-1252", "replace")
    if CONTROLS.search(western[:100]) or UTF8_AS_WESTERN.search(western):
        return "utf-8"  # Not text at all, or UTF-8 with a damaged line: decoding it names the fault.
    if not NOT_WESTERN.search(western):
        return "windows-1252"
    options = {
        encoding: f"{word[0]} ({script})"
        for encoding, script in OLDER_ENCODINGS.items()
        if (word := ACCENTED_WORD.search(_reading(data, encoding) or ""))
    }
    if not options:
        return "utf-8"
    raise Ask(Question("encoding", "The file does not say how its letters are stored. Which reads right?", options))


def _reading(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None
