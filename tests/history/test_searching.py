"""Whatever an entry says finds it, and nothing that it does not say to this reader."""

import pytest

from campaign.ledger import write
from campaign.search import Filters
from tests.accounts.seats import make_player
from tests.history.stories import Story
from tracker.games.seam import pages_for


def found(story, search, member=None):
    return [told.id for told in story.viewer(member).journal.all(Filters(search=search))]


@pytest.mark.parametrize(
    ("written", "search"),
    [
        ("Jeggare’s Haven", "jeggares"),
        ("Jeggares Haven", "jeggare's"),
        ("The Pump-house", "pumphouse"),
        ("The Pump-house", "pump-house"),
        ("The Pump-house", "house"),
    ],
)
def test_a_name_or_a_note_is_found_with_or_without_its_punctuation(story, written, search):
    story.do("place", id="named", name=written)
    story.do("note", id="noted", text=f"Meet at {written}.")
    assert found(story, search) == ["named", "noted"]


def test_the_games_own_words_are_found(story):
    assert found(story, "lost") == ["astray"]
    assert found(story, "illicit route") == ["worn"]
    assert found(story, "worn this path") == ["tenth"]
    assert found(story, "lost illicit") == []


def test_a_name_that_was_given_up_finds_what_happened_under_it(story):
    story.do("rename", id="renaming", name="Quarry", to="Pit")
    assert found(story, "quarry") == found(story, "pit") != ["renaming"]
    story.do("retract", entry="renaming")
    assert found(story, "pit") == []


def test_a_player_finds_an_entry_about_a_secret_place_only_by_what_it_says_to_them(story):
    story.do("place", id="vault", name="Vault", entrance="secret")
    story.do("pin", id="pin", place="Vault", bank="left")
    story.do("rename", id="renaming", name="Vault", to="Crypt")
    searches = ("left bank", "vault", "crypt", "marked a secret place")
    assert [found(story, each, story.player) for each in searches] == [[], [], [], ["pin"]]
    story.do("discover", who="Amiel", place="Crypt")
    assert [found(story, each, story.player)[:1] for each in searches] == [["pin"], ["vault"], ["vault"], []]


@pytest.mark.once
@pytest.mark.parametrize("game", ["catacombs", "sewers"])
@pytest.mark.long
def test_each_kind_of_entry_is_found_by_its_own_sentence(db, game):
    story = Story(game)
    write(story.campaign, story.gm.actor, pages_for(game).demo.script)
    for viewer in (story.viewer(), story.viewer(make_player(story.campaign))):
        # A closed thread is quoted from its note, and it is the note that those words find.
        lines = [told for told in viewer.journal.all() if told.action != "close"]
        # Nobody typed the words that stand for a hidden link.
        lines = [told for told in lines if not (told.action == "note" and "a secret place" in told.text)]
        samples = {(told.action, len(told.text) // 25): told for told in lines}
        for told in samples.values():
            said = told.text.split()
            for search in (" ".join(said[start : start + 8]) for start in range(0, len(said), 8)):
                assert told.id in [each.id for each in viewer.journal.all(Filters(search=search))], search


@pytest.mark.parametrize("newest_first", [True, False])
def test_a_relearning_count_is_the_change_and_the_trips_since(story, newest_first):
    story.do("collapse", from_="Haven", to="Sanctum")
    story.trip("Sanctum", "Haven", 30, who=["Amiel"])
    story.do("collapse", id="again", from_="Haven", to="Sanctum")
    story.trip("Haven", "Sanctum", 30, id="since", who=["Amiel"])
    story.do("collapse", from_="Haven", to="Sanctum", who="Brune")
    story.do("collapse", from_="Haven", to="Sanctum", gm_only=True)
    path = story.id("Haven"), story.id("Sanctum")
    filters = Filters(character=story.id("Amiel"), path=path, counted=True, relearning=True)
    journal = story.viewer(story.player).journal
    first = journal.page(filters, size=1, newest_first=newest_first)
    second = journal.page(filters, size=1, newest_first=newest_first, after=first.next)
    read = [told.id for told in first.lines + second.lines]
    assert (read[::-1] if newest_first else read, second.next) == (["again", "since"], None)


def test_a_relearning_count_links_to_just_those(story):
    story.do("collapse", id="fall", from_="Haven", to="Sanctum")
    story.trip("Sanctum", "Haven", 30, id="since", who=["Amiel"])
    page = story.page("character", story.id("Amiel"))
    assert "Relearning, 1 of 3" in page.text
    journal = page.open(next(link["href"] for link in page.links if "counted=1" in link["href"]))
    assert journal.entries == ["since", "fall"]


@pytest.mark.parametrize("link", ["[[the Tribunal]]'s", "[[the Tribunal]]’s", "[[Haven|the Tribunal]]'s"])
def test_a_link_is_found_with_the_possessive_that_follows_it(story, link):
    story.do("note", id="noted", text=f"Beware {link} spies.")
    assert found(story, "Tribunal's") == found(story, "tribunal") == ["noted"]
