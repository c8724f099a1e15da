"""Entries that other processes make, with Redis and without."""

import signal
import threading

import httpx
import pytest
from redis import Redis

from campaign.ledger import record
from campaign.rules.actor import COMMAND_LINE
from tests.support.processes import wait_until
from tests.support.streams import Stream, session_of
from tracker.live import pubsub, streams

NOTE = {"action": "note", "text": "Drip."}


def join(site, server):
    """A GM's session cookie on a site of real processes, which names its own."""
    path = httpx.URL(site.run("invite", "Undercroft", "--gm").stdout.strip()).path
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        client.get(path)
        [(csrf_cookie, token)] = client.cookies.items()
        client.post(path, data={"name": "Gwen", "csrfmiddlewaretoken": token})
        name = csrf_cookie.replace("-csrf", "-session")
        return name, client.cookies[name]


@pytest.mark.once
def test_the_command_line_reaches_a_stream_and_ctrl_c_ends_it_cleanly(site, settings):
    site.run("new", "Undercroft", "--game", "catacombs")
    server = site.serve()
    settings.SESSION_COOKIE_NAME, session = join(site, server)
    with Stream(server.url, session) as stream:
        site.record("Undercroft", NOTE)
        assert stream.next_change().startswith("g1.")
        server.process.send_signal(signal.SIGINT)
        assert stream.next_change() is None
    assert server.wait() == 0
    # uvicorn reports an error whenever it has had to wait for a reply, and then cut it off.
    assert "ERROR" not in server.output


@pytest.fixture
def redis(redis_server, settings, monkeypatch):
    settings.REDIS_URL = redis_server.url
    monkeypatch.setattr(pubsub, "TIMEOUT_SECONDS", 0.2)
    # As if the writer were another process.
    monkeypatch.setattr(streams.poller, "hurry", lambda: None)
    with Redis.from_url(redis_server.url) as client:
        redis_server.is_heard = lambda: client.pubsub_numsub(pubsub.CHANNEL)[0][1]
        yield redis_server
    wait_until(lambda: "live-publish" not in [thread.name for thread in threading.enumerate()])


@pytest.mark.once
def test_redis_brings_the_news_before_the_next_look_even_after_a_restart(redis, live_url, campaign, pat, monkeypatch):
    monkeypatch.setattr(streams, "SECONDS_BETWEEN_POLLS", 3600)
    with Stream(live_url, session_of(pat)) as stream:
        for _ in range(2):
            wait_until(redis.is_heard)
            record(campaign, COMMAND_LINE, NOTE)
            assert stream.next_change()
            redis.stop()
            redis.start()


@pytest.mark.once
@pytest.mark.parametrize("fault", ["stop", "hang"])
def test_recording_and_updates_never_wait_for_redis(redis, live_url, campaign, pat, monkeypatch, fault):
    if fault == "hang":
        monkeypatch.setattr(pubsub, "TIMEOUT_SECONDS", 3600)
        pubsub._client.cache_clear()
    with Stream(live_url, session_of(pat)) as stream:
        wait_until(redis.is_heard)
        getattr(redis, fault)()
        for _ in range(3):
            record(campaign, COMMAND_LINE, NOTE)
            assert stream.next_change()
        redis.resume()
