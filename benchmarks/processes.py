"""Real `wellworn` processes on the site being measured."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from tests.accounts.seats import client_for
from tests.support.sites import Site
from tracker.accounts.models import Member


@contextmanager
def this_site() -> Iterator[Site]:
    site = Site(Path(tempfile.mkdtemp(dir=settings.DATA_DIR.parent)), settings.DATA_DIR)
    site.env = dict(os.environ)
    try:
        yield site
    finally:
        for process in site.processes:
            process.stop()


def cookies_of(member: Member) -> dict[str, str]:
    return {name: cookie.value for name, cookie in client_for(member).cookies.items()}


def status_of(pid: int, field: str) -> int:
    """A figure from Linux's account of a process: Threads, or VmRSS or VmHWM in kB. 0 once it has ended."""
    found = re.search(rf"^{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE)
    return int(found[1]) if found else 0


def processor_time(pid: int) -> float:
    """The seconds that a process has run for, in all its threads."""
    in_user, in_kernel = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(in_user) + int(in_kernel)) / os.sysconf("SC_CLK_TCK")


def machine_time() -> float:
    """The seconds for which the processors have been busy, with any program."""
    user, nice, system, _idle, _waiting, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + sum(interrupts)) / os.sysconf("SC_CLK_TCK")
