"""A campaign's stream, read as a plain HTTP client would."""

import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

from django.conf import settings

from tests.accounts.seats import client_for


def session_of(member):
    return client_for(member).cookies[settings.SESSION_COOKIE_NAME].value


TIMEOUT = 30


class Stream:
    def __init__(self, url, session, path="/c/undercroft/live/"):
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
        self.connection.request("GET", path, headers={"Cookie": f"{settings.SESSION_COOKIE_NAME}={session}"})
        self.reply = self.connection.getresponse()
        assert self.reply.status == 200
        self.version = self.next_event()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.connection.close()

    def next_event(self):
        """The next version that is said, heartbeats included, or None if the stream ends first."""
        lines = [self.reply.readline().decode() for _ in range(3)]
        if not lines[0]:
            return None
        assert (lines[0], lines[2]) == ("event: version\n", "\n")
        return lines[1].removeprefix("data: ").strip()

    def next_change(self):
        # Heartbeats pile up unread while a slow machine opens other streams, so it is time that is counted.
        deadline = time.monotonic() + TIMEOUT
        while time.monotonic() < deadline:
            if (version := self.next_event()) != self.version:
                self.version = version
                return version
        raise AssertionError("Nothing but heartbeats was heard")
