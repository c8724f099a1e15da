import signal
import socket
import subprocess
import sys

import httpx
import pytest

from campaign.campaigns import create_campaign
from tests.support.sites import ROOT
from tracker import cli

pytestmark = pytest.mark.once


@pytest.fixture
def wellworn(monkeypatch, capsys):
    """Runs the entry point in this process, and returns its status and both of its streams."""
    monkeypatch.setattr(cli, "start", lambda: None)

    def wellworn(*arguments):
        monkeypatch.setattr(sys, "argv", ["wellworn", *arguments])
        try:
            cli.main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return wellworn


def test_help_lists_the_products_commands_and_no_others(wellworn):
    status, out, _ = wellworn("help")
    assert status == 0
    assert {line.split()[0] for line in out.splitlines()[2:]} == {
        *("serve", "new", "record", "state", "journal", "invite", "import", "export", "restore"),
        *("verify", "rebuild", "backup", "reset-link", "worker", "health", "rules"),
    }


@pytest.mark.parametrize("name", cli.product_commands())
def test_every_command_explains_itself(wellworn, name):
    status, out, _ = wellworn("help", name)
    assert (status, out.split()[:3]) == (0, ["usage:", "wellworn", name])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "usage: wellworn"),
        (["flush"], "There is no command 'flush'"),
        (["sevre"], "Did you mean serve?"),
        (["serve", "--port", "70000"], "a port is a number from 0 to 65535"),
        (["backup", "now"], "unrecognized arguments"),
    ],
)
def test_wrong_usage_ends_with_status_2(wellworn, arguments, message):
    status, out, err = wellworn(*arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_a_wrong_setting_is_named(new_site):
    new_site.env["WELLWORN_URL"] = "example.org"
    assert "WELLWORN_URL must" in new_site.run("serve", status=1).stderr


def test_a_server_loads_no_library_that_only_a_workbook_or_a_picture_needs(new_site):
    script = "import sys, tracker.asgi, tracker.urls; print({'openpyxl', 'pyvips'} & sys.modules.keys())"
    loaded = subprocess.run([sys.executable, "-c", script], env=new_site.env, capture_output=True, check=True)
    assert loaded.stdout.strip() == b"set()"


def test_a_port_in_use_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1:{port}" in site.run("serve", "--port", port, status=1).stderr


def test_output_is_utf8_in_any_locale_and_its_reader_may_leave_early(shared_site):
    site = shared_site
    site.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    create_campaign("Isarn", "catacombs")
    site.record("Isarn", {"action": "character", "name": "Åsa 雪"})
    assert "Åsa 雪" in site.run("state", "Isarn").stdout

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*site.command, "journal", "Isarn"], env=site.env, **pipes) as journal:
        journal.stdout.close()
        assert (journal.stderr.read(), journal.wait()) == (b"", 1)


def test_serve_keeps_to_loopback_and_stops_quietly_on_ctrl_c(site):
    server = site.serve(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert server.url.startswith("http://127.0.0.1:")
    assert httpx.get(f"{server.url}/health").status_code == 200
    server.process.send_signal(signal.SIGINT)
    assert server.wait() == 0
    assert "Traceback" not in server.output


def test_one_https_address_is_all_that_djangos_deployment_checks_need(site):
    site.command = [sys.executable, ROOT / "manage.py"]
    site.env["WELLWORN_URL"] = "https://wellworn.example.org"
    assert "no issues (2 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout
