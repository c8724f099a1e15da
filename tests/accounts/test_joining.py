from datetime import timedelta

import pytest
from django.conf import settings
from django.test import Client
from django.utils import timezone

from campaign.campaigns import create_campaign
from campaign.rules.refusals import Invalid
from tests.accounts.seats import client_for, make_player, make_user
from tracker.accounts import seats
from tracker.accounts.links import accept, gm_link, make_link, owner_link
from tracker.accounts.models import Grant, Link, User


@pytest.fixture
def open_link(campaign, gm):
    return make_link(Grant.PLAYER, campaign=campaign)


def test_the_first_link_makes_the_owner_and_spends_every_other_like_it(client, db):
    earlier, link = owner_link(), owner_link()
    assert client.post(link, {"name": "Gwen"}).url == "/"
    assert User.objects.get(is_owner=True, may_host=True).name == "Gwen"
    assert "Light the lamp, Gwen" in client.get("/").text
    assert owner_link() is None
    assert Client().post(earlier, {"name": "Mal"}).status_code == 404


def test_the_owner_gets_the_campaigns_made_before_them_even_those_with_guests(client, campaign):
    make_player(campaign)
    client.post(owner_link(), {"name": "Gwen"})
    assert campaign.members.get(user__is_owner=True).is_gm


def test_opening_a_link_changes_nothing(client, campaign, django_assert_num_queries):
    link = gm_link(campaign)
    with django_assert_num_queries(1):
        assert "Isarn" in client.get(link).text
    assert client.post(link, {"name": "Cole"}).url == "/c/isarn/"
    assert campaign.members.get(name="Cole").is_gm


def test_a_links_token_is_not_stored(open_link):
    assert open_link.split("/")[2] not in str(list(Link.objects.values()))


def test_a_player_joins_with_only_a_name_and_stays_signed_in(client, campaign, cast):
    link = make_link(Grant.CHARACTER, campaign=campaign, character=cast["Amiel"])
    assert "playing <strong>Amiel</strong>" in client.get(link).text
    response = client.post(link, {"name": "  Pat  "})
    seat = campaign.members.get(name="Pat")
    assert response.url == "/c/isarn/"
    assert (seat.is_gm, seat.characters, seat.user.has_usable_password()) == (False, [cast["Amiel"]], False)
    assert response.cookies[settings.SESSION_COOKIE_NAME]["max-age"] > 365 * 24 * 3600


@pytest.mark.parametrize("grant", [Grant.GM, Grant.CHARACTER])
def test_a_link_for_a_gm_or_one_character_works_once(campaign, grant):
    link = make_link(grant, campaign=campaign)
    assert [Client().post(link, {"name": name}).status_code for name in ("Pat", "Sam")] == [302, 404]


def test_of_two_who_press_a_one_time_link_together_one_gets_in(campaign):
    gm_link(campaign)
    first, second = Link.objects.get(), Link.objects.get()
    accept(first, None, "Pat")
    with pytest.raises(Invalid, match="just been used"):
        accept(second, None, "Sam")
    assert User.objects.get().name == "Pat"


def test_a_link_for_players_seats_many_and_asks_each_for_a_character(campaign, open_link):
    assert {Client().post(open_link, {"name": name}).url for name in ("Pat", "Sam")} == {"/c/isarn/your-character/"}
    assert campaign.members.filter(role="player").count() == 2


def test_an_expired_link_says_so(client, open_link):
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    response = client.post(open_link, {"name": "Pat"})
    assert response.status_code == 404
    assert "no longer works" in response.text


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (" ", "Type a name"),
        ("\u200b", "Type a name"),
        ("x" * 61, "at most 60"),
        ("Pat\x1b[2J", "control characters"),
        ("Pat\x00", "control characters"),
        ("GWÉN", "already a GWÉN"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause_and_does_not_spend_the_link(client, campaign, gm, name, cause):
    response = client.post(gm_link(campaign), {"name": name})
    assert response.status_code == 422
    assert cause in response.text
    assert (User.objects.count(), Link.objects.count()) == (1, 1)


@pytest.mark.parametrize("name", ["Pat", "小明", "🐀", "ß" * 60], ids=["latin", "han", "emoji", "longer when folded"])
def test_namesakes_at_different_tables_get_accounts_of_their_own(db, name):
    for table in ("One", "Two"):
        Client().post(gm_link(create_campaign(table, "catacombs")), {"name": name})
    assert User.objects.filter(name=name).count() == 2


def test_someone_who_is_signed_in_joins_with_the_account_that_they_have(campaign, open_link):
    user = make_user("Sam")
    client_for(user).post(open_link)
    assert campaign.members.get(user=user).name == "Sam"


def test_someone_who_is_signed_in_under_a_name_that_the_table_has_is_asked_for_another(campaign, open_link):
    user = make_user("Gwen")
    client = client_for(user)
    assert "already a Gwen" in client.get(open_link).text
    assert client.post(open_link, {"name": "gwen"}).status_code == 422
    client.post(open_link, {"name": "Gwen B"})
    user.refresh_from_db()
    assert (campaign.members.get(user=user).name, user.name) == ("Gwen B", "Gwen")


def test_a_gm_who_tries_a_players_link_neither_spends_it_nor_loses_their_role(campaign, gm, cast):
    response = client_for(gm).post(make_link(Grant.CHARACTER, campaign=campaign, character=cast["Amiel"]))
    gm.refresh_from_db()
    assert "already have a seat" in response.text
    assert (gm.is_gm, gm.characters, Link.objects.count()) == (True, [], 1)


def test_a_full_table_turns_newcomers_away(client, open_link, monkeypatch):
    monkeypatch.setattr(seats, "MAX_MEMBERS", 1)
    assert "table is full" in client.post(open_link, {"name": "Pat"}).text
    assert User.objects.count() == 1


def test_the_owner_invites_a_gm_who_can_then_start_campaigns(client, db):
    link = client_for(make_user(is_owner=True)).post("/gms/", follow=True).context["shared"].address
    client.post(link, {"name": "Hal"})
    assert client.get("/new/").status_code == 200
    assert client.post("/gms/").status_code == 403


def test_the_owner_revokes_an_invitation_and_stops_a_gm_starting_campaigns(client, db):
    owner, host = client_for(make_user(is_owner=True)), make_user(may_host=True)
    link = make_link(Grant.HOST)
    owner.post(f"/gms/links/{Link.objects.get().pk}/revoke/")
    owner.post(f"/gms/{host.pk}/dismiss/")
    assert client.get(link).status_code == 404
    assert client_for(host).get("/new/").status_code == 403


@pytest.mark.parametrize(("share", "path", "count"), [("no", "/c/isarn/your-character/", 0), ("yes", "/c/isarn/", 1)])
def test_a_link_whose_character_has_been_picked_meanwhile_says_so_and_asks(client, campaign, cast, share, path, count):
    link = make_link(Grant.CHARACTER, campaign=campaign, character=cast["Amiel"])
    assert "already played" not in client.get(link).text
    make_player(campaign, "Amiel", name="Sam")
    asked = client.post(link, {"name": "Pat"})
    assert asked.status_code == 422
    assert "is already played by Sam" in asked.text
    assert client.post(link, {"name": "Pat", "share": share}).url == path
    assert campaign.members.get(name="Pat").characters == [cast["Amiel"]] * count
