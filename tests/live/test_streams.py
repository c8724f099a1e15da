import threading
from contextlib import ExitStack

import pytest
from django.conf import settings
from django.db import OperationalError, connection

from campaign.campaigns import delete_campaign
from campaign.ledger import record, record_together
from campaign.rules.actor import COMMAND_LINE
from tests.accounts.seats import client_for
from tests.support.processes import wait_until
from tests.support.streams import Stream, session_of
from tracker.accounts.models import Member, Role
from tracker.hosting.environment import THREADS
from tracker.live import streams


def note(campaign, **fields):
    return record(campaign, COMMAND_LINE, {"action": "note", "text": "Drip.", **fields})


def version_on(member, path="/c/undercroft/"):
    return client_for(member).get(path).text.partition('name="live" content="')[2].partition('"')[0]


def test_a_stream_and_a_page_call_a_version_by_the_same_name(live_url, campaign, pat):
    with Stream(live_url, session_of(pat)) as stream:
        assert stream.version == version_on(pat)
        note(campaign)
        assert stream.next_change() == version_on(pat)


def test_the_reply_is_not_buffered_and_keeps_its_ticket_to_itself(live_url, pat):
    with Stream(live_url, session_of(pat)) as stream:
        assert stream.reply.headers["Content-Type"] == "text/event-stream"
        assert stream.reply.headers["X-Accel-Buffering"] == "no"
        assert "Wellworn-Ticket" not in stream.reply.headers


@pytest.mark.parametrize("listener", ["player", "display", "view as"])
def test_secrets_wake_the_gm_alone_and_leave_no_gap(live_url, campaign, gm, pat, listener):
    session, path = session_of(pat), "/c/undercroft/live/"
    if listener == "display":
        session, path = session_of(gm), "/c/undercroft/display/live/"
    elif listener == "view as":
        client = client_for(gm)
        client.post(f"/c/undercroft/members/{pat.pk}/view-as/")
        session = client.cookies[settings.SESSION_COOKIE_NAME].value
    with Stream(live_url, session_of(gm)) as gms, Stream(live_url, session, path) as theirs:
        assert theirs.version.startswith("t2.")
        secret = note(campaign, gm_only=True)
        assert gms.next_change()
        record(campaign, COMMAND_LINE, {"action": "retract", "entry": secret.id})
        assert gms.next_change()
        note(campaign)
        assert theirs.next_event().startswith("t3.")


def test_entries_made_together_are_one_event(live_url, campaign, gm):
    with Stream(live_url, session_of(gm)) as stream:
        record_together(campaign, COMMAND_LINE, [{"action": "note", "text": "Drip."}] * 20)
        assert stream.next_change().startswith("g22.")


def test_a_quiet_stream_says_its_version_again(live_url, pat, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_SECONDS", 0.01)
    with Stream(live_url, session_of(pat)) as stream:
        assert [stream.next_event(), stream.next_event()] == [stream.version] * 2


def test_a_removed_members_stream_ends_and_the_others_go_on(live_url, campaign, gm, pat):
    with Stream(live_url, session_of(gm)) as stays, Stream(live_url, session_of(pat)) as ends:
        pat.delete()
        assert ends.next_change() is None
        note(campaign)
        assert stays.next_change()


def test_a_gm_who_has_been_made_a_player_hears_of_no_more_secrets(live_url, campaign, gm):
    with Stream(live_url, session_of(gm)) as stream:
        Member.objects.filter(pk=gm.pk).update(role=Role.PLAYER)
        note(campaign, gm_only=True)
        assert stream.next_change() is None


def test_deleting_a_campaign_ends_its_streams(live_url, campaign, gm):
    with Stream(live_url, session_of(gm)) as stream:
        delete_campaign(campaign)
        assert stream.next_change() is None


def test_streams_outlast_a_database_that_does_not_answer(live_url, campaign, pat, monkeypatch, caplog):
    failures = []

    def fail(listeners):
        failures.append(listeners)
        raise OperationalError("the database is away")

    with Stream(live_url, session_of(pat)) as stream:
        with monkeypatch.context() as patch:
            patch.setattr(streams, "_behind", fail)
            wait_until(lambda: len(failures) > 2)
            note(campaign)
        assert stream.next_change()
    assert caplog.text.count("Live updates are held up") == 1


def test_idle_clients_hold_no_thread_or_connection_and_are_forgotten_when_they_go(live_url, campaign, pat):
    session, threads = session_of(pat), threading.active_count()
    with ExitStack() as clients:
        listening = [clients.enter_context(Stream(live_url, session)) for _ in range(200)]
        assert threading.active_count() <= threads + THREADS + 1
        if connection.vendor == "postgresql":
            assert connection.pool.get_stats()["pool_size"] <= THREADS + 4
        note(campaign)
        assert {stream.next_change() for stream in listening} == {version_on(pat)}
    wait_until(lambda: not streams.poller.listeners, "the streams to be forgotten")


def test_a_page_that_fetches_itself_leaves_a_message_for_the_next_page(campaign, gm, pat):
    client = client_for(gm)
    client.post(f"/c/undercroft/members/{pat.pk}/remove/")
    toasts = [
        client.get("/c/undercroft/", headers=headers).text.partition('id="toasts"')[2].partition("<template")[0]
        for headers in ({"Wellworn-Refresh": "true"}, {})
    ]
    assert [pat.name in each for each in toasts] == [False, True]
