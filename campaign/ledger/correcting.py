"""Carries a correction out: back to its target, the change itself, and the rest of the story told again."""

import random
from collections.abc import Sequence
from functools import partial

from django.conf import settings
from msgspec import structs

from campaign.ledger import disputes
from campaign.ledger.deciding import decide_entry
from campaign.ledger.disputes import Dispute
from campaign.ledger.intents import Intent, check_rights, check_sense, find_line, intent_of
from campaign.ledger.revision import Revision
from campaign.log.codec import encode
from campaign.log.entries import Correction, StoredEntry
from campaign.log.story import StoryLine
from campaign.rules.actor import Actor
from campaign.rules.corrections import CORRECTIONS, Amend, Insert
from campaign.rules.parsing import Request, parse
from campaign.rules.refusals import Invalid
from campaign.rules.scene import no_dice


def correct(
    revision: Revision,
    actor: Actor,
    request: Request,
    entry: StoredEntry,
    first: Sequence[tuple[Request, StoredEntry]] = (),
) -> list[Dispute]:
    """Fill in the entry, and bring the revision to the present with it."""
    action, envelope = request
    if revision.entries or revision.targets:
        raise Invalid("A correction is recorded by itself, not among other actions.", "action")
    check_rights(revision.campaign, actor, action, envelope)
    intent = intent_of(revision.campaign, actor, action)
    _aim(revision, intent)
    for needed in first:
        _put_in(revision, actor, *needed)
    entry.position = revision.next_position
    if intent.kind != "insert":
        if envelope.gm_only and not intent.is_secret:
            raise Invalid("The players can see that entry, so they see its corrections. Hide it first.", "gm_only")
        entry.gm_only = intent.is_secret
    if isinstance(action, Amend | Insert):
        _decide_anew(revision, actor, request, entry)
    elif intent.earlier:
        entry.play, entry.events = intent.earlier.play, intent.earlier.events

    targets = tuple(line.uid for line in intent.targets)
    correction = Correction(intent.kind, targets, envelope.note, intent.verdict, undoes=intent.undoes)
    corrected = {line.order: line.corrected(correction, entry) for line in intent.targets if intent.kind != "insert"}
    if intent.kind == "keep":
        (kept,) = corrected.values()
        kept.settle()
        revision.changed.append((intent.targets[0], kept))
        found = []
    else:
        if intent.kind == "insert":
            revision.add(entry)
        found = _retell(revision, actor, corrected)
    _sign(revision, entry, structs.replace(correction, disputed=tuple(each.entry for each in found)))
    return found


def aim_before(revision: Revision, actor: Actor, entry: str) -> None:
    """Whatever is now added goes in before that entry. `finish_inserting` must follow."""
    _aim(revision, Intent("insert", [find_line(revision.campaign, actor, entry, "before")]))


def finish_inserting(revision: Revision, actor: Actor, corrected: dict[str, StoryLine]) -> list[Dispute]:
    found = _retell(revision, actor, corrected)
    insert = Correction("insert", (revision.targets[0].uid,), shaken=())
    written = encode(insert)
    for entry in revision.entries[:-1]:
        entry.correction = written
    for last in revision.entries[-1:]:
        _sign(revision, last, insert)
    return found


def _aim(revision: Revision, intent: Intent) -> None:
    check_sense(revision.projector.codec.game, intent)
    revision.targets = intent.targets
    if intent.kind != "keep":
        revision.rewind(min(line.order for line in intent.targets))


def _put_in(revision: Revision, actor: Actor, request: Request, entry: StoredEntry) -> None:
    """An action that a correction needs. It has no dice, since its preview would not show them."""
    check_sense(revision.projector.codec.game, Intent("insert", revision.targets))
    entry.position = revision.next_position
    decide_entry(revision, actor, request, entry, no_dice)
    entry.correction = encode(Correction("insert", (revision.targets[0].uid,), shaken=()))
    revision.add(entry)
    revision.entries.append(entry)


def _retell(revision: Revision, actor: Actor, corrected: dict[str, StoryLine]) -> list[Dispute]:
    revision.retell(corrected)
    disputes.check_nothing_is_orphaned(revision, actor)
    disputes.check_no_character_shares_a_name(revision, actor)
    return disputes.new_disputes(revision, actor)


def _sign(revision: Revision, entry: StoredEntry, correction: Correction) -> None:
    """Write into the entry which lines it shook and which it steadied, for `projections.doubts` to read."""
    turned = [line for was, line in revision.changed if line.difference != was.difference]
    shaken = tuple(line.uid for line in turned if line.difference)
    steadied = tuple(line.uid for line in turned if not line.difference)
    entry.correction = encode(structs.replace(correction, shaken=shaken, steadied=steadied))


def _decide_anew(revision: Revision, actor: Actor, request: Request, entry: StoredEntry) -> None:
    """Decide the action that an amend or an insert brings."""
    action, outer = request
    assert isinstance(action, Amend | Insert)
    campaign, codec = revision.campaign, revision.projector.codec
    brought = action.replacement if isinstance(action, Amend) else action.addition
    inner = parse(brought, codec.game.actions | CORRECTIONS)
    if inner.action.name_of() in CORRECTIONS:
        raise Invalid("“with” must be an action of the game, not another correction.", "with")
    replaces, uid = None, entry.uid
    if isinstance(action, Amend):
        line = revision.targets[0]
        replaces, uid = codec.play(line.play, line.version), line.uid
        if inner.envelope.gm_only not in (None, line.gm_only):
            raise Invalid("An amendment keeps the entry's audience. Use “reveal” or “hide” to change it.", "gm_only")
    else:
        entry.gm_only = bool(outer.gm_only or inner.envelope.gm_only)
    if inner.envelope.id not in (None, uid):
        raise Invalid("“with” takes no id of its own.", "id")
    overrule = inner.envelope.overrule or outer.overrule
    envelope = structs.replace(inner.envelope, gm_only=entry.gm_only, overrule=overrule)
    # The dice fall the same way for a preview and for its confirmation.
    seed = (settings.SECRET_KEY, campaign.pk, outer.id or (entry.digest, campaign.last_correction))
    dice = partial(random.Random(repr(seed)).randint, 1)
    decide_entry(revision, actor, Request(inner.action, envelope), entry, dice, replaces)
