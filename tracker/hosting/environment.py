"""Reads the WELLWORN_* variables, and refuses a wrong one with a message that names it."""

import hashlib
import os
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

THREADS = 8
# On macOS a plain fsync leaves the data in the drive's own cache. Other systems ignore `fullfsync`.
PRAGMAS = {"journal_mode": "WAL", "synchronous": "FULL", "fullfsync": "ON"}


def setting(name: str) -> str:
    """Blank counts as unset, because that is what a compose file passes on for a missing variable."""
    return os.environ.get(f"WELLWORN_{name}", "").strip()


def data_folder() -> Path:
    return Path(setting("DATA_DIR") or user_data_path("wellworn", appauthor=False)).expanduser().absolute()


def secret_key(folder: Path) -> str:
    """Makes the data folder and its key at the first start, once however many processes start together."""
    path = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "secret-key.lock"):
            path.touch(mode=0o600)
            if not path.read_bytes().strip():
                path.write_text(secrets.token_urlsafe(50), "ascii")
            return path.read_text("latin-1").strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be used ({error.strerror}). "
            "Set WELLWORN_DATA_DIR to a folder that you can write to."
        ) from error


def cookie_prefix(key: str) -> str:
    """Cookies ignore ports, so every site on one computer needs names of its own, even a second Wellworn."""
    return f"wellworn-{hashlib.sha256(f'cookies:{key}'.encode()).hexdigest()[:6]}"


def public_url() -> str:
    """The origin, spelt as a browser spells it: lower case, in ASCII, and without a default port."""
    if not (url := setting("URL")):
        return ""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not host or parts.scheme not in ("http", "https") or parts.path.strip("/") or parts.query or parts.username:
        raise ImproperlyConfigured("WELLWORN_URL must be an address with no path, like https://wellworn.example.org.")
    origin = f"{parts.scheme}://[{host}]" if ":" in host else f"{parts.scheme}://{host}"
    return origin if port in (None, 443 if parts.scheme == "https" else 80) else f"{origin}:{port}"


def allowed_hosts(url: str) -> list[str]:
    # A laptop's address and name change with the network that it is on, so without an address any will do.
    host = urlsplit(url).hostname or "*"
    return [f"[{host}]" if ":" in host else host]


def redis_url() -> str:
    url = setting("REDIS_URL")
    if url and not re.fullmatch(r"rediss?://([^/]*@)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/\d*)?(\?.*)?", url):
        raise ImproperlyConfigured("WELLWORN_REDIS_URL must look like redis://:PASSWORD@HOST:PORT/0.")
    return url


def database(folder: Path) -> dict[str, Any]:
    url = setting("DATABASE_URL")
    return postgresql(url) if url else sqlite(folder / "wellworn.sqlite3")


def sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "campaign.storage.sqlite",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "; ".join(f"PRAGMA {name}={value}" for name, value in PRAGMAS.items()),
            # A deferred transaction that starts to write fails at once when another is writing.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }


def postgresql(url: str) -> dict[str, Any]:
    try:
        config = environ.Env.db_url_config(url) if url.startswith(("postgres://", "postgresql://")) else {}
    except ValueError:
        config = {}
    if not config.get("NAME"):
        raise ImproperlyConfigured(
            "WELLWORN_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME, "
            "with any punctuation in the password percent-encoded."
        )
    # The short reconnect_timeout keeps the pool from backing off for minutes after the database has come back.
    pool = {"min_size": 1, "max_size": THREADS + 4, "timeout": 5, "reconnect_timeout": 2}
    # Prepared statements and server-side cursors outlast a transaction, which a pooler such as PgBouncer cannot follow.
    options = {"connect_timeout": 5, **config.get("OPTIONS", {}), "prepare_threshold": None, "pool": pool}
    return {**config, "CONN_HEALTH_CHECKS": True, "DISABLE_SERVER_SIDE_CURSORS": True, "OPTIONS": options}
