"""Whatever is printed or downloaded says whose view it is, and the players' comes first."""

import pytest

from tests.accounts.seats import make_player
from tests.archive.files import unzipped
from tests.history.stories import PARTY
from tests.support.jobs import run_due
from tracker.exports import views


@pytest.fixture
def story(story):
    story.do("note", text="The ferryman is a spy.", gm_only=True)
    for name in ("Vault", "Crypt"):
        story.do("place", name=name, entrance="secret")
        story.do("discover", who=PARTY, place=name)
    story.trip("Vault", "Crypt", 90, who=["Amiel"], note="Bats all the way.")
    return story


def files_on(page):
    links = [link["href"] for link in page.links if "/download/" in link["href"] and "archive" not in link["href"]]
    return [page.response.client.get(link) for link in links if "xlsx" not in link and "sheet=actions" not in link]


def with_secrets(page):
    return page.open(next(link["href"] for link in page.links if link["href"] == "?secrets=1"))


def test_a_sessions_page_leads_to_the_players_copy_and_secrets_take_another_tap(story):
    session = story.page("session", 5)
    assert files_on(session) == []
    paper = session.open(session.link(href=story.url("print-session", 5)))
    (players,), (gms,) = files_on(paper), files_on(with_secrets(paper))
    assert "The players’ copy" in paper.text
    assert "spy" not in paper.text
    assert (players.filename, gms.filename) == (
        "under-the-city-recap-session-5-for-players.md",
        "under-the-city-recap-session-5-with-secrets.md",
    )
    players, gms = players.getvalue().decode(), gms.getvalue().decode()
    assert ("*The players’ copy*" in players, "spy" in players) == (True, False)
    assert ("*The GM’s copy, with secrets*" in gms, "spy" in gms) == (True, True)


def names_the_spy(file):
    """A vault is a zip."""
    data = file.getvalue()
    return b"spy" in (b"".join(unzipped(data).values()) if data.startswith(b"PK") else data)


def test_the_export_page_has_the_same_choice(story):
    page = story.page("export")
    assert [*map(names_the_spy, files_on(page))] == [False, False, False, False]
    assert [*map(names_the_spy, files_on(with_secrets(page)))] == [True, True, True, False]


def test_a_recap_whose_link_names_no_audience_is_the_players(story):
    assert b"spy" not in story.as_gm.get(story.url("download"), {"format": "markdown"}).getvalue()


def test_a_file_written_in_the_background_keeps_its_audience(story, monkeypatch):
    monkeypatch.setattr(views, "LONGEST_TO_WAIT_FOR", 1)
    job = story.as_gm.get(story.url("download"), {"format": "csv", "secrets": 0}).url
    run_due()
    written = story.as_gm.get(job + "file/").getvalue()
    assert (b"Bats" in written, b"spy" in written) == (True, False)


def test_the_players_copy_names_what_every_player_knows_and_no_more(story):
    def named():
        return "went from Vault to Crypt" in story.page("print-session", 5).text

    assert named()
    story.do("character", name="Guide", npc=True)
    assert named()
    story.do("character", id="newcomer", name="Colette")
    assert not named()
    seat = make_player(story.campaign, "Colette")
    seat.characters.append(story.id("Amiel"))
    seat.save()
    assert named()


@pytest.mark.parametrize("route", [["print-campaign"], ["print-session", 5]])
def test_a_trips_note_is_printed_once_under_its_trip(story, route):
    text = story.page(*route).text
    assert text.count("Bats all the way.") == 1
    assert f"{story.viewer().journal.page(size=1).lines[0].text} Bats all the way." in text


def test_a_trips_note_is_in_the_markdown(story):
    (file,) = files_on(story.page("print-campaign"))
    trip = story.viewer().journal.page(size=1).lines[0]
    assert f"*Gwen*, on “{trip.text}”:\n\n> Bats all the way.\n" in file.getvalue().decode()
