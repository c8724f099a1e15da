import pytest

from campaign.log.codec import DamagedEntry
from campaign.log.head import TRIES_WITHOUT_THE_LOCK
from campaign.models import Campaign, Entry, Line, Snapshot
from campaign.projections import rebuild as rebuilding
from campaign.projections.rebuild import rebuild
from campaign.projections.states import CACHED_NAMES, present, remember
from campaign.projections.verify import verify
from tests.support.stories import Story, entries_unguarded, request

pytestmark = pytest.mark.usefixtures("frequent_snapshots")


@pytest.fixture
def story(frequent_snapshots, story):
    for _ in range(4):
        story.do("trip", who="Ada", from_="Gate", to="Well", outcome="arrived")
    return story


def swap_snapshots():
    first, second = Snapshot.objects.order_by("order")
    Snapshot.objects.filter(order=first.order).update(data=second.data)


NOTICED_ON_READING = {
    "snapshot garbled": lambda: Snapshot.objects.update(data=b"rubbish"),
    "snapshots dropped": lambda: Snapshot.objects.all().delete(),
    "everything dropped": lambda: [model.objects.all().delete() for model in (Line, Snapshot)],
    "last line lost": lambda: Line.objects.filter(origin=10).delete(),
    "another release": lambda: Campaign.objects.update(projection_version=999),
}
SUBTLE = {
    "line altered": lambda: Line.objects.filter(uid="nine").update(retracted=True),
    "line misplaced": lambda: Line.objects.filter(uid="gate").update(order="000000009000000001z"),
    "terms lost": lambda: Line.objects.filter(uid="nine").update(subjects=""),
    "terms altered": lambda: Line.objects.filter(origin=10).update(words=" note "),
    "time altered": lambda: Line.objects.filter(origin=10).update(timing="null"),
    "snapshot swapped": swap_snapshots,
}


@pytest.mark.parametrize("damage", NOTICED_ON_READING.values(), ids=NOTICED_ON_READING)
def test_a_damaged_or_outdated_projection_is_remade_by_itself(story, damage):
    damage()
    assert verify(story.campaign)
    assert story.trips("Ada") == 13
    assert verify(story.campaign) == []


@pytest.mark.parametrize("damage", SUBTLE.values(), ids=SUBTLE)
def test_verify_finds_any_difference_and_rebuild_mends_it(story, damage):
    damage()
    assert "wellworn rebuild" in verify(story.campaign)[0]
    rebuild(story.campaign)
    assert verify(story.campaign) == []


def test_a_correction_over_a_lost_line_remakes_it_first(story):
    Line.objects.filter(origin=7).delete()
    story.do("retract", entry="nine")
    assert (story.trips("Ada"), verify(story.campaign)) == (4, [])


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda entries: entries.filter(position=6).update(author_name="Someone"), "Entry 6 is damaged"),
        (lambda entries: entries.filter(position=7).update(events="[]"), "Entry 7 is damaged"),
        (lambda entries: entries.filter(position__in=[3, 4]).delete(), "Entries 3 to 4 are missing"),
        (lambda entries: entries.filter(position=10).delete(), "Entry 10 is missing"),
    ],
)
def test_verify_names_a_damaged_or_missing_entry_by_position(story, damage, fault):
    with entries_unguarded():
        damage(Entry.objects.all())
    (found,) = verify(story.campaign)
    assert found.startswith(fault)


def test_an_unknown_event_fails_loudly_with_its_position(story):
    with entries_unguarded():
        Entry.objects.filter(position=9).update(events='[{"event": "teleported.1"}]')
    with pytest.raises(DamagedEntry, match=r"Entry 9 .*teleported"):
        rebuild(story.campaign)


@pytest.mark.parametrize(
    "meanwhile",
    [request("note", text="Played on"), request("insert", before="gate", with_=request("note", text="Forgot"))],
)
def test_play_goes_on_during_a_rebuild(story, monkeypatch, meanwhile):
    chunks, interruptions = rebuilding.chunks, [meanwhile] * TRIES_WITHOUT_THE_LOCK

    def interrupted(campaign, telling, since=0):
        for chunk in chunks(campaign, telling, since):
            if interruptions and not since and chunk.after:
                story.do(**interruptions.pop())
            yield chunk

    monkeypatch.setattr(rebuilding, "chunks", interrupted)
    rebuild(Campaign.objects.get())
    monkeypatch.setattr(rebuilding, "chunks", chunks)
    assert (len(story.ids()) > 10, verify(story.campaign)) == (True, [])


def test_a_forced_move_from_a_new_space_is_decided_again_as_it_was_played(db):
    story = Story("sewers")
    story.do("character", name="Troll", at="Sump", board="sewer")
    story.do("character", name="Dwarf", at="Wharf")
    story.do("forced", who="Dwarf", at="Tavern", to="Sump")
    assert verify(story.campaign) == []


def test_an_empty_campaigns_state_is_not_taken_for_that_of_a_later_one_with_its_id(
    db, django_capture_on_commit_callbacks
):
    story = Story("catacombs")
    with django_capture_on_commit_callbacks(execute=True):
        assert story.viewer().state.places == {}
    story.campaign.game = "sewers"  # As after a backup was restored, and the id given out again.
    assert story.viewer().state.manholes == ()


def test_a_campaign_with_more_names_than_the_cache_holds_can_be_read(story, django_capture_on_commit_callbacks):
    vast = present(story.campaign).copy()
    vast.gm.names |= {f"e{number}": f"Door {number}" for number in range(CACHED_NAMES)}
    with django_capture_on_commit_callbacks(execute=True):
        remember(story.campaign, vast)
    assert present(story.campaign) == vast
