"""Which broker Celery talks to, and whom it trusts to be that broker."""

import subprocess

import pytest
from kombu.exceptions import OperationalError

from campaign.jobs.worker import make_celery
from tests.support.processes import end, free_port, is_listening, program, wait_until
from tests.support.proxy import make_certificate


@pytest.fixture
def tls_port(tmp_path):
    """Of a Redis whose certificate is for `localhost`, and signed by itself."""
    make_certificate(tmp_path)
    port = free_port()
    tls = f"--tls-port {port} --tls-cert-file fullchain.pem --tls-key-file privkey.pem --tls-auth-clients no"
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", "0", "--save", "", *tls.split()]
    process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL)
    try:
        wait_until(lambda: is_listening(port), "Redis")
        yield port
    finally:
        end(process)


def test_redis_over_tls_must_have_a_trusted_certificate_for_its_name(settings, tls_port, tmp_path):
    def connect(host, query=""):
        settings.REDIS_URL = f"rediss://{host}:{tls_port}/0{query}"
        with make_celery().connection_for_write() as broker:
            return broker.ensure_connection(max_retries=0).connected

    trusted = f"?ssl_ca_certs={tmp_path / 'fullchain.pem'}"
    assert connect("localhost", trusted)
    assert connect("localhost", "?ssl_cert_reqs=none")
    with pytest.raises(OperationalError, match=r"self.signed"):
        connect("localhost")
    with pytest.raises(OperationalError, match="mismatch"):
        connect("127.0.0.1", trusted)


def test_another_programs_celery_settings_are_ignored(monkeypatch):
    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL"):
        monkeypatch.setenv(f"CELERY_{name}", "memory://stray/")
    monkeypatch.setenv("CELERY_RESULT_BACKEND", "cache+memory://")
    conf = make_celery().conf
    assert (conf.broker_read_url, conf.broker_write_url) == ("memory://wellworn/", "memory://wellworn/")
    assert conf.result_backend is None
