"""Brings the database up to this release."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock


def prepare_database() -> None:
    with FileLock(settings.DATA_DIR / "schema.lock"):
        if shipped_migrations() - set(MigrationRecorder(connection).applied_migrations()):
            call_command("migrate", verbosity=0, skip_checks=True)


def shipped_migrations() -> set[tuple[str, str]]:
    """Read from the file names, because importing every migration would slow the start of every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path, "migrations"))])
    }
