"""`wellworn`, killed at a chosen moment. A test that only watched for the moment would sometimes miss it."""

import os
import signal
import sys
from itertools import count
from pkgutil import resolve_name

from tracker.cli import main, start


def run_until_killed(site, command, after, calls=1):
    """SIGKILL comes as the function with the dotted name `after` returns, once it has been called so many times."""
    usual, site.command = site.command, [sys.executable, "-m", __name__, after, str(calls)]
    process, site.command = site.start(command), usual
    assert process.wait() == -signal.SIGKILL, process.output


def doom(name, calls):
    home, _, attribute = name.rpartition(".")
    work, numbers = resolve_name(name), count(1)

    def work_and_die(*arguments, **options):
        result = work(*arguments, **options)
        if next(numbers) == calls:
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    setattr(resolve_name(home), attribute, work_and_die)


if __name__ == "__main__":
    start()
    doom(sys.argv.pop(1), int(sys.argv.pop(1)))
    main()
