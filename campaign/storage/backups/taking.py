"""Takes a backup while the site runs."""

import os
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from typing import Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec
from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock

from campaign.storage.backups import postgresql, sqlite
from campaign.storage.backups.manifest import MANIFEST, Manifest
from campaign.storage.releases import applied_migrations

# Of each occasion, so that a week of daily backups does not push out the one from before an upgrade.
KEPT = 7


def backups_folder() -> Path:
    folder = Path(settings.DATA_DIR, "backups")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def take_backup(occasion: Literal["manual", "daily", "upgrade"]) -> Path:
    folder = backups_folder()
    workspace = folder / ".unfinished"
    with FileLock(settings.DATA_DIR / "backup.lock"):
        path = folder / f"{timestamp()}-{occasion}.zip"
        workspace.mkdir(exist_ok=True)
        try:
            write_backup(workspace / "backup.zip").replace(path)
        finally:
            rmtree(workspace)
        # The new one is spared by name, since a clock that was set back would sort it among the oldest.
        for old in sorted(set(folder.glob(f"*-{occasion}.zip")) - {path}, reverse=True)[KEPT - 1 :]:
            old.unlink()
    return path


def write_backup(path: Path) -> Path:
    with path.open("wb") as file:
        path.chmod(0o600)
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup:
            backup.writestr(MANIFEST, msgspec.json.encode(Manifest(connection.vendor, applied_migrations())))
            backup.writestr("secret-key", settings.SECRET_KEY)
            # Before and after, so that whichever map the database names is there, even one being replaced now.
            add_media(backup)
            if connection.vendor == "sqlite":
                sqlite.dump(backup, path.parent)
            else:
                postgresql.dump(backup)
            add_media(backup)
        file.flush()
        os.fsync(file.fileno())
    return path


def add_media(backup: ZipFile) -> None:
    added = set(backup.namelist())
    for folder, _, names in os.walk(settings.MEDIA_ROOT):
        for path in (Path(folder, name) for name in names):
            name = f"media/{path.relative_to(settings.MEDIA_ROOT).as_posix()}"
            if name not in added:
                with suppress(FileNotFoundError):
                    backup.write(path, name, ZIP_STORED)


def timestamp() -> str:
    return timezone.now().strftime("%Y-%m-%d-%H%M%S.%f")[:-3]
