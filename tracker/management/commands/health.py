from argparse import ArgumentParser
from typing import Any

import httpx
from django.core.management import CommandError

from campaign.management.base import ProductCommand
from tracker.hosting.addresses import DEFAULT_HOST, port_number
from tracker.hosting.middleware import health


class Command(ProductCommand):
    help = "Say whether the database and Redis answer. Fails if the database does not, or the disk is full."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=port_number, help="ask the server on this port of this machine instead")

    def prepare(self, options: dict[str, Any]) -> None:
        """A probe must neither migrate nor wait for a migration."""

    def handle(self, *, port: int | None, **options: Any) -> None:
        url = f"http://{DEFAULT_HOST}:{port}/health"
        try:
            reply = health() if port is None else httpx.get(url, timeout=10, trust_env=False)
        except httpx.HTTPError as error:
            raise CommandError(f"No server answers on port {port}.") from error
        self.emit(reply.text[:1000])
        if reply.status_code != 200:
            raise CommandError("Wellworn is not healthy.")
