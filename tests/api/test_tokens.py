import re

import pytest
from django.test import Client

from campaign.campaigns import create_campaign
from campaign.models import Campaign
from tests.accounts.seats import client_for
from tracker.accounts.links import make_link
from tracker.accounts.models import Grant, User
from tracker.api.models import Token
from tracker.api.tokens import MOST_TOKENS_EACH, make_token

PAGE = "/c/beneath-isarn/connections/"


def status_with(token):
    return Client().get("/api/campaigns", headers={"Authorization": f"Bearer {token}"}).status_code


def test_a_token_is_shown_once_and_stored_only_as_a_hash(player):
    pages = client_for(player.member)
    (secret,) = re.findall(r"wellworn_[\w-]{43}", pages.post(PAGE + "tokens/", {"name": "<Bot>"}, follow=True).text)
    assert status_with(secret) == 200
    page = pages.get(PAGE).text
    assert "&lt;Bot&gt;" in page
    assert "last used" in page
    assert secret not in page + str(list(Token.objects.values()))
    assert status_with(Token.objects.get(name="<Bot>").digest) == 401


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wellworn_guess", "Bearer \xe9", "Basic Z3dlbjo="])
def test_nothing_but_a_token_opens_the_api_not_even_being_signed_in(gm, header):
    reply = client_for(gm.member).get(gm.root + "/state", headers={"Authorization": header})
    assert (reply.status_code, reply["WWW-Authenticate"], reply.json()["ok"]) == (401, "Bearer", False)


def test_a_member_revokes_their_own_tokens_and_a_gm_anyones(gm, player):
    def revoke(by, caller):
        client_for(by.member).post(f"{PAGE}tokens/{caller.member.tokens.get().pk}/revoke/")
        return status_with(caller.token)

    assert [revoke(player, gm), revoke(gm, player), revoke(gm, gm)] == [200, 401, 401]


def test_a_token_follows_its_members_rights_and_ends_with_their_seat(gm):
    gm.member.role = "player"
    gm.member.save()
    assert gm.get("state", entry="villain").status_code == 422
    Campaign.objects.update(players_may_record=False)
    assert gm.post({"action": "note", "text": "Hello"}).status_code == 403
    gm.member.delete()
    assert status_with(gm.token) == 401


def test_recovering_an_account_ends_the_tokens_and_links_that_a_lost_device_could_have_made(gm, player):
    account, phone = gm.member.user, Client()
    User.objects.filter(pk=account.pk).update(is_owner=True)
    elsewhere = create_campaign("Drains", "sewers").members.create(user=account, name="Gwen", role="gm")
    tokens = [gm.token, make_token(elsewhere, "Bot"), player.token]
    links = [make_link(Grant.GM, campaign=gm.member.campaign, made_by=gm.member), make_link(Grant.HOST)]
    seats = set(account.seats.values_list("campaign", "actor_id", "name", "role"))
    phone.post(make_link(Grant.ACCOUNT, account=account))
    assert list(map(status_with, tokens)) == [401, 401, 200]
    assert [Client().get(link).status_code for link in links] == [404, 404]
    assert set(account.seats.values_list("campaign", "actor_id", "name", "role")) == seats
    assert phone.get(PAGE).status_code == 200


def test_a_member_may_have_only_so_many(player):
    for _ in range(MOST_TOKENS_EACH - 1):
        make_token(player.member, "Spare")
    reply = client_for(player.member).post(PAGE + "tokens/", {"name": "One more"})
    assert reply.status_code == 422
    assert "Revoke one first" in reply.text
