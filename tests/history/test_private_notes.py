"""A player's note to the GM alone."""

import pytest

from campaign.ledger.transfer import entries_of, load_entries
from campaign.rules.actor import COMMAND_LINE, ONLOOKER
from tests.support.stories import Story, request


@pytest.fixture
def table(db):
    story = Story("catacombs")
    story.do("character", name="Ada")
    story.do("character", name="Bo")
    return story, story.player("Ada"), story.player("Bo")


def everything(story, reader):
    viewer = story.viewer(reader)
    return viewer.version, viewer.report(), [item.report() for item in viewer.journal.all()], viewer.undoable


def test_it_is_read_by_its_author_and_the_gm_and_changes_nothing_for_anyone_else(table):
    story, ada, bo = table
    others = [everything(story, each) for each in (bo, ONLOOKER)]
    versions = {story.viewer(ada).version}

    def step(action, **fields):
        story.do(action, **fields)
        assert [everything(story, each) for each in (bo, ONLOOKER)] == others
        assert story.viewer(ada).version not in versions
        versions.add(story.viewer(ada).version)

    step("note", by=ada, id="n", text="I rob [[Bo]].", gm_only=True, thread=True)
    for reader in (ada, COMMAND_LINE):
        assert story.ids(reader, search="rob") == ["n"]
        assert story.told("n", reader).report()["gm_only"]
        assert [thread["text"] for thread in story.viewer(reader).report()["threads"]] == ["I rob Bo."]
    assert story.ids(bo, search="rob") == []
    step("undo", by=ada, id="u", entry="n")
    assert story.told("n", ada).retracted
    step("undo", by=ada, entry="u")
    step("amend", entry="n", with_=request("note", text="I fail to.", thread=True))
    assert story.told("n", ada).text == "I fail to."
    step("close", entry="n")
    assert story.told("n", ada).thread == "closed"


def test_the_gms_own_secrets_do_not_reach_its_author(table):
    story, ada, _ = table
    story.do("note", by=ada, id="n", text="Psst", gm_only=True)
    before = everything(story, ada)
    story.do("note", id="gm", text='"private":true', gm_only=True)
    story.do("insert", before="n", with_=request("note", text="Earlier", gm_only=True))
    story.do("retract", entry="gm")
    assert everything(story, ada) == before


def test_its_author_is_shown_what_became_of_its_words_but_not_of_its_audience(table):
    story, ada, _ = table
    story.do("note", by=ada, id="n", text="Psst", gm_only=True)
    story.do("reveal", entry="n")
    story.do("hide", entry="n", note="She must not find out why.")
    story.do("amend", entry="n", with_=request("note", text="No"))
    assert [each.kind for each in story.told("n", ada).corrections()] == ["amend"]


def test_nobody_else_can_undo_it_and_its_author_cannot_undo_the_gms_word(table):
    story, ada, bo = table
    story.do("note", by=ada, id="n", text="Psst", gm_only=True)
    assert story.refused("undo", by=bo, entry="n").message == story.refused("undo", by=bo, entry="none").message
    story.do("amend", entry="n", with_=request("note", text="No"))
    assert "has corrected" in story.refused("undo", by=ada, entry="n").message
    assert "unless it is a note" in story.refused("character", by=ada, name="Ada", gm_only=True).message


def test_it_is_still_theirs_in_a_log_that_is_loaded_again(table):
    story, ada, bo = table
    story.do("note", by=ada, id="n", text="Psst", gm_only=True)
    copy = Story("catacombs", "Copy")
    load_entries(copy.campaign, entries_of(story.campaign))
    assert "n" in copy.ids(ada)
    assert "n" not in copy.ids(bo)


def test_a_player_ticks_it_in_the_form_and_it_is_in_their_pocket(story):
    form = story.page("act", "note", by=story.as_player)
    assert "Only me and the GM" in form.text
    told = form.send("/note/", text="I keep the ruby.", gm_only="on")
    assert "Undo" in told.text
    for route in ("journal", "pocket"):
        assert "I keep the ruby." in story.page(route, by=story.as_player).text
    assert "I keep the ruby." in story.page("journal").text
    for route in ("pocket", "display"):
        assert "ruby" not in story.page(route).text
