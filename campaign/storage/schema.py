"""Brings the database up to this release, having made sure that it is the site's own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from campaign.storage.backups import take_backup
from campaign.storage.failures import StorageError
from campaign.storage.releases import Migrations, applied_migrations, refuse_newer, shipped_migrations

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
                record_cut_off_upgrade(applied)
                tell(f"Upgrading the database. It is backed up in {take_backup('upgrade')}.")
            else:
                tell(f"Starting a new, empty site in {whereabouts()}.")
            migrate()
        if last_used != connection.vendor:
            marker().write_text(connection.vendor, "ascii")


def migrate() -> None:
    """In one transaction. Django would commit each migration by itself, and some before it has recorded them."""
    # SQLite can turn its checks off only outside a transaction. Django makes them itself after each migration.
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            # It refuses to alter a table whose changed rows are still waiting to be checked.
            with connection.cursor() as cursor:
                cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        # An older release that was stopped at its first start may have left tables that it had not recorded.
        call_command("migrate", verbosity=0, skip_checks=True, fake_initial=True)


def record_cut_off_upgrade(applied: Migrations) -> None:
    """Release 1.1 could be stopped between applying this migration and recording that it had."""
    blocks = ("campaign", "0005_blocks")
    if blocks not in applied and "campaign_times" in connection.introspection.table_names():
        MigrationRecorder(connection).record_applied(*blocks)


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
    # The lock is a transaction's, because a pooler may give each transaction of a session to another connection.
    with session, session.transaction():
        session.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        session.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
        yield
