"""A form that was open while someone else changed the same thing saves only what its own user changed."""

import pytest
from bs4 import BeautifulSoup

from tests.accounts.seats import client_for, make_gm, make_player
from tracker.accounts.seats import change_seat


def as_drawn(page):
    """What a browser would send from the form on this page that saves over something."""
    form = BeautifulSoup(page.text, "html.parser").select_one("main form:has([name=was])")
    sent = {}
    for field in form.select("input[name]"):
        if field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
            sent.setdefault(field["name"], []).append(field.get("value", "on"))
    return sent


@pytest.mark.parametrize("ticked", [[], ["Brune"]])
def test_a_character_picked_while_the_seat_was_being_edited_is_kept(campaign, gm, cast, ticked):
    pat, browser = make_player(campaign), client_for(gm)
    page = f"/c/isarn/members/{pat.pk}/"
    form = as_drawn(browser.get(page)) | {"characters": [cast[name] for name in ticked]}
    change_seat(pat, gained=[cast["Amiel"]])
    form = as_drawn(browser.post(page, form | {"name": ""}))
    browser.post(page, form | {"name": "Patsy"})
    pat.refresh_from_db()
    assert (pat.name, {*pat.characters}) == ("Patsy", {cast[name] for name in ("Amiel", *ticked)})


def test_unticking_a_character_leaves_a_role_that_another_gm_has_changed(campaign, gm, cast):
    pat = make_player(campaign, "Amiel")
    page = f"/c/isarn/members/{pat.pk}/"
    form = as_drawn(client_for(gm).get(page))
    client_for(make_gm(campaign, "Cole")).post(page, form | {"role": "gm"})
    client_for(gm).post(page, form | {"characters": []})
    pat.refresh_from_db()
    assert (pat.is_gm, pat.characters) == (True, [])


def test_two_gms_change_different_settings(campaign, gm):
    browser, page = client_for(gm), "/c/isarn/settings/"
    form = as_drawn(browser.get(page))
    browser.post(page, form | {"players_may_record": []})
    browser.post(page, form | {"name": "Beneath"})
    assert browser.post(page, form).status_code == 302
    campaign.refresh_from_db()
    assert (campaign.name, campaign.players_may_record) == ("Beneath", False)


def test_a_name_and_a_username_changed_on_two_devices_are_both_kept(gm):
    browser = client_for(gm)
    form = as_drawn(browser.get("/account/"))
    browser.post("/account/", form | {"username": "gwyn"})
    browser.post("/account/", form | {"name": "Gwyneth"})
    gm.user.refresh_from_db()
    assert (gm.user.name, gm.user.username) == ("Gwyneth", "gwyn")


@pytest.mark.parametrize(("was", "status"), [("[1]", 302), ('{"characters": 3}', 302), ("{", 422)])
def test_a_garbled_account_of_what_was_shown_takes_nothing_away(campaign, gm, cast, was, status):
    pat = make_player(campaign, "Amiel")
    form = {"name": "Pat", "role": "player", "characters": cast["Amiel"], "was": was}
    assert client_for(gm).post(f"/c/isarn/members/{pat.pk}/", form).status_code == status
    pat.refresh_from_db()
    assert pat.characters == [cast["Amiel"]]
