"""What a revision does to the entries that it leaves standing."""

from typing import NamedTuple

from campaign.ledger.deciding import introduction_of
from campaign.ledger.revision import Revision
from campaign.log.story import StoryLine
from campaign.projections.verdicts import missing_from
from campaign.rules.actor import Actor
from campaign.rules.play import Voice
from campaign.rules.refusals import Hidden, Invalid


class Dispute(NamedTuple):
    entry: str
    words: str


def new_disputes(revision: Revision, actor: Actor) -> list[Dispute]:
    later = [(was, line) for was, line in revision.changed if was.history == line.history]
    if actor.is_gm:
        return [Dispute(line.uid, line.dispute) for was, line in later if line.disputed and not was.disputed]
    return [Dispute(line.uid, "") for was, line in later if line.table_verdict and not was.table_verdict]


def check_nothing_is_orphaned(revision: Revision, actor: Actor) -> None:
    """A player's undo is not refused for a secret entry's sake, which would betray it. The GM finds that disputed."""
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


def check_no_character_shares_a_name(revision: Revision, actor: Actor) -> None:
    """Two places of one name can be merged. Two characters could never be told apart again."""
    before, after = (states.gm if actor.is_gm else states.table for states in (revision.present, revision.states))
    for name in map(after.name, after.characters):
        if len(after.named(name)) > max(1, len(before.named(name))):
            raise Invalid(f"There would then be two called {name}. Rename the present one first.", "entry")


def _still_needed(revision: Revision, line: StoryLine, session: int, gone: str) -> str:
    """`session` is the one that the line is in today, which the refused change might have struck out too."""
    codec, known = revision.projector.codec, revision.present.gm
    play = codec.play(line.play, line.version)
    voice = Voice(lambda subject: known.name(subject) if known.has(subject) else play.names[subject])
    lack = "missing, yet still used" if missing_from(line.verdict) else "hidden from the players, yet named"
    sentence = codec.game.rule_for(play.action).narrate(play, voice)
    return f"{voice.name(gone)} would be {lack} in session {session}: “{sentence}”"


def _missing(line: StoryLine, actor: Actor) -> str | None:
    return missing_from(line.table_verdict) or (missing_from(line.verdict) if actor.is_gm else None)
