"""Imports a vault. Each summary goes into its own session, and a file that has changed takes its old entry's place.

An entry's id begins with digests of what it is about, where it lay and what it said, by which its file is known again.
"""

import re
import secrets
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property, partial
from itertools import count, groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.utils import timezone

from campaign.exchange.imports.batches import SESSION_ID, Import, digest, sheet_of
from campaign.exchange.imports.importer import File, Importer, Plan, Report
from campaign.exchange.imports.preview import Choices, Folder, Preview
from campaign.exchange.sheets.importer import SheetImport
from campaign.exchange.vault.files import is_a_vault
from campaign.exchange.vault.reading import Document, Vault, read_vault, with_links_to
from campaign.items import JournalItem
from campaign.ledger import Draft
from campaign.log.codec import decode_correction
from campaign.rules import limits
from campaign.rules.links import linked_in, typed_today
from campaign.rules.names import fold
from campaign.rules.prose import counted
from campaign.rules.refusals import Invalid, Refusal, did_you_mean, quoted
from campaign.rules.text import Reader
from campaign.viewer import Viewer

ENTRY_ID = re.compile(r"m([0-9a-f]{12})([0-9a-f]{12})([0-9a-f]{12})([0-9a-f]{12})([01])([0-9]{4})[0-9a-f]{10}")
FURTHEST_EAST = timedelta(hours=14)
"""The GM's time zone is not known, and a day has come if it has anywhere."""
_BOX = re.compile(r"\[[ xX]\]")

Box = tuple[str, int]
"""Its words, and which of those with the same words it is."""


class Mark(NamedTuple):
    """The parts of an entry's id."""

    about: str
    folder: str
    file: str
    words: str
    withheld: str  # "1" or "0"
    part: str

    @classmethod
    def of(cls, each: Document, key: str) -> "Mark":
        about = fold(each.name) if each.session is None else f"/{each.session}{each.within}"
        said = [each.text, each.kind, *each.aliases, each.title]
        if each.is_preparation:  # Once its session has been played, the same words are new again, as its summary.
            said.append("preparation")
        digests = (digest(text, key) for text in (about, fold(each.folder), fold(each.path.name), "\n".join(said)))
        return cls._make([*digests, str(int(each.withheld)), f"{each.part:04}"])

    @property
    def place(self) -> tuple[str, ...]:
        return self.about, self.folder, self.file


class Earlier(NamedTuple):
    """An entry that an earlier import made."""

    entry: str
    mark: Mark
    gm_only: bool
    retracted: bool
    is_edited: bool
    """The GM has changed it here, by more than its boxes, or given the players another description."""


@dataclass(eq=False)
class Step:
    """What is to become of one document."""

    document: Document
    mark: Mark
    earlier: Earlier | None = None
    public: bool = False

    @property
    def is_new(self) -> bool:
        old = self.earlier
        return old is None or old.mark.words != self.mark.words or (not self.public and self.was_public)

    @property
    def was_public(self) -> bool:
        return self.earlier is not None and not (self.earlier.gm_only or self.earlier.retracted)

    @property
    def is_shared_now(self) -> bool:
        return self.public and not self.is_new and not self.was_public

    @property
    def would_touch_an_edit(self) -> bool:
        """What the GM has written here is neither replaced nor shared. It still goes if its file is now withheld."""
        old, is_withdrawn = self.earlier, self.was_public and not self.public
        return bool(old and old.is_edited and not old.retracted and not is_withdrawn) and (
            self.is_new or self.is_shared_now
        )


class VaultImport(Importer[Vault]):
    def _read(self, preview: Preview) -> Vault:
        self.report(0, 0, "Reading the files")
        preview.is_vault = True
        vault = read_vault(self.file.name, self.file.data, self.choices, preview)
        preview.links = sum(bool(name) for each in vault.documents for name, _, _ in linked_in(each.text))
        return vault

    def _plan(self, read: Vault, viewer: Viewer, imports: list[Import], preview: Preview) -> Plan | None:
        memory = Memory(viewer, imports)
        ticked = _ticked_folders(read, self.choices)
        exported_here = {item.id for item in viewer.journal.among([*{*read.origins.values()}]) if not item.retracted}
        documents = [each for each in read.documents if read.origins.get(each.path) not in exported_here]
        steps = memory.steps(_with_preparation(documents, viewer, preview), ticked)
        _tell_namesakes_apart(steps, memory, preview)
        for step in steps:
            step.public = memory.is_public(step, ticked=step.document.folder in ticked)
            if step.would_touch_an_edit:
                step.earlier, step.public = None, step.public and not step.was_public
                said = "also edited here, so that entry stays and the file comes in"
                preview.remarks.append(f"“{step.document.path}”: {said} {'too' if step.public else 'GM-only'}.")
            step.document = replace(step.document, text=memory.as_ticked(step))
        preview.folders = _folders(steps)
        work = Work(viewer, steps, self.report)
        preview.known_rows = len({each.path for each in read.documents} - {each.document.path for each in work.due})
        if not (work.due or work.openings or memory.left_over):
            return None
        return Plan(memory.key, None, partial(work.play, memory.left_over))


def importer_for(file: File) -> type[VaultImport | SheetImport]:
    return VaultImport if is_a_vault(file.name, file.data) else SheetImport


def _with_preparation(documents: list[Document], viewer: Viewer, preview: Preview) -> list[Document]:
    """A session that is dated after today is not begun, which the players would see. Nor is any after it."""
    today = (timezone.now() + FURTHEST_EAST).date()
    dated = [(each.session, each.date) for each in documents if each.session and each.date]
    played = max([viewer.state.session, *(number for number, date in dated if date <= today)])
    first = min((number for number, _ in dated if number > played), default=None)
    if first is None:
        return documents
    preview.remarks.append(f"Session {first} is dated after today, so it and any later are the GM’s preparation.")
    return [
        replace(each, is_preparation=True, withheld=True) if (each.session or 0) >= first else each
        for each in documents
    ]


def _folders(steps: list[Step]) -> list[Folder]:
    """A file with several entries counts as its first does."""
    folders: dict[str, Folder] = {}
    for step in {each.document.path: each for each in reversed(steps)}.values():
        folder = folders.setdefault(step.document.folder, Folder(step.document.folder))
        folder.files += 1
        folder.withheld += step.document.withheld
        folder.shared += step.was_public
    return sorted(folders.values(), key=lambda folder: (folder.path != ".", fold(folder.path)))


def _ticked_folders(vault: Vault, choices: Choices) -> set[str]:
    """Those that the GM has said that the players may read."""
    folders = {str(folder) for each in vault.documents for folder in each.path.parents}
    known = {*map(fold, folders)}
    trees = []
    for given in choices.public:
        path = fold(given.replace("\\", "/")).removeprefix("./").strip("/")
        if path not in known and vault.name:
            path = "." if path == fold(vault.name) else path.removeprefix(f"{fold(vault.name)}/")
        if path not in known:
            raise Invalid(f"No folder {quoted(given)} has notes in it.{did_you_mean(given, sorted(folders))}")
        trees.append("" if path == "." else f"{path}/")
    return {*choices.folders, *(folder for folder in folders if f"{fold(folder)}/".startswith(tuple(trees)))}


class Memory:
    """What earlier imports of notes have left in the story."""

    def __init__(self, viewer: Viewer, imports: list[Import]) -> None:
        self.viewer, self.left_over = viewer, list[str]()
        standing = {each.batch for each in imports if each.stands}
        lines = viewer.lines.exclude(batch="").filter(uid__startswith="m").order_by("origin")
        self.key, self.earlier, self._taps = "", list[Earlier](), defaultdict[str, dict[Box, str]](dict)
        described_anew = {entry for page in viewer.states.table.pages.values() for entry in page.entries[:-1]}
        columns = ("uid", "batch", "gm_only", "retracted", "origin", "version")
        for uid, batch, gm_only, retracted, origin, version in lines.values_list(*columns):
            if found := ENTRY_ID.fullmatch(uid):
                self.key, mark = sheet_of(batch), Mark(*found.groups())
                is_reworded = version != origin and self._compare(viewer.journal.get(uid), mark)
                if batch in standing:
                    self.earlier.append(Earlier(uid, mark, gm_only, retracted, is_reworded or uid in described_anew))
        self.key = self.key or secrets.token_hex(8)

    def _compare(self, now: JournalItem, mark: Mark) -> bool:
        """Note the boxes that have been tapped since it came in, and say whether anything else has changed."""
        first = next((each.replaced for each in now.corrections() if each.replaced), now)
        before, after = (_boxes(each.reading().written) for each in (first, now))
        self._taps[mark.about] |= {
            box: sign for box, (_, sign) in after.items() if box in before and before[box][1] != sign
        }
        were, are = (each.told.reworded(partial(_BOX.sub, "")).as_request() for each in (first, now))
        return were != are

    def as_ticked(self, step: Step) -> str:
        """Its text, with each box that was tapped here as it was left."""
        if not (taps := self._taps.get(step.mark.about)):
            return step.document.text
        lines = step.document.text.split("\n")
        for box, (at, _) in _boxes(Reader(self.viewer.state, privy=True).written(step.document.text)).items():
            lines[at] = _BOX.sub(taps[box], lines[at], count=1) if box in taps else lines[at]
        return "\n".join(lines)

    def steps(self, documents: list[Document], ticked: set[str]) -> list[Step]:
        steps = [Step(each, Mark.of(each, self.key)) for each in documents]
        # One that was struck out by hand stays out, unless its file has changed since.
        latest = {(each.mark.place, each.mark.part): each for each in self.earlier}
        free = [each for each in self.earlier if not each.retracted or latest[each.mark.place, each.mark.part] is each]

        def match(*fields: str, safely: bool = False, shared: Collection[str] = ()) -> None:
            key, pool = attrgetter("about", "part", *fields), defaultdict(list)
            taken = {each.earlier for each in steps}
            for old in sorted(free, key=attrgetter("retracted", "is_edited", "gm_only"))[::-1]:
                is_safe = old.gm_only or (old.mark.folder in shared and old.mark.withheld == "0")
                if old not in taken and (not safely or (is_safe and not old.retracted)):
                    pool[key(old.mark)].append(old)
            for step in steps:
                if not step.earlier and pool[key(step.mark)]:
                    step.earlier = pool[key(step.mark)].pop()

        match("folder", "file", "words")
        match("folder", "file", "withheld")  # One file may hold both a session's preparation and its summary.
        match("folder", "file")
        is_the_same_vault = any(each.earlier for each in steps)
        match("words")
        # A file that has moved and changed may be another, so it never inherits the players as its readers.
        match("file", safely=True)
        if is_the_same_vault:
            match("folder", safely=True, shared={each.mark.folder for each in steps if each.document.folder in ticked})
        taken, places = {each.earlier for each in steps}, {each.mark.place for each in steps}
        rest = (each for each in free if each not in taken and not each.retracted)
        self.left_over = [each.entry for each in rest if int(each.mark.part) and each.mark.place in places]
        return steps

    def is_public(self, step: Step, *, ticked: bool) -> bool:
        """What the GM has revealed or hidden since an import stays so."""
        old, document, states = step.earlier, step.document, self.viewer.states
        if old and step.was_public:
            return not document.withheld or old.mark.withheld == "1"
        if document.name and states.gm.has(page := states.gm.page_called(document.name)) and not states.table.has(page):
            return False
        was_ruled_on = old and (old.retracted or old.mark.about in self._hidden)
        return ticked and not (document.withheld or was_ruled_on or step.mark.place in self._edited_for_players)

    @cached_property
    def _edited_for_players(self) -> set[tuple[str, ...]]:
        return {each.mark.place for each in self.earlier if each.is_edited and not (each.gm_only or each.retracted)}

    @cached_property
    def _hidden(self) -> set[str]:
        hidings = self.viewer.campaign.entries.filter(correction__startswith='{"kind":"hide"', batch="")
        done = (decode_correction(text, at) for at, text in hidings.values_list("position", "correction"))
        return {found[1] for each in done for uid in each.targets if (found := ENTRY_ID.fullmatch(uid))}

    @cached_property
    def seniority(self) -> dict[tuple[str, ...], int]:
        return {each.mark.place: index for index, each in reversed([*enumerate(self.earlier)])}


def _boxes(written: str) -> dict[Box, tuple[int, str]]:
    """The line of each, and how it is ticked."""
    found, seen = {}, Counter[str]()
    for at, line in enumerate(written.split("\n")):
        if box := _BOX.search(line):
            words = fold(line[box.end() :])
            seen[words] += 1
            found[words, seen[words]] = at, box[0].lower()
    return found


def _tell_namesakes_apart(steps: list[Step], memory: Memory, preview: Preview) -> None:
    """Of two files with one name, the one that came first keeps it. The other's page also has its folder's."""

    def claim(step: Step) -> tuple[Any, ...]:
        place = (step.earlier or step).mark.place
        return memory.seniority.get(place, len(memory.earlier)), step.document.withheld, len(step.document.path.parts)

    pages = [each for each in steps if each.document.session is None]
    taken, names, renamed = set[str](), {}, dict[str, str]()
    for first in (each.document for each in sorted(pages, key=claim) if not each.document.part):
        folder = f" ({first.path.parent.name[:40]})" if first.path.parent.name else " (1)"
        endings = ("" if not n else folder if n == 1 else f" ({n})" for n in count())
        options = (first.name[: limits.NAME - len(ending)] + ending for ending in endings)
        names[first.path] = name = next(each for each in options if fold(each) not in taken)
        taken.add(fold(name))
        if name != first.name:
            preview.remarks.append(f"“{first.path}”: another file has that name, so its page is called “{name}”.")
            parts = first.path.with_suffix("").parts
            renamed |= {fold("/".join(parts[start:])): name for start in range(len(parts) - 1)}
    for step in steps:
        each = step.document
        name = names[each.path] if each.name else ""
        step.document = replace(each, name=name, text=with_links_to(each.text, renamed))


class Work:
    """The entries to write, each at its place in the story."""

    def __init__(self, viewer: Viewer, steps: list[Step], report: Report) -> None:
        self.viewer, self.report = viewer, report
        self.begun = {item.session: item for item in viewer.journal.sessions()}
        self.page_names = {fold(each.document.name) for each in steps}
        self.summaries: dict[int, list[Step]] = defaultdict(list)
        for step in sorted(steps, key=lambda each: each.document.within):
            if step.document.session is not None and not step.document.is_preparation:
                self.summaries[step.document.session].append(step)
        self.openings = {number: opening for number in self.summaries if (opening := self._opening(number))}
        self.due = [each for each in steps if (each.is_new and self._has_words(each)) or each.is_shared_now]
        self._stops = sorted(self.begun)

    def play(self, left_over: list[str], draft: Draft, preview: Preview) -> None:
        replaced = [each.earlier for each in self.due if each.is_new and each.earlier and not each.earlier.retracted]
        reopened = [self.begun[number].id for number in self.openings if number in self.begun]
        draft.also("retract", [*(each.entry for each in replaced), *reopened, *left_over])
        draft.also("reveal", [each.earlier.entry for each in self.due if each.is_shared_now and each.earlier])
        done = count()
        for before, stop in groupby(self._itinerary(), lambda each: each[0]):
            draft.go_to(before)
            for _, number, step in stop:
                self.report(next(done), len(self.due) + len(self.openings), "Bringing the notes in")
                try:
                    draft.add(self._request(step, draft, preview) if step else self._session(number))
                except Refusal as refusal:
                    preview.problems.add(str((step or self.summaries[number][0]).document.path), refusal.message)
        new = [each for each in self.due if each.is_new]
        preview.sessions = len({each.document.session for each in new} - {None} | self.openings.keys())
        preview.pages = len({each.document.name for each in new} - {""})
        preview.updated = len({each.document.path for each in new if each.earlier})
        preview.shared = len({each.document.path for each in self.due if each.public})
        touched = (*self.due, *(self.summaries[number][0] for number in self.openings))
        preview.rows = len({each.document.path for each in touched}) or len(left_over)
        if not (new or self.openings):  # An import is listed, and taken back, by the lines that it adds to the story.
            text = f"Notes were imported again, and {counted(preview.shared, 'file')} shared with the players."
            draft.go_to(None)
            draft.add({"action": "note", "text": text, "gm_only": True})

    def _itinerary(self) -> Iterator[tuple[str | None, int, Step | None]]:
        """Each entry, with the one that it goes before. With no step, it begins a session.

        Pages and preparation go in today.
        """
        new = [each for each in self.due if each.is_new]
        today, is_due = max(self.begun, default=0), set(new)
        for number in sorted({*self.summaries, today}):
            later = self._stops[bisect_right(self._stops, number) :]
            before = self.begun[later[0]].id if later else None
            if number in self.openings:
                yield self.begun[number].id if number in self.begun else before, number, None
            yield from ((before, number, each) for each in self.summaries.get(number, ()) if each in is_due)
            if number == today:
                yield from ((None, number, each) for each in new if each.document.name or each.document.is_preparation)

    def _opening(self, number: int) -> dict[str, Any] | None:
        """The entry that begins it, if it has none, or one that these files gave it and now give otherwise."""
        steps, begun = self.summaries[number], self.begun.get(number)
        whole = [each for each in steps if not each.document.within]
        if not number or (begun and not _is_as_imported(begun)):
            return None
        if not begun and all(each.earlier and not each.is_new for each in steps):
            return None  # The GM has struck it out.
        shared = [each.document for each in whole if each.public]
        said = {
            "title": next((each.title for each in shared if 0 < len(each.title) <= limits.NAME), None),
            "date": next((each.document.date.isoformat() for each in whole or steps if each.document.date), None),
            "game_date": next((each.game_date for each in shared if each.game_date), None),
        }
        said = {key: value for key, value in said.items() if value}
        if begun is None:
            return said | {"number": number}
        was = begun.play.as_request() | {"title": self._title_of(begun) or None}
        is_changed = any(was.get(key) != value for key, value in said.items())
        if "title" in said and not any(each.is_new or each.is_shared_now for each in whole):
            is_changed = any(was.get(key) != value for key, value in said.items() if key != "title")
        return was | said if is_changed and whole else None

    def _title_of(self, begun: JournalItem) -> str:
        return typed_today(begun.play.action.title or "", self.viewer.state)

    def _session(self, number: int) -> dict[str, Any]:
        return self.openings[number] | {"action": "session", "id": f"ms{secrets.token_hex(8)}"}

    def _has_words(self, step: Step) -> bool:
        return step.document.session is None or bool(self._summary(step.document).strip())

    def _summary(self, each: Document) -> str:
        """A title that the session's own entry cannot hold, such as a private one, heads its summary."""
        assert each.session is not None
        begun, opening = self.begun.get(each.session), self.openings.get(each.session)
        said = opening or ({"title": self._title_of(begun), "game_date": begun.play.action.game_date} if begun else {})
        title = f"Session {each.session}{each.within}: {each.title}".removesuffix(": ") if each.within else each.title
        heading = f"{'##' if each.within else '#'} {title}" if title and title != said.get("title") else ""
        dated = f"In the game: {each.game_date}" if each.game_date and each.game_date != said.get("game_date") else ""
        return each.text if each.part else "\n\n".join(filter(None, (heading, dated, each.text)))

    def _request(self, step: Step, draft: Draft, preview: Preview) -> dict[str, Any]:
        each = step.document
        request = {"id": f"m{''.join(step.mark)}{secrets.token_hex(5)}", "gm_only": not step.public}
        if each.is_preparation:
            preparation = {"text": self._summary(each), "preparation": True, "for_session": each.session}
            return request | {"action": "note"} | preparation
        if each.session is not None:
            return request | {"action": "note", "text": self._summary(each), "summary": True}
        if each.part:
            return request | {"action": "note", "text": f"[[{each.name}]], continued.\n\n{each.text}"}
        state, aliases = draft.state, []
        page = state.page_called(each.name)
        for alias in each.aliases:
            other = state.page_called(alias)
            if fold(other) != fold(page) and (fold(alias) in self.page_names or state.has(other) or other != alias):
                preview.remarks.append(f"“{each.path}”: its alias “{alias}” is left out, since that is another’s name.")
            elif fold(other) == fold(page) or not state.has_page(alias):
                aliases.append(alias)
        known = draft.revision.states.table if step.public else state
        had = described.aliases if (described := known.pages.get(fold(page))) else ()
        said = {"text": each.text, "kind": each.kind, "aliases": aliases and [*had, *aliases][: limits.LIST]}
        return request | {"action": "page", "name": each.name} | {key: value for key, value in said.items() if value}


def _is_as_imported(opening: JournalItem) -> bool:
    return bool(SESSION_ID.fullmatch(opening.id)) and all(each.kind != "amend" for each in opening.corrections())
