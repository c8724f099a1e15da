"""Previews a file, or imports it, all or nothing. Both do the very same work, so the preview cannot mislead."""

import dataclasses
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from typing import Generic, NamedTuple, TypeVar

from campaign.exchange.imports.batches import Import, imports_of, name_batch, rows_of
from campaign.exchange.imports.preview import Ask, Choices, Findings, Preview
from campaign.ledger import Draft, drafted
from campaign.log import head
from campaign.models import Campaign
from campaign.rules.actor import Actor
from campaign.rules.refusals import Refusal
from campaign.viewer import Viewer

Read = TypeVar("Read")
Report = Callable[[int, int, str], None]
"""Takes how much is done, out of how much, and of what."""

DISPUTES_TO_TELL = 10


@dataclasses.dataclass(frozen=True)
class File:
    name: str
    data: bytes
    token: str = dataclasses.field(default_factory=lambda: secrets.token_hex(6))  # Sent twice, it is imported once.


class Plan(NamedTuple):
    sheet: str  # that it continues, if any
    before: str | None  # the entry that it goes before
    play: Callable[[Draft, Preview], None]


class Importer(ABC, Generic[Read]):
    def __init__(
        self, campaign: Campaign, actor: Actor, file: File, choices: Choices, report: Report = lambda *_: None
    ) -> None:
        self.campaign, self.actor, self.file, self.choices, self.report = campaign, actor, file, choices, report
        self._preview = Preview()

    def preview(self) -> Preview:
        return self._run(commit=False)

    def commit(self) -> Preview:
        """The preview has a `batch` if the file was imported, and otherwise says why it was not."""
        return self._run(commit=True)

    @abstractmethod
    def _read(self, preview: Preview) -> Read:
        """What the file says, whatever the campaign holds."""

    @abstractmethod
    def _plan(self, read: Read, viewer: Viewer, imports: list[Import], preview: Preview) -> Plan | None:
        """None if nothing in it is new."""

    def _run(self, *, commit: bool) -> Preview:
        self._preview = as_read = Preview()
        try:
            read = self._read(as_read)
            # All of it is tried again: another import may have come first, and changed what is new.
            head.until_done(self.campaign, lambda: self._attempt(read, as_read, commit=commit))
        except Ask as ask:
            self._preview.question = ask.question
        except Refusal as refusal:
            self._preview.refusal = refusal.message
        return self._preview

    def _attempt(self, read: Read, as_read: Preview, *, commit: bool) -> None:
        self._preview = preview = deepcopy(as_read)
        head.refresh(self.campaign)
        began, viewer = self.campaign.head, Viewer.of(self.campaign, self.actor)
        imports = imports_of(self.campaign)
        if done := [each for each in imports if each.token == self.file.token[:12]]:
            preview.batch, preview.rows = done[0].batch, len(rows_of(self.campaign, done)) or done[0].entries
            return
        if (plan := self._plan(read, viewer, imports, preview)) is None:
            return

        def build(draft: Draft) -> None:
            self._preview = deepcopy(preview)
            plan.play(draft, self._preview)

        batch = name_batch(self.file.name, plan.sheet, self.file.token)
        draft, _ = drafted(self.campaign, self.actor, build, batch=batch, before=plan.before)
        why = dict(draft.disputes[:DISPUTES_TO_TELL])
        disputed = [(item.text, why[item.id]) for item in viewer.journal.among(list(why))]
        self._preview.disputed = Findings(len(draft.disputes), disputed)
        if commit and self._preview.rows and self._preview.can_be_imported(self.choices):
            if draft.revision.base.head != began:  # It was planned on an older story than it was played on.
                raise head.Overtaken
            self.report(0, 0, "Writing the record")
            draft.commit()
            self._preview.batch = draft.batch
