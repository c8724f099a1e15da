"""Starting the system's Firefox and WebKit, which Playwright cannot drive: it needs builds of its own.

Each gives a function that sends one WebDriver command. Each has the test's server as its proxy, so it looks up no name
and reaches nothing else, and any host name leads there.
"""

import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.processes import free_port, is_listening, missing, program, wait_until
from tests.support.sites import Process

TIMEOUT = 120
SYSTEM_PYTHON = "/usr/bin/python3"
# Marionette, which Firefox speaks, calls a command by name, and WebKit's driver by address.
ROUTES = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "ElementClick": "element/{id}/click",
    "ElementSendKeys": "element/{id}/value",
    "SetWindowRect": "window/rect",
}


class DriverError(Exception):
    pass


@contextmanager
def running(command, folder, port, **variables):
    """A program that listens on this port, with a home of its own. Whatever it has started ends with it."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", **variables}
    process = Process(command, folder / "browser.log", env=environment, start_new_session=True)
    try:
        wait_until(lambda: is_listening(port) or process.process.poll() is not None, command[0], TIMEOUT)
        assert is_listening(port), f"{command[0]} did not start"
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.process.pid, signal.SIGTERM)
        process.stop()
        print(process.output)


@contextmanager
def firefox(folder, server_port):
    command, port = [program("firefox-esr", "firefox"), "--headless", "--marionette", "--profile", folder], free_port()
    preferences = {
        "marionette.port": port,
        "network.proxy.type": 1,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": server_port for scheme in ("http", "ssl")},
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disabled": True,
        "ui.prefersReducedMotion": 1,
        "toolkit.legacyUserProfileCustomizations.stylesheets": True,
    }
    (folder / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items()))
    # With its toolbars, the window cannot be as narrow as a phone.
    (folder / "chrome").mkdir()
    (folder / "chrome/userChrome.css").write_text("* { min-width: 0 !important } #navigator-toolbox { display: none }")

    with (
        running(command, folder, port, MOZ_DISABLE_NONLOCAL_CONNECTIONS="1"),
        socket.create_connection(("127.0.0.1", port), TIMEOUT) as connection,
        connection.makefile("rb") as replies,
    ):

        def receive():
            length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
            return json.loads(replies.read(int(length)))

        def send(name, **parameters):
            message = json.dumps([0, 1, f"WebDriver:{name}", parameters])
            connection.sendall(f"{len(message)}:{message}".encode())
            *_, error, result = receive()
            if error:
                raise DriverError(f"{error['error']}: {error['message']}")
            return result.get("value")

        receive()
        send("NewSession")
        yield send


@contextmanager
def webkit(folder, server_port):
    port = free_port()
    command = [program("xvfb-run"), "--auto-servernum", program("WebKitWebDriver"), f"--port={port}"]
    if subprocess.run([SYSTEM_PYTHON, "-c", "import gi; gi.require_version('WebKit2', '4.1')"]).returncode:
        missing("python3-gi and gir1.2-webkit2-4.1 are not installed")
    window = [str(Path(__file__).with_name("webkit_window.py")), str(folder), f"127.0.0.1:{server_port}"]
    capabilities = {"webkitgtk:browserOptions": {"binary": SYSTEM_PYTHON, "args": ["-I", *window]}}
    quiet = {"TMPDIR": str(folder), "NO_AT_BRIDGE": "1", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}

    with (
        running(command, folder, port, **quiet),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=TIMEOUT, trust_env=False) as driver,
    ):

        def value_of(reply):
            value = reply.json()["value"]
            if reply.is_error:
                raise DriverError(f"{value['error']}: {value['message']}")
            return value

        def send(name, **parameters):
            if name == "TakeScreenshot":
                return value_of(driver.get(f"/session/{session}/screenshot"))
            return value_of(driver.post(f"/session/{session}/{ROUTES[name].format(**parameters)}", json=parameters))

        session = value_of(driver.post("/session", json={"capabilities": {"alwaysMatch": capabilities}}))["sessionId"]
        yield send
