"""Which tests run when. All but a few run on SQLite, and PostgreSQL repeats what a database can change."""

from pathlib import Path

from django.conf import settings

TESTS = Path(__file__).parents[1]
DATABASE_FIXTURES = {"db", "transactional_db", "site", "new_site"}
# The other pages reach the database only through code that these cover.
REPEATED_ON_POSTGRESQL = [
    *("accounts", "api", "commands", "exports", "faults", "hosting", "jobs"),
    *("ledger", "live", "released", "storage"),
    *(f"archive/test_{name}.py" for name in ("arriving", "frozen", "round_trip")),
    "discord/test_delivery.py",
    *(f"history/test_{name}.py" for name in ("cost", "journal", "searching", "time_travel")),
    "secrecy/test_secrets.py",
    *(f"sheets/test_{name}.py" for name in ("again", "importing")),
    "vault/test_importing.py",
]
REPEATED = [(TESTS / name).resolve(strict=True) for name in REPEATED_ON_POSTGRESQL]
SLOW_FIXTURES = {"playwright", "live_url", "site", "new_site", "shared_site", "postgresql", "redis_server"}


def has_nothing_for_this_run(path):
    """Of a file or folder. One that is named on the command line is run all the same."""
    return settings.ON_POSTGRESQL and not any(
        path.resolve().is_relative_to(repeated) or repeated.is_relative_to(path.resolve()) for repeated in REPEATED
    )


def belongs_to_this_run(item):
    if not settings.ON_POSTGRESQL:
        return not item.get_closest_marker("postgresql_only")
    if "playwright" in item.fixturenames or item.get_closest_marker("once"):
        return False
    return bool(item.get_closest_marker("django_db") or DATABASE_FIXTURES & {*item.fixturenames})


def is_long(item):
    """A test that needs a browser, a server or another process is left to `make test-long`, marked or not."""
    return bool(SLOW_FIXTURES & {*item.fixturenames})
