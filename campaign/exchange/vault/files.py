"""The files of a vault, within the limits: one file, a zip or a folder. A zip's names are only names."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from campaign.exchange.imports.text import MEGABYTE, ZIP
from campaign.rules.refusals import Invalid, quoted

MAX_FILES = 5_000
MAX_TEXT = 50 * MEGABYTE
MAX_ZIP = 100 * MEGABYTE
MAX_NAMES = 50_000
"""Of any kind, such as pictures. Each takes memory as soon as a zip is opened."""

MARKDOWN = (".md", ".markdown")
WORD = (".docx", ".doc", ".odt", ".rtf")
SAVE_AS_MARKDOWN = "Open it in Google Docs, and choose File, Download, Markdown."
_NAME_IN_A_ZIP = b"PK\x01\x02"
_TEMPLATES = re.compile(r"[\W\d_]*(?:z+[\W_]+)?templat(?:es?|er)", re.IGNORECASE)
_TEMPLATE = re.compile(r"\A[\W_]*template(?![^\W_])|(?<![^\W_])template\W*\Z", re.IGNORECASE)


class Member(NamedTuple):
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]

    @property
    def is_hidden(self) -> bool:
        return any(part.startswith(".") or part == "__MACOSX" for part in self.path.parts)

    @property
    def why_left_out(self) -> str:
        suffix = self.path.suffix.lower()
        if suffix in WORD:
            return f"a Word file. {SAVE_AS_MARKDOWN}"
        if suffix not in MARKDOWN:
            return "not Markdown."
        if any(map(_TEMPLATES.fullmatch, self.path.parent.parts)) or _TEMPLATE.search(self.path.stem):
            return "a template."
        return "a drawing." if self.path.stem.endswith(".excalidraw") else ""


def is_a_vault(name: str, data: bytes) -> bool:
    """Or is meant for one, as a Word file is. A workbook is a zip too. A folder comes zipped, as "Name/"."""
    suffix = PurePosixPath(name).suffix.lower()
    if name.endswith("/") or suffix in (".zip", *MARKDOWN, *WORD):
        return True
    is_a_workbook = suffix.startswith(".xl") or b"xl/workbook." in data or b"opendocument.spreadsheet" in data
    return data.startswith(ZIP) and not is_a_workbook


def members_of(name: str, data: bytes) -> list[Member]:
    """The files in an upload, listed but not yet read."""
    if name.lower().endswith(WORD):
        raise Invalid(f"{quoted(name)} is a Word file. {SAVE_AS_MARKDOWN}")
    if data.startswith(ZIP) or name.lower().endswith(".zip"):
        return _within_the_limits(_in_zip(data))
    return _within_the_limits([Member(_path(name.lstrip(".")), len(data), lambda: data)])


def zip_of_folder(folder: Path) -> bytes:
    return zip_of(_within_the_limits([*_in_folder(folder.resolve())]))


def zip_of(members: Sequence[Member]) -> bytes:
    """What will be left out keeps only its name."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for member in {each.path: each for each in members}.values():
            package.writestr(str(member.path), b"" if member.why_left_out else member.read())
    return data.getvalue()


def _within_the_limits(members: list[Member]) -> list[Member]:
    members = [each for each in members if each.path.name and not each.is_hidden]
    sizes = [each.size for each in members if not each.why_left_out]
    if len(sizes) > MAX_FILES:
        raise Invalid(f"There are more than {MAX_FILES:,} Markdown files. Import a few folders at a time.")
    if sum(sizes) > MAX_TEXT:
        raise Invalid(f"There is more than {MAX_TEXT // MEGABYTE} MB of text. Import a few folders at a time.")
    if not sizes:
        first = min(members, key=lambda each: each.path.suffix.lower() not in WORD, default=None)
        example = f" {quoted(first.path.name)} is {first.why_left_out}" if first else ""
        raise Invalid(f"There is no Markdown file in it to import.{example}")
    return sorted(members, key=lambda each: each.path)


def _path(name: str) -> PurePosixPath:
    """macOS decomposes accents, and some of Windows' zips part folders with a backslash."""
    name = unicodedata.normalize("NFC", re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", name))
    return PurePosixPath(*(part for part in re.split(r"[/\\]", name) if part.strip(". ")))


def _in_zip(data: bytes) -> list[Member]:
    if len(data) > MAX_ZIP:
        raise Invalid(f"The zip is larger than {MAX_ZIP // MEGABYTE} MB. Choose the folder itself instead.")
    if data.count(_NAME_IN_A_ZIP) > MAX_NAMES:
        raise Invalid(f"The zip holds more than {MAX_NAMES:,} files. At most {MAX_FILES:,} can be imported.")
    try:
        try:  # macOS writes names in UTF-8 without saying so.
            package = zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
        except UnicodeDecodeError:
            package = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Invalid("The zip is damaged or cut off. Make it again.") from None
    if "word/document.xml" in package.namelist():
        raise Invalid(f"This is a Word file. {SAVE_AS_MARKDOWN}")
    files = (each for each in package.infolist() if not each.filename.endswith(("/", "\\")))
    return [Member(_path(each.filename), each.file_size, partial(_unpacked, package, each)) for each in files]


def _unpacked(package: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Never more than the size that it declares, which zipfile can promise only of the two usual methods."""
    name = quoted(str(_path(member.filename)))
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
        raise Invalid(f"{name} has a password, or is packed in an unusual way. Make a plain zip.")
    try:
        with package.open(member) as file:
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise Invalid(f"{name} is damaged in the zip. Make the zip again.") from None


def _in_folder(folder: Path) -> Iterator[Member]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [each for each in folders if not each.startswith(".")]
        for file in filter(Path.is_file, (Path(parent, name) for name in names)):
            path = _path(f"{folder.name.lstrip('.')}/{file.relative_to(folder)}")
            yield Member(path, file.stat().st_size, file.read_bytes)
