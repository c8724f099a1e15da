"""Template tags for telling the story. Every template has them without loading them."""

from datetime import UTC, datetime
from itertools import groupby

from django import template
from django.utils.safestring import SafeString, mark_safe

from campaign.exchange.recaps import Recap, is_milestone, session_name
from campaign.items import JournalItem
from campaign.rules.play import Namer
from campaign.rules.prose import shortened
from campaign.rules.recaps import Highlight
from campaign.viewer import Viewer
from tracker.games.seam import occasion_of, pages_for
from tracker.history.addresses import segment_of
from tracker.play.action_form import new_entry_id
from tracker.web.design import icon

MOST_DISPUTES_COUNTED = 9

MOMENT_ICONS = {
    "death": "skull",
    "won": "crown",
    "lost": "circle-help",
    "found": "door-open",
    "worn": "footprints",
    "deadline": "hourglass",
    "secret": "key-round",
    "met": "user-plus",
    "fight": "paw-print",
}

register = template.Library()
register.filter(segment_of)
register.filter(session_name)
register.filter(Recap.moments_beside)
register.filter(occasion_of)
register.simple_tag(new_entry_id)


@register.filter
def cut_to(text: str, most: int | None) -> str:
    """Django's own filter walks the text a character at a time, which a page of long notes would feel."""
    return text if most is None else shortened(text, most)


@register.simple_tag
def moment(when: datetime) -> SafeString:
    """In UTC, and saying so, until the page's script puts it in the reader's time zone."""
    when = when.astimezone(UTC)
    words = f"{when.day} {when:%b %Y, %H:%M} UTC"
    return mark_safe(f'<time datetime="{when.isoformat(timespec="seconds")}" data-moment>{words}</time>')


@register.simple_tag(takes_context=True)
def parts_of(
    context: template.Context, lines: list[JournalItem], *, newest_first: bool = False, sifted: object = False
) -> list[tuple[str, list[JournalItem]]]:
    """Under the heading of each part, such as a turn. What a search has `sifted` from all over the story has none."""
    viewer: Viewer = context["viewer"]
    if sifted or not (part := viewer.game.recap.part):
        return [("", lines)]
    story, namer = lines[::-1] if newest_first else lines, Namer(viewer.now.name)
    headings = {item: part(state, namer) for item, state in viewer.journal.replay(story)}
    return [(heading, list(group)) for heading, group in groupby(lines, headings.__getitem__)]


@register.filter
def is_milestone_for(told: JournalItem, viewer: Viewer) -> bool:
    return not told.retracted and is_milestone(viewer, told)


@register.filter
def icon_of_moment(moment: Highlight) -> str:
    return icon(MOMENT_ICONS.get(moment.kind, "signpost"))


@register.filter
def sketch(recap: Recap) -> object:
    return pages_for(recap.viewer.game.key).sketch(recap)


@register.filter
def may_be_hidden_by(told: JournalItem, viewer: Viewer) -> bool:
    return viewer.is_gm and not told.gm_only and viewer.game.rule_named[told.action].may_be_secret


@register.filter
def disputes(viewer: Viewer) -> str:
    """How many entries wait for the GM, in words, or nothing."""
    if not viewer.is_gm:
        return ""
    found = viewer.journal.count_disputed(up_to=MOST_DISPUTES_COUNTED + 1)
    if found > MOST_DISPUTES_COUNTED:
        return f"More than {MOST_DISPUTES_COUNTED} entries are disputed"
    return f"{found} entries are disputed" if found > 1 else "One entry is disputed" * found
