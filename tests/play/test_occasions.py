"""Wearing a path in, and a death, are marked on every screen at the table."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.play.visitor import Visitor

WORN_IN = "Well-worn Amiel has worn in the path between Haven and Sanctum."


@pytest.fixture
def one_short(isarn):
    isarn.do("tally", who=["Amiel"], from_="Haven", to="Sanctum", trips=9)


def banners(gm, pat):
    return [gm.open().text(".occasion"), pat.open().text(".occasion"), gm.open("display/").text(".occasion")]


def test_wearing_a_path_in_is_marked_for_three_entries(isarn, one_short, gm, pat):
    assert banners(gm, pat) == [""] * 3
    trip = isarn.trip()
    assert gm.open(did=trip.id).text("#outcome .worn-in") == pat.open("journal/").text(".worn-in") == "Well-worn"
    for _ in range(3):
        assert banners(gm, pat) == [WORN_IN] * 3
        isarn.do("note", text="Drip")
    assert banners(gm, pat) == [""] * 3


def test_it_goes_with_an_undo(isarn, one_short, gm, pat):
    isarn.do("undo", entry=isarn.trip().id)
    assert banners(gm, pat) == [""] * 3


def test_it_is_not_still_there_next_week(isarn, one_short, gm, monkeypatch):
    isarn.trip()
    monkeypatch.setattr(timezone, "now", lambda later=timezone.now() + timedelta(days=7): later)  # noqa: B008
    assert gm.open().text(".occasion") == ""


def test_a_trip_that_is_held_back_is_not_announced_even_on_the_gms_laptop(isarn, one_short, gm, pat):
    isarn.trip(gm_only=True)
    assert banners(gm, pat) == [""] * 3


def test_it_names_no_secret_place(isarn, gm, pat):
    isarn.do("place", name="Vault", entrance="secret")
    isarn.do("discover", who=["Brune"], place="Vault")
    isarn.do("tally", who=["Brune"], from_="Haven", to="Vault", trips=10)
    assert ["Vault" in banner for banner in banners(gm, pat)] == [True, False, False]
    assert "Vault" in Visitor(isarn.seat("Brune")).open().text(".occasion")


def test_a_death_is_marked_and_a_leaving_is_not(isarn, gm, pat):
    isarn.do("retire", who=["Brune"])
    assert banners(gm, pat) == [""] * 3
    isarn.do("retire", who=["Amiel"], how="died")
    assert banners(gm, pat) == ["A death Amiel died."] * 3
