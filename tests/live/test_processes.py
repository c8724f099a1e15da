"""Entries that other processes make."""

import signal

import httpx
import pytest

from tests.support.streams import Stream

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
