"""Previews a sheet, or imports it, all or nothing. Both do the very same work, so the preview cannot mislead."""

import secrets
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field

from campaign.exchange.sheets.batches import imports_of, name_batch, rows_of
from campaign.exchange.sheets.choices import Ask, Choices
from campaign.exchange.sheets.drafting import Drafting
from campaign.exchange.sheets.earlier import MarkedRow
from campaign.exchange.sheets.preview import Preview
from campaign.exchange.sheets.reading import read_sheet
from campaign.exchange.sheets.selection import Selection, select
from campaign.exchange.sheets.vocabulary import Vocabulary
from campaign.ledger import Draft, drafted
from campaign.log import head
from campaign.models import Campaign
from campaign.rules.actor import Actor
from campaign.rules.games import get_game
from campaign.rules.refusals import Refusal
from campaign.viewer import Viewer

Report = Callable[[int, int, str], None]
"""Takes how much is done, out of how much, and of what."""

DISPUTES_TO_TELL = 10


@dataclass(frozen=True)
class Sheet:
    name: str
    data: bytes
    token: str = field(default_factory=lambda: secrets.token_hex(6))  # An import repeated with it is done once.


class SheetImport:
    def __init__(
        self, campaign: Campaign, actor: Actor, sheet: Sheet, choices: Choices, report: Report = lambda *_: None
    ) -> None:
        self.campaign, self.actor, self.sheet, self.choices, self.report = campaign, actor, sheet, choices, report
        self.vocabulary = Vocabulary(get_game(campaign.game), Viewer.of(campaign, actor).state)
        self._preview = Preview()

    def preview(self) -> Preview:
        return self._run(commit=False)

    def commit(self) -> Preview:
        """The preview has a `batch` if the sheet was imported, and otherwise says why it was not."""
        return self._run(commit=True)

    def _run(self, *, commit: bool) -> Preview:
        self._preview = as_read = Preview()
        try:
            self.report(0, 0, "Reading the sheet")
            rows = [MarkedRow(row) for row in read_sheet(self.sheet.data, self.vocabulary, self.choices, as_read)]
            # All of it is tried again: another import may have come first, and changed which rows are new.
            head.until_done(self.campaign, lambda: self._attempt(rows, as_read, commit=commit))
        except Ask as ask:
            self._preview.question = ask.question
        except Refusal as refusal:
            self._preview.refusal = refusal.message
        return self._preview

    def _attempt(self, rows: list[MarkedRow], as_read: Preview, *, commit: bool) -> None:
        self._preview = preview = deepcopy(as_read)
        head.refresh(self.campaign)
        began, viewer = self.campaign.head, Viewer.of(self.campaign, self.actor)
        imports = imports_of(self.campaign)
        if done := [each for each in imports if each.token == self.sheet.token[:12]]:
            preview.batch, preview.rows = done[0].batch, len(rows_of(self.campaign, done))
            return
        selection = select(viewer, rows, self.sheet.name, imports, self.choices, preview)
        if not selection.rows:
            return
        selected = deepcopy(preview)

        def build(draft: Draft) -> None:
            self._preview = deepcopy(selected)
            self._play(draft, viewer, selection)

        batch = name_batch(self.sheet.name, selection.sheet, self.sheet.token)
        draft, _ = drafted(self.campaign, self.actor, build, batch=batch, before=selection.before)
        self._sum_up(draft, viewer)
        if commit and self._preview.rows and self._preview.can_be_imported(self.choices):
            if draft.revision.base.head != began:  # The rows were chosen on an older story than they were played on.
                raise head.Overtaken
            self.report(0, 0, "Writing the record")
            draft.commit()
            self._preview.batch = draft.batch

    def _play(self, draft: Draft, viewer: Viewer, selection: Selection) -> None:
        for done in Drafting(draft, viewer, self.vocabulary, selection, self.choices, self._preview).play():
            self.report(done, len(selection.rows), "Playing the rows")

    def _sum_up(self, draft: Draft, viewer: Viewer) -> None:
        preview, hints = self._preview, self.vocabulary.hints
        preview.count_headings = list(hints.count_headings)
        preview.counts = hints.counts(viewer.game.report(draft.state))
        words = dict(draft.disputes[:DISPUTES_TO_TELL])
        preview.disputed.rows = [(item.text, words[item.id]) for item in viewer.journal.among(list(words))]
        preview.disputed.count = len(draft.disputes)
