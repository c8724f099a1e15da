"""The size and the text of a file that was sent, whatever it is to be imported as."""

import re
from contextlib import suppress

import chardet

from campaign.exchange.imports.preview import Ask, Question
from campaign.rules.refusals import Invalid

MEGABYTE = 1024 * 1024
MAX_BYTES = 10 * MEGABYTE
ZIP = b"PK\x03\x04"
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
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
WORDS_TO_SHOW = 8


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Invalid(f"The file is larger than {MAX_BYTES // MEGABYTE} MB. Split it, and import the parts in order.")


def decode(data: bytes, chosen: str = "") -> tuple[str, Question | None]:
    """Its text and, if the file is not Unicode, how it was read and the other ways that it could be."""
    # Left to choose among all encodings, chardet gets short files wrong.
    found = chardet.detect(data, include_encodings=[*UNICODE, "windows-1252"], max_bytes=len(data) + 1)
    encoding = (found["encoding"] or "utf-8").lower()
    if encoding in UNICODE:
        try:
            return data.decode(encoding), None
        except UnicodeDecodeError:
            raise Invalid("This is not text, or it is cut off. Choose a CSV, TSV or XLSX file.") from None
    encoding = chosen if chosen in OLDER_ENCODINGS else encoding
    readings = {}
    for each, script in OLDER_ENCODINGS.items():
        with suppress(UnicodeDecodeError):
            readings[each] = f"{_accented_words(data.decode(each))} ({script})"
    if not readings:
        raise Invalid("This is not text in any encoding that Wellworn knows. Save it again as UTF-8.")
    if encoding not in readings:
        raise Ask(
            Question("encoding", "The file does not say how its letters are stored. Which reads right?", readings)
        )
    said = f"The file is not Unicode, and is read as {encoding}: {readings.pop(encoding)}."
    return data.decode(encoding), Question("encoding", said, readings)


def _accented_words(text: str) -> str:
    """Each shows a letter that the others do not, since two encodings may agree on the first."""
    words: list[str] = []
    for letter in dict.fromkeys(re.sub(r"[\x00-\x7f]+", "", text)):
        if len(words) < WORDS_TO_SHOW and letter.isprintable() and letter not in "".join(words):
            nearby = text[max(0, text.index(letter) - 12) : text.index(letter) + 12]
            words += re.findall(rf"\w*{re.escape(letter)}\w*", nearby)[:1]
    return ", ".join(words)
