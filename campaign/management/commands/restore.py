import shutil
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.management import CommandError

from campaign.campaigns import campaigns_called
from campaign.exchange.archive.reader import Archive
from campaign.management.base import ProductCommand
from campaign.management.reading import file_or_stdin
from campaign.rules.prose import counted
from campaign.rules.refusals import quoted


class Command(ProductCommand):
    help = "Bring an archive back, as a new campaign."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- reads standard input")
        parser.add_argument("--name", help="the name in the archive by default")

    def handle(self, *args: Any, **options: Any) -> None:
        with opened(options["file"]) as file:
            archive = Archive(file)
            name = archive.manifest.name if options["name"] is None else options["name"]
            if campaigns_called(name):
                raise CommandError(f"A campaign here is already called {quoted(name)}. Give this one another --name.")
            campaign = archive.restore(name)
        self.tell(f"Restored {quoted(campaign.name)}, with {counted(campaign.head, 'entry', 'entries')}.")
        self.emit(campaign.slug)


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    """A ZIP is read from its end, so what comes down a pipe is first put on the disk."""
    with file_or_stdin(name) as source:
        if source.seekable():
            yield source
            return
        with TemporaryFile() as copy:
            shutil.copyfileobj(source, copy)
            yield copy
