import asyncio
import os
import sqlite3
import sys
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured

from tracker.hosting import environment
from tracker.hosting.server import Server


@pytest.mark.parametrize(
    ("given", "origin", "host"),
    [
        ("", "", "*"),
        (" https://Wellworn.Example.org/ ", "https://wellworn.example.org", "wellworn.example.org"),
        ("https://example.org:443", "https://example.org", "example.org"),
        ("http://den.local:8000", "http://den.local:8000", "den.local"),
        ("http://[::1]:8000", "http://[::1]:8000", "[::1]"),
        ("https://höhle.example", "https://xn--hhle-5qa.example", "xn--hhle-5qa.example"),
    ],
)
def test_the_public_address_is_spelt_as_a_browser_sends_it(monkeypatch, given, origin, host):
    monkeypatch.setenv("WELLWORN_URL", given)
    assert environment.public_url() == origin
    assert environment.allowed_hosts(origin) == [host]


@pytest.mark.parametrize(
    "url", ["example.org", "ftp://example.org", "https://example.org/games", "https://example.org:x", "https://"]
)
def test_a_wrong_public_address_is_refused_by_name(monkeypatch, url):
    monkeypatch.setenv("WELLWORN_URL", url)
    with pytest.raises(ImproperlyConfigured, match="WELLWORN_URL must"):
        environment.public_url()


@pytest.mark.parametrize("url", ["mysql://me:hunter2@db/x", "db", "postgresql://me:hunter2@db", "postgres://db:x/y"])
def test_a_wrong_database_address_is_refused_without_repeating_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="WELLWORN_DATABASE_URL must") as refusal:
        environment.postgresql(url)
    assert "hunter2" not in str(refusal.value)


def test_a_database_address_keeps_its_options_and_its_encoded_password():
    config = environment.postgresql("postgresql://me:a%40b@db:6543/games?sslmode=require")
    assert (config["PASSWORD"], config["PORT"], config["OPTIONS"]["sslmode"]) == ("a@b", 6543, "require")


def test_an_address_that_turns_prepared_statements_off_is_still_accepted():
    assert environment.postgresql("postgresql://db/games?prepare_threshold=off")["OPTIONS"]["prepare_threshold"] is None


@pytest.mark.parametrize("url", ["cache:6379", "redis://cache:x/0", "redis://"])
def test_a_wrong_redis_address_is_refused_by_name(monkeypatch, url):
    monkeypatch.setenv("WELLWORN_REDIS_URL", url)
    with pytest.raises(ImproperlyConfigured, match="WELLWORN_REDIS_URL must"):
        environment.redis_url()


def test_the_secret_key_is_made_once_for_each_site_and_kept_private(tmp_path):
    key = environment.secret_key(tmp_path / "one")
    assert key == environment.secret_key(tmp_path / "one") != environment.secret_key(tmp_path / "two")
    assert len(key) >= 50
    assert os.name != "posix" or (tmp_path / "one/secret-key").stat().st_mode & 0o077 == 0


def test_a_data_folder_that_cannot_be_made_is_refused_by_name(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ImproperlyConfigured, match="WELLWORN_DATA_DIR"):
        environment.secret_key(tmp_path / "file/data")


def test_sqlite_asks_even_a_macs_drive_to_flush(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.executescript(environment.sqlite(tmp_path / "db")["OPTIONS"]["init_command"])
        asked = [database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")]
    assert asked == [2, 1]


def test_the_server_uses_the_selector_loop_on_windows_too(monkeypatch):
    config = Server().config
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert config.get_loop_factory() is asyncio.SelectorEventLoop
