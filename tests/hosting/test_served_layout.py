"""What docker/compose.yaml describes, as real processes: nginx, two web servers, a worker, PostgreSQL and Redis."""

import re

import httpx
import pytest
from django.conf import settings
from django.urls import reverse

from campaign.campaigns import create_campaign
from tests.accounts.seats import make_gm, make_user
from tests.faults.aftermath import assert_nothing_lost
from tests.support.processes import free_port, wait_until
from tests.support.proxy import nginx
from tests.support.writers import Phone
from tracker.accounts.links import gm_link


@pytest.mark.postgresql_only
def test_a_club_plays_through_nginx_over_https(redis_server, shared_site, tmp_path):
    make_user("Olga", is_owner=True, may_host=True)
    campaign = create_campaign("Isarn", "catacombs")
    gm, link = make_gm(campaign), gm_link(campaign)
    port, *server_ports = (free_port() for _ in range(3))
    url = f"https://localhost:{port}"
    shared_site.env |= {"WELLWORN_URL": url, "WELLWORN_REDIS_URL": redis_server.url}
    servers = [shared_site.start("serve", "--port", server_port) for server_port in server_ports]
    shared_site.start("worker")
    for server in servers:
        server.wait_for(f"running at {url}/")

    with nginx(tmp_path, port, server_ports) as tls, Phone(url, gm, verify=tls, headers={"Origin": url}) as phone:
        assert phone.get("/health").json() == {"status": "ok", "database": "ok", "redis": "ok"}
        a_link_signs_in_with_secure_cookies(visitor(url, tls), link)
        a_wrong_host_or_origin_is_told_the_setting(phone)
        sign_in_limits_count_visitors_and_not_the_proxy(url, tls)

        # nginx takes the servers in turn, so one of each two notes is saved by the server that has no stream open.
        with phone.listening() as hear_latest:
            for uid in ("one", "two"):
                assert phone.send_note(uid)
                hear_latest()

        wait_until(lambda: list(shared_site.data_dir.glob("backups/*-daily.zip")), "the worker's daily backup")
        servers[0].kill()
        assert phone.send_note("three")
        assert phone.send_note("four")
        assert phone.post(link, headers={"Host": "elsewhere.test"}).status_code == 400

    assert_nothing_lost(campaign, ["one", "two", "three", "four"])
    logs = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    assert "elsewhere.test" in logs
    assert link.split("/")[2] not in logs


def visitor(url, tls, address="127.0.0.2", **headers):
    transport = httpx.HTTPTransport(verify=tls, local_address=address)
    return httpx.Client(base_url=url, transport=transport, headers={"Origin": url, **headers}, timeout=30)


def submit(browser, path, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(path).text)[1]
    return browser.post(path, data={"csrfmiddlewaretoken": token, **fields})


def a_link_signs_in_with_secure_cookies(browser, link):
    reply = submit(browser, link, name="Cora")
    assert reply.status_code == 302
    assert reply.headers["Strict-Transport-Security"] == "max-age=31536000"
    secure = {cookie.name: cookie.secure for cookie in browser.cookies.jar}
    assert secure == {settings.CSRF_COOKIE_NAME: True, settings.SESSION_COOKIE_NAME: True}


def a_wrong_host_or_origin_is_told_the_setting(phone):
    wrong_host = phone.get("/", headers={"Host": "elsewhere.test"})
    wrong_origin = phone.post(reverse("sign-out"), headers={"Origin": "https://elsewhere.test"})
    assert (wrong_host.status_code, wrong_origin.status_code) == (400, 403)
    assert "WELLWORN_URL" in wrong_host.text
    assert "WELLWORN_URL" in wrong_origin.text


def sign_in_limits_count_visitors_and_not_the_proxy(url, tls):
    def mistype(browser, name):
        return submit(browser, reverse("sign-in"), username=name, password="not it").status_code

    # A visitor cannot choose their own address: nginx replaces this header.
    forgetful = visitor(url, tls, "127.0.0.3", **{"X-Forwarded-For": "127.0.0.4"})
    assert [mistype(forgetful, f"name-{n}") for n in range(settings.AXES_FAILURE_LIMIT)][-1] == 429
    assert mistype(visitor(url, tls, "127.0.0.4"), "another") != 429


def test_nginx_sends_plain_http_on_to_https(tmp_path):
    with nginx(tmp_path, free_port(), [free_port()], plain_port := free_port()):
        reply = httpx.get(f"http://127.0.0.1:{plain_port}/c/isarn/?session=2")
    assert (reply.status_code, reply.headers["Location"]) == (308, "https://wellworn.example.org/c/isarn/?session=2")
