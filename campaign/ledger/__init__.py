"""The only writer of entries. Whatever it refuses, it refuses by raising a `Refusal` and changing nothing."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, TypeVar

from campaign.ledger.draft import Draft as Draft
from campaign.ledger.draft import Receipt as Receipt
from campaign.ledger.previews import Outdated, Preview, preview_of
from campaign.log import head
from campaign.models import Campaign
from campaign.projections.rebuild import remade_if_stale
from campaign.rules.actions import CORRECTIONS
from campaign.rules.actor import Actor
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
) -> Receipt:
    """Record one action or correction. `check` sees the very decision that will be committed, and may raise."""

    def build(draft: Draft) -> Receipt:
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


def preview(campaign: Campaign, actor: Actor, request: Sent, *, first: Sequence[Sent] = ()) -> Preview:
    """What recording it would change. Nothing is written."""

    def attempt() -> Preview:
        head.refresh(campaign)
        return preview_of(*drafted(campaign, actor, lambda draft: draft.add(request, first)))

    return head.until_done(campaign, attempt)


def confirm(campaign: Campaign, actor: Actor, request: Sent, token: str, *, first: Sequence[Sent] = ()) -> Receipt:
    """Record it, if it would do what the preview with that token showed."""

    def check(draft: Draft, receipt: Receipt) -> None:
        if (now := preview_of(draft, receipt)).token != token:
            raise Outdated(now)

    return record(campaign, actor, request, check=check, first=first)


def write(
    campaign: Campaign, actor: Actor, build: Callable[[Draft], T], *, batch: str = "", before: str | None = None
) -> T:
    """Long work: `build` runs outside the lock, and again only if what others write meanwhile could matter to it."""

    def attempt() -> T:
        head.refresh(campaign)
        draft, built = drafted(campaign, actor, build, batch=batch, before=before)
        draft.commit()
        return built

    return head.until_done(campaign, attempt)


def drafted(
    campaign: Campaign, actor: Actor, build: Callable[[Draft], T], *, batch: str = "", before: str | None = None
) -> tuple[Draft, T]:
    """A finished draft, on the head that `campaign` has. It may raise `Overtaken`, so call it inside `until_done`."""

    def attempt() -> tuple[Draft, T]:
        began = copy(campaign)
        try:
            draft = Draft(campaign, actor, batch=batch, before=before)
            built = build(draft)
            draft.finish()
        except Refusal:
            # It may have read part of the story before a correction and part after, as when it races its own retry.
            head.refresh(campaign)
            head.check_uncorrected(campaign, began)
            raise
        return draft, built

    return remade_if_stale(campaign, attempt)


def _write_under_the_lock(campaign: Campaign, actor: Actor, build: Callable[[Draft], T]) -> T:
    with head.locked(campaign):
        draft = Draft(campaign, actor)
        built = build(draft)
        draft.revision.commit()
    return built


@contextmanager
def unit_of_work(campaign: Campaign) -> Iterator[None]:
    """One transaction, in which nobody else changes this campaign. Keep it short: on SQLite the whole site waits.

    If it fails, `campaign` forgets whatever was recorded inside it, as the database does.
    """
    with head.locked(campaign):
        before = {field: getattr(campaign, field) for field in head.FIELDS}
        try:
            yield
        except BaseException:
            vars(campaign).update(before)
            raise


def tell_the_table(campaign: Campaign) -> None:
    """Players' open pages must be drawn again, for a change that is no entry. Call it inside a unit of work."""
    campaign.table_version += 1
    head.save(campaign)


def refusal_reply(refusal: Refusal) -> dict[str, Any]:
    return {"ok": False, "kind": refusal.kind, "message": refusal.message}
