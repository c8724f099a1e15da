"""The words of a channel's messages: the next one, the standing one, and edits to those already posted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from django.utils import timezone

from campaign.exchange.exports.markdown import plain, recap_blocks
from campaign.exchange.recaps import is_milestone, recap_of
from campaign.items import JournalItem
from campaign.rules.prose import sentences
from campaign.rules.refusals import Invalid
from campaign.viewer import Viewer
from tracker.discord.models import Extra, Posts
from tracker.exports.summary import Room, Summary, fullest

LONGEST_MESSAGE = 2000
ROOM_FOR_SUMMARIES = 1300
"""The rest of a message is left for the moments."""
LONGEST_BACKLOG = 200
CUT_SHORT = "… *(the rest is in the journal)*"
TOO_MUCH = "A great deal was recorded at once. It is all in the journal."
OPENINGS = {
    "": "",
    "insert": "*Added to session {session}:* ",
    "amend": "*Corrected:* ",
    "retract": "*Struck out:* ",
    "restore": "*Put back:* ",
    "reveal": "*Revealed:* ",
}
RECAP = "recap"
NOT_KEPT = "*This message is no longer kept up to date.*"


class Part(NamedTuple):
    kind: str
    """A key of OPENINGS, or RECAP."""
    about: str
    """The id of an entry, or the number of a session."""


class Message(NamedTuple):
    content: str
    parts: Sequence[Part] = ()


def next_message(viewer: Viewer, posts: str, after: int, is_posted: Callable[[Part], bool]) -> tuple[Message, int]:
    """With the position of the last entry that it deals with. A recap that `is_posted` already is left out."""
    head = viewer.campaign.head
    if posts == Posts.NOTHING:
        return Message(""), head
    if (news := viewer.news_since(after, LONGEST_BACKLOG)) is None:
        return Message(TOO_MUCH), head
    # A line that is new in this backlog is told once, as it now stands, however often it was corrected.
    untold = {item.id: item for item in viewer.journal.among([each.about for each in news])}
    told: dict[Part, str] = {}
    for position, of_one_entry in groupby(news, lambda each: each.position):
        more: dict[Part, str] = {}
        for _, kind, about in of_one_entry:
            if (item := untold.pop(about, None)) is not None:
                parts = _parts(viewer, item, kind, posts)
                more |= {
                    part: _words(viewer, part, item) for part in parts if part.kind != RECAP or not is_posted(part)
                }
        if told and _length("\n".join((told | more).values())) > LONGEST_MESSAGE:
            return _message(told), position - 1
        told |= {part: words for part, words in more.items() if words}
    return _message(told), head


def retold(viewer: Viewer, parts: Sequence[Part]) -> Message:
    """A message as it should read today. It is blank if nothing of it stands."""
    lines = {item.id: item for item in viewer.journal.among([part.about for part in parts if part.kind != RECAP])}
    return _message({part: _words(viewer, part, lines.get(part.about)) for part in parts})


def extra_message(viewer: Viewer, extra: str) -> Message:
    """Blank if there is nothing to say."""
    if extra == Extra.RECAP:
        return retold(viewer, [recap_part(viewer.state.session)])
    return Message(f"The lamp is lit. News of **{plain(viewer.campaign.name)}** will appear here.")


def recap_part(session: int) -> Part:
    return Part(RECAP, str(session))


def standing_message(viewer: Viewer) -> str:
    """It leaves room for `with_age`."""
    room = LONGEST_MESSAGE - _length(with_age(""))
    summary = Summary(viewer)
    text = fullest(lambda rows: "\n".join(_summary_lines(summary, rows)), lambda text: _length(text) <= room)
    return _fitted(text, room)


def with_age(text: str) -> str:
    """Discord shows this as an age, such as "3 days ago", and keeps it true."""
    return f"{text}\n-# Updated <t:{timezone.now().timestamp():.0f}:R>"


def _is_notable(viewer: Viewer, item: JournalItem, kind: str) -> bool:
    """The correction of a milestone is news, even if it leaves the entry an ordinary one."""
    earlier = [each.replaced for each in item.corrections() if each.replaced] if kind not in ("", "insert") else []
    return bool(item.passed) or any(is_milestone(viewer, version) for version in (item, *earlier))


def _parts(viewer: Viewer, item: JournalItem, kind: str, posts: str) -> list[Part]:
    """What the channel is to hear of a line that was played or corrected."""
    if item.retracted and kind in ("", "insert", "reveal", "restore"):
        return []
    if item.role == "summary" and kind in ("", "insert"):
        return [recap_part(item.filed_under)]
    if item.action == "session" and not kind:
        previous = viewer.before(item.id).state.session
        return [recap_part(previous), Part("", item.id)] if previous else [Part("", item.id)]
    if not (posts == Posts.ENTRIES or item.action == "session" or _is_notable(viewer, item, kind)):
        return []
    return [Part("retract" if item.retracted else "restore" if kind == "retract" else kind, item.id)]


def _message(told: Mapping[Part, str]) -> Message:
    """Where it is too long, the last part is kept whole if it can be: a session's heading follows a recap."""
    told = {part: words for part, words in told.items() if words}
    *earlier, last = told.values() or [""]
    if (room := LONGEST_MESSAGE - _length(last) - 1) > len(CUT_SHORT) and earlier:
        return Message(_fitted("\n".join(earlier), room) + "\n" + last, list(told))
    return Message(_fitted("\n".join(told.values())), list(told))


def _recap(viewer: Viewer, session: int) -> str:
    try:
        recap = recap_of(viewer, session)
    except Invalid:  # The entry that began it has been struck out.
        return ""
    room = ROOM_FOR_SUMMARIES // max(len(recap.summaries), 1)
    blocks = recap_blocks(recap, lambda item: _paragraphs(item.reading(most=room).written), room)
    return "\n".join(blocks) if recap.summaries or recap.tale else ""


def _paragraphs(text: str) -> str:
    return "\n".join(plain(line) for line in text.splitlines() if line.strip())


def _words(viewer: Viewer, part: Part, item: JournalItem | None) -> str:
    """Blank if the table may no longer read it, or if it has been struck out or put back since."""
    if part.kind == RECAP:
        return _recap(viewer, int(part.about))
    if item is None or item.retracted != (part.kind == "retract"):
        return ""
    if item.action == "session" and not part.kind:
        return f"## {plain(item.text)}"
    opening = OPENINGS[part.kind].format(session=item.session)
    # The time comes first, since a long entry is cut short.
    when = f"**{plain(str(item.timing.moment))}** · " if item.timing else ""
    return opening + when + plain(sentences(item.text, item.note and f"({item.note})", item.passed))


def _length(text: str) -> int:
    """In UTF-16, where an emoji counts twice, which is the strictest way that Discord could count."""
    return len(text.encode("utf-16-le")) // 2


def _fitted(text: str, room: int = LONGEST_MESSAGE) -> str:
    if _length(text) <= room:
        return text
    kept = text.encode("utf-16-le")[: 2 * (room - len(CUT_SHORT))].decode("utf-16-le", errors="ignore")
    return kept.rstrip("\\") + CUT_SHORT


def _summary_lines(summary: Summary, room: Room) -> Iterator[str]:
    yield f"## {plain(summary.viewer.campaign.name)}"
    session = summary.viewer.state.session
    if facts := " · ".join(filter(None, (f"Session {session}" if session else "", summary.time))):
        yield plain(facts)
    for panel in room.cut([panel for panel in summary.panels if panel.in_chat]):
        yield f"**{plain(panel.heading)}**" + (f" · {plain(panel.aside)}" if panel.aside else "")
        for row in panel.rows:
            yield f"- {plain(row.label)}" + (f": {plain(row.words)}" if row.words else "")
        if panel.left_out:
            yield f"- *and {panel.left_out:,} more*"
