"""From a vault's files to the summaries and descriptions that they hold, with an account of what was left out."""

import datetime
import hashlib
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

import yaml
from django.utils import timezone

from campaign.exchange.imports.preview import Ask, Choices, Preview
from campaign.exchange.imports.text import decode
from campaign.exchange.sheets.cells import find_order, read_date
from campaign.exchange.vault.files import Member, members_of
from campaign.rules import limits
from campaign.rules.names import fold
from campaign.rules.quantities import Unreadable
from campaign.rules.refusals import UNSTORABLE, Invalid, quoted
from campaign.rules.secret_passages import ends_in_a_secret, is_all_secret, without_secrets

OWN = "wellworn"
"""In the front matter of our own export: the name that a file's name stands for."""
ORIGIN = "wellworn-origin"
"""There too: a digest of the file as it was exported, and the id of the latest entry then.

A campaign that has that entry has the file's words already. One that was restored from an older archive may not.
"""
SECRET_FOLDERS = ("private", "secret", "secrets", "gm", "dm")
"""Inside a vault, the likes of "GM notes" count too. The whole vault may well be called that."""
MAX_SECTIONS = 10_000
LONGEST_FRONT_MATTER = 20_000
LONGEST_PART = limits.TEXT - 500
EARLIEST_YEAR_OF_PLAY = 1970

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_NOT_A_DATE = r"(?!\d+[-./]\d\d?[-./]\d)"
_NUMBER = _NOT_A_DATE + r"(?P<number>\d{1,5})(?P<part>\.\d{1,2}|[a-d])?(?![^\W_])"
_WORDED = re.compile(rf"[\W_]*(?:session|episode|ep\.?|s)[\s_#-]*{_NUMBER}(?P<title>.*)", re.IGNORECASE)
_NUMBERED = re.compile(rf"(?=\d{{1,3}}\D){_NUMBER}\s+[-–—](?P<title>.*)")
_BARE = re.compile(rf"#?{_NUMBER}(?P<title>)")
_HEADING = re.compile(
    r"%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)|^```[^%<]*?^```|^(?P<level>#{1,6})[ \t\xa0]+(?=(?P<words>[^\n]*))", re.S | re.M
)
_FIRST_HEADING = re.compile(r"\A#[ \xa0]+([^\n]*)")
_DATE_IN_A_TITLE = re.compile(r"[(\[]?(\d{4}-\d\d-\d\d|\d\d? \w{3,9},? 20\d\d|\w{3,9} \d\d?, 20\d\d)[)\]]?")
_SECRET_FOLDER = re.compile(
    r"[\W\d_]*(?:private|secrets?)(?:[\W_]+(?:notes|only))?[\W_]*|(?:.*[\W_])?[gd]m(?:[\W_].*)?"
)
_PREPARATION = re.compile(r"[\W\d_]*(?:(?:session|gm|dm)[\W_])?prep(?:aration)?(?:[\W_]notes)?[\W_]*")
_MARKDOWN_LINK = re.compile(
    r"(!?)\[([^\[\]\n]{0,300})\]\((?:<([^<>\n]{1,400})>|((?:[^()\n\"]|\([^()\n]{0,80}\)){1,400}+))(?:\"[^\"\n]{0,200}\")?\)"
)
_LINK_WITH_A_FOLDER = re.compile(r"\[\[([^\[\]\n|#\\]{1,400}/[^\[\]\n|#\\]{1,200})")
_EMBEDDED_PICTURE = re.compile(
    r"^\[[^\]\n]{1,100}\]: <?data:image/.*|(?<=\]\()data:image/[^)\s]*|!\[\]\[image\d+\]", re.MULTILINE
)
_ESCAPED_MARK = re.compile(r"\\?<\\?!\\?-\\?-|\\?-\\?-\\>|\\\[\\\[[^\[\]\n]{1,500}\\\]\\\]")
_ESCAPED_CALLOUT = re.compile(r"^([ \t]*)\\?> *\\\[\\?!(\w+)\\\](.*(?:\n\s*+\\>.*)*+)", re.MULTILINE)
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_WITHHOLDING = {"publish": _NO, "dg-publish": _NO, "draft": _YES, "private": _YES, "secret": _YES, "gm_only": _YES}


@dataclass(frozen=True, eq=False)
class Document:
    """A session's summary, or a page's description."""

    path: PurePosixPath
    text: str
    withheld: bool
    """It stays GM-only, whichever folders the players may read."""
    name: str = ""
    kind: str = ""
    aliases: tuple[str, ...] = ()
    session: int | None = None
    within: str = ""
    """The ".5" of session 4.5."""
    title: str = ""
    date: datetime.date | None = None
    game_date: str = ""
    part: int = 0
    """Above 0 for what did not fit in one entry."""
    is_preparation: bool = False
    """It is named so, or its session has not been played yet."""

    @property
    def folder(self) -> str:
        return str(self.path.parent)


class Vault(NamedTuple):
    name: str
    """Of its one top folder, which the paths leave out."""
    documents: list[Document]
    origins: dict[PurePosixPath, str]
    """Each file that is just as it was exported, and the latest entry of the campaign that it came from."""


class Heading(NamedTuple):
    session: int
    within: str
    title: str


def read_vault(name: str, data: bytes, choices: Choices, preview: Preview) -> Vault:
    members = members_of(name, data)
    tops = {each.path.parts[0] if each.path.parent.name else "" for each in members}
    top = tops.pop() if len(tops) == 1 else ""
    files = []
    for member in members:
        path = member.path.relative_to(top)
        if member.why_left_out:
            preview.left_out.append(f"The file “{path}”: {member.why_left_out}")
            continue
        try:
            files.append(File(path, _text_of(member, choices, preview), top, preview))
        except (Invalid, Ask) as fault:
            why = fault.message if isinstance(fault, Invalid) else "Its letters cannot be read. Save it as UTF-8."
            preview.problems.add(str(path), why)
    order = choices.dates or _date_order(files)
    own_files = _sessions_among(files)
    documents: list[Document] = []
    for file in files:
        found = [*file.documents(order, own_files, is_alone=len(files) == 1)]
        if not found and OWN not in file.properties:
            preview.left_out.append(f"The file “{file.path}”: it is empty.")
        documents += (part for each in found for part in _in_parts(each, preview))
        _check_sections(len(documents))
    return Vault(top, documents, {file.path: file.origin for file in files if file.origin})


def _sessions_among(files: list["File"]) -> set[int]:
    """A folder with "1 - Door" in it, where another has "Session 1", holds rooms or chapters. Those become pages."""
    named = [(each, each.heading.session) for each in files if each.heading and not each.is_preparation]
    certain = {session for each, session in named if not each.is_only_numbered}
    others = {each.path.parent for each, session in named if session in certain}
    others -= {each.path.parent for each, _ in named if not each.is_only_numbered}
    for each, _ in named:
        if each.path.parent in others:
            each.heading = None
    return {session for each, session in named if each.heading}


def file_digest(text: str) -> str:
    """The same however the file's lines end, and with or without the line that holds this."""
    words = re.sub(rf"^{ORIGIN}:.*", "", unicodedata.normalize("NFC", text), count=1, flags=re.MULTILINE).split()
    return hashlib.blake2b(" ".join(words).encode(), digest_size=6).hexdigest()


def _check_sections(count: int) -> None:
    if count > MAX_SECTIONS:
        raise Invalid(f"The files hold more than {MAX_SECTIONS:,} sessions and pages. Import a few at a time.")


def _text_of(member: Member, choices: Choices, preview: Preview) -> str:
    data = member.read()
    try:
        text, read_as = decode(data, choices.encoding)
    except Invalid:
        raise Invalid("It is not text, or it is cut off. Save it again as UTF-8.") from None
    if read_as:
        preview.encoding = preview.encoding or read_as
        preview.remarks.append(f"“{member.path}”: {read_as.text}")
    text = UNSTORABLE.sub("", text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _day(words: str, order: str) -> datetime.date:
    """With no order to go by, only a date that cannot be read two ways."""
    words = re.sub(r"(?<=\d)T\d\d:.*|\[\[|\]\]", "", words)
    return datetime.date.fromordinal(read_date(words, order or find_order([words])[0]).toordinal())


def _date_order(files: list["File"]) -> str:
    """Where it cannot be told, a date that needs it is kept as words."""
    sessions = sorted((each.heading, each.date) for each in files if each.heading and each.date)
    with suppress(Ask):
        return find_order(date for _, date in sessions)[0] if sessions else ""
    return ""


class File:
    """One Markdown file, and the documents that it holds."""

    def __init__(self, path: PurePosixPath, text: str, top: str, preview: Preview) -> None:
        self.path, self.preview = path, preview
        self.withheld = fold(top) in SECRET_FOLDERS or any(map(_SECRET_FOLDER.fullmatch, map(fold, path.parent.parts)))
        self.properties: dict[str, list[str]] = {}
        self.unused: dict[str, str] = {}
        """The front matter that has no field of its own, as it was typed."""
        self.origin = ""
        if (found := _FRONT_MATTER.match(text)) and self._read_front_matter(found[1].replace("\xa0", " ")):
            digest, _, origin = self._value(ORIGIN).partition(" ")
            self.origin = origin if origin and digest == file_digest(text) else ""
            text = text[found.end() :]
        if "data:image/" in text:
            text = _EMBEDDED_PICTURE.sub("", text)
            preview.left_out.append(f"The pictures in “{path}”.")
        self.body = _with_wiki_links(text if OWN in self.properties else _unescaped(text), path).strip("\n").rstrip()
        for key, values in _WITHHOLDING.items():
            if (value := "".join(self.properties.get(key, ())).lower()) in (*_YES, *_NO):
                self.withheld |= value in values
                del self.unused[key]
        is_index = path.stem.lower() in ("index", "_index")
        self.stem = (path.parent.name or top or path.stem) if is_index else path.stem
        self.first_heading = _plain(found[1]) if (found := _FIRST_HEADING.match(self.body)) else ""
        self.date = self._value("date") or self._value("played")
        is_empty = not (self.body or self.properties or self.unused)
        self.heading = None if is_empty else self._session(is_index=is_index)
        named = _heading(self.stem)
        labels = (*path.parent.parts, named.title if named else self.stem)
        self.is_preparation = any(_PREPARATION.fullmatch(fold(each)) for each in labels)

    @property
    def is_only_numbered(self) -> bool:
        """Nothing but a number of one or two digits says that it is a session."""
        is_said = self.date or self._value("session") or self._value("title") or _WORDED.match(self.first_heading)
        return bool(re.match(r"\d\d?\D", self.stem)) and not is_said

    def documents(self, date_order: str, own_files: set[int], *, is_alone: bool) -> Iterator[Document]:
        sections, rest = self._sections(is_alone=is_alone)
        numbers = {heading.session for heading, _ in sections}
        # A person's page may have a heading for each session that they were in. Those have files of their own.
        others = own_files - {self.heading.session} if self.heading else own_files
        is_a_log = is_alone or not (numbers & others or self._value("type"))
        fewest = 1 if is_alone and not self.heading else 2
        if len(numbers) >= fewest and is_a_log and not self._value("session"):
            yield from (self._summary(heading, text, "", date_order) for heading, text in sections)
            if re.search(r"^[^#\n]", rest, re.MULTILINE) or any(self.unused.values()):
                yield self._description(rest)
        elif self.heading:
            said = _heading(self.first_heading)
            title = said.title if said and said.session == self.heading.session else self.first_heading
            body = self._less_its_heading() if fold(title) in ("", fold(self.heading.title)) else self.body
            yield self._summary(self.heading, body, self.date, date_order)
        elif self._value(OWN) or OWN not in self.properties:
            body = self._less_its_heading() if fold(self.first_heading) == fold(self.stem) else self.body
            page = self._description(body)
            if page.text or page.aliases or self._value("type") or self.first_heading:
                yield page

    def _read_front_matter(self, source: str) -> bool:
        """Whether it is front matter. Its YAML is only parsed: no object is made, and no alias is followed."""
        if source.strip() and not re.search(r"^\s*[^\s:][^:\n]{0,80}:", source[:LONGEST_FRONT_MATTER], re.MULTILINE):
            return False
        try:
            if len(source) > LONGEST_FRONT_MATTER:
                raise yaml.YAMLError
            root = yaml.compose(source, yaml.BaseLoader)
            if root is not None and not isinstance(root, yaml.MappingNode):
                raise yaml.YAMLError
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            where = f" at line {mark.line + 2}" if mark else ""
            self._remark(f"its front matter is not valid YAML{where}, so it is kept as text and stays GM-only.")
            self.withheld, self.unused = True, {"": source.rstrip()}
            return True
        for key, value in root.value if root else ():
            items = value.value[: limits.LIST] if isinstance(value, yaml.SequenceNode) else [value]
            name = key.value.lower() if isinstance(key, yaml.ScalarNode) else ""
            words = (_one_line(each.value) for each in items if isinstance(each, yaml.ScalarNode))
            self.properties[name] = [each for each in words if each not in ("", "~", "null")]
            self.unused[name] = source[key.start_mark.index : value.end_mark.index].rstrip() if value.value else ""
        if OWN in self.properties:
            self._used(OWN, ORIGIN, "previous", "next")
        return True

    def _value(self, key: str) -> str:
        return next(iter(self.properties.get(key, ())), "")

    def _used(self, *keys: str) -> None:
        for key in keys:
            self.unused.pop(key, None)

    def _remark(self, words: str) -> None:
        self.preview.remarks.append(f"“{self.path}”: {words}")

    def _session(self, *, is_index: bool) -> Heading | None:
        title, given = self._value("title"), self._value("session")
        named = [
            found
            for words, bare in ((title, True), (self.stem, not is_index), (self.first_heading, False))
            if (found := _heading(words, bare=bare))
        ]
        stated = _heading(given) or _matched(_BARE.fullmatch(given))
        if given and not stated:
            self._remark(f"its session, {quoted(given)}, is not a number.")
        if self._value(OWN) or not (heading := stated or next(iter(named), None)):
            return None
        self._used("title")
        if stated:
            self._used("session")
        others = (each for each in (self.first_heading, self.stem) if not (_heading(each) or _BARE.fullmatch(each)))
        titles = ["" if _heading(title) else title, *(each.title for each in named), *others]
        return heading._replace(title=next(filter(None, titles), ""))

    def _sections(self, *, is_alone: bool) -> tuple[list[tuple[Heading, str]], str]:
        """What follows each heading that names a session, and what is under none. One in a secret passage is none."""
        cuts: list[tuple[int, int, Heading | None]] = [(0, 0, None)]
        level = 0
        for found in _HEADING.finditer(self.body) if "#" in self.body else ():
            if not (words := found["words"]) or ends_in_a_secret(words):
                continue
            words = _plain(words)
            heading = _heading(words, bare=words.startswith("0") and words[:3].isdecimal())
            heading = heading or (_heading(words) if is_alone and not self.heading and not level else None)
            if heading or len(found["level"]) < level:
                cuts.append((found.start(), found.end("words") if heading else found.start(), heading))
                _check_sections(len(cuts))
                level = len(found["level"]) if heading and not (words[0].isdigit() and words[0] != "0") else 0
        ends = [start for start, _, _ in cuts[1:]] + [len(self.body)]
        pieces = [(heading, self.body[at:end].strip("\n")) for (_, at, heading), end in zip(cuts, ends, strict=True)]
        rest = "\n\n".join(text for heading, text in pieces if text and not heading)
        return [(heading, text) for heading, text in pieces if heading], rest

    def _less_its_heading(self) -> str:
        is_plain = self.first_heading and not ends_in_a_secret(self.first_heading)
        return _FIRST_HEADING.sub("", self.body).strip("\n") if is_plain else self.body

    def _with_properties(self, text: str) -> str:
        """Whoever publishes notes does not show their front matter, so it may hold anything."""
        unused = "\n".join(filter(None, self.unused.values()))
        return f"{text}\n\n{secret(unused, 'Properties')}".lstrip("\n") if unused else text

    def _summary(self, heading: Heading, text: str, date: str, date_order: str) -> Document:
        title, day, in_title = heading.title, None, _DATE_IN_A_TITLE.search(without_secrets(heading.title))
        try:
            if date:
                day = _day(date, date_order)
                self._used("date" if self._value("date") else "played")
        except (Unreadable, Ask):
            self._remark(f"its date, {quoted(date)}, is kept as text. Write it as 2026-03-14.")
        if in_title and not day:
            with suppress(Unreadable, Ask):
                day, title = _day(in_title[1], date_order), _trimmed(title.replace(in_title[0], ""))
        game_date = self._value("game_date")[: limits.NAME] if heading is self.heading else ""
        # The players are told the day that a session was played, so a date in the game must not pass for that.
        if day and not EARLIEST_YEAR_OF_PLAY <= day.year <= timezone.localdate().year + 1:
            game_date, day = game_date or day.isoformat(), None
        if heading is self.heading:
            self._used("game_date", "type")
            text = self._with_properties(text)
        is_titled_so = bool(_PREPARATION.fullmatch(fold(title)))
        is_preparation = self.is_preparation or is_titled_so
        withheld = self.withheld or is_preparation or ends_in_a_secret(title)
        session, within, _ = heading
        title = "" if is_titled_so else title
        summary = Document(
            self.path, text, withheld, session=session, within=within, title=title, date=day, game_date=game_date
        )
        return replace(summary, is_preparation=True, date=None) if is_preparation else summary

    def _description(self, text: str) -> Document:
        name = _name(self._value(OWN) or self.stem) or "Untitled"
        if len(self.stem) > limits.NAME:
            self._remark(f"its name is cut to {limits.NAME} characters.")
        listed = [*self.properties.get("aliases", ()), *self.properties.get("alias", ())]
        is_ours = OWN in self.properties
        aliases = listed[0].split(",") if len(listed) == 1 and not is_ours else listed
        if self._value(OWN):
            aliases.append(self.stem)
        top = next(iter(self.path.parts[: -2 if self.stem != self.path.stem else -1]), "")
        kind = self._value("type") or ("" if is_ours and "type" in self.properties else top)
        self._used("type", "aliases", "alias")
        if fold(self._value("title")) == fold(name):
            self._used("title")
        others = tuple(each for each in map(_name, aliases) if each and fold(each) != fold(name))
        return Document(self.path, self._with_properties(text), self.withheld, name, _name(kind), others[: limits.LIST])


def secret(text: str, title: str = "") -> str:
    return f"> [!secret] {title}".rstrip() + "\n" + textwrap.indent(text, "> ", lambda line: True)


def _one_line(words: str) -> str:
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", " ", words).split())


def _name(words: str) -> str:
    name = _one_line(re.sub(r"\[\[+|\]\]+", "", without_secrets(words)))[: limits.NAME].strip()
    return name if fold(name) else ""


def _plain(heading: str) -> str:
    """Google Docs makes a heading bold, escapes its punctuation, and gives it an anchor."""
    return _one_line(re.sub(r"\{#[^{}]*\}|\*\*|\\(?=[-.#!()&_+])", "", heading))


def _trimmed(title: str) -> str:
    return title.strip(" _:.,|·-–—") if not title.endswith(("...", "-->")) else title.lstrip(" _:.,|·-–—")


def _heading(words: str, *, bare: bool = True) -> Heading | None:
    return _matched(_WORDED.match(words) or (_NUMBERED.match(words) if bare else None))


def _matched(found: re.Match[str] | None) -> Heading | None:
    """Not if its number is in a secret passage."""
    if found is None or re.search("%%|<!--", found.string[: found.start("number")]):
        return None
    return Heading(int(found["number"]), (found["part"] or "").removesuffix(".0"), _trimmed(found["title"]))


def _unescaped(text: str) -> str:
    """Google Docs escapes the marks of a link or a secret that was typed in it, and may part a callout's lines."""

    def callout(found: re.Match[str]) -> str:
        return f"{found[1]}> [!{found[2]}]" + re.sub(r"\n\s*\\>", "\n>", found[3])

    text = _ESCAPED_MARK.sub(lambda found: re.sub(r"\\(?!\|)", "", found[0]), text)
    return _ESCAPED_CALLOUT.sub(callout, text)


def _with_wiki_links(text: str, path: PurePosixPath) -> str:
    def link(found: re.Match[str]) -> str:
        mark, words, address = found[1], found[2], (found[3] or found[4]).strip()
        file, hash, heading = unquote(address).partition("#")
        if ":" in address or file.startswith("//") or re.search(r"[\[\]|\n]|%%|<!--|-->", file + heading):
            return found[0]
        target = PurePosixPath(file)
        if mark and target.suffix and target.suffix.lower() != ".md":
            return f"{words} ![[{target.name}]]".lstrip()
        if target.suffix.lower() != ".md":
            return found[0]
        parts = [*path.parent.parts]
        for part in target.with_suffix("").parts:
            parts = parts[:-1] if part == ".." else [] if part == "/" else [*parts, part]
        in_a_table = text.startswith("|", text.rfind("\n", max(0, found.start() - 2000), found.start()) + 1)
        bar = "\\|" if in_a_table else "|"
        shown = f"{bar}{words}" if words and words != target.stem else ""
        return f"[[{'/'.join(parts) or target.stem}{hash}{heading}{shown}]]"

    return _MARKDOWN_LINK.sub(link, text) if "](" in text else text


def with_links_to(text: str, renamed: dict[str, str]) -> str:
    """A link that gives a folder follows a file whose page had to take another name. `renamed` is by folded path."""

    def link(found: re.Match[str]) -> str:
        path = fold(found[1]).removesuffix(".md").lstrip("./")
        return f"[[{renamed[path]}" if path in renamed else found[0]

    return _LINK_WITH_A_FOLDER.sub(link, text) if renamed else text


def _in_parts(document: Document, preview: Preview) -> Iterator[Document]:
    """Whatever follows a cut through a secret passage is GM-only."""
    text, withheld, part, at = document.text, document.withheld, 0, 0
    if len(text) > LONGEST_PART:
        preview.remarks.append(f"“{document.path}”: it is too long for one entry, and goes on in further notes.")
    while part == 0 or at < len(text):
        end, gap = at + LONGEST_PART, ""
        if end < len(text):
            gaps = ((text.rfind(each, at + LONGEST_PART // 2, end), each) for each in ("\n\n", "\n", " "))
            end, gap = next((each for each in gaps if each[0] > 0), (end, ""))
        piece = text[at:end]
        is_bare = is_all_secret(piece) and not (document.title and part == 0)
        yield replace(document, text=piece, part=part, withheld=withheld or is_bare)
        at, part = end + len(gap), part + 1
        withheld = withheld or (at < len(text) and ends_in_a_secret(piece, gap))
