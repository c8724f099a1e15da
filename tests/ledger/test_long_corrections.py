"""A correction far back in a long story: its work is done once, outside the lock, whatever is played meanwhile."""

import pytest

from campaign import ledger
from campaign.jobs.models import Job
from campaign.jobs.runner import run, run_due
from campaign.ledger import sequels, spares
from campaign.ledger.revision import Revision
from campaign.projections.rebuilding import rebuild
from campaign.projections.verifying import verify
from campaign.rules.actor import COMMAND_LINE
from tests.support.stories import request

LATER = 30
FEWER = request("amend", id="fix", entry="nine", with_=request("tally", who="Ada", from_="Gate", to="Well", trips=2))
TRIP = request("trip", who="Ada", from_="Gate", to="Well", outcome="arrived")


@pytest.fixture
def story(frequent_snapshots, story, monkeypatch):
    monkeypatch.setattr(sequels, "WORTH_KEEPING", 10)
    ledger.record_together(story.campaign, COMMAND_LINE, [TRIP] * LATER)
    yield story
    sequels.forget_sequel(story.campaign)


@pytest.fixture
def told(monkeypatch):
    """The ids of the lines after the correction, as often as each is told again."""
    ids, retold = [], sequels.retold
    monkeypatch.setattr(sequels, "retold", lambda *args: ids.append(args[2].uid) or retold(*args))
    return ids


def test_an_ordinary_trip_leaves_a_preview_good_and_only_that_trip_is_told_anew(story, told):
    preview = ledger.preview(story.campaign, COMMAND_LINE, FEWER)
    story.do(**TRIP)
    ledger.confirm(story.campaign, COMMAND_LINE, FEWER | {"note": "Miscounted"}, preview.token)
    assert len(told) == len(set(told)) == LATER + 1
    assert (story.trips("Ada"), verify(story.campaign)) == (2 + LATER + 1, [])


def test_a_correction_that_is_overtaken_catches_up_on_what_is_new(story, told, monkeypatch):
    retell, interruptions = Revision.retell, [TRIP, TRIP]

    def overtaken(revision, corrected):
        retell(revision, corrected)
        if interruptions:
            story.do(**interruptions.pop())

    monkeypatch.setattr(Revision, "retell", overtaken)
    story.do(**FEWER)
    assert len(told) == LATER + 2
    assert (story.trips("Ada"), verify(story.campaign)) == (2 + LATER + 2, [])


def test_work_on_one_correction_is_not_used_for_another(story):
    ledger.preview(story.campaign, COMMAND_LINE, FEWER)
    story.do(**FEWER | {"with": FEWER["with"] | {"trips": 5}})
    assert (story.trips("Ada"), verify(story.campaign)) == (5 + LATER, [])


def test_nor_after_another_correction(story):
    ledger.preview(story.campaign, COMMAND_LINE, FEWER)
    kept = dict(sequels._begun)
    story.do("retract", entry=story.ids()[-1])
    sequels._begun.update(kept)  # As in another process, which heard nothing of it.
    story.do(**FEWER)
    assert (story.trips("Ada"), verify(story.campaign)) == (2 + LATER - 1, [])


def test_nor_if_what_it_read_was_rolled_back(story):
    def give_up():
        with ledger.unit_of_work(story.campaign):
            story.do(**TRIP)
            ledger.preview(story.campaign, COMMAND_LINE, FEWER)
            raise InterruptedError

    with pytest.raises(InterruptedError):
        give_up()
    story.do("note", text="In its place")
    story.do(**FEWER)
    assert (story.trips("Ada"), verify(story.campaign)) == (2 + LATER, [])


def test_a_preview_that_runs_out_of_time_says_how_far_it_is_and_goes_on_from_there(story, told):
    for done in (10, 20):
        with pytest.raises(ledger.Unfinished) as unfinished:
            ledger.preview(story.campaign, COMMAND_LINE, FEWER, patience=0)
        assert (unfinished.value.done, unfinished.value.total) == (done, LATER)
    preview = ledger.preview(story.campaign, COMMAND_LINE, FEWER, patience=0)
    assert len(told) == LATER
    sequels.forget_sequel(story.campaign)
    assert preview == ledger.preview(story.campaign, COMMAND_LINE, FEWER)


def test_new_terms_for_later_lines_are_made_before_the_commit(story, monkeypatch):
    both = request("trip", id="both", who=["Ada", "Bo"], from_="Gate", to="Well", outcome="arrived")
    story.do(**both)
    draft = ledger.Draft(story.campaign, COMMAND_LINE)
    draft.add(request("insert", before="nine", with_=request("rulings", credit="navigator")))
    with monkeypatch.context() as patch:
        patch.delattr("campaign.projections.lines.terms_of")
        draft.commit()
    assert (story.ids(character=story.id("Bo"), counted=True), verify(story.campaign)) == (["nine"], [])


class TestSpareSnapshots:
    @pytest.fixture(params=["AT_A_TIME", "LONG"])
    def afterwards(self, request, story, monkeypatch):
        """Makes the correction, and gives what is left to do once it is committed."""
        monkeypatch.setattr("campaign.projections.projector.SMALL_SNAPSHOT_EVERY", 1)
        monkeypatch.setattr(spares, request.param, 10)
        story.do(**FEWER)
        return run_due

    def test_are_written_after_the_commit_and_not_needed_before(self, story, afterwards):
        assert (story.campaign.snapshots.count(), verify(story.campaign)) == (36 // 4, [])
        afterwards()
        assert (story.campaign.snapshots.count(), verify(story.campaign)) == (LATER + 2, [])

    def test_follow_another_correction_that_comes_first(self, story, afterwards):
        story.do("retract", entry=story.ids()[-5])
        afterwards()
        assert (story.trips("Ada"), verify(story.campaign)) == (2 + LATER - 1, [])
        assert story.campaign.snapshots.count() == LATER + 2

    def test_are_begun_again_if_one_comes_while_they_are_made(self, story, afterwards, monkeypatch):
        pack, interruptions = spares.pack, [story.ids()[7]]

        def overtaken(states):
            if interruptions:
                story.do("retract", entry=interruptions.pop())
            return pack(states)

        monkeypatch.setattr(spares, "pack", overtaken)
        first = Job.objects.get()
        run(first.id)
        first.refresh_from_db()
        assert (first.state, first.mishaps, verify(story.campaign)) == (Job.State.WAITING, 0, [])

    def test_take_the_place_of_those_of_a_rebuild(self, story, afterwards):
        rebuild(story.campaign)
        afterwards()
        assert (story.campaign.snapshots.count(), verify(story.campaign)) == (36, [])
