"""An early correction and a long import, while the same party goes on travelling."""

from functools import partial
from itertools import cycle, islice, pairwise

from benchmarks.campaigns import CAST, PLACES, SESSION, early_trip, long
from benchmarks.servers import live_play, this_site
from benchmarks.timing import report, seconds
from campaign import ledger
from campaign.models import Campaign
from campaign.viewer import Viewer

ROWS = 2_000


def measure() -> None:
    gm = long()
    campaign, actor, previews = gm.campaign, gm.actor, []
    record = partial(ledger.record, Campaign.objects.get(pk=campaign.pk), actor)
    request = {"action": "retract", "entry": early_trip(gm)}
    with live_play(record) as waits:
        previewing = seconds(lambda: previews.append(ledger.preview(campaign, actor, request)))
        confirming = seconds(lambda: ledger.confirm(campaign, actor, request, previews[0].token))
    report("A correction in session 1, previewed", previewing, " s", most=3)
    report("The same, confirmed", confirming, " s", most=3)
    report("  the longest wait of another write", max(waits), " s", most=0.5)

    with this_site() as site, live_play(record) as waits:
        (site.folder / "sheet.csv").write_text(_sheet(Viewer.of(campaign, actor).state.session + 1), "utf-8")
        importing = seconds(lambda: site.run("import", campaign.name, "sheet.csv"))
    report(f"An import of {ROWS:,} rows", importing, " s")
    report("  the longest wait of another write", max(waits), " s", most=0.5)


def _sheet(first_session: int) -> str:
    party, paths = " & ".join(CAST), islice(pairwise(cycle(PLACES)), ROWS)
    trips = (f"{first_session + row // SESSION},{party},{start},{end},2,60" for row, (start, end) in enumerate(paths))
    return "\n".join(["Session,Party,From,To,Miles,Roll", *trips])
