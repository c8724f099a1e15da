import pytest
from django.core.management import CommandError, call_command

from tests.support.processes import free_port


def test_health_needs_no_sign_in_host_name_or_https(db, client, settings):
    settings.ALLOWED_HOSTS, settings.SECURE_SSL_REDIRECT = ["example.org"], True
    reply = client.get("/health", HTTP_HOST="127.0.0.1")
    assert (reply.status_code, reply.json()) == (200, {"status": "ok", "database": "ok", "redis": "unused"})


@pytest.mark.once
@pytest.mark.parametrize("fault", ["stop", "hang"])
def test_a_site_without_its_redis_is_degraded_not_down(db, client, settings, redis_server, fault):
    settings.REDIS_URL = redis_server.url
    assert client.get("/health").json() == {"status": "ok", "database": "ok", "redis": "ok"}
    getattr(redis_server, fault)()
    reply = client.get("/health")
    assert (reply.status_code, reply.json()) == (200, {"status": "degraded", "database": "ok", "redis": "down"})


def test_the_health_command_asks_the_database_or_the_server(live_url, capsys):
    call_command("health")
    call_command("health", "--port", live_url.rpartition(":")[2])
    assert capsys.readouterr().out.count('"status": "ok"') == 2


def test_the_health_command_fails_when_no_server_answers():
    with pytest.raises(CommandError, match="No server answers"):
        call_command("health", "--port", str(free_port()))
