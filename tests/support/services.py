"""A PostgreSQL and a Redis of the tests' own, on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from uuid import uuid4

import psycopg

from tests.support.processes import end, free_port, is_listening, program, wait_until


class PostgreSQL:
    def __init__(self, durable=False):
        self.durable = durable
        self.programs = Path(program("initdb")).resolve().parent
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="wellworn-postgresql-"))
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=wellworn", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        if (self.folder / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync={'on' if self.durable else 'off'}"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "--options", options)

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash: the next start recovers from the write-ahead log."""
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def url(self, name):
        return f"postgresql://wellworn@127.0.0.1:{self.port}/{name}"

    def create_database(self, template="template1"):
        """Returns the address of a new database."""
        name = f"site_{uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def _run(self, name, *arguments):
        command = [self.programs / name, *arguments, "--pgdata", self.folder]
        done = subprocess.run(command, user=self.user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


class Redis:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.port), "Redis")

    def stop(self):
        self.resume()
        end(self.process)

    def hang(self):
        """It goes on accepting connections, and answers none."""
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)
