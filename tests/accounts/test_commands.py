import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from campaign.campaigns import create_campaign
from tests.accounts.seats import client_for, make_player, make_user
from tracker.accounts.links import make_link
from tracker.accounts.models import Grant, User


def link_from(*command):
    out = StringIO()
    call_command(*command, stdout=out, stderr=StringIO())
    assert re.fullmatch(r"http://\S+/join/\S+/\n", out.getvalue())
    return out.getvalue().strip()


def test_invite_prints_a_link_for_a_characters_player(client, campaign, cast):
    client.post(link_from("invite", "Isarn", "--player", "amiel"), {"name": "Pat"})
    assert campaign.members.get(name="Pat").characters == [cast["Amiel"]]


def test_inviting_a_gm_leaves_the_campaign_the_owners_too(client, campaign):
    make_user("Olive", is_owner=True)
    client.post(link_from("invite", "Isarn", "--gm"), {"name": "Cole"})
    assert {seat.name for seat in campaign.members.filter(role="gm")} == {"Olive", "Cole"}


@pytest.mark.parametrize(("character", "cause"), [("Amiell", "Did you mean “Amiel”"), ("Vesper", "know of no")])
def test_invite_refuses_a_character_whom_the_table_does_not_know(cast, character, cause):
    with pytest.raises(CommandError, match=cause):
        link_from("invite", "Isarn", "--player", character)


def test_reset_link_recovers_the_owners_account_and_signs_other_devices_out(client, db):
    owner = make_user(is_owner=True, password="forgotten long ago")
    lost_phone, link = client_for(owner), link_from("reset_link")
    client.post(link, {"password": "a new lantern"})
    assert User.objects.get().check_password("a new lantern")
    assert (client.get("/gms/").status_code, lost_phone.get("/").status_code) == (200, 302)
    assert Client().get(link).status_code == 404


def test_reset_link_finds_a_person_by_name_unless_it_is_shared(client, db):
    make_user("Pat", username="pat-1")
    assert "pat-1" in client.get(link_from("reset_link", "PAT")).text
    make_user("Pat", username="pat-2")
    with pytest.raises(CommandError, match="Give a username"):
        link_from("reset_link", "Pat")
    with pytest.raises(CommandError, match="No account"):
        link_from("reset_link", "Sam")


def test_with_no_owner_reset_link_makes_one(client, db):
    client.post(link_from("reset_link"), {"name": "Gwen"})
    assert User.objects.get().is_owner


@pytest.mark.parametrize("taken_by", [None, "Patricia"])
def test_reset_link_follows_a_seat_that_has_moved_to_a_new_phone(client, campaign, taken_by):
    seat = make_player(campaign, name="Pat")
    User.objects.update(username="pat")
    new_phone = client_for(make_user(taken_by)) if taken_by else Client()
    new_phone.post(make_link(Grant.SEAT, campaign=campaign, seat=seat))
    client.post(link_from("reset_link", "pat"))
    assert client.get("/c/isarn/more/").status_code == 200


def test_reset_link_asks_when_one_persons_username_is_anothers_name(campaign, capsys):
    first = make_player(create_campaign("Last year", "catacombs"), name="Pat")
    User.objects.filter(pk=first.user_id).update(username="pat")
    later = make_player(campaign, name="Pat")
    with pytest.raises(CommandError, match=f"pat, who plays in Last year\n  {later.user.username}, who plays in Isarn"):
        call_command("reset_link", "pat")
    call_command("reset_link", "pat", "--username")
    assert "signs in pat, who plays in Last year." in capsys.readouterr().err
