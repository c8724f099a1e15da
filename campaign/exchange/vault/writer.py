"""A campaign as a zip that Obsidian opens: a file for each session, character, place and page, and an index.

The GM's copy is written beside what a player who knows no secret reads, and whatever differs is marked as secret.
"""

import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from typing import IO, Any, NamedTuple

import yaml

from campaign.exchange.exports.markdown import plain
from campaign.exchange.recaps import Recap
from campaign.exchange.sheets.vocabulary import hints_for
from campaign.exchange.vault.reading import ORIGIN, OWN, file_digest, secret
from campaign.items import JournalItem
from campaign.pages import Listed, Pages
from campaign.rules.actor import ONLOOKER
from campaign.rules.names import fold, kind_of
from campaign.rules.prose import in_words, yes_or_no
from campaign.rules.secret_passages import closed, without_secrets
from campaign.rules.text import MASKS, Link, Reading
from campaign.search import Filters
from campaign.viewer import Viewer

FOLDERS = {"character": "Characters", "place": "Places"}
LONGEST_STEM = 120
"""In bytes, which leaves room for the folders within Windows' limit on a path."""

# What Windows forbids in a name, and what would end an Obsidian link or begin a secret passage.
_ILLEGAL = re.compile(r'[\x00-\x1f<>:"/\\|?*#^\[\]%]')
_DEVICE = re.compile(r"\A(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|\Z))", re.IGNORECASE)
_ROW = re.compile(r"[> ]*\|")
_PENDING = re.compile("\ufdd8(\\d+)\ufdd9")


class Block(NamedTuple):
    text: str
    is_secret: bool = False


def write_vault(viewer: Viewer, out: IO[bytes], copy: str = "") -> None:
    latest = viewer.journal.latest(1, Filters(standing=True))
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as package:
        for path, properties, blocks in Writer(viewer).files(copy):
            front_matter = _yaml({key: value for key, value in properties.items() if value not in (None, [])})
            rest = f"---\n\n{_joined(blocks)}".rstrip() + "\n"
            digest = file_digest(f"---\n{front_matter}{rest}")
            origin = _yaml({ORIGIN: f"{digest} {latest[0].id}"}) if latest else ""
            package.writestr(f"{path}.md", f"---\n{front_matter}{origin}{rest}")


def _yaml(properties: dict[str, Any]) -> str:
    return yaml.safe_dump(properties, allow_unicode=True, sort_keys=False, width=10_000)


def _joined(blocks: Iterable[Block]) -> str:
    runs = groupby((each for each in blocks if each.text.strip()), lambda each: each.is_secret)
    texts = ((is_secret, "\n\n".join(closed(each.text) for each in run)) for is_secret, run in runs)
    return "\n\n".join(secret(text, "GM-only") if is_secret else text for is_secret, text in texts)


def _beside(own: Sequence[str], public: Sequence[str], head: str = "") -> Iterator[Block]:
    """A list or a table as the players have it, and then the rows that only the GM has."""
    known = set(public)
    for rows, is_secret in ((public, False), ([row for row in own if row not in known], True)):
        if rows:
            yield Block("\n".join(filter(None, (head, *rows))), is_secret)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


class Writer:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.pages = viewer, Pages(viewer)
        self.table = Viewer.of(viewer.campaign, ONLOOKER) if viewer.is_gm else viewer
        self.public_pages = Pages(self.table)
        self.listed = self.pages.all()
        self.public = {fold(each.page): each for each in (self.public_pages.all() if viewer.is_gm else self.listed)}
        self.openings = {item.session: item for item in viewer.journal.sessions()}
        self._taken = {"index", "_index"}
        self.index = self._stem(f"{viewer.campaign.name} index")
        self.sessions = {number: self._stem(f"Session {number}") for number in sorted({0, *self.openings})}
        # A secret never takes a name from what the players know, whose file would then hint at it.
        self.stems = {
            fold(each.page): self.sessions[int(found[1])]
            if (found := re.fullmatch(r"Session ([1-9][0-9]*)", each.name))
            and int(found[1]) in self.sessions
            and not (viewer.state.has(each.page) or self.pages.described(each.page))
            else self._stem(each.name)
            for each in sorted(self.listed, key=lambda each: fold(each.page) not in self.public)
        }
        self.prepared: dict[int, list[JournalItem]] = {}
        for item in viewer.journal.filed():
            if item.role == "preparation":
                self.prepared.setdefault(item.filed_under, []).append(item)
        # Under a session's plain name, the file would begin that session wherever the vault is imported.
        unplayed = sorted(self.prepared.keys() - self.sessions.keys())
        self.to_come = {number: self._stem(f"Session {number} preparation") for number in unplayed}
        self.hints = hints_for(viewer.game)
        self._facts = [self._facts_for(each) for each in (viewer, self.table)]

    def files(self, copy: str) -> Iterator[tuple[str, dict[str, Any], Iterable[Block]]]:
        yield self.index, {"type": "index", OWN: ""}, self._index(copy)
        numbers = list(self.sessions)
        for before, number, after in zip([None, *numbers], numbers, [*numbers[1:], None], strict=False):
            opening = self.openings[number].play.action if number in self.openings else None
            properties = {
                "session": number,
                "date": opening and opening.date,
                "game_date": opening and opening.game_date,
            }
            for key, other in (("previous", before), ("next", after)):
                properties[key] = None if other is None else f"[[{self.sessions[other]}]]"
            yield f"Sessions/{self.sessions[number]}", properties | {OWN: ""}, self._session(number)
        for number, stem in self.to_come.items():
            yield f"Sessions/{stem}", {"publish": False, OWN: ""}, self._preparation(number)
        for each in self._with_files():
            yield self._page(each)

    def _with_files(self) -> list[Listed]:
        """A link to "Session 12" leads to that session's."""
        sessions = set(self.sessions.values())
        return [each for each in self.listed if self.stems[fold(each.page)] not in sessions]

    def _stem(self, name: str) -> str:
        """Unlike any other in the vault, whatever its case or folder, so that a link needs only this."""
        legal = " ".join(_ILLEGAL.sub(" ", unicodedata.normalize("NFC", name)).split())
        legal = legal.encode()[:LONGEST_STEM].decode(errors="ignore").strip(" .").removesuffix(".md")
        legal = _DEVICE.sub(r"\1_", legal) if fold(legal) else "Untitled"
        options = (f"{legal} ({number})" if number > 1 else legal for number in count(1))
        stem = next(each for each in options if fold(each) not in self._taken)
        self._taken.add(fold(stem))
        return stem

    def _link(self, page: str, words: str, bar: str = "|") -> str:
        stem, words = self.stems.get(fold(page)), re.sub(r"[\[\]|]|%(?=%)|<(?=!--)", "", words)
        if stem is None:
            return words
        return f"[[{stem}]]" if words == stem else f"[[{stem}{bar}{words}]]"

    def _text(self, item: JournalItem, field: str = "text") -> str:
        return self._markdown(item.reading(field), is_secret=item.gm_only)

    def _markdown(self, reading: Reading, *, is_secret: bool) -> str:
        """In a text that the players read, a link to what is hidden from them is a secret passage."""
        links: list[Link] = []

        def pending(link: Link) -> str:
            links.append(link)
            return f"\ufdd8{len(links) - 1}\ufdd9"

        text = reading.markdown(pending)
        in_the_open = set(_PENDING.findall(without_secrets(text))) if self.viewer.is_gm and not is_secret else set()

        def written(found: re.Match[str]) -> str:
            if int(found[1]) >= len(links):
                return found[0]
            link, start = links[int(found[1])], text.rfind("\n", 0, found.start()) + 1
            page = link.subject or self.viewer.state.page_called(link.name)
            typed = self._link(page, link.words, "\\|" if _ROW.match(text, start) else "|")
            if found[1] in in_the_open and link.subject and not self.table.state.has(link.subject):
                return f"{MASKS[kind_of(link.subject)]} %%{typed}%%"
            return typed

        return _PENDING.sub(written, text)

    def _index(self, copy: str) -> Iterator[Block]:
        yield Block(f"# {plain(self.viewer.campaign.name)}")
        yield Block(copy and f"*{plain(copy)}*")
        yield Block("## Sessions")
        yield Block("\n".join(f"- [[{stem}]]{self._listed_title(number)}" for number, stem in self.sessions.items()))
        yield Block("\n".join(f"- [[{stem}]]" for stem in self.to_come.values()), True)
        groups = defaultdict(list)
        for each in self._with_files():
            kind = self.public.get(fold(each.page), each).kind
            groups[FOLDERS.get(kind) or kind[:1].upper() + kind[1:] or "Others"].append(each)
        for kind, members in sorted(groups.items(), key=lambda group: (group[0] == "Others", group[0])):
            rows = {fold(each.page): f"- {self._link(each.page, each.name)}" for each in members}
            public = [row for page, row in rows.items() if page in self.public]
            yield Block(f"## {plain(kind)}", not public)
            yield from _beside(list(rows.values()), public)

    def _title(self, number: int) -> str:
        opening = self.openings.get(number)
        title = closed(self._text(opening, "title")) if opening else ""
        return f": {title}" if title else ""

    def _listed_title(self, number: int) -> str:
        """One that only heads a summary is in the session's file already, and may be GM-only."""
        if (own := self._title(number)) or number not in self.openings:
            return own
        title, public = (plain(Recap(each, self.openings[number]).title) for each in (self.viewer, self.table))
        return title and (f": {title}" if title == public else f": %%{title.replace('%', '')}%%")

    def _session(self, number: int) -> Iterator[Block]:
        yield Block(f"# Session {number}{self._title(number)}")
        recap = Recap(self.viewer, self.openings.get(number))
        items, summaries = [item for item in recap.items if item.role != "preparation"], recap.summaries
        public = {item.id: item for item in self.table.journal.told(number, number)}
        public |= {item.id: item for item in self.table.journal.among([each.id for each in recap.written_later])}
        for item in summaries:
            yield self._prose(item, public.get(item.id), "text")
        story: list[tuple[Block, bool]] = []
        for item in items:
            told = public.get(item.id)
            if item.action == "note" and not item.play.action.summary:
                story.append((self._prose(item, told, "text", self._byline(told or item)), False))
            elif item.action not in ("note", "page", "session"):
                story += [(Block(f"- {self._sentence(told)}"), True)] if told else []
                if not told or told.text != item.text:
                    story.append((Block(f"- {self._sentence(item)}", True), True))
            story += ((self._prose(item, told, field), False) for field in ("note", "overrule") if item.reading(field))
        if story and summaries:
            yield Block("## As recorded")
        for (is_secret, is_a_list), run in groupby(story, lambda each: (each[0].is_secret, each[1])):
            texts = [block.text for block, _ in run]
            yield from [Block("\n".join(texts), is_secret)] if is_a_list else (Block(t, is_secret) for t in texts)
        yield from self._preparation(number)

    def _preparation(self, number: int) -> Iterator[Block]:
        if notes := self.prepared.get(number):
            yield Block(f"**Preparation for session {number}**", True)
            yield from (self._prose(item, None, field) for item in notes for field in ("text", "note", "overrule"))

    def _byline(self, note: JournalItem) -> str:
        about = [each for each in note.play.action.subjects if note.known.has(each)]
        links = ", ".join(self._link(note.known.canonical(each), note.name(each)) for each in about)
        thread = f" ({note.thread} thread)" if note.thread else ""
        return f"*{plain(note.author_name)}*{links and f', about {links}'}{thread}:\n\n"

    def _prose(self, item: JournalItem, told: JournalItem | None, field: str, lead: str = "") -> Block:
        """`told` is the same entry for the players, if they have it."""
        is_secret = item.gm_only or not (told and told.reading(field))
        text = self._markdown(item.reading(field), is_secret=is_secret)
        return Block(text and lead + text, is_secret)

    def _sentence(self, item: JournalItem) -> str:
        """With a link on each character and place that it names."""
        known = item.known
        named = {plain(known.name(each)): known.canonical(each) for each in item.play.names if known.has(each)}
        sentence = closed(plain(item.text))
        names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
        pattern = rf"(?<!\w)(?:{names})(?!\w)" if names else "(?!)"
        return re.sub(pattern, lambda name: self._link(named[name[0]], known.name(named[name[0]])), sentence)

    def _page(self, each: Listed) -> tuple[str, dict[str, Any], Iterable[Block]]:
        public, stem = self.public.get(fold(each.page)), self.stems[fold(each.page)]
        shown = public or each
        described = (self.public_pages if public else self.pages).described(each.page)
        properties = {
            "type": (described and described.kind) or shown.kind,
            "aliases": list(shown.aliases),
            "publish": None if public else False,
            OWN: shown.name,
        }
        folder = FOLDERS[kind_of(each.page)] if self.viewer.state.has(each.page) else "Pages"
        return f"{folder}/{stem}", properties, self._description(each, public)

    def _description(self, each: Listed, public: Listed | None) -> Iterator[Block]:
        own, theirs = self.pages.descriptions(each.page), self.public_pages.descriptions(each.page)
        if own.public:
            yield self._prose(own.public, theirs.public, "text")
        if own.secret:
            yield self._prose(own.secret, None, "text")
        told = {item.id: item for item in (theirs.public, *self.public_pages.displaced(each.page)) if item}
        for item in self.pages.displaced(each.page):
            yield self._prose(item, told.get(item.id), "text")
        if public and (more := [alias for alias in each.aliases if alias not in public.aliases]):
            yield Block(f"Also called {plain(', '.join(more))}.", True)
        if public and each.kind != public.kind:
            yield Block(f"Kind: {plain(each.kind)}.", True)
        (facts, counts), (public_facts, public_counts) = (known.get(each.page, ([], [])) for known in self._facts)
        yield from _beside(facts, public_facts)
        headings = self.hints.count_headings[1:]
        yield from _beside(counts, public_counts, f"{_row(map(plain, headings))}\n{_row(['---'] * len(headings))}")

    def _facts_for(self, viewer: Viewer) -> dict[str, tuple[list[str], list[str]]]:
        """By the id of each character and place: a list of what its game reports, and the rows of its counts."""
        report, counts = viewer.game.report(viewer.state), defaultdict(list)
        for name, *cells in self.hints.counts(report):
            counts[name].append(_row(self._cell(cell, viewer) for cell in cells))
        found: dict[str, tuple[list[str], list[str]]] = {}
        for each in (*report.get("characters", ()), *report.get("places", ())):
            values = {**each, **each.get("counters", {})}
            said = {key: value for key, value in values.items() if isinstance(value, str | int) and key != "name"}
            worded = {key: yes_or_no(value) if value is True else value for key, value in said.items() if value}
            facts = [f"- {plain(in_words(key))}: {plain(str(value))}" for key, value in worded.items()]
            found |= dict.fromkeys(viewer.state.named(each["name"]), (facts, counts[each["name"]]))
        return found

    def _cell(self, cell: str, viewer: Viewer) -> str:
        """A path is two places, with a dash between them."""
        names = ((name, viewer.state.named(name)) for name in cell.split(" – "))
        return " – ".join(self._link(found[0], name, "\\|") if found else plain(name) for name, found in names)
