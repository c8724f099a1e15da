import pytest

from campaign.ledger import record
from campaign.rules.refusals import Invalid
from tests.accounts.seats import character_ids, client_for, make_player

PAGE = "/c/isarn/your-character/"


@pytest.fixture
def pat(campaign, cast):
    make_player(campaign, "Brune", name="Sam")
    return make_player(campaign)


def send(seat, **data):
    response = client_for(seat).post(PAGE, data)
    seat.refresh_from_db()
    return response


def test_only_characters_who_are_known_free_and_in_play_are_offered(campaign, gm, pat):
    record(campaign, gm.actor, {"action": "character", "name": "Old Tom"})
    record(campaign, gm.actor, {"action": "retire", "who": "Old Tom"})
    assert list(client_for(pat).get(PAGE).context["free"].values()) == ["Amiel"]


def test_a_player_picks_a_free_character(pat, cast):
    assert send(pat, character=cast["Amiel"]).url == "/c/isarn/"
    assert pat.characters == [cast["Amiel"]]


def test_a_character_who_is_taken_can_be_neither_picked_nor_made_again(pat, cast):
    assert "no longer free" in send(pat, character=cast["Brune"]).text
    assert "already a character called Brune" in send(pat, name="brune").text
    assert "no longer free" in send(pat, character="nobody").text
    assert pat.characters == []


@pytest.mark.parametrize("name", ["Colette", "Vesper"])
def test_a_player_makes_a_character_even_one_named_like_a_hidden_villain(campaign, pat, name):
    assert send(pat, name=name).url == "/c/isarn/"
    assert pat.characters == character_ids(campaign, name)


def test_a_new_character_is_recorded_only_together_with_the_seat_that_plays_it(campaign, pat, monkeypatch):
    def refuse(seat, gained):
        raise Invalid("The seat has gone.")

    monkeypatch.setattr("tracker.accounts.seats.change_seat", refuse)
    entries = campaign.entries.count()
    assert "The seat has gone." in send(pat, name="Colette").text
    assert campaign.entries.count() == entries


def test_a_player_gets_no_second_character_until_the_first_retires(campaign, gm, pat, cast):
    send(pat, name="Colette")
    send(pat, character=cast["Amiel"])
    assert len(pat.characters) == 1
    record(campaign, gm.actor, {"action": "retire", "who": "Colette"})
    send(pat, character=cast["Amiel"])
    assert cast["Amiel"] in pat.characters


def test_a_player_who_may_not_record_cannot_make_a_character(campaign, gm, pat):
    client_for(gm).post("/c/isarn/settings/", {"name": "Isarn"})
    assert send(pat, name="Colette").status_code == 422
    assert pat.characters == []
