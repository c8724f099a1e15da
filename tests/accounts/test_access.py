import time

import pytest

from campaign.campaigns import create_campaign
from campaign.ledger import record
from tests.accounts.seats import client_for, make_gm, make_player, make_user
from tests.secrecy.asking import RANDOM
from tracker.accounts.sessions import RENEW_AFTER_SECONDS


@pytest.mark.parametrize("path", ["/c/isarn/more/", "/c/no-such-campaign/more/", "/"])
def test_a_stranger_is_sent_to_sign_in_whether_or_not_the_campaign_exists(client, campaign, path):
    assert client.get(path).url == f"/sign-in/?next={path}"


def test_htmx_sends_a_strangers_whole_page_to_sign_in(client, campaign):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/c/isarn/"}
    response = client.get("/c/isarn/more/", headers=headers)
    assert response.status_code == 401
    assert response["HX-Redirect"] == "/sign-in/?next=/c/isarn/"


def test_to_an_outsider_a_campaign_looks_like_one_that_does_not_exist(gm):
    outsider = client_for(make_gm(create_campaign("Other", "catacombs")))
    real, unreal = outsider.get("/c/isarn/more/"), outsider.get("/c/unreal/more/")
    assert real.status_code == 404
    assert real.content == unreal.content


def test_the_sites_owner_cannot_open_another_gms_campaign(gm):
    assert client_for(make_user(is_owner=True)).get("/c/isarn/more/").status_code == 404


def test_a_campaign_that_nobody_sits_at_is_the_owners(campaign):
    assert client_for(make_user(is_owner=True)).get("/c/isarn/settings/").status_code == 200


def test_a_members_page_costs_three_queries_and_is_never_cached(
    gm, django_assert_num_queries, django_capture_on_commit_callbacks
):
    client = client_for(gm)
    record(gm.campaign, gm.actor, {"action": "note", "text": "Under way"})
    with django_capture_on_commit_callbacks(execute=True):
        client.get("/c/isarn/rules/")  # Which loads the campaign's state, as the first page after a start does.
    with django_assert_num_queries(3):
        response = client.get("/c/isarn/rules/")
    assert response["Cache-Control"] == "private, no-store"
    assert "HX-Request" in response["Vary"]


@pytest.mark.parametrize(("age", "renewed"), [(60, False), (RENEW_AFTER_SECONDS + 60, True)])
def test_a_session_in_use_is_renewed_about_once_a_month(gm, settings, age, renewed):
    client = client_for(gm)
    session = client.session
    session["renewed"] = int(time.time()) - age
    session.save()
    assert (settings.SESSION_COOKIE_NAME in client.get("/").cookies) == renewed


@pytest.fixture
def pat(campaign):
    return make_player(campaign)


@pytest.fixture
def onlooker(gm, pat):
    client = client_for(gm)
    client.post(f"/c/isarn/members/{pat.pk}/view-as/")
    return client


def test_viewing_as_a_player_shows_their_page_under_a_banner(onlooker, pat):
    seen, theirs = onlooker.get("/c/isarn/more/"), client_for(pat).get("/c/isarn/more/")
    assert seen.context["actor"] == pat.actor
    assert RANDOM.sub("", seen.text.partition("<main")[2]) == RANDOM.sub("", theirs.text.partition("<main")[2])
    assert "You see what <strong>Pat</strong> sees" in seen.text
    assert onlooker.get("/c/isarn/members/").status_code == 403


def test_viewing_as_a_player_is_read_only(onlooker, pat, cast):
    response = onlooker.post("/c/isarn/your-character/", {"character": cast["Amiel"]})
    pat.refresh_from_db()
    assert (response.status_code, pat.characters) == (403, [])
    assert "read-only" in response.text


def test_the_gm_goes_back_to_their_own_view(onlooker):
    onlooker.post("/c/isarn/own-view/")
    assert onlooker.get("/c/isarn/members/").status_code == 200


def test_viewing_as_a_player_ends_when_they_leave(onlooker, pat):
    pat.delete()
    assert onlooker.get("/c/isarn/members/").status_code == 200


def test_a_gm_who_was_demoted_meanwhile_no_longer_sees_through_a_players_eyes(onlooker, gm):
    gm.role = "player"
    gm.save()
    assert onlooker.get("/c/isarn/more/").context["member"] == gm
