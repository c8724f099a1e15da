import pytest
from django.test import Client, RequestFactory

from tests.accounts.seats import client_for, make_player
from tracker.web import errors


def test_an_unknown_address_gets_the_products_own_404(client, db):
    response = client.get("/nowhere/")
    assert response.status_code == 404
    assert "A dead end" in response.text


def test_a_member_who_is_turned_away_keeps_the_campaigns_navigation(campaign):
    response = client_for(make_player(campaign)).get("/c/isarn/members/")
    assert response.status_code == 403
    assert "behind the GM’s screen" in response.text
    assert 'href="/c/isarn/more/"' in response.text


def test_the_500_page_needs_no_database_or_session():
    response = errors.server_error(RequestFactory().get("/"))
    assert response.status_code == 500
    assert "already recorded is safe" in response.text


def test_a_wrong_host_is_told_which_setting_to_change(client, settings, db):
    settings.ALLOWED_HOSTS = ["club.test"]
    response = client.get("/sign-in/", headers={"host": "elsewhere.test"})
    assert response.status_code == 400
    assert "WELLWORN_URL" in response.text


@pytest.mark.parametrize(("headers", "cause"), [({"origin": "http://elsewhere.test"}, "WELLWORN_URL"), ({}, "reload")])
def test_a_form_that_fails_the_csrf_check_is_told_why(db, headers, cause):
    response = Client(enforce_csrf_checks=True).post("/sign-in/", headers=headers)
    assert response.status_code == 403
    assert cause in response.text


def test_an_oversized_form_is_refused_in_plain_words(client, settings, db):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    response = client.post("/sign-in/", {"username": "x" * 200})
    assert response.status_code == 400
    assert "more than one form can hold" in response.text


def test_opening_a_buttons_address_as_a_page_is_explained(client, db):
    reply = client.get("/sign-out/")
    assert (reply.status_code, reply["Allow"]) == (405, "POST")
    assert "Nothing was changed" in reply.text
