import pytest
from django.test import Client

from campaign.campaigns import create_campaign
from campaign.ledger import record
from tests.accounts.seats import character_ids, client_for, make_gm, make_player
from tests.play.visitor import Visitor
from tracker.accounts.models import Link, Member
from tracker.accounts.seats import seat_gm
from tracker.hosting import addresses

PAGE = "/c/isarn/members/"


@pytest.fixture
def pat(campaign, cast):
    return make_player(campaign, "Amiel")


def invite(gm, guest="player", **headers):
    return client_for(gm).post(PAGE, {"guest": guest}, headers=headers, follow=True)


def fresh_link(gm, seat):
    return client_for(gm).post(f"{PAGE}{seat.pk}/link/", follow=True).context["shared"].address


def test_a_gm_invites_one_characters_player(campaign, gm, cast):
    response = invite(gm, f"character:{cast['Brune']}")
    assert "A link for Brune’s player" in response.text
    Client().post(response.context["shared"].address, {"name": "Sam"})
    assert campaign.members.get(name="Sam").characters == [cast["Brune"]]


@pytest.mark.parametrize("guest", ["owner", "host", "account", "character:nobody", ""])
def test_a_gm_can_invite_people_only_to_this_table(gm, guest):
    assert invite(gm, guest).status_code == 422
    assert not Link.objects.exists()


def test_a_hidden_character_is_never_offered_to_a_player(gm, pat):
    assert "Vesper" not in client_for(gm).get(PAGE).text + client_for(gm).get(f"{PAGE}{pat.pk}/").text


def test_on_loopback_there_is_no_qr_code_but_the_command_that_would_help(gm):
    response = invite(gm, host="127.0.0.1:8000")
    assert response.context["shared"].qr_code is None
    assert "serve --host 0.0.0.0" in response.text


def test_the_qr_code_carries_the_networks_address_though_the_gm_browses_on_loopback(gm, monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.168.1.20", "192.168.56.1"])
    addresses.remember_listener("0.0.0.0", 8000)
    response = invite(gm, host="127.0.0.1:8000")
    assert response.context["shared"].address.startswith("http://192.168.1.20:8000/join/")
    assert 'as a QR code"><svg' in response.text
    assert 'value="http://192.168.56.1:8000/join/' in response.text


def test_a_revoked_link_stops_working(client, gm):
    link = invite(gm).context["shared"].address
    client_for(gm).post(f"/c/isarn/links/{Link.objects.get().pk}/revoke/")
    assert client.get(link).status_code == 404


def test_a_gm_cannot_touch_another_campaigns_seats_or_links(gm, pat):
    invite(gm)
    rival = client_for(make_gm(create_campaign("Other", "catacombs")))
    for action in ("", "link/", "remove/", "view-as/"):
        assert rival.post(f"/c/other/members/{pat.pk}/{action}").status_code == 404
    rival.post(f"/c/other/links/{Link.objects.get().pk}/revoke/")
    assert Link.objects.exists()


def test_a_gm_changes_a_seats_name_role_and_characters(gm, pat, cast):
    client_for(gm).post(f"{PAGE}{pat.pk}/", {"name": "Patsy", "role": "gm", "characters": [cast["Brune"]]})
    pat.refresh_from_db()
    assert (pat.name, pat.is_gm, pat.characters) == ("Patsy", True, [cast["Brune"]])


def test_a_removed_member_can_no_longer_open_the_campaign(gm, pat):
    client_for(gm).post(f"{PAGE}{pat.pk}/remove/")
    assert client_for(pat).get("/c/isarn/more/").status_code == 404


@pytest.mark.parametrize("action", ["", "remove/"])
def test_a_campaign_always_keeps_a_gm(gm, action):
    response = client_for(gm).post(f"{PAGE}{gm.pk}/{action}", {"name": "Gwen", "role": "player"}, follow=True)
    assert "always keeps one" in response.text
    assert Member.objects.get(pk=gm.pk).is_gm


@pytest.mark.parametrize("action", ["", "remove/"])
def test_a_gms_links_end_when_they_stop_being_one(client, campaign, gm, action):
    cole = make_gm(campaign, "Cole")
    link = invite(cole, "gm").context["shared"].address
    client_for(gm).post(f"{PAGE}{cole.pk}/{action}", {"name": "Cole", "role": "player"})
    assert client.get(link).status_code == 404


def test_a_fresh_link_hands_over_the_seat_and_nothing_else(client, campaign, gm, pat):
    seat_gm(create_campaign("Other", "catacombs"), pat.user)
    link = fresh_link(gm, pat)
    assert client.post(link).url == "/c/isarn/"
    assert client.get("/c/isarn/more/").context["actor"] == pat.actor
    assert client.get("/c/other/more/").status_code == 404
    assert client_for(pat).get("/c/isarn/more/").status_code == 404
    assert client_for(pat).get("/c/other/more/").status_code == 200
    assert Client().get(link).status_code == 404


def test_a_link_to_a_players_seat_never_becomes_a_link_to_a_gms(client, gm, pat):
    link = fresh_link(gm, pat)
    client_for(gm).post(f"{PAGE}{pat.pk}/", {"name": "Pat", "role": "gm"})
    assert client.get(link).status_code == 404


def test_a_members_name_stays_text(campaign, gm):
    make_player(campaign, name="<b>Pat</b>")
    assert "&lt;b&gt;Pat" in (page := client_for(gm).get(PAGE).text)
    assert "<b>Pat" not in page


def test_a_seat_shows_the_character_that_its_own_was_merged_into_and_can_give_it_up(campaign, gm, pat, cast):
    record(campaign, gm.actor, {"action": "merge", "name": "Amiel", "into": "Brune"})
    browser, form = client_for(gm), {"name": "Pat", "role": "player"}
    assert "Plays Brune" in browser.get(PAGE).text
    for ticked, held in [([cast["Brune"]], [cast["Amiel"]]), ([], [])]:
        browser.post(f"{PAGE}{pat.pk}/", form | {"characters": ticked})
        pat.refresh_from_db()
        assert pat.characters == held


def test_a_removed_player_cannot_come_back_by_a_link_that_they_had(campaign, gm, pat, cast):
    had = [invite(gm, guest).context["shared"].address for guest in ("player", f"character:{cast['Amiel']}")]
    someone_elses = invite(gm, f"character:{cast['Brune']}").context["shared"].address
    client_for(gm).post(f"{PAGE}{pat.pk}/remove/")
    assert [client_for(pat).post(link).status_code for link in had] == [404, 404]
    assert client_for(pat).get(someone_elses).status_code == 200


@pytest.mark.parametrize("action", ["", "remove/"])
def test_a_character_who_has_had_a_player_is_given_out_only_by_a_gm(client, campaign, gm, pat, cast, action):
    client_for(gm).post(f"{PAGE}{pat.pk}/{action}", {"name": "Pat", "role": "player"})
    client.post(invite(gm, "player").context["shared"].address, {"name": "Not Pat"})
    choosing = "/c/isarn/your-character/"
    assert list(client.get(choosing).context["free"].values()) == ["Brune"]
    for attempt in ({"character": cast["Amiel"]}, {"name": "Amiel"}):
        assert client.post(choosing, attempt).status_code == 422
    client.post(invite(gm, f"character:{cast['Amiel']}").context["shared"].address)
    assert campaign.members.get(name="Not Pat").characters == [cast["Amiel"]]


def test_a_tv_shows_the_display_until_it_is_removed(client, campaign, gm):
    link, for_players = (invite(gm, guest).context["shared"].address for guest in ("tv", "player"))
    assert "signed in as Gwen" in client_for(gm).post(link).text
    assert client.post(link, follow=True).request["PATH_INFO"] == "/c/isarn/display/"
    assert "Sees only the display" in client_for(gm).get(PAGE).text
    tv = campaign.members.get(role="tv")
    assert client_for(gm).post(f"{PAGE}{tv.pk}/", {"name": "TV", "role": "gm"}).status_code == 404
    client_for(gm).post(f"{PAGE}{tv.pk}/remove/")
    assert client.get("/c/isarn/display/").status_code == client.get(link).status_code == 404
    assert client.get(for_players).status_code == 200


def test_a_link_to_a_players_seat_ends_when_they_accept_a_gms_link(client, gm, pat):
    link = fresh_link(gm, pat)
    client_for(pat).post(invite(gm, "gm").context["shared"].address)
    assert Member.objects.get(pk=pat.pk).is_gm
    assert client.get(link).status_code == 404


@pytest.mark.parametrize(("name", "into"), [("Amiel", "Brune"), ("Brune", "Amiel")])
def test_removal_ends_a_link_for_their_character_under_a_name_that_was_merged(campaign, gm, pat, cast, name, into):
    link = invite(gm, f"character:{cast['Brune']}").context["shared"].address
    record(campaign, gm.actor, {"action": "merge", "name": name, "into": into})
    client_for(gm).post(f"{PAGE}{pat.pk}/remove/")
    assert client_for(pat).post(link).status_code == 404


def test_a_successor_takes_the_place_of_a_character_that_the_seat_held_under_a_merged_name(campaign, gm, pat, cast):
    record(campaign, gm.actor, {"action": "merge", "name": "Amiel", "into": "Brune"})
    Visitor(gm).open(f"characters/{cast['Brune']}/successor/").press("Take over", name="Cosme")
    pat.refresh_from_db()
    assert pat.characters == character_ids(campaign, "Cosme")


def test_a_new_phone_is_not_told_again_of_the_sessions_that_the_old_one_saw(client, campaign, gm, pat):
    pat.has_seen(3)
    client.post(fresh_link(gm, pat))
    assert campaign.members.get(name="Pat").seen_session == 3


@pytest.mark.parametrize("how", ["id", "old name", "dead", "npc"])
def test_making_a_character_never_gives_a_newcomer_someone_who_is_already_here(campaign, gm, pat, cast, how):
    change = {
        "old name": {"action": "rename", "name": "Amiel", "to": "Amy"},
        "dead": {"action": "retire", "who": "Amiel", "how": "died"},
        "npc": {"action": "character", "name": "Amiel", "npc": True},
    }
    if how in change:
        record(campaign, gm.actor, change[how])
    sam = make_player(campaign, name="Sam")
    client_for(sam).post("/c/isarn/your-character/", {"name": cast["Amiel"] if how == "id" else "Amiel"})
    sam.refresh_from_db()
    assert cast["Amiel"] not in sam.characters
