"""Imports a sheet: each row that is new is played, with whatever names it brings in."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from campaign.exchange.imports.batches import Import, row_id, sheet_of
from campaign.exchange.imports.importer import Importer, Plan, Report
from campaign.exchange.imports.preview import Ask, Choices, NewName, Preview, Question
from campaign.exchange.sheets.names import Spellings, Unnamed, likely_the_same
from campaign.exchange.sheets.reading import read_sheet, rows_in_words
from campaign.exchange.sheets.reimport import Selection, select
from campaign.exchange.sheets.rows import Row
from campaign.exchange.sheets.vocabulary import Vocabulary
from campaign.ledger import Draft
from campaign.rules.game import get_game
from campaign.rules.names import Kind, fold, fold_name
from campaign.rules.play import no_dice
from campaign.rules.refusals import Invalid, Objection, Refusal, quoted
from campaign.rules.sheet_hints import Request
from campaign.viewer import Viewer

CREATED: tuple[Kind, ...] = ("character", "place")
NAMES_TO_MATCH = 300
UNKNOWN = {
    "note": "Keep each as a GM-only note, which counts for nothing",
    "name": "Take it for a name, as it is written",
}
COUNTS = {
    "running": "The total so far: add only what it has risen by",
    "separate": "That row’s own trips: add them all up",
}


class SheetImport(Importer[list[Row]]):
    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(get_game(self.campaign.game), Viewer.of(self.campaign, self.actor).state)

    def _read(self, preview: Preview) -> list[Row]:
        self.report(0, 0, "Reading the sheet")
        return read_sheet(self.file.data, self.vocabulary, self.choices, preview)

    def _plan(self, read: list[Row], viewer: Viewer, imports: list[Import], preview: Preview) -> Plan | None:
        selection = select(viewer, read, self.file.name, imports, self.choices, preview)

        def play(draft: Draft, preview: Preview) -> None:
            Drafting(draft, viewer, self.vocabulary, selection, self.choices, preview).play(self.report)

        return Plan(selection.sheet, selection.before, play) if selection.rows else None


@dataclass
class Drafting:
    """One try at playing a sheet's new rows into a draft."""

    draft: Draft
    viewer: Viewer
    vocabulary: Vocabulary
    selection: Selection
    choices: Choices
    preview: Preview

    def __post_init__(self) -> None:
        self.spaces = {fold_name(name): name for name in self.vocabulary.hints.spaces(self.viewer.state)}
        self.spellings = self._spellings()
        self.requests: dict[Row, Request] = {}
        self.faults: dict[Row, str] = {}

        # What the whole sheet says of each name, by its folded form.
        self.new: dict[str, NewName] = {}
        self.uses: Counter[str] = Counter()
        self.public: set[str] = set()
        self.details: dict[str, Request] = defaultdict(dict)

    def play(self, report: Report) -> None:
        self.draft.dice = no_dice
        self._ask_for_a_calendar()
        for row in self.selection.rows:
            self._survey(row)
        self._undo_running_counts()
        late, stops = [], list(self.selection.stops.items())
        for done, row in enumerate(self.selection.rows):
            while stops and stops[0][0] <= (row.during.number or 0):
                self.draft.go_to(stops.pop(0)[1])
            try:
                self._play(row)
            except Refusal as refusal:
                self.preview.problems.add(row.label, refusal.message)
            if row.during.number is not None and row.during.number < self.draft.state.session:
                late.append(row.label)
            report(done, len(self.selection.rows), "Playing the rows")
        if late and not self.preview.problems.count:
            self.preview.remarks.append(f"Added to a later session than the sheet gives: {rows_in_words(late)}.")
        for name, into in self.choices.merges.items():
            if fold_name(name) not in self.spellings.merged and not self.preview.problems.count:
                self.preview.remarks.append(f"No row names {quoted(name)}, so nothing is read as {quoted(into)}.")
        self._list_new_names()
        self.draft.finish()
        self.preview.count_headings = list(self.vocabulary.hints.count_headings)
        report_after = self.viewer.game.report(self.draft.state)
        self.preview.counts = self.vocabulary.hints.counts(report_after)
        if self.selection.before and self.viewer.report().get("now") not in (None, report_after.get("now")):
            self.preview.remarks.append("These older rows move today’s clock. To keep its time, set it again after.")

    def _ask_for_a_calendar(self) -> None:
        offered = self.vocabulary.hints.calendars(self.viewer.state)
        first = next((each.game_date for each in self.selection.rows if each.game_date), None)
        if first and offered and not self.choices.calendar:
            raise Ask(Question("calendar", f"Which calendar is {quoted(first)} in?", dict(offered)))

    def _spellings(self) -> Spellings:
        rows = [*self.selection.rows, *self.selection.known]
        declared = [row.request.get("name", "") for row in rows if row.request and row.request["action"] in CREATED]
        state = self.viewer.state
        known = [
            *state.names.values(),
            *self.vocabulary.hints.things(state),
            *(name for name in declared if "[[" not in name),
        ]
        spellings = Spellings(self.vocabulary, known, self.choices.merges, self.choices.party)
        for row in rows:
            spellings.meet(row.request or {})
        for name, now in self._meant_before(spellings).items():
            spellings.merges.setdefault(name, now)
        return spellings

    def _meant_before(self, spellings: Spellings) -> dict[str, str]:
        """A name that was merged in the earlier import, or renamed since, goes on meaning the same one."""
        state, meant = self.viewer.state, dict[str, str]()
        for row, imported in self.selection.known.items():
            if not row.request:
                continue
            with suppress(Invalid, Ask):
                request = spellings.spell(row.request, row.label)
                for field, _, name in spellings.mentions(request):
                    key = fold_name(name)
                    if not (key in meant or key in self.spaces or state.named(name)):
                        meant[key] = self._played_as(imported.entry, field, request[field], name)
        return {key: now for key, now in meant.items() if now}

    def _played_as(self, entry: str, field: str, given: str | list[str], name: str) -> str:
        item = self.viewer.journal.get(entry)
        played = (item.play.introduced if field == "name" else None) or item.play.as_request().get(field)
        if isinstance(given, list):
            played = played[given.index(name)] if isinstance(played, list) and len(played) == len(given) else None
        if item.retracted or item.corrections() or not isinstance(played, str):
            return ""
        return self.viewer.name(played) if self.viewer.state.has(played) else self.spaces.get(fold_name(played), "")

    def _survey(self, row: Row) -> None:
        if not row.request:
            return
        try:
            request = self.requests[row] = self.spellings.spell(row.request, row.label)
        except Invalid as refusal:
            self.faults[row] = refusal.message
            self.preview.lacks_who |= isinstance(refusal, Unnamed)
            return
        if (uncertain := self.spellings.uncertain_name(request)) and self.choices.unknown != "name":
            request = self.requests[row] = self._kept_as_a_note(row, uncertain)
        for field, _, name in self.spellings.mentions(request):
            self.details[fold_name(name)] |= self.vocabulary.hints.first_details(request, field)
        named = {fold_name(name) for _, _, name in self.spellings.mentions(request)}
        self.uses.update(named)
        if not request.get("gm_only"):
            self.public |= named

    def _kept_as_a_note(self, row: Row, uncertain: str) -> Request:
        """GM-only, since its plain words may name a secret place."""
        if self.choices.unknown != "note":
            text = f"Row {row.label} has {quoted(uncertain)} for a name. What should become of rows like it?"
            raise Ask(Question("unknown", text, UNKNOWN))
        said = ", ".join(f"{name}: {value}" for name, value in (row.request or {}).items())
        return {"action": "note", "text": f"From row {row.label} of a sheet. {said}", "gm_only": True}

    def _undo_running_counts(self) -> None:
        """A count of 1, 2, 3, 4 is four trips or ten. Rows that were imported before say where it had got to."""
        if self.choices.counts == "separate" or any(column.field == "action" for column in self.preview.columns):
            return
        requests = {row: row.request for row in self.selection.known if row.request}
        for row, request in requests.items():
            with suppress(Invalid, Ask):
                requests[row] = self.spellings.spell(request, row.label)
        requests |= self.requests
        rises = self.vocabulary.hints.rises(list(requests.values()))
        differing = {
            row: rise
            for (row, request), rise in zip(requests.items(), rises, strict=True)
            if rise != request and row in self.requests
        }
        if differing and self.choices.counts != "running":
            text = f"The count keeps rising, as in row {next(iter(differing)).label}. What does it count?"
            raise Ask(Question("counts", text, COUNTS))
        self.requests |= differing

    def _play(self, row: Row) -> None:
        request = self.requests.get(row)
        mark = {"id": row_id(row.meaning, row.as_typed, sheet_of(self.draft.batch))}
        began = row.session is not None and self._begin_session(row, row.session | ({} if row.request else mark))
        if fault := row.problem or self.faults.get(row):
            raise Invalid(fault)
        if row.game_date and (set_clock := self.vocabulary.hints.set_clock):
            self.draft.add(set_clock(self.viewer.state, row.game_date, self.choices.calendar))
            self.preview.clock_settings += 1
        if request:
            self._introduce(request)
            self._add(row, request | self._thread_meant(request) | mark)
        if row.gm_note:
            self.draft.add({"action": "note", "text": row.gm_note, "gm_only": True})
        self.preview.rows += bool(request or began)

    def _begin_session(self, row: Row, session: Request) -> bool:
        number, later = session.get("number", self.draft.state.session + 1), self.preview.before_session
        if number == self.draft.state.session:  # The sheet carries on where the campaign is.
            return False
        if later and number >= later:
            raise Invalid(f"Session {number} cannot go before session {later}. Renumber one of them.")
        self.draft.add({name: value for name, value in session.items() if name != "id" or "number" not in session})
        self.preview.sessions += 1
        return True

    def _thread_meant(self, request: Request) -> Request:
        """A sheet has no ids, so it names the thread that it closes by its first words."""
        state = self.draft.state
        if request["action"] != "close" or "entry" not in request or request["entry"] in state.threads:
            return {}
        words = fold(request["entry"]).rstrip("…. ")
        texts = {thread.id: fold(thread.written(state)) for thread in self.draft.threads(state.threads)}
        fitting = [entry for entry, text in texts.items() if text.startswith(words)]
        exact = [entry for entry in fitting if texts[entry].rstrip("…. ") == words]
        if not exact and len({texts[entry] for entry in fitting}) != 1:
            how_many = "More than one open thread begins" if fitting else "No open thread begins"
            raise Invalid(f"{how_many} {quoted(request['entry'])}.")
        return {"entry": (exact or fitting)[0]}

    def _introduce(self, request: Request) -> None:
        for field, kind, name in self.spellings.mentions(request):
            key = fold_name(name)
            if kind == "space" and key not in self.spaces:
                self.new.setdefault(key, NewName(name, kind, self.uses[key]))
            if kind not in CREATED or request["action"] == "merge" or self._is_known(name):
                continue
            details = self._details_today(kind, name) or self.details[key]
            if field != "name":  # or the row itself brings it in
                self.draft.add({"action": kind, "name": name, "gm_only": key not in self.public} | details)
            if not self.viewer.state.named(name):
                said = ", ".join(f"{value} {detail}" for detail, value in details.items())
                self.new.setdefault(key, NewName(name, kind, self.uses[key], said))

    def _is_known(self, name: str) -> bool:
        """By what it is called at this point of the story, or by what it is called today."""
        state = self.draft.state
        return bool(state.named(name)) or any(map(state.has, self.viewer.state.named(name)))

    def _details_today(self, kind: str, name: str) -> Request:
        """Someone whom the campaign only meets later is the same person in the older sessions."""
        if not (subjects := self.viewer.state.named(name)):
            return {}
        fields = self.vocabulary.actions[kind].keys() - {"at", "board"}
        described: list[dict[str, Any]] = self.viewer.report().get(f"{kind}s", [])
        today = next((each for each in described if each["name"] == self.viewer.name(subjects[0])), {})
        return {field: value for field, value in today.items() if field in fields}

    def _add(self, row: Row, request: Request) -> None:
        try:
            self.draft.add(request)
        except Objection as objection:
            # The rows below depend on this one, so it is played either way. Without a reason, nothing is committed.
            self.draft.add(request | {"overrule": self.choices.overrule or "Not yet accepted"})
            self.preview.objections.add(row.label, objection.message)

    def _list_new_names(self) -> None:
        """Each is matched against the names that have a better claim: older, more used, or longer with no aside."""
        state = self.viewer.state
        rivals: dict[str, list[str]] = {kind: [state.name(each) for each in state.every(kind)] for kind in CREATED}
        rivals["space"] = list(self.spaces.values())
        ranked = sorted(self.new.values(), key=lambda new: (-new.rows, "(" in new.name, -len(new.name.split())))
        for new in ranked[:NAMES_TO_MATCH]:
            new.alike = likely_the_same(new.name, rivals[new.kind])
            rivals[new.kind].append(new.name)
        self.preview.new_names = sorted(self.new.values(), key=lambda new: (new.kind, fold_name(new.name)))
