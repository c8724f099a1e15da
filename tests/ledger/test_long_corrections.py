"""Corrections and imports are worked out outside the lock, and go ahead of whatever is played meanwhile."""

import pytest

from campaign import ledger
from campaign.exchange.imports.importer import File
from campaign.exchange.imports.preview import Choices
from campaign.exchange.sheets.importer import SheetImport
from campaign.models import Campaign
from campaign.projections.verify import verify
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.refusals import Forbidden
from tests.support.stories import request

ROWS = [f"row-{number}" for number in range(6)]
WALK = request("trip", id="live", who="Bo", from_="Gate", to="Well", miles=1, total=40)
FEWER = request("amend", id="fix", entry="nine", with_=request("tally", who="Bo", from_="Gate", to="Well", trips=2))


@pytest.fixture
def story(frequent_snapshots, story):
    story.do("clock", id="clock", at="21 Arodus 4723 06:00")
    return story


def elsewhere(sent, by=COMMAND_LINE):
    ledger.record(Campaign.objects.get(), by, sent)


def overtaken(story, sent, meanwhile, by=COMMAND_LINE):
    """Records several requests as an import or one as a correction. Gives how often that was worked out."""
    tries = []

    def build(draft):
        for each in sent:
            draft.add(each)
        if not tries:
            elsewhere(meanwhile, by)
        tries.append(draft)

    ledger.write(story.campaign, by, build, batch="sheet" if len(sent) > 1 else "")
    assert verify(story.campaign) == []
    return len(tries)


def rows(row=WALK):
    return [row | {"id": uid} for uid in ROWS]


def test_an_ordinary_trip_leaves_a_preview_good(story):
    preview = ledger.preview(story.campaign, COMMAND_LINE, FEWER)
    story.do("trip", who="Bo", to="Well", outcome="arrived", minutes=5)
    ledger.confirm(story.campaign, COMMAND_LINE, FEWER | {"note": "Miscounted"}, preview.token)
    assert (story.trips("Bo"), verify(story.campaign)) == (3, [])


@pytest.mark.parametrize(
    ("correction", "trips"),
    [(FEWER, 3), (request("retract", entry="nine"), 1), (request("insert", before="clock", with_=FEWER["with"]), 12)],
)
def test_a_correction_is_worked_out_once_though_play_goes_on(story, correction, trips):
    assert (overtaken(story, [correction], WALK), story.trips("Bo")) == (1, trips)


def test_a_correction_that_disputes_what_was_played_meanwhile_says_so(story):
    story.do(**WALK | {"id": "tenth"})
    struck = request("retract", id="struck", entry="nine")
    overtaken(story, [struck], WALK | {"miles": 5, "total": 12})
    assert story.ids(disputed=True) == story.do(**struck).result["disputed"] == ["live"]


def test_a_correction_is_worked_out_again_after_another(story):
    story.do(**WALK)
    assert (overtaken(story, [FEWER], request("retract", entry="live")), story.trips("Bo")) == (2, 2)


def test_a_players_undo_is_refused_if_they_have_recorded_again_meanwhile(story):
    story.do(**WALK, by=story.player("Bo"))
    with pytest.raises(Forbidden):
        overtaken(story, [request("undo", entry="live")], WALK | {"id": "later"}, by=story.player("Bo"))


def test_an_import_goes_in_before_what_was_played_meanwhile(story):
    assert overtaken(story, rows(), WALK) == 1
    assert (story.ids()[-8:], story.trips("Bo")) == (["clock", *ROWS, "live"], 9 + 7)
    assert story.told("live").timing.began == story.told(ROWS[-1]).timing.ended
    assert (overtaken(story, [request("retract", batch="sheet")], WALK | {"id": "later"}), story.trips("Bo")) == (1, 11)


def test_an_import_into_the_past_stays_there(story):
    def build(draft):
        for row in rows():
            draft.add(row)
        elsewhere(WALK)

    ledger.write(story.campaign, COMMAND_LINE, build, batch="sheet", before="nine")
    assert (story.ids()[-9:], verify(story.campaign)) == ([*ROWS, "nine", "clock", "live"], [])


@pytest.mark.parametrize(
    "meanwhile",
    [request("session"), request("place", name="Mill"), request("retract", entry="nine")],
    ids=lambda sent: sent["action"],
)
def test_an_import_is_played_again_after_more_than_ordinary_play(story, meanwhile):
    assert (overtaken(story, rows(), meanwhile), story.ids()[-len(ROWS) :]) == (2, ROWS)


def test_an_import_is_played_again_rather_than_dispute_what_was_played_meanwhile(story):
    assert overtaken(story, rows(request("retire", who="Bo", overrule="Again")), WALK) == 2
    assert (story.ids()[-7:], story.ids(disputed=True)) == (["live", *ROWS], [])


def test_a_sheet_is_played_once_however_much_is_played_meanwhile(story):
    steps = []

    def overtake(done, total, step):
        steps.append(step)
        elsewhere(request("note", text="Still playing"))

    sheet = File("", b"Who,From,To,Trips\n" + b"Bo,Gate,Well,1\n" * len(ROWS))
    assert SheetImport(story.campaign, COMMAND_LINE, sheet, Choices(), overtake).commit().batch
    assert (steps.count("Playing the rows"), story.trips("Bo"), verify(story.campaign)) == (len(ROWS), 15, [])


def test_a_correction_shifts_every_later_time(story):
    ledger.record_together(story.campaign, COMMAND_LINE, rows(request("wait", minutes=60)))
    story.do("retract", entry=ROWS[1])
    hours = [int(item.timing.moment.time[:2]) for item in story.viewer().journal.all() if item.timing]
    assert (hours, verify(story.campaign)) == ([*range(6, 12)], [])


def test_a_thread_that_is_closed_while_it_is_being_revealed_is_closed_for_all(story):
    story.do("note", id="prep", text="An ambush", thread=True, gm_only=True)
    overtaken(story, [request("reveal", entry="prep")], request("close", entry="prep"))
    assert story.told("prep", by=story.player("Ada")).thread == "closed"
