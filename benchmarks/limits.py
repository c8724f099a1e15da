"""The largest campaigns are opened, corrected and exported, while another table plays on the same server."""

from django.urls import reverse

from benchmarks.campaigns import early_trip, play, play_at_the_limits, usual
from benchmarks.servers import browser, live_play, peak_megabytes, recorder, this_site
from benchmarks.timing import report, seconds
from tracker.accounts.models import Member


def measure() -> None:
    _beside_another_table("100,000 entries", play("Longest", 100_000))
    _beside_another_table("200 characters and 5,000 places", play_at_the_limits("Widest"))


def _beside_another_table(size: str, gm: Member) -> None:
    campaign, correction = gm.campaign, {"action": "retract", "entry": early_trip(gm)}
    with this_site() as site:
        server = site.serve()
        with (
            browser(server.url, gm) as pages,
            recorder(server.url, gm) as record,
            recorder(server.url, usual()) as other,
        ):
            for name, work in {
                "open": lambda: pages.get(reverse("dashboard", args=[campaign.slug])).raise_for_status(),
                "correct session 1": lambda: record(correction),
                "export": lambda: site.run("export", campaign.name, "--format", "archive", "-o", "archive.zip"),
            }.items():
                with live_play(other) as waits:
                    taken = seconds(work)
                report(f"{size}: {name}", taken, " s", aside=f"another table waited {max(waits, default=0):.2f} s")
        report("  peak memory of serve", peak_megabytes(server), " MB")
