from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from tests.accounts.seats import client_for, make_user

PASSWORD = "under the kantele"


@pytest.fixture
def gwen(db):
    return make_user(username="gwen", password=PASSWORD)


def sign_in(username="gwen", password=PASSWORD, address="10.0.0.1", **more):
    return Client(REMOTE_ADDR=address).post("/sign-in/", {"username": username, "password": password, **more})


def test_a_player_sets_a_password_later_and_signs_in_elsewhere_in_any_case(db):
    client = client_for(make_user(username="pat"))
    client.post("/account/", {"form": "password", "password": PASSWORD})
    assert client.get("/account/").status_code == 200
    assert sign_in("Pat").url == "/"


@pytest.mark.parametrize(("password", "cause"), [("zq1", "too short"), ("password1", "too common")])
def test_a_weak_password_is_refused(db, password, cause):
    assert cause in client_for(make_user()).post("/account/", {"form": "password", "password": password}).text


def test_changing_a_password_takes_the_current_one_and_signs_other_devices_out(gwen):
    here, elsewhere = client_for(gwen), client_for(gwen)
    change = {"form": "password", "password": "a new lantern"}
    assert "not your current password" in here.post("/account/", change | {"current_password": "guess"}).text
    here.post("/account/", change | {"current_password": PASSWORD})
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert "lantern" not in str(list(AccessAttempt.objects.values()))


def test_a_username_can_be_changed_but_not_to_someone_elses(gwen):
    pat = make_user("Pat")
    profile = {"form": "profile", "name": "Patsy"}
    assert "Someone else has" in client_for(pat).post("/account/", profile | {"username": "GWEN"}).text
    client_for(pat).post("/account/", profile | {"username": "Patsy"})
    pat.refresh_from_db()
    assert (pat.name, pat.username) == ("Patsy", "patsy")


def test_signing_in_returns_to_the_page_asked_for_but_never_to_another_site(gwen):
    assert sign_in(next="/account/").url == "/account/"
    assert sign_in(next="https://elsewhere.test/").url == "/"


def test_ten_wrong_guesses_at_one_account_lock_it_for_a_quarter_of_an_hour(gwen):
    assert "do not match" in sign_in(password="guess").text
    for attempt in range(9):
        sign_in("GWEN" if attempt % 2 else "Gwen", "guess", f"10.0.1.{attempt}")
    assert sign_in(address="10.0.2.1").status_code == 429
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in().status_code == 302


def test_ten_wrong_guesses_from_one_address_lock_only_that_address(gwen):
    for attempt in range(10):
        sign_in(f"someone-{attempt}", "guess")
    assert (sign_in().status_code, sign_in(address="10.0.0.2").status_code) == (429, 302)


def test_signing_out_takes_a_button(gwen):
    client = client_for(gwen)
    assert client.get("/sign-out/").status_code == 405
    client.post("/sign-out/")
    assert client.get("/").status_code == 302
