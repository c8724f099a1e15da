"""Pages that come down the stream."""

import random
import threading
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session

from campaign.campaigns import create_campaign
from campaign.ledger import record, record_together
from campaign.rules.actor import COMMAND_LINE
from campaign.rules.games import get_game
from campaign.rules.refusals import Refusal
from tests.accounts.seats import client_for, make_gm, make_player
from tests.live.screens import Device, live_parts, pushed
from tests.live.test_streams import note
from tests.support.random_play import opening, random_action, random_correction
from tests.support.streams import Stream, patched, session_of
from tracker.accounts.models import Member, Role
from tracker.live import drawing, pusher
from tracker.live.streams import Copy

TABLE = "/c/undercroft/"


def following(page=TABLE, stream=f"{TABLE}live/"):
    return f"{stream}?{urlencode({'page': page})}"


def test_a_stream_sends_its_page_once_and_then_only_what_changes(live_url, campaign, pat):
    with Stream(live_url, session_of(pat), following()) as stream:
        for text in ("Drip.", "The lamp gutters.", "One\n\n    two\u2028three\r\ndata: four"):
            note(campaign, text=text)
            assert stream.next_change() in stream.page
            assert live_parts(stream.page) == Device(pat).fetched(TABLE)
        assert "Drip." in stream.page
        assert "Drip." not in stream.last_push
        assert len(stream.last_push) < len(stream.page) / 3


def test_forms_are_pushed_without_tokens_and_fetched_with_them(campaign, gm):
    note(campaign, gm_only=True)
    device = Device(gm)
    for name in ("entry_id", "csrfmiddlewaretoken"):
        assert f'name="{name}" value=""' in pushed([device.screen(TABLE)])[0]
        assert f'name="{name}" value=""' not in device.client.get(TABLE).text


@pytest.mark.parametrize("listener", ["player", "display", "view as"])
def test_a_secret_pushes_nothing_to_the_table(live_url, campaign, gm, pat, listener):
    session, path = session_of(pat), following()
    if listener == "display":
        session, path = session_of(gm), following(f"{TABLE}display/", f"{TABLE}display/live/")
    elif listener == "view as":
        client = client_for(gm)
        client.post(f"{TABLE}members/{pat.pk}/view-as/")
        session = client.cookies[settings.SESSION_COOKIE_NAME].value
    with Stream(live_url, session_of(gm), following()) as gms, Stream(live_url, session, path) as theirs:
        note(campaign, text="The ferryman lies.", gm_only=True)
        assert gms.next_change()
        assert "ferryman" in gms.page
        note(campaign)
        assert theirs.next_event().startswith("t3.")
        assert "Drip." in theirs.page
        assert "ferryman" not in theirs.page


@pytest.mark.parametrize("change", ["signed out", "new password", "demoted", "removed", "viewing as"])
def test_nothing_is_pushed_to_someone_whose_right_to_it_has_gone(live_url, campaign, gm, pat, change):
    client = client_for(gm)
    with Stream(live_url, client.session.session_key, following()) as stream:
        if change == "signed out":
            Session.objects.all().delete()
        elif change == "new password":
            gm.user.set_password("another one")
            gm.user.save()
        elif change == "demoted":
            Member.objects.filter(pk=gm.pk).update(role=Role.PLAYER)
        elif change == "removed":
            gm.delete()
        else:
            client.post(f"{TABLE}members/{pat.pk}/view-as/")
        note(campaign, gm_only=True)
        stream.next_change()
        assert stream.last_push is None


@pytest.mark.parametrize(
    "path", ["/c/elsewhere/", "/account/", "//example.org/", *(TABLE + each for each in ("members/", "live/", "é/\0"))]
)
def test_a_page_that_is_not_a_live_one_of_theirs_leaves_a_stream_of_versions(live_url, campaign, pat, path):
    Member.objects.create(campaign=create_campaign("Elsewhere", "catacombs"), user=pat.user, name="Pat")
    with Stream(live_url, session_of(pat), following(path)) as stream:
        note(campaign)
        assert stream.next_change()
        assert stream.last_push is None


def test_a_page_that_is_slow_twice_running_is_left_to_the_browser(live_url, campaign, pat, monkeypatch):
    monkeypatch.setattr(drawing, "SECONDS_FOR_A_PAGE", 0)
    with Stream(live_url, session_of(pat), following()) as stream:
        for text in ("First.", "Second.", "Third."):
            note(campaign, text=text)
            assert stream.next_change()
        assert ("Second." in stream.page, "Third." in stream.page) == (True, False)


def test_a_table_that_is_held_up_keeps_no_other_waiting_and_then_catches_up(live_url, campaign, pat, monkeypatch):
    elsewhere, begun, freed = create_campaign("Elsewhere", "catacombs"), threading.Event(), threading.Event()

    def draw_table(table):
        if any(screen.member == pat.pk for screen, _ in table):
            begun.set()
            freed.wait(30)
        return drawing.draw_table(table)

    monkeypatch.setattr(pusher, "draw_table", draw_table)
    theirs = session_of(make_gm(elsewhere)), following("/c/elsewhere/", "/c/elsewhere/live/")
    with Stream(live_url, session_of(pat), following()) as held, Stream(live_url, *theirs) as other:
        note(campaign)
        assert begun.wait(30)
        note(campaign, text="The lamp gutters.")
        note(elsewhere)
        assert other.next_change()
        freed.set()
        while not held.next_change().startswith("t4."):
            pass
        assert "gutters" in held.page


@pytest.mark.once
@pytest.mark.parametrize("game", ["catacombs", "sewers"])
@pytest.mark.long
def test_whatever_is_played_each_screen_is_pushed_what_it_would_fetch(db, game):
    campaign, dice = create_campaign("Undercroft", game), random.Random(5)
    entries = [each.id for each in record_together(campaign, COMMAND_LINE, opening(get_game(game)))]
    gm, ada, bo = map(Device, [make_gm(campaign), make_player(campaign, "Ada"), make_player(campaign, "Bo")])
    pages = [(gm, TABLE), (ada, TABLE), (bo, TABLE), (gm, f"{TABLE}display/")]
    screens = [device.screen(address) for device, address in pages]
    while campaign.head < 35:
        action = (
            random_correction(get_game(game), dice, entries[-5:])
            if dice.random() < 0.3
            else random_action(get_game(game), dice)
        )
        with suppress(Refusal):
            entries.append(record(campaign, COMMAND_LINE, action).id)
            assert list(map(live_parts, pushed(screens))) == [device.fetched(address) for device, address in pages]


def test_a_copy_can_be_brought_from_any_lines_to_any_others():
    copy, dice, lines = Copy(), random.Random(1), []
    for _ in range(500):
        wanted = dice.choices(["", "a", "b", "c", "d", "e"], k=dice.randint(0, 12))
        assert (lines := patched(lines, copy.bring_to(wanted))) == wanted
