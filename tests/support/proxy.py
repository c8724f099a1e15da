"""nginx with the configuration that hosts are given, on loopback, under a certificate of its own."""

import ssl
import subprocess
from contextlib import contextmanager

from tests.support.processes import free_port, is_listening, program, wait_until
from tests.support.sites import ROOT, Process


def make_certificate(folder):
    """Writes fullchain.pem and privkey.pem, for `localhost`."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout privkey.pem -out fullchain.pem"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run([program("openssl"), *request.split(), *names], cwd=folder, check=True, capture_output=True)


@contextmanager
def nginx(folder, port, server_ports, plain_port=None):
    """Gives the TLS context that trusts it, as `localhost`. Its logs are in `folder`."""
    make_certificate(folder)
    site = (ROOT / "docker/nginx.conf").read_text()
    for theirs, ours in {
        "server 127.0.0.1:8000;": " ".join(f"server 127.0.0.1:{server_port};" for server_port in server_ports),
        "listen 80;": f"listen 127.0.0.1:{plain_port or free_port()};",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/wellworn": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    scratch = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{ worker_connections 8192; }}"
        f" http {{ access_log access.log; {scratch} {site} }}"
    )

    process = Process([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder / "nginx.log")
    try:
        wait_until(lambda: is_listening(port) or process.process.poll() is not None, "nginx")
        assert is_listening(port), process.output
        yield ssl.create_default_context(cafile=folder / "fullchain.pem")
    finally:
        process.stop()
