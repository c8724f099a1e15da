"""What a correction would change, and a token that tells whether it still would."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import Struct, json, structs

from campaign.ledger.corrections import Dispute
from campaign.ledger.draft import Draft, Receipt
from campaign.ledger.revision import seen_by
from campaign.rules.fields import fields_of
from campaign.rules.names import kind_of
from campaign.rules.prose import counted, duration
from campaign.rules.refusals import Invalid
from campaign.rules.shared import ruling_in_words
from campaign.rules.state import State
from campaign.rules.text import Reader
from campaign.rules.timing import Timing
from campaign.viewer import Viewer


@dataclass(frozen=True, slots=True)
class Preview:
    receipt: Receipt
    changes: list[str]
    disputes: list[Dispute]
    token: str
    shifts: list[str]
    """How entries would move in the game's time or between sessions, which today's state need not show."""


class Outdated(Invalid):
    def __init__(self, preview: Preview) -> None:
        super().__init__("The story has changed since this was previewed. Look at what it would do now.")
        self.preview = preview


def preview_of(draft: Draft, receipt: Receipt) -> Preview:
    revision, actor = draft.revision, draft.actor

    def as_read(state: State) -> State:
        return state.reworded(lambda text: Reader(state, actor.is_gm).written(revision.relinked(text)))

    before, after = seen_by(actor, revision.present), draft.state
    changes = [*_shared_changes(draft, before, after), *draft.codec.game.changes(as_read(before), as_read(after))]
    entries = [(line.uid, line.play, line.retracted, line.gm_only) for line in revision.targets]
    action = receipt.play and receipt.play.action
    shown: tuple[Any, ...] = (entries, receipt.result, action, [*differences(before, after)], draft.disputes)
    token = hashlib.blake2b(repr(shown).encode(), digest_size=16).hexdigest()
    # The lines' own times and number are the GM's, with GM-only entries counted.
    shifts = [*_session_shifts(draft), *_time_shifts(draft)] if actor.is_gm else []
    return Preview(receipt, changes, draft.disputes, token, shifts)


def _session_shifts(draft: Draft) -> Iterator[str]:
    moved = [(was, line) for was, line in draft.revision.changed if was.session != line.session]
    struck_out = {
        was.session for was, line in moved if was.action == "session" and line.retracted and not was.retracted
    }
    standing = Counter((was.session, line.session) for was, line in moved if not line.retracted)
    for (old, new), number in standing.items():
        source, to = (f"session {each}" if each else "what came before the first session" for each in (old, new))
        if old in struck_out:
            yield f"Session {old} is joined to {to}, which gains {counted(number, 'entry', 'entries')}."
        else:
            yield f"{counted(number, 'entry moves', 'entries move')} from {source} to {to}."
    gone = {line.uid for _, line in draft.revision.changed if line.retracted}
    for old in (was.session for was, line in moved if was.action == "session" and not was.retracted):
        # Such a note holds only a number, which may have been meant for this evening or for whichever has it next.
        if notes := sum(each.id not in gone for each in Viewer.of(draft.campaign, draft.actor).journal.filed([old])):
            staying = counted(notes, "note that was written for it stays", "notes that were written for it stay")
            yield f"Session {old}: {staying} under that number. Edit preparation or a late summary to move it."


def _time_shifts(draft: Draft) -> Iterator[str]:
    targets, shifts = {line.uid for line in draft.revision.targets}, list[int]()
    for was, line in draft.revision.changed:
        if was.timing and line.timing and was.timing != line.timing:
            old, new = (json.decode(each.timing, type=Timing) for each in (was, line))
            if old.ended != new.ended and line.uid in targets and line.version != was.version:
                yield f"It ends at {new.moment}, not {old.moment.seen_from(new.moment)}."
            elif old.ended != new.ended:
                shifts.append(new.ended - old.ended)
    for way, sign in (("earlier", -1), ("later", 1)):
        if minutes := [abs(each) for each in shifts if each * sign > 0]:
            by = f"{'up to ' * (min(minutes) < max(minutes))}{duration(max(minutes))}"
            yield f"{counted(len(minutes), 'other entry falls', 'other entries fall')} {by} {way} in the game's time."


def _shared_changes(draft: Draft, before: State, after: State) -> Iterator[str]:
    if before.session != after.session:
        yield f"The latest session is {after.session}, not {before.session}."
    for subject, name in (before.names | after.names).items():
        if subject not in after.names:
            fate = f"is one {kind_of(subject)} with {after.name(subject)}" if after.has(subject) else "leaves the story"
            yield f"{name} {fate}."
        elif subject not in before.names:
            yield f"{name} is in the story."
        elif name != before.names[subject]:
            yield f"{before.names[subject]} is called {name}."
    for who, character in after.characters.items():
        was = before.characters.get(who, character)
        if (character.retired, character.died) != (was.retired, was.died):
            yield f"{after.name(who)} is {'dead' if character.died else 'retired' if character.retired else 'in play'}."
        if character.npc != was.npc:
            yield f"{after.name(who)} is {'' if character.npc else 'not '}played by the GM."
    yield from _page_changes(before, after)
    yield from _thread_changes(draft, before, after)
    rulings: type = type(after.rulings)
    for field in fields_of(rulings) if before.rulings != after.rulings else ():
        old, new = (ruling_in_words(getattr(state.rulings, field.attribute)) for state in (before, after))
        if old != new:
            yield f"{field.label}: {new}, not {old}."


def _page_changes(before: State, after: State) -> Iterator[str]:
    were, are = before.described(), after.described()
    for page, each in (were | are).items():
        if page not in are:
            yield f"{before.title(page)} has no description."
        elif page not in were:
            yield f"{after.title(page)} has a description."
        elif each != were[page]:
            yield f"{after.title(page)} is described otherwise."


def _thread_changes(draft: Draft, before: State, after: State) -> Iterator[str]:
    touched = {*before.threads} ^ {*after.threads} | {line.uid for line in draft.revision.targets}
    were_open, are_open = ([each for each in state.threads if each in touched] for state in (before, after))
    were = draft.threads(were_open, as_stored=True)
    worded = {(each.id, each.written(after)) for each in were}
    yield from (f"This thread is no longer open: {each.gist(before)}" for each in were if each.id not in are_open)
    yield from (
        f"This thread is open: {each.gist(after)}"
        for each in draft.threads(are_open)
        if (each.id, each.written(after)) not in worded
    )


def differences(before: Any, after: Any, where: str = "") -> Iterator[str]:
    """How two states differ, in a form that later play leaves alone as long as it befalls both alike.

    One trip fewer is the same difference whether it leaves 7 of 8 or, a trip later, 8 of 9.
    """
    if before == after:
        return
    if isinstance(before, Struct) and type(before) is type(after):
        before, after = structs.asdict(before), structs.asdict(after)
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before.keys() | after.keys(), key=repr):
            yield from differences(before.get(key, 0), after.get(key, 0), f"{where}/{key!r}")
    elif isinstance(before, set) and isinstance(after, set):
        yield f"{where} {sorted(map(repr, before - after))} {sorted(map(repr, after - before))}"
    elif type(before) is type(after) is int:
        yield f"{where} {after - before:+}"
    elif isinstance(before or after, Struct):  # Someone or something is there in only one of them.
        yield f"{where} {'goes' if before else 'comes'}"
    else:
        yield f"{where} {before!r} {after!r}"
