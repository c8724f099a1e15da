"""Notes, what they are about, and the threads that stay on the table until they are closed."""

from collections.abc import Collection
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, field, structs

from campaign.rules import limits
from campaign.rules.actions import Action
from campaign.rules.events import ThreadClosed, ThreadOpened
from campaign.rules.fields import EntryId, SubjectRef, Text, about
from campaign.rules.game import Rule
from campaign.rules.links import linked_in
from campaign.rules.names import kind_of
from campaign.rules.play import Decision, Namer, Play, Scene
from campaign.rules.refusals import Forbidden, Invalid, quoted
from campaign.rules.secret_passages import without_secrets
from campaign.rules.state import State
from campaign.rules.text import GIST, Reader, Reading


class Note(Action, frozen=True, tag="note"):
    """Anything worth remembering."""

    text: Annotated[Text, about("Note", "Markdown works here, and [[a name]] makes a link.")]
    subjects: Annotated[tuple[SubjectRef, ...], about("About")] = field(default=(), name="about")
    thread: Annotated[bool, about("Keep it open as a thread", "It stays on the table until it is closed.")] = False
    summary: Annotated[bool, about("It is this session’s summary")] = False
    preparation: Annotated[bool, about("It is the GM’s preparation")] = False
    for_session: Annotated[Annotated[int, Meta(ge=0, le=limits.SESSION)] | None, about("For session")] = None


class Close(Action, frozen=True, tag="close"):
    """Take a thread off the table. Its note stays in the journal."""

    entry: EntryId


class Thread(NamedTuple):
    """A thread, and whether its reader may have its secret passages."""

    id: str
    play: Play[Note]
    privy: bool

    def reading(self, state: State, most: int | None = None) -> Reading:
        return Reader(state, self.privy).read(self.play.action.text, most)

    def written(self, state: State) -> str:
        return self.reading(state).written

    def gist(self, state: State) -> str:
        may_have_front_matter = self.play.action.text.startswith("---")
        return self.reading(state, None if may_have_front_matter else 2 * GIST).gist

    def report(self, state: State) -> dict[str, Any]:
        reading = self.reading(state)
        about = subjects_of(self.play.action, reading, state)
        return {"id": self.id, "text": reading.written, "about": [*dict.fromkeys(map(state.name, about))]}


def subjects_of(note: Note, reading: Reading, known: State) -> list[str]:
    """The characters and places that it is about or links to, as far as its reader knows of them."""
    named = (*note.subjects, *(link.subject for link in reading.links))
    return [*dict.fromkeys(known.canonical(each) for each in named if known.has(each) and kind_of(each) != "entrance")]


def hangs_on(play: Play[Any]) -> Collection[str]:
    """The places or the entrance that its texts are about. They are hidden from whoever knows none of those."""
    subjects = play.action.subjects if isinstance(play.action, Note) else play.names
    kinds = [*map(kind_of, subjects)]
    if "character" in kinds:  # One who is hidden has only GM-only entries.
        return ()
    if "entrance" in kinds:
        return [each for each in subjects if kind_of(each) == "entrance"]
    is_about_a_path = len(subjects) > 1 and play.action.name_of() not in ("note", "merge")
    return () if is_about_a_path else subjects


def write(scene: Scene[State], note: Note) -> Decision:
    # No link is ever refused, and to find them all again would be a fifth of a long correction's work.
    for name, is_id, _ in () if scene.judging else linked_in(without_secrets(note.text)):
        if is_id and scene.state.has(name):
            scene.use(name)
    if (note.summary or note.preparation or note.for_session is not None) and not scene.judging:
        note = structs.replace(note, for_session=_filed_under(scene, note))
    if not note.thread:
        return Decision(note)
    if len(scene.state.threads) + scene.private_threads >= limits.THREADS:
        raise Invalid(f"At most {limits.THREADS} threads can be open. Close one first.", "thread")
    return Decision(note, [ThreadOpened(scene.line_id, "")])


def _filed_under(scene: Scene[State], note: Note) -> int | None:
    """None for the session that it is written in, so that it follows that one through any correction."""
    present, asked = scene.state.session, note.for_session
    if note.preparation:
        if not scene.actor.is_gm:
            raise Forbidden("Only the GM prepares a session.", "preparation")
        if note.summary or note.thread:
            raise Invalid("Preparation cannot also be a summary or a thread.", "preparation")
        if scene.secrets is not None and not (scene.replaces and is_preparation(scene.replaces.action)):
            raise Invalid("The players can read this entry. Hide it before it becomes preparation.", "preparation")
        return present + 1 if asked is None else asked
    if not note.summary:
        raise Invalid("Only a summary or preparation can be for another session.", "for_session")
    if asked is not None and asked > present:
        raise Invalid(f"Session {asked} has not begun, so it cannot be summed up.", "for_session")
    return None if asked == present else asked


def is_preparation(action: Action) -> bool:
    return isinstance(action, Note) and action.preparation


def tell(play: Play[Note], namer: Namer) -> str:
    return play.action.text


def close(scene: Scene[State], action: Close) -> Decision:
    if action.entry in scene.state.closed:
        raise Invalid("That thread is closed already.", "entry")
    if action.entry not in scene.state.threads:
        raise Invalid(f"There is no open thread {quoted(action.entry)}.", "entry")
    return Decision(action, [ThreadClosed(action.entry)])


def tell_close(play: Play[Close], namer: Namer) -> str:
    gist = namer.thread(play.action.entry)
    return f"A thread was closed: {gist}" if gist else "A thread was closed."


NOTE = Rule(Note, "Note", write, tell, open_to="anyone", is_prose=True, may_be_private=True)
CLOSE = Rule(Close, "Close a thread", close, tell_close, concerns=lambda state, action: action.entry in state.threads)
