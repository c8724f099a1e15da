"""Finding programs, waiting for them, and ending them."""

import os
import shutil
import socket
import subprocess
import time
from glob import glob

import pytest


def program(*names):
    """The path of the first of these that is installed. Without one a test is skipped, or in CI fails."""
    folders = [os.environ["PATH"], "/usr/sbin", *sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True)]  # noqa: PTH207
    found = [path for name in names if (path := shutil.which(name, path=os.pathsep.join(folders)))]
    if not found:
        missing(f"{names[0]} is not installed")
    return found[0]


def missing(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what="the condition", timeout=60):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.02)
    return value


def end(process):
    process.terminate()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
