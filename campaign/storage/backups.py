"""Taking a backup of the whole site while it runs."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from typing import Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock
from msgspec import Struct

from campaign.storage import postgresql_dump, sqlite_dump
from campaign.storage.releases import Migrations, applied_migrations

MANIFEST = "wellworn-backup.json"


class Manifest(Struct):
    vendor: str
    migrations: Migrations
    fingerprint: str = ""


Occasion = Literal["manual", "upgrade", "daily", "quiet", "shutdown", "download"]

KEPT_FOR_GOOD = ("manual", "upgrade")
# Of each other occasion, so that one evening's quiet spells do not push out the evenings before.
KEPT = 7
FOLDERS = ("media", "archives", "jobs")
"""All that the data folder holds, besides the database, the key and the backups."""


def backups_folder() -> Path:
    folder = Path(settings.DATA_DIR, "backups")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def take_backup(occasion: Occasion) -> Path:
    """If nothing has changed since this occasion's last one, that is given instead. A manual one is always new."""
    folder = backups_folder()
    workspace = folder / ".unfinished"
    with FileLock(settings.DATA_DIR / "backup.lock"):
        earlier = sorted(folder.glob(f"*-{occasion}.zip"), reverse=True)
        # Read before the copy is made, so that a backup never claims to hold more than it does.
        manifest = Manifest(connection.vendor, applied_migrations(), fingerprint())
        if occasion != "manual" and earlier and manifest_of(earlier[0]) == manifest:
            return earlier[0]
        path = folder / f"{timestamp()}-{occasion}.zip"
        workspace.mkdir(exist_ok=True)
        try:
            write_backup(workspace / "backup.zip", manifest)
            (workspace / "backup.zip").replace(path)
        finally:
            rmtree(workspace)
        if occasion not in KEPT_FOR_GOOD:
            for old in earlier[KEPT - 1 :]:
                old.unlink()
    return path


def fingerprint() -> str:
    """Changes whenever anything that a person would miss does. Plain SQL, since the tables may be an old release's."""
    digest = hashlib.sha256(repr(sorted(name for name, _ in files())).encode())
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            # A campaign's row holds the seal of its last entry, which stands for its log and all that is made of it.
            if table == "campaign_campaign" or not table.startswith(("campaign_", "jobs_", "axes_")):
                cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)} ORDER BY 1")
                for row in cursor:
                    digest.update(repr(row).encode())
    return digest.hexdigest()


def manifest_of(path: Path) -> Manifest | None:
    try:
        with ZipFile(path) as backup:
            return msgspec.json.decode(backup.read(MANIFEST), type=Manifest)
    except (BadZipFile, KeyError, msgspec.DecodeError):
        return None


def write_backup(path: Path, manifest: Manifest) -> None:
    with path.open("wb") as file:
        path.chmod(0o600)
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup:
            backup.writestr(MANIFEST, msgspec.json.encode(manifest))
            backup.writestr("secret-key", settings.SECRET_KEY)
            # Before and after, so that whichever file the database names is there, even one being replaced now.
            add_files(backup)
            if connection.vendor == "sqlite":
                sqlite_dump.dump(backup, path.parent)
            else:
                postgresql_dump.dump(backup)
            add_files(backup)
        file.flush()
        os.fsync(file.fileno())


def add_files(backup: ZipFile) -> None:
    added = set(backup.namelist())
    for name, path in files():
        if name not in added:
            with suppress(FileNotFoundError):
                backup.write(path, name, ZIP_STORED)


def files() -> Iterator[tuple[str, Path]]:
    """Each with its name in a backup."""
    for top in FOLDERS:
        for folder, _, names in os.walk(settings.DATA_DIR / top):
            for path in (Path(folder, name) for name in names if not name.endswith(".lock")):
                yield path.relative_to(settings.DATA_DIR).as_posix(), path


def timestamp() -> str:
    return timezone.now().strftime("%Y-%m-%d-%H%M%S.%f")[:-3]
