"""What previewing a correction costs, by how far back it reaches."""

from collections.abc import Callable

from benchmarks.campaigns import Campaigns
from benchmarks.timing import medians, report, report_ratio, shown
from campaign import ledger
from campaign.journal import Filters
from campaign.viewer import Viewer
from tracker.accounts.models import Member

THREE_SESSIONS = 120


def measure(campaigns: Campaigns) -> None:
    long, short = (
        _retraction(gm, Filters(kind="trip"), back=THREE_SESSIONS) for gm in (campaigns.long, campaigns.short)
    )
    report_ratio("Preview three sessions back: long / short", *medians(30, long, short))
    (first,) = medians(5, _retraction(campaigns.middling, Filters(kind="trip", session=1), back=10))
    report(f"Preview in session 1 of {campaigns.middling.campaign.head:,} entries", shown(first))


def _retraction(gm: Member, among: Filters, back: int) -> Callable[[], object]:
    lines = Viewer.of(gm.campaign, gm.actor).journal.page(among, size=back).lines
    entry = next(told.id for told in reversed(lines) if not told.retracted)
    return lambda: ledger.preview(gm.campaign, gm.actor, {"action": "retract", "entry": entry})
