from urllib.parse import urlsplit

import pytest

from campaign.ledger import record_together
from tests.history.pages import visit
from tests.history.test_notes import follow
from tracker.history import journal


def test_the_journal_tells_each_entry_under_its_session_newest_first(story):
    page = story.page("journal")
    order = ["Session 2: The Way Home", "Amiel led Brune from Sanctum to Haven", "Session 1: First Steps", "counted 8"]
    assert sorted(order, key=page.text.index) == order


def test_a_line_leaves_its_author_and_its_arithmetic_to_its_own_page(story):
    journal = story.page("journal", session=2)
    assert not any(words in journal.text for words in ("Gwen", "Rolled 28", "Edit", "Hide"))
    page = follow(journal, "Details")
    assert all(words in page.text for words in ("by Gwen, ", "DC 27 Rolled 28", "Edit", "Hide"))
    assert f'datetime="{story.told("tenth").recorded_at.isoformat(timespec="seconds")}"' in page.html


def test_an_empty_journal_says_what_to_do(blank):
    assert "The first page is blank" in blank.page("journal").text


@pytest.mark.parametrize(
    ("query", "entries"),
    [
        ({"session": 2}, ["tenth", "two"]),
        ({"kind": "tally"}, ["tally"]),
        ({"place": "quarry", "kind": "trip"}, ["astray"]),
        ({"character": "Brune", "kind": "trip"}, ["astray", "worn", "tenth", "ninth"]),
        ({"place": "Sanctum", "other": "Haven", "character": "Brune"}, ["worn", "tenth", "ninth"]),
        ({"q": "FÉRRY kno"}, ["rumour"]),
        ({"q": "erryman"}, []),
        ({"q": "%"}, []),
    ],
)
def test_filters_narrow_the_journal(story, query, entries):
    assert story.page("journal", **query).entries == entries


def test_the_filter_form_leads_to_the_shortest_address_which_uses_ids(story):
    response = story.as_gm.get(story.url("journal"), {"q": "", "place": "Haven", "other": "Sanctum", "kind": ""})
    assert urlsplit(response.url).query == f"path={story.id('Haven')},{story.id('Sanctum')}"


def test_a_count_links_to_exactly_the_entries_that_make_it_up(story):
    story.trip("Haven", "Sanctum", -1, who=["Amiel"])
    story.do("retract", entry="worn")
    page = story.page("character", story.id("Amiel"))
    link = next(link["href"] for link in page.links if "counted=1" in link["href"])
    assert page.open(link).entries == ["tenth", "ninth", "tally"]


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ({"session": "soon"}, "Give the session’s number."),
        ({"character": "Amiell"}, "There is no character “Amiell”. Did you mean"),
        ({"path": "nowhere,else"}, "There is no place “nowhere”."),
        ({"place": "Haven", "other": "Haven"}, "two different places"),
        ({"kind": "climb"}, "no such entries"),
        ({"counted": 1}, "Choose whose count"),
        ({"q": "x" * 201}, "at most 200 characters"),
        ({"q": "a\0"}, "Null characters"),
        ({"batch": "a\0"}, "Null characters"),
        ({"after": "nothing"}, "There is no entry “nothing”."),
    ],
)
def test_a_filter_that_cannot_be_used_says_why(story, query, complaint):
    page = story.page("journal", **query)
    assert (page.status, page.entries) == (400, [])
    assert complaint in page.text


def test_paging_shows_each_entry_once_while_others_are_added(story, monkeypatch):
    monkeypatch.setattr(journal, "LINES", 5)
    expected = [told.id for told in story.viewer().journal.all()][::-1]
    page = story.page("journal")
    seen = page.entries
    while onward := page.link(rel="next"):
        story.do("note", text="Meanwhile")
        page = page.open(onward)
        seen += page.entries
    assert seen == expected


@pytest.mark.parametrize("entry", ["a/b?c#d", "..", "~tilde", "100% sûr", "<b>", "🕯" * 100])
def test_an_entry_has_its_own_link_whatever_its_id(blank, entry):
    blank.do("note", id=entry, text="Found by its link")
    assert blank.page("journal").link(href=blank.url("entry", entry))
    for route in ("entry", "amend", "retract", "past-entry"):
        assert "Found by its link" in blank.page(route, entry).text


@pytest.mark.parametrize("segment", ["unknown", "~A", "~_w", "~AA"])
def test_a_link_to_no_entry_is_not_found(blank, segment):
    assert visit(blank.as_gm, f"{blank.url('journal')}{segment}/").status == 404


def test_players_see_what_was_struck_out_or_replaced_by_whom_and_why(story):
    story.do("retract", entry="astray", note="Only a dream")
    story.do("amend", entry="rumour", note="Wrong man", with_={"action": "note", "text": "The baker knows."})
    page = story.page("journal", by=story.as_player)
    assert page.html.count('class="sentence struck"') == 1
    for words in ("Struck out by Gwen", "Only a dream", "Corrected by Gwen", "Wrong man", "It read: The **ferryman**"):
        assert words in page.text


def test_a_player_undoes_their_own_latest_entry_from_the_journal(story):
    story.do("note", by=story.player, id="first", text="One")
    story.do("note", by=story.player, id="second", text="Two")
    page = story.page("journal", by=story.as_player)
    assert [form["values"]["entry"] for form in page.forms if "/undo/" in form["action"]] == [["second"]]
    page.send("/undo/")
    assert story.told("second").retracted


def test_the_gm_hides_an_entry_with_one_tap_and_reveals_it_with_two(story):
    page = story.page("entry", "rumour").send("/hide/")
    assert story.page("entry", "rumour", by=story.as_player).status == 404
    page.open(next(link["href"] for link in page.links if "/reveal/" in link["href"])).send("/reveal/")
    assert story.page("entry", "rumour", by=story.as_player).status == 200


def test_a_session_with_no_title_is_headed_as_the_summary_that_its_reader_may_have(story):
    summary = {"action": "note", "text": "# The ambush\n\nHush.", "summary": True, "gm_only": True}
    record_together(story.campaign, story.gm.actor, [{"action": "session", "number": 9}, summary])
    assert "Session 9: The ambush" in story.page("journal").text
    assert "ambush" not in story.page("journal", by=story.as_player).text
