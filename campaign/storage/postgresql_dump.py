"""Copies a PostgreSQL database into a backup, and back.

COPY rather than pg_dump, so that a backup needs no program whose version must match the server's.
"""

from pathlib import Path
from zipfile import ZipFile

import msgspec
from django.db import connection, transaction

from campaign.storage.failures import StorageError
from campaign.storage.releases import Migrations

MEMBER = "tables.json"


class Contents(msgspec.Struct):
    columns: dict[str, list[str]]
    # Kept as they stand: an entry names its author by id, so a deleted account's id must not be given out again.
    sequences: list[tuple[str, int]]


def dump(backup: ZipFile) -> None:
    with transaction.atomic(durable=True), connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        columns = {
            table: [column.name for column in connection.introspection.get_table_description(cursor, table)]
            for table in connection.introspection.table_names(cursor)
            if table != "django_migrations"
        }
        for table, names in columns.items():
            with (
                backup.open(f"tables/{table}", "w", force_zip64=True) as file,
                cursor.copy(f"COPY {target(table, names)} TO STDOUT") as rows,
            ):
                file.writelines(rows)
        cursor.execute(
            "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema AND last_value > 0"
        )
        backup.writestr(MEMBER, msgspec.json.encode(Contents(columns, cursor.fetchall())))


def load(unpacked: Path, migrations: Migrations) -> None:
    from django.db.migrations.executor import MigrationExecutor  # Slow to import, and every command loads this file.

    contents = msgspec.json.decode((unpacked / MEMBER).read_bytes(), type=Contents)
    with transaction.atomic(durable=True), connection.cursor() as cursor, connection.wrap_database_errors:
        if set(connection.introspection.table_names(cursor)):
            raise StorageError(
                "A backup is restored only into an empty database, so that nothing is overwritten. "
                "Create one and name it in WELLWORN_DATABASE_URL."
            )
        last_of_each_app = dict(sorted(migrations))
        MigrationExecutor(connection).migrate(list(last_of_each_app.items()))
        for table, names in contents.columns.items():
            with (
                (unpacked / "tables" / table).open("rb") as file,
                cursor.copy(f"COPY {target(table, names)} FROM STDIN") as rows,
            ):
                while chunk := file.read(2**16):
                    rows.write(chunk)
        for sequence, value in contents.sequences:
            cursor.execute("SELECT setval(quote_ident(%s), %s)", [sequence, value])


def target(table: str, columns: list[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(table)} ({', '.join(map(quote, columns))})"
