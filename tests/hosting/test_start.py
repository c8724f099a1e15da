"""The README's command. A script stands in for uv, whose real work needs the internet."""

import os

import pytest

import start

pytestmark = pytest.mark.skipif(os.name != "posix", reason="The stand-in is a shell script")


@pytest.fixture
def uv(tmp_path, monkeypatch):
    """Gives a function that makes the next installs succeed or fail."""
    monkeypatch.setattr(start, "INSTALLED", tmp_path / "installed")
    monkeypatch.setattr(start, "PINS", tmp_path / "run.txt")
    start.PINS.write_text("django==5.2.1\n")
    monkeypatch.setenv("UV", str(script := tmp_path / "uv"))
    script.touch(0o700)
    return lambda online: script.write_text(f'#!/bin/sh\necho "$@"\nexit {int(not online)}\n')


def test_only_the_first_start_on_each_list_of_pins_needs_the_internet(uv, capfd):
    uv(online=True)
    start.install()
    assert f"--no-deps --requirement {start.PINS}" in capfd.readouterr().out
    uv(online=False)
    start.install()

    start.PINS.write_text("django==5.2.2\n")
    for _ in range(2):
        with pytest.raises(SystemExit, match="needs the internet"):
            start.install()
