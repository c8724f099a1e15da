"""Takes requests, one after another, into a revision, and knows one that has been sent before."""

import hashlib
import json
import random
import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

from django.utils import timezone

from campaign.ledger import corrections
from campaign.ledger.revision import Revision, seen_by
from campaign.log import head
from campaign.log.codec import Codec, codec_of, decode_correction
from campaign.log.entries import StoredEntry, entry_called
from campaign.models import Campaign
from campaign.projections import lines
from campaign.rules.actions import CORRECTIONS
from campaign.rules.actor import Actor
from campaign.rules.notes import Thread
from campaign.rules.parsing import Request, parse
from campaign.rules.play import Dice, Play
from campaign.rules.refusals import Invalid, quoted

FAIR_DICE: Dice = partial(random.SystemRandom().randint, 1)
_as_sorted_json = json.JSONEncoder(sort_keys=True, default=str).encode


@dataclass(frozen=True, slots=True)
class Receipt:
    id: str
    result: dict[str, Any]
    play: Play[Any] | None
    """None for a correction that brings no action."""
    repeated: bool = False
    """It had been recorded before, and this is the first reply again."""

    @classmethod
    def of(cls, entry: StoredEntry, codec: Codec, *, repeated: bool = False) -> "Receipt":
        play = codec.play(entry.play, entry.position) if entry.play else None
        result = play.result | play.aside if play else {}
        if entry.correction:
            result["disputed"] = list(decode_correction(entry.correction, entry.position).disputed)
        return cls(entry.uid, result, play, repeated)

    def reply(self) -> dict[str, Any]:
        return {"ok": True, "id": self.id, "result": self.result}


class Draft:
    """Actions at the end of the story or `before` an entry, or else one correction. Only `commit` writes."""

    def __init__(self, campaign: Campaign, actor: Actor, *, batch: str = "", before: str | None = None) -> None:
        self.campaign, self.actor, self.batch = campaign, actor, batch
        self.codec = codec_of(campaign)
        self.dice = FAIR_DICE
        self.revision = Revision(campaign, actor)
        self.disputes: list[corrections.Dispute] = []
        self._entries: dict[str, StoredEntry] = {}
        self._finished = False
        self._has_moved = False
        if before:
            self.go_to(before)

    @property
    def state(self) -> Any:
        """As far as the draft has got: the GM's state for a GM, else what this player may see."""
        return seen_by(self.actor, self.revision.states)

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
            self.disputes, self._finished = corrections.correct(self.revision, request, entry, needed), True
        else:
            assert not first
            self.revision.decide(request, entry, self.dice)
            self.revision.add(entry)
        self._entries[entry.uid] = entry
        self.revision.entries.append(entry)
        return Receipt.of(entry, self.codec)

    def go_to(self, before: str | None) -> None:
        """What is added next goes before that entry, or at the end. Once anything is added, it can only go on."""
        corrections.aim_before(self.revision, before)
        self._has_moved = True

    def also(self, kind: Literal["retract", "reveal"], entries: Collection[str]) -> None:
        """Correct what earlier imports brought, as part of this one. Call it first, and then `go_to`."""
        for line in corrections.lines_called(self.campaign, entries):
            corrections.correct_also(self.revision, self.batch, kind, line)
            self._has_moved = True

    def threads(self, entries: Sequence[str], *, as_stored: bool = False) -> list[Thread]:
        """With the words that this draft leaves them, or that they had without it."""
        rows = self.campaign.lines.filter(uid__in=entries)
        found = lines.threads_among(self.campaign, rows if self.actor.is_gm else rows.filter(gm_only=False), self.actor)
        amended = [line for was, line in self.revision.changed if line.version != was.version]
        for line in () if as_stored else (*self.revision.added, *amended):
            if line.uid in entries:
                found[line.uid] = Thread(line.uid, self.codec.play(line.play, line.version), privy=True)
        return [found[entry] for entry in entries if entry in found]

    def finish(self) -> None:
        """Carry what was added through the rest of the story, which brings `state` to the present."""
        if not self._finished and self._has_moved:
            self.disputes = corrections.finish_inserting(self.revision)
        self._finished = True

    def commit(self) -> None:
        self.finish()
        with head.locked(self.campaign):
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
        # In an import, a query for each row would cost more than deciding it does.
        if self.batch and uid not in self._stored_ids:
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
