"""The way back from a backup. What it replaces is set aside, never deleted."""

import shutil
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.db import connection

from campaign.storage import postgresql_dump, sqlite_dump
from campaign.storage.backups import FOLDERS, MANIFEST, Manifest, backups_folder, timestamp
from campaign.storage.failures import StorageError
from campaign.storage.releases import refuse_newer
from campaign.storage.schema import marker, schema_lock

VENDORS = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}


def restore_backup(path: Path) -> Path:
    """Returns the folder that holds the files which were replaced."""
    aside = backups_folder() / f"{timestamp()}-replaced"
    with schema_lock(), TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        unpacked = Path(folder)
        manifest = unpack(path, unpacked)
        if connection.vendor == "sqlite":
            sqlite_dump.load(unpacked, aside)
        else:
            postgresql_dump.load(unpacked, manifest.migrations)
        aside.mkdir(exist_ok=True)
        for name in FOLDERS:
            (unpacked / name).mkdir(exist_ok=True)
        (unpacked / "secret-key").chmod(0o600)
        for present in (settings.DATA_DIR / name for name in (*FOLDERS, "secret-key")):
            if present.exists():
                shutil.move(present, aside)
            (unpacked / present.name).replace(present)
        marker().write_text(connection.vendor, "ascii")
    return aside


def unpack(path: Path, folder: Path) -> Manifest:
    """Unpacking checks every file's checksum, so a damaged backup is refused before anything is touched."""
    try:
        with ZipFile(path) as backup:
            manifest = msgspec.json.decode(backup.read(MANIFEST), type=Manifest)
            check(manifest)
            database = sqlite_dump.MEMBER if manifest.vendor == "sqlite" else postgresql_dump.MEMBER
            if not {database, "secret-key"} <= set(backup.namelist()):
                raise BadZipFile
            backup.extractall(folder)
    except KeyError:
        raise StorageError(f"{path} is not a backup. For one campaign's archive, use `wellworn restore`.") from None
    except (BadZipFile, EOFError, NotImplementedError, zlib.error, msgspec.DecodeError) as error:
        raise StorageError(f"{path} is damaged, or is not a backup. Nothing was changed.") from error
    return manifest


def check(manifest: Manifest) -> None:
    refuse_newer(manifest.migrations, "The backup", "Upgrade Wellworn first.")
    if manifest.vendor != connection.vendor:
        raise StorageError(
            f"That is a backup of {VENDORS.get(manifest.vendor, 'another database')}, and this site uses "
            f"{VENDORS[connection.vendor]}. To move between them, use `wellworn export` and `wellworn restore`."
        )
