from argparse import ArgumentParser
from http.client import HTTPConnection, HTTPException
from typing import Any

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

    def handle(self, *args: Any, **options: Any) -> None:
        if options["port"] is None:
            reply = health()
            status, report = reply.status_code, reply.content
        else:
            status, report = ask_server(options["port"])
        self.emit(report.decode(errors="replace"))
        if status != 200:
            raise CommandError("Wellworn is not healthy.")


def ask_server(port: int) -> tuple[int, bytes]:
    server = HTTPConnection(DEFAULT_HOST, port, timeout=10)
    try:
        server.request("GET", "/health")
        reply = server.getresponse()
        return reply.status, reply.read(1000)
    except (OSError, HTTPException) as error:
        raise CommandError(f"No server answers on port {port}.") from error
    finally:
        server.close()
