import errno
import socket
from unittest.mock import Mock

import httpx
import pytest
from django.contrib.sessions.middleware import SessionMiddleware
from django.db import IntegrityError, OperationalError
from django.http import HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from tracker import urls
from tracker.hosting.environment import THREADS

pytestmark = [pytest.mark.once, pytest.mark.urls(__name__)]
heard = []


@csrf_exempt
def echo(request):
    heard.append(request.POST["text"])
    return HttpResponse(request.POST["text"])


urlpatterns = [path("echo", echo), *urls.urlpatterns]
handler500 = urls.handler500
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def begin_post(url, length, body):
    phone = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=30)
    head = f"POST /echo HTTP/1.1\r\nHost: den\r\nContent-Type: {FORM['Content-Type']}\r\nContent-Length: {length}"
    phone.sendall(f"{head}\r\n\r\n{body}".encode())
    return phone


def test_forms_cut_off_by_bad_wifi_hold_no_thread_and_are_never_read(live_url):
    heard.clear()
    phones = [begin_post(live_url, len("text=25"), "text=2") for _ in range(THREADS + 1)]
    assert httpx.post(f"{live_url}/echo", data={"text": "during"}, timeout=30).text == "during"
    for phone in phones:
        phone.close()
    httpx.post(f"{live_url}/echo", data={"text": "after"})
    assert heard == ["during", "after"]


def test_a_large_body_sent_in_chunks_arrives_whole(live_url):
    chunks = iter([b"text=", *[b"x" * 2**20] * 3])
    assert httpx.post(f"{live_url}/echo", content=chunks, headers=FORM).text == "x" * 3 * 2**20


def test_a_request_past_the_limit_is_refused_before_it_has_been_sent(live_url):
    with begin_post(live_url, 10**12, "") as phone:
        assert phone.recv(12) == b"HTTP/1.1 413"


def test_a_request_that_hides_its_length_meets_the_same_limit(live_url, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
    reply = httpx.post(f"{live_url}/api/anything", content=iter([b"x" * 2**20] * 2))
    assert (reply.status_code, reply.json()["ok"]) == (413, False)
    assert "1 MB" in reply.json()["message"]


def test_a_page_is_compressed_private_and_under_a_strict_policy(client):
    reply = client.post("/echo", {"text": "worn " * 100}, HTTP_ACCEPT_ENCODING="gzip")
    assert (reply["Content-Encoding"], reply["Cache-Control"]) == ("gzip", "private, no-cache")
    assert "HX-Request" in reply["Vary"]
    assert "default-src 'self'" in reply["Content-Security-Policy"]
    assert "unsafe" not in reply["Content-Security-Policy"]


def test_a_compressed_file_that_a_phone_already_has_is_not_sent_again(client):
    first = client.get("/static/css/base.css", HTTP_ACCEPT_ENCODING="gzip")
    again = client.get("/static/css/base.css", HTTP_ACCEPT_ENCODING="gzip", HTTP_IF_NONE_MATCH=first["ETag"])
    assert (first["Content-Encoding"], again.status_code) == ("gzip", 304)


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (OperationalError("the connection is closed"), 503, "Try again in a moment"),
        (OSError(errno.ENOSPC, "No space left on device"), 503, "no room left"),
        (IntegrityError("a bug of ours"), 500, "went wrong on our side"),
    ],
)
def test_an_outage_is_told_from_a_bug(client, monkeypatch, error, status, words):
    monkeypatch.setattr(SessionMiddleware, "process_request", Mock(side_effect=error))
    client.raise_request_exception = False
    page = client.get("/")
    assert page.status_code == status
    assert words in page.text
    assert str(error) not in page.text
