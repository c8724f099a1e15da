"""Notes, what they are about, and the threads that stay on the table until they are closed."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NamedTuple

from msgspec import field, structs

from campaign.rules import limits, links
from campaign.rules.actions import Action
from campaign.rules.events import ThreadClosed, ThreadOpened
from campaign.rules.fields import EntryId, SubjectRef, Text, about
from campaign.rules.game import Rule
from campaign.rules.play import Decision, Namer, Play
from campaign.rules.prose import shortened
from campaign.rules.refusals import Invalid
from campaign.rules.scene import Scene
from campaign.rules.state import State
from campaign.rules.values import quoted


class Note(Action, frozen=True, tag="note"):
    """Anything worth remembering."""

    text: Annotated[Text, about("Note", "Markdown works here, and [[a name]] makes a link.")]
    subjects: Annotated[tuple[SubjectRef, ...], about("About")] = field(default=(), name="about")
    thread: Annotated[bool, about("Keep it open as a thread", "It stays on the table until it is closed.")] = False
    summary: Annotated[bool, about("It is this session’s summary")] = False


class Close(Action, frozen=True, tag="close"):
    """Take a thread off the table. Its note stays in the journal."""

    entry: EntryId


GIST = 80


class Thread(NamedTuple):
    """A thread's words, as one reader may have them."""

    id: str
    text: str
    """As stored, with ids for its links."""
    about: tuple[str, ...]

    def written(self, state: State) -> str:
        return links.written(self.text, self.about, state.name)

    def gist(self, state: State) -> str:
        start = " ".join(self.text.split(maxsplit=GIST)[:GIST])  # So many words are always enough letters.
        return shortened(" ".join(links.written(start, self.about, state.name).split()), GIST)

    def report(self, state: State) -> dict[str, Any]:
        return {"id": self.id, "text": self.written(state), "about": [*dict.fromkeys(map(state.name, self.about))]}


def threads_in(state: State, entries: Iterable[str], plays: Mapping[str, Play[Any]]) -> list[Thread]:
    """From their notes' plays. Whatever the state does not know of is neither linked nor named."""
    found = []
    for entry in entries:
        if (play := plays.get(entry)) and isinstance(play.action, Note):
            secret = [each for each in play.names if not state.has(each)]
            shown = tuple(each for each in play.names if each not in secret)
            found.append(Thread(entry, links.written(play.action.text, secret, state.name), shown))
    return found


def write(scene: Scene[State], note: Note) -> Decision:
    # No link is ever refused, and to find them all again would be a fifth of a long correction's work.
    text = note.text if scene.judging else links.stored(note.text, scene.find)
    note = structs.replace(note, text=text)
    if not note.thread:
        return Decision(note)
    if len(scene.state.threads) >= limits.THREADS:
        raise Invalid(f"At most {limits.THREADS} threads can be open. Close one first.", "thread")
    return Decision(note, [ThreadOpened(scene.line_id, text, tuple(scene.used))])


def tell(play: Play[Note], namer: Namer) -> str:
    return links.written(play.action.text, play.names, namer.name)


def close(scene: Scene[State], action: Close) -> Decision:
    if action.entry in scene.state.closed:
        raise Invalid("That thread is closed already.", "entry")
    if action.entry not in scene.state.threads:
        raise Invalid(f"There is no open thread {quoted(action.entry)}.", "entry")
    return Decision(action, [ThreadClosed(action.entry)])


def tell_close(play: Play[Close], namer: Namer) -> str:
    gist = namer.thread(play.action.entry)
    return f"A thread was closed: {gist}" if gist else "A thread was closed."


NOTE = Rule(Note, "Note", write, tell, open_to="anyone", may_be_private=True)
CLOSE = Rule(Close, "Close a thread", close, tell_close, concerns=lambda state, action: action.entry in state.threads)
