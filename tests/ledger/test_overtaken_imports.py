"""A long import is not played again for ordinary play that overtakes it."""

import pytest

from campaign import ledger
from campaign.exchange.sheets.choices import Choices
from campaign.exchange.sheets.importer import Sheet, SheetImport
from campaign.ledger import overtaking
from campaign.models import Campaign
from campaign.projections.verifying import verify
from campaign.rules.actor import COMMAND_LINE
from tests.support.stories import request

ROWS = [f"row-{number}" for number in range(6)]
WALK = request("trip", id="live", who="Bo", from_="Gate", to="Well", miles=1, total=40)


@pytest.fixture
def story(frequent_snapshots, story, monkeypatch):
    monkeypatch.setattr(overtaking, "LONG", len(ROWS))
    story.do("clock", id="clock", at="21 Arodus 4723 06:00")
    return story


def elsewhere(sent):
    ledger.record(Campaign.objects.get(), COMMAND_LINE, sent)


def bring_in(story, meanwhile, *, rows=ROWS, row=WALK, before=None):
    """Gives how often the rows were played."""
    tries = []

    def build(draft):
        for uid in rows:
            draft.add(row | {"id": uid})
        if not tries:
            elsewhere(meanwhile)
        tries.append(draft)

    ledger.write(story.campaign, COMMAND_LINE, build, batch="sheet", before=before)
    assert verify(story.campaign) == []
    return len(tries)


def test_it_goes_in_before_what_was_played_meanwhile(story):
    assert bring_in(story, WALK) == 1
    assert (story.ids()[-8:], story.trips("Bo")) == (["clock", *ROWS, "live"], 9 + 7)
    assert story.told("live").timing.began == story.told(ROWS[-1]).timing.ended
    story.do("retract", batch="sheet")
    assert (story.trips("Bo"), verify(story.campaign)) == (10, [])


def test_one_into_the_past_stays_there(story):
    assert bring_in(story, WALK, before="nine") == 1
    assert story.ids()[-9:] == [*ROWS, "nine", "clock", "live"]


def test_a_short_one_is_played_again(story):
    assert bring_in(story, WALK, rows=ROWS[:2]) == 2
    assert story.ids()[-3:] == ["live", *ROWS[:2]]


@pytest.mark.parametrize(
    "meanwhile",
    [request("session"), request("place", name="Mill"), request("retract", entry="nine")],
    ids=lambda sent: sent["action"],
)
def test_it_is_played_again_after_more_than_ordinary_play(story, meanwhile):
    assert bring_in(story, meanwhile) == 2
    assert story.ids()[-len(ROWS) :] == ROWS


def test_it_is_played_again_rather_than_dispute_what_was_played_meanwhile(story):
    assert bring_in(story, WALK, row=request("retire", who="Bo", overrule="Again")) == 2
    assert (story.ids()[-7:], story.ids(disputed=True)) == (["live", *ROWS], [])


def test_a_sheet_is_played_once_however_often_it_is_overtaken(story):
    steps = []

    def overtake(done, total, step):
        steps.append(step)
        elsewhere(request("note", text="Still playing"))

    sheet = Sheet("", b"Who,From,To,Trips\n" + b"Bo,Gate,Well,1\n" * len(ROWS))
    assert SheetImport(story.campaign, COMMAND_LINE, sheet, Choices(), overtake).commit().batch
    assert (steps.count("Playing the rows"), story.trips("Bo"), verify(story.campaign)) == (len(ROWS), 15, [])


class TestTakingOneBack:
    def correct(self, story, action, meanwhile):
        """Gives how often the correction was worked out."""
        tries = []

        def overtake(draft, receipt):
            if not tries:
                elsewhere(meanwhile)
            tries.append(draft)

        ledger.record(story.campaign, COMMAND_LINE, request(action, id=action, batch="sheet"), check=overtake)
        assert verify(story.campaign) == []
        return len(tries)

    def test_keeps_its_work_when_play_overtakes_it(self, story):
        bring_in(story, request("note", text="Meanwhile"))
        assert (self.correct(story, "retract", WALK), story.trips("Bo")) == (1, 10)
        assert [each.id for each in story.told(ROWS[0]).corrections()] == ["retract"]
        assert (self.correct(story, "restore", WALK | {"id": "later"}), story.trips("Bo")) == (1, 17)

    def test_is_worked_out_again_if_it_disputes_that_play(self, story):
        bring_in(story, request("note", text="Meanwhile"))
        only_if_well_worn = WALK | {"miles": 5, "total": 12}
        assert (self.correct(story, "retract", only_if_well_worn), story.ids(disputed=True)) == (2, ["live"])

    def test_is_worked_out_again_after_another_correction(self, story):
        bring_in(story, request("note", text="Meanwhile"))
        assert (self.correct(story, "retract", request("retract", entry=ROWS[0])), story.trips("Bo")) == (2, 9)
