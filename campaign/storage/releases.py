"""Which migrations this release has, and which a database has had."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from campaign.storage.failures import StorageError

Migrations = set[tuple[str, str]]


def shipped_migrations() -> Migrations:
    """Read from the file names, because importing every migration would slow the start of every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path, "migrations"))])
        if not module.name.startswith(("_", "~"))
    }


def applied_migrations() -> Migrations:
    return set(MigrationRecorder(connection).applied_migrations())


def refuse_newer(migrations: Migrations, what: str, remedy: str) -> None:
    if unknown := migrations - shipped_migrations():
        raise StorageError(f"{what} comes from a newer release of Wellworn (it has {'.'.join(min(unknown))}). {remedy}")
