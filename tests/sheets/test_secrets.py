"""What a sheet marks as secret, in whatever way, reaches no player."""

import re

import pytest

from campaign.viewer import Viewer
from tests.accounts.seats import client_for, make_player
from tests.sheets.builders import bring_in, do, gm_view, problems, story, workbook

TRIP = "Amiel,Stair,Gate,arrived"


def journal(viewer):
    return " ".join(f"{item.text} {item.note}" for item in viewer.journal.all())


def as_read_by_all(campaign):
    """The players' journal, and the GM's."""
    gm = gm_view(campaign)
    return journal(Viewer.as_player(campaign, "Amiel")), journal(gm)


@pytest.mark.parametrize(
    "heading",
    [
        *("Notes (GM only)", "Notes (GM)", "Notes (secret)", "GM notes", "DM’s notes", "gm_notes", "PrivateNotes"),
        *("Notes [hidden]", "Spoilers", "Comments (not for players)", "Title (secret)", "Secret", "Secrets"),
    ],
)
def test_a_heading_that_hints_at_secrecy_is_a_gm_only_note_beside_the_public_one(campaign, heading):
    bring_in(campaign, f"Session,Who,From,To,Result,{heading},Notes\n1,{TRIP},Brune is the traitor,Wet")
    players, gm = as_read_by_all(campaign)
    assert ("Wet" in players, "traitor" in players, "Brune is the traitor" in gm) == (True, False, True)


def test_every_secret_column_is_kept_and_imported_once(campaign):
    sheet = f"Who,From,To,Result,GM notes,Spoilers\n{TRIP},A traitor,There is a trap\n,,,,A plot,"
    assert [bring_in(campaign, sheet).rows for _ in range(2)] == [2, 0]
    players, gm = as_read_by_all(campaign)
    assert [(each in players, each in gm) for each in ("traitor", "trap", "plot")] == [(False, True)] * 3


@pytest.mark.parametrize(
    ("headings", "public", "secret"),
    [("Hidden from players?", "no", "x"), ("Visibility", "Public", "GM only"), ("Secret,Private", "no,no", "no,yes")],
)
def test_a_row_is_secret_however_it_is_marked(campaign, headings, public, secret):
    bring_in(campaign, f"Who,From,To,Result,Notes,{headings}\n{TRIP},Wet,{public}\n,,,,A traitor,{secret}")
    players, gm = as_read_by_all(campaign)
    assert ("Wet" in players, "traitor" in players, "traitor" in gm) == (True, False, True)


@pytest.mark.parametrize("mark", ["?", "maybe"])
def test_a_doubtful_mark_does_not_pass_for_public(mark):
    assert "neither yes nor no" in problems(f"Notes,Secret\nA traitor,{mark}")["2"]


def test_a_tab_whose_name_hints_at_secrecy_is_gm_only(campaign):
    tabs = {"Log": [["Who", "From", "To", "Result"], TRIP.split(",")], "GM notes": [["Notes"], ["A traitor"]]}
    bring_in(campaign, workbook(**tabs), tabs=list(tabs))
    assert ["traitor" in each for each in as_read_by_all(campaign)] == [False, True]


@pytest.mark.parametrize(("title", "begun"), [("", "Session 1 began."), ("Rats", "Session 1 began: Rats")])
def test_a_secret_rows_title_is_not_the_sessions(campaign, title, begun):
    bring_in(campaign, f"Session,Title,Secret,Notes,Who,From,To,Result\n1,The traitor,yes,Brune\n1,{title},,,{TRIP}")
    players, gm = as_read_by_all(campaign)
    assert (begun in players, "traitor" in players, "The traitor" in gm) == (True, False, True)
    assert story(campaign, "session") == [(1, "session")]


def test_no_title_name_or_note_of_an_import_that_was_taken_back_lingers_for_players(campaign):
    do(campaign, "character", name="Amiel")
    player = client_for(make_player(campaign))
    done = bring_in(campaign, "Session,Title,Who,From,To,Result,Notes\n1,Zzplot,Zzspy,Zzden,Zzmint,arrived,Zznote")
    do(campaign, "note", text="Played since")
    assert "Zzplot" in player.get(f"/c/{campaign.slug}/journal/").text
    do(campaign, "retract", batch=done.batch)
    for page in ("", "journal/", "sessions/", "sessions/print/", "act/trip/"):
        assert not re.search(
            "Zz(plot|spy|den|mint|note)", player.get(f"/c/{campaign.slug}/{page}", follow=True).text
        ), page
