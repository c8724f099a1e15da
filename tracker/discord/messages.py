"""From the entries that a channel has not heard of to the words of its next message."""

from typing import NamedTuple

from django.utils import timezone

from campaign.exchange.exports.markdown import plain
from campaign.exchange.exports.recap import summary
from campaign.exchange.recaps import is_milestone, recap_of
from campaign.journal import JournalItem
from campaign.rules.prose import sentences
from campaign.viewer import Viewer
from tracker.digest.chat import chat_message
from tracker.discord.models import Extra, Posts

LONGEST_MESSAGE = 2000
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


class Message(NamedTuple):
    content: str
    through: int
    """Position of the last entry that it deals with."""


def next_message(viewer: Viewer, posts: str, after: int) -> Message:
    head = viewer.campaign.head
    if posts == Posts.NOTHING:
        return Message("", head)
    if (news := viewer.news_since(after, LONGEST_BACKLOG)) is None:
        return Message(TOO_MUCH, head)
    lines = {item.id: item for item in viewer.journal.among([each.about for each in news])}
    parts: list[str] = []
    # A line that is new in this backlog is told once, as it now stands, however often it was corrected.
    dealt_with: set[str] = set()
    for position, kind, about in news:
        item = None if about in dealt_with else lines.get(about)
        dealt_with.add(about)
        if item is None or (item.retracted and kind in ("", "insert", "reveal", "restore")):
            continue
        if posts == Posts.ENTRIES or item.action == "session" or _is_notable(viewer, item, kind):
            part = _fitted(_words(viewer, item, "retract" if item.retracted else kind))
            if _length("\n".join([*parts, part])) > LONGEST_MESSAGE:
                return Message("\n".join(parts), position - 1)
            parts.append(part)
    return Message("\n".join(parts), head)


def extra_message(viewer: Viewer, extra: str) -> str:
    """Blank if there is nothing to say."""
    if extra == Extra.RECAP:
        return _fitted(_recap(viewer, viewer.state.session))
    return f"The lamp is lit. News of **{plain(viewer.campaign.name)}** will appear here."


def standing_message(viewer: Viewer) -> str:
    """It leaves room for `stamped`."""
    room = LONGEST_MESSAGE - _length(stamped(""))
    return _fitted(chat_message(viewer, lambda text: _length(text) <= room), room)


def stamped(text: str) -> str:
    """Discord shows this as an age, such as "3 days ago", and keeps it true."""
    return f"{text}\n-# Updated <t:{timezone.now().timestamp():.0f}:R>"


def _is_notable(viewer: Viewer, item: JournalItem, kind: str) -> bool:
    """The correction of a milestone is news, even if it leaves the entry an ordinary one."""
    earlier = [each.replaced for each in item.corrections() if each.replaced] if kind not in ("", "insert") else []
    return bool(item.passed) or any(is_milestone(viewer, version) for version in (item, *earlier))


def _recap(viewer: Viewer, session: int) -> str:
    recap = recap_of(viewer, session)
    return "\n".join(summary(recap)) if recap.sections else ""


def _words(viewer: Viewer, item: JournalItem, kind: str) -> str:
    if item.action == "session" and not kind:
        previous = viewer.before(item.id).state.session
        recap = _fitted(_recap(viewer, previous), room=LONGEST_MESSAGE * 3 // 4) if previous else ""
        return f"{recap}\n## {plain(item.text)}".lstrip()
    opening = OPENINGS["restore" if kind == "retract" and not item.retracted else kind].format(session=item.session)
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
