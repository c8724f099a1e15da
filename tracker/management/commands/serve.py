import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.db import connection, connections

from campaign.jobs.worker import background
from campaign.management.base import ProductCommand
from campaign.rules.prose import listed
from tracker.accounts.links import gm_link, owner_link
from tracker.hosting import addresses
from tracker.hosting.addresses import DEFAULT_HOST, DEFAULT_PORT, port_number
from tracker.hosting.server import Server, listen, offer_to_open
from tracker.play.demos import add_demos

NEWEST_PYTHON = (3, 14)


class Command(ProductCommand):
    help = "Run the whole site in this process."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=DEFAULT_HOST, help="0.0.0.0 lets phones on your network join")
        parser.add_argument("--port", default=DEFAULT_PORT, type=port_number, help="%(default)s; 0 takes a free one")
        parser.add_argument("--demo", action="store_true", help="add a campaign of each game to look around in")

    def handle(self, *args: Any, **options: Any) -> None:
        with ExitStack() as running:
            listener = running.enter_context(listen(options["host"], options["port"]))
            addresses.remember_listener(*listener.getsockname()[:2])
            server = Server()
            first_page = self.welcome(demo=options["demo"])
            server.stop_on_signals()
            if connection.vendor == "sqlite":
                # A job that is cut short never closes its connection, so the last entries would stay outside the file.
                running.callback(connection.checkpoint)  # type: ignore[attr-defined]
            running.enter_context(background())
            connections.close_all()
            self.emit(f"Wellworn is running at {addresses.site_url()}/")
            offer_to_open(addresses.own_url() + first_page, self.tell)
            server.run([listener])

    def welcome(self, *, demo: bool) -> str:
        """Says what a host needs to know, and returns the path of the page to begin at."""
        url = addresses.site_url()
        self.tell(f"Your data is in {settings.DATA_DIR}. Ctrl-C stops the server, and backs it up.")
        if addresses.is_loopback(url) and not settings.PUBLIC_URL:
            self.tell("Only this computer can connect. For phones on your network, add --host 0.0.0.0.")
        else:
            self.tell("To let phones in, open a campaign's More > Members and press Make a link: it shows a QR code.")
        if others := addresses.other_urls(url):
            self.tell(f"If phones cannot open {url}, try {listed(others, 'or')}.")
        if sys.version_info[:2] > NEWEST_PYTHON:
            self.tell("Django 5.2 is not tested on this Python. If anything goes wrong, use 3.11 to 3.14.")
        if settings.REDIS_URL:
            self.tell("With Redis, imports, exports and backups are done by `wellworn worker`: run that too.")
        if path := owner_link():
            self.emit(f"To become the site's owner, open {url}{path}")
        for campaign in add_demos() if demo else ():
            self.emit(f"To look around {campaign.name} as its GM, open {url}{gm_link(campaign)}")
        return path or "/"
