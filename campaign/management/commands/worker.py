from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from campaign.jobs.worker import work
from campaign.management.base import ProductCommand


class Command(ProductCommand):
    help = "Do the background work of a site that has Redis."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError(
                "A worker needs WELLWORN_REDIS_URL. Without Redis, `wellworn serve` does this work itself."
            )
        connections.close_all()
        self.tell("The worker is running. Ctrl-C stops it.")
        if work():
            raise CommandError("The worker stopped.")
