"""What a correction asks for, and whether it makes sense."""

from typing import Any, NamedTuple

from campaign.journal.authors import is_ruled_on, latest_by
from campaign.log.codec import codec_of, decode_correction
from campaign.log.entries import CorrectionKind, StoredEntry, entry_called, stored
from campaign.log.story import StoryLine, can_insert_before
from campaign.models import Campaign
from campaign.projections import lines
from campaign.rules import corrections
from campaign.rules.actions import Action
from campaign.rules.actor import Actor
from campaign.rules.game import Game
from campaign.rules.parsing import Envelope
from campaign.rules.refusals import Forbidden, Invalid
from campaign.rules.values import quoted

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


def intent_of(campaign: Campaign, actor: Actor, action: Action) -> Intent:
    match action:
        case corrections.Undo(entry=uid):
            return _undoing(campaign, actor, uid)
        case corrections.Retract() | corrections.Restore():
            kind: CorrectionKind = "retract" if isinstance(action, corrections.Retract) else "restore"
            return Intent(kind, _entry_or_batch(campaign, actor, action, retracted=kind == "restore"))
        case corrections.Insert(before=uid):
            return Intent("insert", [find_line(campaign, actor, uid, "before")])
        case corrections.Keep(entry=uid):
            line = find_line(campaign, actor, uid)
            if not line.disputed:
                raise Invalid("That entry is not disputed, so there is nothing to keep.", "entry")
            return Intent("keep", [line], line.difference)
        case corrections.Amend(entry=uid):
            return Intent("amend", [find_line(campaign, actor, uid)])
        case corrections.Reveal(entry=uid):
            return Intent("reveal", _with_its_ending(campaign, find_line(campaign, actor, uid)))
    assert isinstance(action, corrections.Hide)
    return Intent("hide", _with_its_ending(campaign, find_line(campaign, actor, action.entry)))


def find_line(campaign: Campaign, actor: Actor, uid: str, field: str = "entry") -> StoryLine:
    line = lines.line_called(campaign, uid)
    if line and (actor.is_gm or not line.gm_only):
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
    undoes = isinstance(action, corrections.Undo | corrections.Retract) and action.entry
    if not undoes or undoes != latest_by(campaign, actor):
        raise Forbidden("You can undo only your own latest entry. Ask the GM to correct any other.")
    if is_ruled_on(campaign, actor, undoes):
        raise Forbidden("The GM has corrected that entry since, so only the GM can change it.")


def check_sense(game: Game[Any], intent: Intent) -> None:
    for line in intent.targets:
        match intent.kind:
            case "retract" | "amend" if line.retracted:
                raise Invalid("That entry is struck out already. Restore it first to change it.", "entry")
            case "restore" if not line.retracted:
                raise Invalid("That entry stands, so there is nothing to restore.", "entry")
            case "reveal" if not line.gm_only:
                raise Invalid("The players can see that entry already.", "entry")
            case "hide" if line.gm_only:
                raise Invalid("That entry is GM-only already.", "entry")
            case "hide" if not game.rule_named[line.action].may_be_secret:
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
    for line in lines.lines_between(campaign, lines.START, lines.END) if matters else ():
        for event in () if line.retracted or line.uid == opening.uid else codec.events(line.events, line.version):
            if event.ends() in matters and line.order > opening.order:
                return None if is_open_to_the_table else line
            if not line.gm_only and matters & {event.opens(), event.ends()}:
                is_open_to_the_table = event.opens() in matters
    return None


def _entry_or_batch(
    campaign: Campaign, actor: Actor, action: corrections.Retract | corrections.Restore, *, retracted: bool
) -> list[StoryLine]:
    if action.entry and not action.batch:
        return [find_line(campaign, actor, action.entry)]
    if action.entry or not action.batch:
        raise Invalid("Name either an “entry” or a “batch”.", "entry")
    if not (batch := lines.lines_of_batch(campaign, action.batch)):
        raise Invalid(f"There is no import {quoted(action.batch)}.", "batch")
    if not (targets := [line for line in batch if line.retracted == retracted]):
        raise Invalid("That import stands already." if retracted else "That import is taken back already.", "batch")
    return targets


def _undoing(campaign: Campaign, actor: Actor, uid: str) -> Intent:
    entry = entry_called(campaign, uid)
    done = decode_correction(entry.correction, entry.position) if entry and entry.correction else None
    if entry is None or done is None or done.kind == "insert":
        return Intent("retract", [find_line(campaign, actor, uid)])
    targets = [find_line(campaign, actor, target) for target in done.targets]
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
