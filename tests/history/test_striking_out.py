import pytest


def test_striking_out_is_previewed_and_then_confirmed(story):
    page = story.page("retract", "ninth")
    assert "Amiel has 10 trips, not 11" in page.text
    assert "1 later entry would be disputed" in page.text
    assert not story.told("ninth").retracted
    page.confirm(why="Counted twice")
    assert (story.told("ninth").retracted, story.trips("Amiel")) == (True, 10)
    assert "Counted twice" in story.page("entry", "ninth").text


def test_restoring_puts_everything_back(story):
    before = story.viewer().report()
    story.do("retract", entry="ninth")
    story.page("restore-entry", "ninth").confirm()
    assert story.viewer().report() == before
    assert not story.told("worn").dispute


def test_a_post_without_a_preview_only_previews(story):
    page = story.page("retract", "ninth")
    assert [page.send().status, page.send(confirm="made up").status] == [200, 409]
    assert not story.told("ninth").retracted


def test_a_reason_that_is_too_long_is_refused_and_nothing_is_struck_out(story):
    page = story.page("retract", "ninth").confirm(why="x" * 100_001)
    assert (page.status, story.told("ninth").retracted) == (422, False)


@pytest.mark.parametrize(
    ("route", "entry", "why"),
    [("retract", "haven", "Haven would be missing, yet still used"), ("restore-entry", "ninth", "nothing to restore")],
)
def test_a_correction_that_cannot_be_made_says_why_and_offers_no_button(story, route, entry, why):
    page = story.page(route, entry)
    assert why in page.text
    assert 'name="confirm"' not in page.html


def test_a_struck_out_entry_must_be_restored_before_it_is_amended(story):
    story.do("retract", entry="rumour")
    assert "Restore it first" in story.page("amend", "rumour").text


def test_the_latest_amendment_is_undone_from_the_entrys_page(story):
    for number in ("1", "2"):
        story.do("amend", id=f"edit-{number}", entry="rumour", with_={"action": "note", "text": f"Version {number}"})
    page = story.page("entry", "rumour")
    offered = [link["href"] for link in page.links if "/undo/" in link["href"]]
    assert offered == [story.url("undo-correction", "rumour", "edit-2")]
    page.open(offered[0]).confirm()
    assert story.told("rumour").text == "Version 1"
    page = story.page("entry", "rumour")
    offered = [link["href"] for link in page.links if "/undo/" in link["href"]]
    assert offered == [story.url("undo-correction", "rumour", "edit-1")]
    page.open(offered[0]).confirm()
    page = story.page("entry", "rumour")
    assert "Version" not in story.told("rumour").text
    assert page.text.count("Correction undone") == 2
    assert not [link for link in page.links if "/undo/" in link["href"]]


def test_only_an_entrys_own_corrections_are_undone_from_its_address(story):
    assert story.page("undo-correction", "rumour", "ninth").status == 404


@pytest.mark.parametrize("route", ["amend", "insert", "retract", "restore-entry", "decide-again"])
def test_players_cannot_correct(story, route):
    assert story.as_player.post(story.url(route, "rumour")).status_code == 403
