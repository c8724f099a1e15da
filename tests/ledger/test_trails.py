"""The past states of a run of recaps, which are played on from one another."""

import weakref
from itertools import pairwise

import pytest

from campaign import viewer as viewers
from campaign.projections import trails
from campaign.rules.actor import COMMAND_LINE


@pytest.fixture
def entries(story):
    """With a secret, a struck-out entry, and a place that is hidden from Bo."""
    story.do("trip", id="out", who="Ada", to="Well", miles=1, total=30)
    story.do("tally", id="secret", who="Bo", from_="Gate", to="Well", trips=4, gm_only=True)
    story.do("place", id="den", name="Den", entrance="secret")
    story.do("tally", id="wrong", who="Bo", from_="Gate", to="Den", trips=2)
    story.do("retract", entry="wrong")
    story.do("tally", id="found", who="Ada", from_="Well", to="Den", trips=1)
    story.do("collapse", id="fall", from_="Gate", to="Well")
    return ["gate", "nine", "out", "den", "found", "fall"]


@pytest.fixture
def unpacked(monkeypatch):
    orders, read = [], trails.states_through
    monkeypatch.setattr(trails, "states_through", lambda *asked: orders.append(asked) or read(*asked))
    return orders


@pytest.mark.parametrize("player", [None, "Bo"])
@pytest.mark.parametrize(("step", "most_lines", "reads"), [(1, 250, 5), (-1, 250, 5), (1, 1, 10)])
def test_the_states_around_a_stretch_are_those_before_and_after_it(
    story, entries, unpacked, monkeypatch, player, step, most_lines, reads
):
    monkeypatch.setattr(trails, "SNAPSHOT_EVERY", most_lines)
    viewer = story.viewer(story.player(player) if player else COMMAND_LINE)
    present = viewer.states.copy()
    for first, last in [*pairwise(entries)][::step]:
        found, expected = viewer.around(first, last), (viewer.before(first), viewer.after(last))
        assert [(each.state, each.deciding()) for each in found] == [(each.state, each.deciding()) for each in expected]
    assert (viewer.states, len(unpacked)) == (present, reads)


def test_a_run_of_them_unpacks_one_state_and_borrows_what_has_not_changed(story, entries, unpacked):
    viewer, ada, bo = story.viewer(), story.id("Ada"), story.id("Bo")
    viewer.around("gate", "out")
    before, after = viewer.around("den", "fall")
    assert (before.states, after.states) == (viewer.before("den").states, viewer.states)
    then, now = before.state.characters, viewer.state.characters
    assert (len(unpacked), then[bo].trips is now[bo].trips, then[ada].trips == now[ada].trips) == (1, True, False)


def test_a_correction_on_the_way_is_not_missed(story, entries):
    viewer = story.viewer()
    viewer.around("gate", "out")
    story.do("retract", entry="nine")
    assert viewer.around("den", "fall")[1].state == story.viewer().state


def test_a_large_state_that_nothing_needs_is_freed_before_another_is_read(story, monkeypatch):
    monkeypatch.setattr(viewers, "MOST_NAMES_IN_A_LIGHT_STATE", 1)
    past = story.viewer().after("nine")
    assert past.journal.viewer.state  # As on a page, it is now in a cycle.
    left, past = weakref.ref(past), None
    assert story.viewer().after("first").state
    assert left() is None


def test_a_players_state_borrows_from_the_tables_and_leaves_it_as_it_was(story, entries):
    viewer, ada, bo = story.viewer(story.player("Bo")), story.id("Ada"), story.id("Bo")
    table, as_it_was = viewer.states.table, viewer.states.table.copy()
    assert viewer.state == as_it_was.without(viewer.hidden)
    assert viewer.state.characters[bo].knows is table.characters[bo].knows
    assert story.id("Den") in table.characters[ada].knows - viewer.state.characters[ada].knows
    assert table == as_it_was
