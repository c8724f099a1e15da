# /// script
# requires-python = ">=3.11,<3.15"
# dependencies = []
# ///
"""`uv run start.py COMMAND` is `wellworn COMMAND`, from this folder and on the versions that were tested.

uv keeps an environment for this script. The libraries go into it at the first start, and again only when their list
has changed, so no other start needs the internet.
"""

import importlib
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PINS = HERE / "requirements" / "run.txt"
INSTALLED = Path(sys.prefix, "wellworn-installed")


def install() -> None:
    wanted = PINS.read_bytes() + (HERE / "pyproject.toml").read_bytes()
    if INSTALLED.exists() and INSTALLED.read_bytes() == wanted:
        return
    if "UV" not in os.environ:
        sys.exit("Start it with uv: uv run start.py serve")
    INSTALLED.unlink(missing_ok=True)
    command = [os.environ["UV"], "pip", "install", "--python", sys.executable, "--no-deps", "--requirement", PINS]
    if subprocess.run([*command, "--editable", HERE]).returncode:
        sys.exit("Wellworn's libraries could not be installed. The first start of each release needs the internet.")
    INSTALLED.write_bytes(wanted)
    importlib.invalidate_caches()


if __name__ == "__main__":
    install()
    from tracker.cli import main

    main()
