"""The journal as rows."""

from datetime import UTC

from campaign.journal import JournalItem
from campaign.rules.listing import Listing
from campaign.search import Filters
from campaign.viewer import Viewer

WIDTHS = {
    "Session": 9,
    "Kind": 20,
    "What happened": 90,
    "Note": 30,
    "Overruled because": 20,
    "Struck out": 11,
    "Recorded by": 16,
    "Recorded at (UTC)": 20,
    "Id": 24,
}
GM_WIDTHS = {"GM only": 9, "Disputed": 30}
CLOCK_WIDTHS = {"Time in the game": 26, "Deadlines passed": 24}


def journal_listing(viewer: Viewer, session: int | None = None) -> Listing:
    widths, lines = WIDTHS | GM_WIDTHS if viewer.is_gm else WIDTHS, viewer.journal.all(Filters(session=session))
    if viewer.game_time is None:
        return Listing("Journal", widths, (_row(item, viewer.is_gm) for item in lines))
    return Listing("Journal", widths | CLOCK_WIDTHS, ([*_row(item, viewer.is_gm), *_time(item)] for item in lines))


def _time(item: JournalItem) -> list[str | int]:
    return [str(item.timing.moment), ", ".join(item.timing.crossed)] if item.timing else ["", ""]


def _row(item: JournalItem, for_gm: bool) -> list[str | int]:
    row: list[str | int] = [
        item.session,
        item.title,
        item.text,
        item.note,
        item.overrule,
        "yes" if item.retracted else "",
        item.author_name,
        f"{item.recorded_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        item.id,
    ]
    return [*row, "yes" if item.gm_only else "", item.dispute] if for_gm else row
