"""Brings the database up to this release, having made sure that it is the site's own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from filelock import FileLock

from campaign.storage.backups.taking import take_backup
from campaign.storage.failures import StorageError
from campaign.storage.releases import applied_migrations, refuse_newer, shipped_migrations

ADVISORY_LOCK = int.from_bytes(b"wellworn")


def prepare_database(tell: Callable[[str], None]) -> None:
    with schema_lock():
        last_used = marker().read_text("ascii", "replace").strip() if marker().exists() else ""
        if (last_used, connection.vendor) == ("postgresql", "sqlite"):
            raise not_this_database("This site keeps its data in PostgreSQL, but WELLWORN_DATABASE_URL is not set.")
        applied = applied_migrations()
        if not applied and last_used == connection.vendor:
            raise not_this_database(
                f"This site had data, but {whereabouts()} is empty. Check the WELLWORN_ settings, "
                "or go back to a backup with `wellworn backup --restore FILE`."
            )
        refuse_newer(applied, "The database", "Upgrade Wellworn, or restore the backup taken before that upgrade.")
        if shipped_migrations() - applied:
            if applied:
                tell(f"Upgrading the database. It is backed up in {take_backup('upgrade')}.")
            else:
                tell(f"Starting a new, empty site in {whereabouts()}.")
            call_command("migrate", verbosity=0, skip_checks=True)
        if last_used != connection.vendor:
            marker().write_text(connection.vendor, "ascii")


def marker() -> Path:
    """Names the kind of database last used, so that a lost setting or file is not taken for a first start."""
    return Path(settings.DATA_DIR, "database-in-use")


def not_this_database(problem: str) -> StorageError:
    return StorageError(f"{problem} If you do mean to use another database, delete {marker()}.")


def whereabouts() -> str:
    name = connection.settings_dict["NAME"]
    return str(name) if connection.vendor == "sqlite" else f"the PostgreSQL database {name}"


@contextmanager
def schema_lock() -> Iterator[None]:
    """Of several processes that start together, one migrates while the others wait."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "schema.lock"):
            yield
        return
    import psycopg  # Slow to import, and of no use with SQLite.

    try:
        # Not from the pool, which would hide why it cannot connect.
        session = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.Error as error:
        raise OperationalError(f"WELLWORN_DATABASE_URL: {error}") from error
    with session:
        session.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        yield
