"""Takes requests, one after another, into a revision, and knows one that has been sent before."""

import hashlib
import json
import random
import secrets
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from django.utils import timezone

from campaign.ledger import correcting, disputes, overtaking
from campaign.ledger.deciding import decide_entry, seen_by
from campaign.ledger.receipts import Receipt
from campaign.ledger.revision import Revision
from campaign.log import head
from campaign.log.codec import codec_of
from campaign.log.entries import StoredEntry, entry_called
from campaign.log.story import StoryLine
from campaign.models import Campaign
from campaign.rules.actor import Actor
from campaign.rules.corrections import CORRECTIONS
from campaign.rules.parsing import Request, parse
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Dice
from campaign.rules.values import quoted

FAIR_DICE: Dice = partial(random.SystemRandom().randint, 1)
IDS_LOOKED_UP_SINGLY = 200
_as_sorted_json = json.JSONEncoder(sort_keys=True, default=str).encode


class Draft:
    """Actions at the end of the story or `before` an entry, or else one correction. Only `commit` writes."""

    def __init__(self, campaign: Campaign, actor: Actor, *, batch: str = "", before: str | None = None) -> None:
        self.campaign, self.actor, self.batch = campaign, actor, batch
        self.codec = codec_of(campaign)
        self.dice = FAIR_DICE
        self.revision = Revision(campaign)
        self.disputes: list[disputes.Dispute] = []
        self._entries: dict[str, StoredEntry] = {}
        self._finished = False
        if before:
            correcting.aim_before(self.revision, actor, before)

    @property
    def targets(self) -> list[StoryLine]:
        return self.revision.targets

    @property
    def state(self) -> Any:
        """As far as the draft has got: the GM's state for a GM, else what this player may see."""
        return seen_by(self.actor, self.revision.states)

    @property
    def state_before(self) -> Any:
        """The same for the present, without the draft."""
        return seen_by(self.actor, self.revision.present)

    def add(self, sent: Mapping[str, Any], first: Sequence[Mapping[str, Any]] = ()) -> Receipt:
        """A refused action leaves the draft as it was. After a refused correction, start another.

        A correction may need other actions `first`, such as a new place. They go in just before its target.
        """
        assert not self._finished
        request = parse(sent, self.codec.game.actions | CORRECTIONS)
        entry = self._blank_entry(request, _digest(sent))
        if request.envelope.id and (earlier := self._entry_called(entry.uid)):
            if (earlier.author, earlier.digest) != (entry.author, entry.digest):
                raise Invalid(f"The id {quoted(entry.uid)} belongs to another entry.", "id")
            return Receipt.of(earlier, self.codec, repeated=True)
        if request.action.name_of() in CORRECTIONS:
            needed = [*map(self._needed, first)]
            self.disputes, self._finished = correcting.correct(self.revision, self.actor, request, entry, needed), True
        else:
            assert not first
            decide_entry(self.revision, self.actor, request, entry, self.dice)
            self.revision.add(entry)
        self._entries[entry.uid] = entry
        self.revision.entries.append(entry)
        return Receipt.of(entry, self.codec)

    def finish(self, corrected: dict[str, StoryLine] | None = None) -> None:
        """Carry what was added through the rest of the story, which brings `state` to the present."""
        if not self._finished and self.targets:
            self.disputes = correcting.finish_inserting(self.revision, self.actor, corrected or {})
        self._finished = True

    def commit(self) -> None:
        self.finish()
        with head.locked(self.campaign):
            if self.campaign.seal != self.revision.base.seal:
                if self.batch and len(self.revision.added) >= overtaking.LONG:
                    self.revision = overtaking.put_ahead(self.revision, self.actor, self.disputes)
                elif len(self.targets) >= overtaking.LONG:
                    overtaking.catch_up(self.revision)
            self.revision.commit()

    def _needed(self, sent: Mapping[str, Any]) -> tuple[Request, StoredEntry]:
        request = parse(sent, self.codec.game.actions)
        entry = self._blank_entry(request, _digest(sent))
        if self._entry_called(entry.uid):
            raise Invalid(f"The id {quoted(entry.uid)} belongs to another entry.", "id")
        return request, entry

    def _entry_called(self, uid: str) -> StoredEntry | None:
        if uid in self._entries:
            return self._entries[uid]
        if len(self._entries) >= IDS_LOOKED_UP_SINGLY and uid not in self._stored_ids:
            return None
        return entry_called(self.campaign, uid)

    @cached_property
    def _stored_ids(self) -> set[str]:
        """Whoever stores another meanwhile overtakes this draft, so it is safe to read these once."""
        return set(self.campaign.entries.values_list("uid", flat=True))

    def _blank_entry(self, request: Request, digest: str) -> StoredEntry:
        uid, gm_only = request.envelope.id or secrets.token_hex(8), bool(request.envelope.gm_only)
        author = self.actor.id, self.actor.name
        return StoredEntry(self.revision.next_position, uid, *author, timezone.now(), gm_only, self.batch, digest)


def _digest(sent: Mapping[str, Any]) -> str:
    stated = {key: value for key, value in sent.items() if value is not None}
    return hashlib.blake2b(_as_sorted_json(stated).encode(), digest_size=16).hexdigest()
