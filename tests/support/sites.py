"""An installation of Wellworn, driven through real processes as its host would."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg

from tests.support.processes import end, wait_until

ROOT = Path(__file__).parents[2]
WELLWORN = [sys.executable, "-c", "from tracker.cli import main; main()"]
# Without cached bytecode, compiling would be half of the work of each short process.
NOT_INHERITED = ("WELLWORN_", "DJANGO_", "PYTHONDONTWRITEBYTECODE")


class Process:
    """A command running in the background. `output` is all that it has printed so far, on either stream."""

    def __init__(self, command, log, **options):
        self.log = log
        with log.open("wb") as file:
            self.process = subprocess.Popen(command, stdout=file, stderr=subprocess.STDOUT, **options)

    @property
    def output(self):
        return self.log.read_text("utf-8", errors="replace")

    def wait_for(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, f"It ended without printing {pattern!r}:\n{self.output}"
            return match

        return wait_until(found, repr(pattern))

    def wait(self):
        return self.process.wait(120)

    def stop(self):
        end(self.process)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Site:
    def __init__(self, folder, data_dir=None):
        self.folder = folder
        self.data_dir = data_dir or folder / "data"
        self.command = WELLWORN
        self.processes = []
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
        self.env = inherited | {"PYTHONPATH": str(ROOT), "WELLWORN_DATA_DIR": str(self.data_dir)}

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes:
            process.stop()
            print(process.output)

    def run(self, *arguments, input="", status=0, **options):
        """Runs `wellworn` to its end. `status=None` accepts any exit status."""
        command, surroundings = [*self.command, *map(str, arguments)], {"env": self.env, "cwd": self.folder}
        done = subprocess.run(command, input=input, capture_output=True, encoding="utf-8", **surroundings, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert status in (None, done.returncode), f"Exit status {done.returncode}:\n{done.stdout}{done.stderr}"
        return done

    def record(self, campaign, *actions):
        done = self.run("record", campaign, input="".join(json.dumps(action) + "\n" for action in actions))
        return [json.loads(line) for line in done.stdout.splitlines()]

    def sql(self, statement):
        """Runs one statement behind Wellworn's back, and returns its rows."""
        if url := self.env.get("WELLWORN_DATABASE_URL"):
            database = psycopg.connect(url, autocommit=True)
        else:
            database = sqlite3.connect(self.data_dir / "wellworn.sqlite3", timeout=30, isolation_level=None)
        with closing(database):
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def start(self, *arguments, **options):
        log = self.folder / f"{arguments[0]}-{len(self.processes)}.log"
        process = Process([*self.command, *map(str, arguments)], log, env=self.env, cwd=self.folder, **options)
        self.processes.append(process)
        return process

    def serve(self, *arguments, port=0, **options):
        """Starts `serve` and waits for it. The process has a `url`, with no slash at its end."""
        server = self.start("serve", "--port", port, *arguments, **options)
        server.url = server.wait_for(r"Wellworn is running at (\S+)/\s")[1]
        return server
