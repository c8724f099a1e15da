"""The write path."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from typing import Any, TypeVar

from campaign.ledger.draft import Draft
from campaign.ledger.receipts import Receipt
from campaign.log import head
from campaign.log.retrying import check_uncorrected, until_done
from campaign.models import Campaign
from campaign.projections.rebuilding import remade_if_stale
from campaign.rules.actor import Actor
from campaign.rules.corrections import CORRECTIONS
from campaign.rules.refusals import Refusal

T = TypeVar("T")
Sent = Mapping[str, Any]


def record(
    campaign: Campaign,
    actor: Actor,
    request: Sent,
    *,
    check: Callable[[Draft, Receipt], None] | None = None,
    first: Sequence[Sent] = (),
    patience: float | None = None,
) -> Receipt:
    """Record one action or correction. `check` sees the very decision that will be committed, and may raise.

    A correction raises `Unfinished` if it would take more than `patience` seconds.
    """
    deadline = None if patience is None else time.monotonic() + patience

    def build(draft: Draft) -> Receipt:
        draft.revision.deadline = deadline
        receipt = draft.add(request, first)
        if check and not receipt.repeated:
            check(draft, receipt)
        return receipt

    if isinstance(request, Mapping) and str(request.get("action")).strip().lower() in CORRECTIONS:
        return write(campaign, actor, build)
    return _write_under_the_lock(campaign, actor, build)


def record_together(campaign: Campaign, actor: Actor, requests: Iterable[Sent]) -> list[Receipt]:
    """Record a few actions, all or none."""
    return _write_under_the_lock(campaign, actor, lambda draft: [draft.add(request) for request in requests])


def write(
    campaign: Campaign, actor: Actor, build: Callable[[Draft], T], *, batch: str = "", before: str | None = None
) -> T:
    """Long work: `build` runs outside the lock, and again if someone else writes first."""

    def attempt() -> T:
        draft, built = drafted(campaign, actor, build, batch=batch, before=before)
        draft.commit()
        return built

    return until_done(campaign, attempt)


def draft_with(
    campaign: Campaign, actor: Actor, build: Callable[[Draft], T], *, batch: str = "", before: str | None = None
) -> tuple[Draft, T]:
    """A finished draft, not yet committed."""
    return until_done(campaign, lambda: drafted(campaign, actor, build, batch=batch, before=before))


def drafted(
    campaign: Campaign, actor: Actor, build: Callable[[Draft], T], *, batch: str = "", before: str | None = None
) -> tuple[Draft, T]:
    """One try at that, for use inside `until_done`."""

    def attempt() -> tuple[Draft, T]:
        head.refresh(campaign)
        began = copy(campaign)
        try:
            draft = Draft(campaign, actor, batch=batch, before=before)
            built = build(draft)
            draft.finish()
        except Refusal:
            # It may have read part of the story before a correction and part after, as when it races its own retry.
            head.refresh(campaign)
            check_uncorrected(campaign, began)
            raise
        return draft, built

    return remade_if_stale(campaign, attempt)


def _write_under_the_lock(campaign: Campaign, actor: Actor, build: Callable[[Draft], T]) -> T:
    with head.locked(campaign):
        draft = Draft(campaign, actor)
        built = build(draft)
        draft.revision.commit()
    return built
