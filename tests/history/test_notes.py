"""Notes on the pages of their subjects, threads on the table, and Where were we?"""

import json
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from tracker.api.tokens import make_token


def part(page, selector):
    return " ".join(" ".join(each.text for each in BeautifulSoup(page.html, "html.parser").select(selector)).split())


def follow(page, words):
    return page.open(
        BeautifulSoup(page.html, "html.parser").find(lambda tag: tag.name == "a" and tag.text == words)["href"]
    )


def offered(page):
    return json.loads(BeautifulSoup(page.html, "html.parser").select_one("[data-names]")["data-names"])


def test_a_note_is_on_the_page_of_each_subject_with_the_gms_set_apart(story):
    story.do("note", text="[[Amiel]] owes rent.", about="Haven")
    story.do("note", text="It is watched.", about="Haven", gm_only=True)
    story.do("retract", entry=story.do("note", text="A slip", about="Haven"))
    place = story.page("place", story.id("Haven"))
    assert "Amiel owes rent." in part(place, "#notes li:not(.secret)")
    assert "It is watched." in part(place, "#notes .secret")
    assert "A slip" not in part(place, "#notes")
    assert "Amiel owes rent. About Haven" in part(follow(place, "Amiel"), "#notes")
    assert "watched" not in story.page("place", story.id("Haven"), by=story.as_player).html


@pytest.mark.parametrize(("game", "name"), [("story", "Amiel"), ("sewers", "Troll")])
def test_a_player_adds_a_note_that_is_already_about_the_character(request, game, name):
    story = request.getfixturevalue(game)
    form = follow(story.page("character", story.id(name), by=story.as_player), "Add a note")
    assert "Snores." in part(form.send("/note/", text="Snores."), "#notes")


def test_a_note_about_someone_hidden_is_gm_only_from_the_start(story):
    story.do("character", name="Spy", gm_only=True)
    form = story.page("act", "note", about=story.id("Spy"))
    assert "Limps." in part(form.send("/note/", text="Limps.", also="Haven"), "#outcome")
    (told,) = story.viewer().journal.page(size=1).lines
    assert (told.gm_only, told.report()["about"]) == (True, ["Spy", "Haven"])


def test_a_link_follows_a_rename_and_a_merge_and_is_edited_by_name(story):
    story.do("note", id="n", text="Mind the step at [[quarry]].")
    story.do("rename", name="Quarry", to="Pit")
    assert story.page("amend", "n").form()["values"]["text"] == ["Mind the step at [[Pit]]."]
    story.do("merge", name="Pit", into="Haven")
    assert "Mind the step at Haven." in part(follow(story.page("entry", "n"), "Haven"), "#notes")


def test_a_link_to_a_secret_place_is_no_link_to_a_player_who_does_not_know_it(story):
    story.do("place", name="Vault", entrance="secret")
    story.do("note", id="n", text="Gold in [[Vault]]?", thread=True)
    for route in (["dashboard"], ["entry", "n"], ["resume"], ["session", 5], ["display"], ["print-campaign"]):
        page = story.page(*route, by=story.as_player)
        assert "Gold in a secret place?" in page.text
        assert ("Vault" in page.html, story.id("Vault") in page.html) == (False, False)


def test_the_names_on_offer_are_those_that_the_author_knows(story):
    story.do("place", name="Vault", entrance="secret")
    story.do("character", name="Spy", gm_only=True)
    story.do("entrance", place="Haven", name="Drain", kind="secret")
    open_names = [[name, False] for name in ("Amiel", "Brune", "Haven", "Quarry", "Sanctum")]
    assert offered(story.page("act", "note", by=story.as_player)) == open_names
    assert offered(story.page("act", "note")) == [*open_names, ["Spy", True], ["Vault", False]]


def test_the_gm_sees_the_notes_on_a_destination_when_planning_and_on_arrival(story):
    story.do("note", text="The floor of [[Haven]] is rotten.")
    asked = {"who": story.id("Amiel"), "to": "Haven"}
    assert "rotten" in story.page("refresh-form", "trip", **asked).text
    assert "rotten" not in story.page("refresh-form", "trip", by=story.as_player, **asked).text
    story.trip("Sanctum", "Haven", 40, id="home", who=["Amiel"], by=story.player)
    table = story.page("dashboard", did="home")
    assert "rotten" in part(table, "#outcome .latest-notes")
    assert "rotten" in part(story.page("entry", "home"), ".latest-notes")
    story.trip("Quarry", "Haven", -50, id="lost", who=["Amiel"])
    assert part(story.page("dashboard", did="lost"), ".latest-notes") == ""


def test_an_arrival_shows_only_the_passages_that_name_the_place_and_folds_what_is_secret(story):
    story.do("note", text="Buy rope.\n\n[[Haven]] has a trapdoor.\n\nThe duke dies.", gm_only=True)
    story.do("note", text="It rained.\n\n[[Haven]] is dry. %%For now.%%")
    story.do("note", text="We like [[Haven]].\n\nWe slept.", by=story.player)
    story.trip("Sanctum", "Haven", 40, id="home", who=["Amiel"])
    table = story.page("dashboard", did="home")
    assert part(table, "#outcome details:not([open]) .prose") == "Haven is dry. For now. Haven has a trapdoor."
    assert part(table, "#outcome li:last-child > .prose") == "We like Haven."


def test_the_table_shows_three_threads_and_the_rest_on_a_tap(story):
    for number in range(5):
        story.do("note", text=f"Riddle {number}", thread=True)
    assert part(story.page("dashboard"), "#threads .prose") == "Riddle 4 Riddle 3 Riddle 2"
    assert part(follow(story.page("dashboard"), "All 5 threads"), "#threads .prose").endswith("Riddle 1 Riddle 0")


@pytest.mark.parametrize("game", ["story", "sewers"])
def test_a_thread_stands_on_the_table_until_one_tap_closes_it(request, game):
    story = request.getfixturevalue(game)
    assert part(story.page("dashboard"), "#threads") == ""
    story.do("note", id="key", text="Who has **the key**?", thread=True)
    story.do("session")
    players = story.page("dashboard", by=story.as_player)
    assert ("Who has the key?" in part(players, "#threads"), "/close/" in players.html) == (True, False)
    closed = story.page("dashboard").send("/close/")
    assert (part(closed, "#threads"), story.told("key").thread) == ("", "closed")
    assert "Who has the key?" in part(story.page("past-entry", "key"), "#threads")
    assert "Who has the key?" in part(closed.send("/undo/"), "#threads")


def test_a_gm_only_thread_is_the_gms_alone_and_so_is_closing_it(story):
    version = story.viewer(story.player).version
    page = follow(story.page("resume"), "Open a thread").send("/note/", text="An ambush.", gm_only="on")
    assert "GM-only An ambush." in part(page, ".threads").replace("GM-only", "GM-only ").replace("  ", " ")
    assert "ambush" not in story.page("session", 5, by=story.as_player).html
    assert "ambush" not in story.page("resume", by=story.as_player).html
    page.send("/close/")
    assert (story.viewer().state.threads, story.viewer(story.player).version) == ([], version)


def test_where_were_we_has_the_recap_the_time_the_places_the_threads_and_the_deadlines(story):
    story.do("clock", at="21 Arodus 4723 18:00")
    story.do("deadline", name="The tide turns", at="20:00")
    story.do("deadline", name="The raid", at="21:00", gm_only=True)
    story.trip("Sanctum", "Haven", 40, who=["Amiel"], minutes=60)
    story.do("note", text="Find Brune.", thread=True)
    gm, player = (story.page("resume", by=by) for by in (story.as_gm, story.as_player))
    for words in ("Amiel went from Sanctum to Haven.", "21 Arodus 4723, 19:00", "Amiel is at Haven.", "The tide turns"):
        assert (words in gm.text, words in player.text) == (True, True), words
    assert part(player, "main").count("Find Brune.") == 1
    assert [words in page.text for page in (gm, player) for words in ("The raid", "Start session 6")] == [
        True,
        True,
        False,
        False,
    ]
    gm.send("/session/")
    begun = story.page("resume")
    assert story.viewer().state.session == 6
    assert ("Session 5: Still Down There" in begun.text, "Start session" in part(begun, "main")) == (True, False)


def test_an_empty_campaign_has_been_nowhere(blank):
    assert "Nothing has been played yet." in blank.page("resume").text


def test_the_table_offers_it_after_a_break_even_if_the_gm_has_just_been_preparing(story, monkeypatch):
    def offers():
        return [
            "Where were we?" in part(story.page("dashboard", by=by), "#prompts")
            for by in (story.as_gm, story.as_player)
        ]

    assert offers() == [False, False]
    next_week = timezone.now() + timedelta(days=7)
    monkeypatch.setattr(timezone, "now", lambda: next_week)
    story.do("note", text="An ambush.", thread=True, gm_only=True)
    assert offers() == [True, True]


def test_markdown_and_the_api_say_what_a_note_is_about(story):
    story.do("place", name="*Star* Gate")
    story.do("note", text="Go to [[*Star* Gate]].", about="Amiel", thread=True)
    written = story.as_gm.get(story.url("download"), {"format": "markdown"}).getvalue().decode()
    assert "*Gwen*, about Amiel and \\*Star\\* Gate (open thread):\n\n> Go to \\*Star\\* Gate.\n" in written
    token = {"Authorization": f"Bearer {make_token(story.gm, 'Script')}"}
    (note,) = story.as_gm.get(story.url("api:read_journal"), {"about": "amiel"}, headers=token).json()["entries"]
    assert (note["about"], note["thread"]) == (["Amiel", "*Star* Gate"], "open")


LONG = "The rain fell on [[Haven]] all night.\n\n" * 100 + "Then it stopped."


def test_a_long_text_is_cut_in_a_list_and_is_one_tap_from_whole(story):
    story.do("note", text="A short one")
    assert "Read all" not in story.page("journal").text
    story.do("note", text=LONG)
    for route in ("dashboard", "journal"):
        page = story.page(route, by=story.as_player)
        assert "Then it stopped." not in page.text
        whole = follow(page, "Read all")
        assert ("Then it stopped." in whole.text, "Read all" in whole.text) == (True, False)


def test_a_long_text_is_folded_in_a_recap_and_among_mentions(story):
    story.do("note", text="A short one")
    story.do("note", text=LONG)
    recap = story.page("print-session", 5)
    folded = part(recap, ".fold")
    assert ("Then it stopped." in folded, "A short one" in folded, "A short one" in recap.text) == (True, False, True)
    assert "The rain fell" in part(story.page("place", story.id("Haven")), ".fold")


def test_a_text_is_edited_as_it_was_typed_and_keeps_its_secrets_through_the_form(story):
    story.do("place", name="Viper Den", entrance="secret")
    story.do("note", id="n", text="At Viper Den, [[Haven|home]], \\Viper Den and [[Madame Sel]]. %%A trap.%%\n\n2d6*10")
    form = story.page("amend", "n")
    typed = "At [[Viper Den]], [[Haven|home]], \\Viper Den and [[Madame Sel]]. %%A trap.%%\n\n2d6*10"
    assert form.form()["values"]["text"] == [typed]
    form.send(text=f"{typed} gp").confirm()
    read = part(story.page("entry", "n", by=story.as_player), ".sentence .prose")
    assert read == "At a secret place, home, Viper Den and Madame Sel. 2d6*10 gp"


def test_catching_up_shows_no_sign_of_a_thread_that_hangs_on_a_secret(story):
    story.do("place", name="Vault", entrance="secret")
    story.do("note", text="Who has the key?", about="Vault", thread=True)
    assert "Who has the key?" in part(story.page("catch-up", 5), "#threads-since")
    assert "threads-since" not in story.page("catch-up", 5, by=story.as_player).html
