"""What a correction costs, by how far back it reaches."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.campaigns import Campaigns
from benchmarks.live_play import live_play
from benchmarks.timing import medians, report, report_ratio, seconds, shown
from campaign import ledger
from campaign.jobs.runner import run_due
from campaign.journal import Filters
from campaign.viewer import Viewer
from tracker.accounts.models import Member

THREE_SESSIONS = 120


def measure(campaigns: Campaigns) -> None:
    long, short = (
        _retraction(gm, Filters(kind="trip"), back=THREE_SESSIONS) for gm in (campaigns.long, campaigns.short)
    )
    report_ratio("Preview three sessions back: long / short", *medians(30, long, short))
    _early_correction(campaigns.long, f"A correction in session 1 of {campaigns.long.campaign.head:,} entries", 1)
    with _a_clock(campaigns.long):
        _early_correction(campaigns.long, "The same in session 2, shifting a clock", 2)


@contextmanager
def _a_clock(gm: Member) -> Iterator[None]:
    """It is set before the first session and never again, so every later time depends on the first trips."""
    clock = {"action": "clock", "at": "21 Arodus 4723 18:00"}
    first = _entry(gm, Filters(kind="session", session=1), back=1)
    setting = ledger.record(gm.campaign, gm.actor, {"action": "insert", "before": first, "with": clock})
    run_due()
    then = Viewer.of(gm.campaign, gm.actor).at_session(2).game_time
    yield
    assert Viewer.of(gm.campaign, gm.actor).at_session(2).game_time != then
    ledger.record(gm.campaign, gm.actor, {"action": "retract", "entry": setting.id})
    run_due()


def _early_correction(gm: Member, measure: str, session: int) -> None:
    """A trip of that session is struck out, while the same party goes on travelling."""
    campaign = gm.campaign
    request = {"action": "retract", "entry": _entry(gm, Filters(kind="trip", session=session), back=10)}
    with live_play(gm) as waits:
        began = time.perf_counter()
        preview = ledger.preview(campaign, gm.actor, request)
        previewed = time.perf_counter()
        ledger.confirm(campaign, gm.actor, request, preview.token)
        ended = time.perf_counter()
        afterwards = seconds(run_due)
    parts = f"preview {shown(previewed - began)}, confirm {shown(ended - previewed)}"
    report(f"{measure}, in live play", f"{shown(ended - began)} ({parts})")
    report("  the background job that follows it", shown(afterwards))
    report("  the longest wait of a write meanwhile", f"{shown(max(waits))} of {len(waits)} writes")


def _entry(gm: Member, among: Filters, back: int) -> str:
    lines = Viewer.of(gm.campaign, gm.actor).journal.page(among, size=back).lines
    return next(told.id for told in reversed(lines) if not told.retracted)


def _retraction(gm: Member, among: Filters, back: int) -> Callable[[], object]:
    entry = _entry(gm, among, back)
    return lambda: ledger.preview(gm.campaign, gm.actor, {"action": "retract", "entry": entry})
