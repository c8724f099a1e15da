"""Corrections: what one asks for, whether it may be made, and what it does to the entries that it leaves standing."""

import random
import secrets
from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone
from msgspec import structs

from campaign.ledger.revision import Revision, introduction_of, seen_by
from campaign.log.codec import Codec, codec_of, decode_correction, encode
from campaign.log.entries import CHUNK, Correction, CorrectionKind, StoredEntry, entry_called, stored
from campaign.log.story import END, START, StoryLine, can_insert_before
from campaign.models import Campaign
from campaign.projections import lines
from campaign.projections.disputes import missing_from
from campaign.rules import actions
from campaign.rules.actions import CORRECTIONS, Action, Amend, Insert
from campaign.rules.actor import Actor
from campaign.rules.links import Linker
from campaign.rules.notes import is_preparation
from campaign.rules.parsing import Envelope, Request, parse
from campaign.rules.play import Namer, no_dice
from campaign.rules.refusals import Forbidden, Hidden, Invalid, quoted
from campaign.rules.secret_passages import without_secrets
from campaign.rules.text import Reader
from campaign.viewer import is_ruled_on, latest_by, may_read

OPPOSITE: dict[CorrectionKind, CorrectionKind] = {
    "retract": "restore",
    "restore": "retract",
    "reveal": "hide",
    "hide": "reveal",
}


class Intent(NamedTuple):
    kind: CorrectionKind
    targets: list[StoryLine]
    verdict: str = ""
    earlier: StoredEntry | None = None
    """The entry whose action an undone amendment gives way to."""
    undoes: str = ""

    @property
    def is_secret(self) -> bool:
        """Players are shown no correction of a secret, and nothing of audiences or disputes."""
        return self.kind in ("keep", "reveal", "hide") or all(line.gm_only for line in self.targets)


class Dispute(NamedTuple):
    entry: str
    words: str


def correct(
    revision: Revision,
    request: Request,
    entry: StoredEntry,
    first: Sequence[tuple[Request, StoredEntry]] = (),
) -> list[Dispute]:
    """Fill in the entry, and bring the revision to the present with it."""
    actor, (action, envelope) = revision.actor, request
    if revision.entries or revision.targets:
        raise Invalid("A correction is recorded by itself, not among other actions.", "action")
    check_rights(revision.campaign, actor, action, envelope)
    intent = intent_of(revision.campaign, actor, action)
    _check_sense(revision.codec, intent)
    revision.targets = intent.targets
    if intent.kind != "keep":
        revision.rewind(min(line.order for line in intent.targets))
    is_of_an_import = getattr(action, "batch", None) or (intent.undoes and len(intent.targets) > 1)
    if is_of_an_import and intent.kind in ("retract", "restore"):
        _follow_the_import(revision, intent.targets[0].batch, taken_back=intent.kind == "retract")
    for needed in first:
        _put_in(revision, *needed)
    entry.position = revision.next_position
    if intent.kind != "insert":
        if envelope.gm_only and not intent.is_secret:
            raise Invalid("The players can see that entry, so they see its corrections. Hide it first.", "gm_only")
        entry.gm_only = intent.is_secret
    if isinstance(action, Amend | Insert):
        _decide_anew(revision, request, entry)
    elif intent.earlier:
        entry.play, entry.events = intent.earlier.play, intent.earlier.events

    targets = tuple(line.uid for line in intent.targets)
    reason = Linker(revision.present.table, seen_by(actor, revision.present)).stored(envelope.note)
    correction = Correction(intent.kind, targets, reason, intent.verdict, undoes=intent.undoes, linked="[[" in reason)
    if intent.kind == "amend" and not without_secrets(reason).strip():
        entry.gm_only |= _changes_only_secrets(revision, intent.targets[0], entry)
    corrected = {line.order: line.corrected(correction, entry) for line in intent.targets if intent.kind != "insert"}
    if intent.kind == "keep":
        (kept,) = corrected.values()
        kept.settle()
        revision.changed.append((intent.targets[0], kept))
        found = []
    else:
        if intent.kind == "insert":
            revision.add(entry)
        found = _retell(revision, corrected)
    _sign(revision, entry, structs.replace(correction, disputed=tuple(each.entry for each in found)))
    return found


def _changes_only_secrets(revision: Revision, line: StoryLine, amendment: StoredEntry) -> bool:
    was, now = (revision.codec.play(each.play, line.version) for each in (line, amendment))
    as_read = [structs.replace(each.reworded(without_secrets), links=None, aside={}) for each in (was, now)]
    return was.texts() != now.texts() and as_read[0] == as_read[1]


def aim_before(revision: Revision, entry: str | None) -> None:
    """Whatever is now added goes in before that entry, or at the end. `finish_inserting` must follow."""
    revision.mark_as_inserted()
    revision.targets = [_find_line(revision.campaign, revision.actor, entry, "before")] if entry else []
    _check_sense(revision.codec, Intent("insert", revision.targets))
    revision.go_to(revision.targets[0].order if entry else END)


def finish_inserting(revision: Revision) -> list[Dispute]:
    found = _retell(revision, {})
    revision.mark_as_inserted()
    if last := next((entry for entry in reversed(revision.entries) if entry.correction), None):
        _sign(revision, last, decode_correction(last.correction, last.position))
    return found


def correct_also(revision: Revision, batch: str, kind: CorrectionKind, line: StoryLine, undoes: str = "") -> None:
    """A correction that goes with an import, or with taking one back. It comes before whatever is added."""
    actor, correction = revision.actor, Correction(kind, (line.uid,), diverged=(), undoes=undoes, complete=True)
    made = actor.id, actor.name, timezone.now(), Intent(kind, [line]).is_secret, batch
    entry = StoredEntry(revision.next_position, secrets.token_hex(8), *made, secrets.token_hex(16), encode(correction))
    revision.entries.append(entry)
    revision.also_corrected[line.order] = revision.also_corrected.get(line.order, line).corrected(correction, entry)
    revision.rewind(line.order)


def lines_called(campaign: Campaign, uids: Collection[str]) -> list[StoryLine]:
    """Of imports, in story order."""
    wanted = set(uids)
    imported = campaign.lines.exclude(batch="").order_by("order")
    found = [uid for uid in imported.values_list("uid", flat=True) if uid in wanted] if wanted else []
    chunks = (found[start : start + CHUNK] for start in range(0, len(found), CHUNK))
    return [line for chunk in chunks for line in lines.read(imported.filter(uid__in=chunk))]


def _follow_the_import(revision: Revision, batch: str, *, taken_back: bool) -> None:
    """What an import replaced or revealed is put back when it is taken back, and done again when it is restored."""
    campaign = revision.campaign
    made = campaign.entries.filter(batch=batch, play="").values_list("uid", "position", "correction")
    corrections = ((uid, decode_correction(text, at)) for uid, at, text in made)
    done = {each.targets[0]: (uid, each.kind) for uid, each in corrections if not each.undoes}
    gone = set(campaign.lines.filter(taken_back__gt=0).values_list("batch", flat=True)) if done else set()
    for line in lines_called(campaign, done):
        uid, kind = done[line.uid]
        is_done = line.retracted if kind == "retract" else not line.gm_only
        if is_done == taken_back and line.batch not in gone:
            correct_also(revision, batch, OPPOSITE[kind] if taken_back else kind, line, undoes=uid)


def _put_in(revision: Revision, request: Request, entry: StoredEntry) -> None:
    """An action that a correction needs. It has no dice, since its preview would not show them."""
    _check_sense(revision.codec, Intent("insert", revision.targets))
    entry.position = revision.next_position
    revision.decide(request, entry, no_dice)
    revision.add(entry)
    revision.entries.append(entry)
    revision.mark_as_inserted()


def _retell(revision: Revision, corrected: dict[str, StoryLine]) -> list[Dispute]:
    revision.retell(corrected)
    _check_nothing_is_orphaned(revision)
    _check_no_character_shares_a_name(revision)
    return _new_disputes(revision)


def _sign(revision: Revision, entry: StoredEntry, correction: Correction) -> None:
    """Write into the entry the lines whose verdicts it changed, for a rebuild to read."""
    turned = [line for was, line in revision.changed if line.difference != was.difference]
    diverged = tuple(line.uid for line in turned if line.difference)
    converged = tuple(line.uid for line in turned if not line.difference)
    entry.correction = encode(structs.replace(correction, diverged=diverged, converged=converged, complete=True))


def _decide_anew(revision: Revision, request: Request, entry: StoredEntry) -> None:
    """Decide the action that an amend or an insert brings."""
    action, outer = request
    assert isinstance(action, Amend | Insert)
    campaign, codec = revision.campaign, revision.codec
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
    revision.decide(Request(inner.action, envelope), entry, dice, replaces)


def intent_of(campaign: Campaign, actor: Actor, action: Action) -> Intent:
    match action:
        case actions.Undo(entry=uid):
            return _undoing(campaign, actor, uid)
        case actions.Retract() | actions.Restore():
            kind: CorrectionKind = "retract" if isinstance(action, actions.Retract) else "restore"
            return Intent(kind, _entry_or_batch(campaign, actor, action, retracted=kind == "restore"))
        case actions.Insert(before=uid):
            return Intent("insert", [_find_line(campaign, actor, uid, "before")])
        case actions.Keep(entry=uid):
            line = _find_line(campaign, actor, uid)
            if not line.disputed:
                raise Invalid("That entry is not disputed, so there is nothing to keep.", "entry")
            return Intent("keep", [line], line.difference)
        case actions.Amend(entry=uid):
            return Intent("amend", [_find_line(campaign, actor, uid)])
        case actions.Reveal(entry=uid):
            return Intent("reveal", _with_its_ending(campaign, _find_line(campaign, actor, uid)))
    assert isinstance(action, actions.Hide)
    return Intent("hide", _with_its_ending(campaign, _find_line(campaign, actor, action.entry)))


def _find_line(campaign: Campaign, actor: Actor, uid: str, field: str = "entry") -> StoryLine:
    line = lines.line_called(campaign, uid)
    if line and may_read(campaign, actor, line):
        return line
    if actor.is_gm and entry_called(campaign, uid):
        raise Invalid("That entry is a correction. Undo it, or correct the entry that it concerns.", field)
    raise Invalid(f"There is no entry {quoted(uid)}.", field)


def check_rights(campaign: Campaign, actor: Actor, action: Action, envelope: Envelope) -> None:
    """A player may only undo their own latest entry. This looks at no other, so it tells them of no other."""
    if actor.is_gm:
        return
    if not actor.may_record:
        raise Forbidden("Only the GM records in this campaign.")
    if envelope.gm_only or envelope.overrule:
        raise Forbidden("Only the GM can overrule, or make an entry GM-only.")
    undoes = isinstance(action, actions.Undo | actions.Retract) and action.entry
    if not undoes or undoes != latest_by(campaign, actor):
        raise Forbidden("You can undo only your own latest entry. Ask the GM to correct any other.")
    if is_ruled_on(campaign, actor, undoes):
        raise Forbidden("The GM has corrected that entry since, so only the GM can change it.")


def _check_sense(codec: Codec, intent: Intent) -> None:
    for line in intent.targets:
        match intent.kind:
            case "retract" | "amend" if line.retracted:
                raise Invalid("That entry is struck out already. Restore it first to change it.", "entry")
            case "restore" if not line.retracted:
                raise Invalid("That entry stands, so there is nothing to restore.", "entry")
            case "reveal" if not line.gm_only:
                raise Invalid("The players can see that entry already.", "entry")
            case "reveal" if is_preparation(codec.play(line.play, line.version).action):
                raise Invalid("Preparation is the GM's alone. Copy what the players may read into a note.", "entry")
            case "hide" if line.gm_only:
                raise Invalid("That entry is GM-only already.", "entry")
            case "hide" if not codec.game.rule_named[line.action].may_be_secret:
                raise Invalid(f"“{line.action}” concerns the whole table, so it cannot be GM-only.", "entry")
            case "insert" if not can_insert_before(line.order):
                raise Invalid("Too many inserts are nested here. Insert before a later entry instead.", "before")


def _with_its_ending(campaign: Campaign, line: StoryLine) -> list[StoryLine]:
    """A thread, a deadline or a block changes its audience together with the entry that ended it."""
    ending = None if line.retracted else _ending_of(campaign, line)
    if ending is None or ending.gm_only != line.gm_only:
        return [line]
    play = codec_of(campaign).play(ending.play, ending.version)
    if ending.gm_only and play.note:
        raise Invalid(
            "The GM-only entry that ended this would be revealed with it, and has a note. "
            "Edit that note away, or reveal that entry first.",
            "entry",
        )
    return [line, ending]


def _ending_of(campaign: Campaign, opening: StoryLine) -> StoryLine | None:
    """None while it is open, or if the ending also serves a public entry that opened the same thing."""
    codec = codec_of(campaign)
    matters = {event.opens() for event in codec.events(opening.events, opening.version)} - {None}
    is_open_to_the_table = False
    for line in chain.from_iterable(lines.in_chunks(campaign, START, END)) if matters else ():
        for event in () if line.retracted or line.uid == opening.uid else codec.events(line.events, line.version):
            if event.ends() in matters and line.order > opening.order:
                return None if is_open_to_the_table else line
            if not line.gm_only and matters & {event.opens(), event.ends()}:
                is_open_to_the_table = event.opens() in matters
    return None


def _entry_or_batch(
    campaign: Campaign, actor: Actor, action: actions.Retract | actions.Restore, *, retracted: bool
) -> list[StoryLine]:
    if action.entry and not action.batch:
        return [_find_line(campaign, actor, action.entry)]
    if action.entry or not action.batch:
        raise Invalid("Name either an “entry” or a “batch”.", "entry")
    if not (batch := lines.read(campaign.lines.filter(batch=action.batch).exclude(batch="").order_by("order"))):
        raise Invalid(f"There is no import {quoted(action.batch)}.", "batch")
    if not (targets := [line for line in batch if line.retracted == retracted]):
        raise Invalid("That import stands already." if retracted else "That import is taken back already.", "batch")
    return targets


def _undoing(campaign: Campaign, actor: Actor, uid: str) -> Intent:
    entry = entry_called(campaign, uid)
    done = decode_correction(entry.correction, entry.position) if entry and entry.correction else None
    if entry is None or done is None or done.kind == "insert":
        return Intent("retract", [_find_line(campaign, actor, uid)])
    targets = [_find_line(campaign, actor, target) for target in done.targets]
    if not actor.is_gm and done.kind not in ("retract", "restore"):
        raise Forbidden("Only the GM can undo that.")
    if done.kind in OPPOSITE:
        return Intent(OPPOSITE[done.kind], targets, undoes=uid)
    line = targets[0]
    if done.kind == "keep":
        return Intent("keep", targets, "" if done.verdict else line.difference, undoes=uid)
    # An undo brings an earlier play back word for word, so an amendment may stand again under a later position.
    if line.play != entry.play:
        raise Invalid("That entry has been amended again since. Undo the later amendment first.", "entry")
    versions = campaign.entries.filter(position__in=line.positions, position__lt=entry.position).exclude(play="")
    return Intent("amend", targets, earlier=stored(versions.order_by("-position"))[0], undoes=uid)


def _new_disputes(revision: Revision) -> list[Dispute]:
    later = [(was, line) for was, line in revision.changed if was.history == line.history]
    if revision.actor.is_gm:
        return [Dispute(line.uid, line.dispute) for was, line in later if line.disputed and not was.disputed]
    return [Dispute(line.uid, "") for was, line in later if line.table_verdict and not was.table_verdict]


def _check_nothing_is_orphaned(revision: Revision) -> None:
    """A player's undo is not refused for a secret entry's sake, which would betray it. The GM finds that disputed."""
    actor = revision.actor
    for was, line in revision.changed:
        gone = _missing(line, actor)
        if not gone or (gone == _missing(was, actor) and was.version == line.version):
            continue
        if not actor.is_gm:
            raise Invalid("A later entry depends on this one, so only the GM can change it.", "entry")
        why = _still_needed(revision, line, was.session, gone)
        if was.gm_only and not line.gm_only and not missing_from(line.verdict):
            hidden = Hidden(revision.present.gm.name(gone), gone, "entry", why)
            hidden.entry = introduction_of(revision.campaign, gone)
            raise hidden
        raise Invalid(why, "entry")


def _check_no_character_shares_a_name(revision: Revision) -> None:
    """Two places of one name can be merged. Two characters could never be told apart again."""
    before, after = (
        states.gm if revision.actor.is_gm else states.table for states in (revision.present, revision.states)
    )
    for name in map(after.name, after.characters):
        if len(after.named(name)) > max(1, len(before.named(name))):
            raise Invalid(f"There would then be two called {name}. Rename the present one first.", "entry")


def _still_needed(revision: Revision, line: StoryLine, session: int, gone: str) -> str:
    """`session` is the one that the line is in today, which the refused change might have struck out too."""
    codec, known = revision.codec, revision.present.gm
    play = codec.play(line.play, line.version)
    namer = Namer(lambda subject: known.name(subject) if known.has(subject) else play.names[subject])
    lack = "missing, yet still used" if missing_from(line.verdict) else "hidden from the players, yet named"
    sentence = codec.game.rule_for(play.action).narrate(play.reworded(Reader(known, privy=True).written), namer)
    return f"{namer.name(gone)} would be {lack} in session {session}: “{sentence}”"


def _missing(line: StoryLine, actor: Actor) -> str | None:
    return missing_from(line.table_verdict) or (missing_from(line.verdict) if actor.is_gm else None)
