import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from campaign.storage.failures import StorageError
from campaign.storage.releases import shipped_migrations
from campaign.storage.schema import marker, prepare_database
from tests.support.processes import free_port


def test_processes_that_start_together_migrate_once(new_site):
    processes = [new_site.start("verify") for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert sum("Starting a new, empty site" in process.output for process in processes) == 1
    assert sorted(new_site.sql("SELECT app, name FROM django_migrations")) == sorted(shipped_migrations())


def test_a_database_that_is_up_to_date_is_prepared_in_silence(db):
    said = []
    prepare_database(said.append)
    assert said == []


def test_an_older_release_refuses_a_newer_database(db):
    MigrationRecorder(connection).record_applied("campaign", "9999_from_the_future")
    with pytest.raises(StorageError, match=r"newer release.*9999_from_the_future"):
        prepare_database(print)


def test_an_empty_database_is_not_taken_for_a_first_start_once_there_has_been_data(db):
    prepare_database(print)
    MigrationRecorder(connection).flush()
    with pytest.raises(StorageError, match=r"This site had data, but .* is empty"):
        prepare_database(print)


@pytest.mark.once
def test_a_site_on_postgresql_does_not_fall_back_to_sqlite_when_its_setting_goes_missing(db):
    marker().write_text("postgresql")
    with pytest.raises(StorageError, match="WELLWORN_DATABASE_URL is not set"):
        prepare_database(print)


@pytest.mark.once
def test_a_database_that_cannot_be_reached_is_named_without_its_password(new_site):
    new_site.env["WELLWORN_DATABASE_URL"] = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/games"
    message = new_site.run("verify", status=1).stderr
    assert "WELLWORN_DATABASE_URL" in message
    assert "refused" in message
    assert "hunter2" not in message


@pytest.mark.once
def test_sqlite_keeps_what_it_acknowledges_through_a_power_cut(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)
