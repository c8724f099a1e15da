"""The `wellworn` command. It offers only the product's own commands: Django's `flush` would empty the database."""

import io
import os
import sys
from difflib import get_close_matches
from importlib.metadata import version
from typing import NoReturn

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class


def main() -> None:
    start()
    name, *arguments = sys.argv[1:] or [""]
    if name == "help" and arguments:
        name, arguments = arguments[0], ["--help"]
    if name in product_commands():
        run(name, arguments)
    elif name in ("help", "--help", "-h"):
        print(usage())
    elif name == "--version":
        print(version("wellworn"))
    elif name:
        hint = "".join(f" Did you mean {match}?" for match in get_close_matches(name, product_commands(), n=1))
        fail(f"There is no command {name!r}.{hint} `wellworn help` lists them.", status=2)
    else:
        fail(usage(), status=2)


def manage() -> None:
    """For manage.py: the product's commands, and Django's too."""
    start()
    execute_from_command_line()


def start() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ["DJANGO_SETTINGS_MODULE"] = "tracker.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        fail(str(error), status=1)


def run(name: str, arguments: list[str]) -> None:
    try:
        load_command_class(*product_commands()[name]).run_from_argv(["wellworn", name, *arguments])
    except KeyboardInterrupt:
        fail("Stopped.", status=1)


def product_commands() -> dict[str, tuple[str, str]]:
    """The app and module of each command, by the name that people type."""
    return {
        module.replace("_", "-"): (app, module)
        for module, app in sorted(get_commands().items())
        if app.partition(".")[0] in ("campaign", "tracker")
    }


def usage() -> str:
    commands = [f"  {name:<12}{load_command_class(*home).help}" for name, home in product_commands().items()]
    return "\n".join(["usage: wellworn COMMAND [--help]", "", *commands])


def fail(message: str, status: int) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)
