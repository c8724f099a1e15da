"""Makes a site for each database, and measures it in a process of its own."""

import argparse
import importlib
import os
import resource
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import django

from tests.support.services import PostgreSQL
from tests.support.sites import Site

MEASURES = {"sqlite": ["pages", "serving", "peer", "long_work", "markdown", "limits"], "postgresql": ["club"]}
"""Each is a module with a `measure()`."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    every = [name for names in MEASURES.values() for name in names]
    parser.add_argument("measures", nargs="*", default=every, help=", ".join(every))
    parser.add_argument("--here", action="store_true", help="measure the site that the environment names")
    options = parser.parse_args()
    if unknown := set(options.measures) - set(every):
        parser.error(f"there is no measure called {min(unknown)}")
    if options.here:
        return measure_here(options.measures)
    for database, names in MEASURES.items():
        if chosen := [name for name in names if name in options.measures]:
            measure_on(database, chosen)
    return None


def measure_on(database: str, measures: list[str]) -> None:
    with ExitStack() as stack:
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="wellworn-bench-"))))
        if database == "postgresql":
            site.env["WELLWORN_DATABASE_URL"] = stack.enter_context(PostgreSQL(durable=True)).create_database()
        site.run("verify")
        print(database, flush=True)
        command = [sys.executable, "-m", "benchmarks", "--here", *measures]
        subprocess.run(command, env=site.env, check=True, timeout=3600)


def measure_here(measures: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tracker.settings"
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    django.setup()
    for name in measures:
        importlib.import_module(f"benchmarks.{name}").measure()


main()
