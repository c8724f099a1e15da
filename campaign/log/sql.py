"""Plain SQL for the few statements on the path of every action, where the ORM would be most of the cost."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

WORTH_A_COPY = 100
MOST_PARAMETERS = 900
"""The oldest SQLite that Django supports takes 999."""


class Prepared(str):
    """A statement that is read and planned once for each connection. One plan must suit it whatever its parameters."""


def select(statement: str, *parameters: Any) -> list[Any]:
    return _run(statement, parameters, fetch=True)


def select_among(statement: str, values: Sequence[Any], *parameters: Any, prepared: bool = False) -> list[Any]:
    """The statement ends `IN ({})`, and is run as often as it takes to ask about all the values."""
    rows = []
    for start in range(0, len(values), MOST_PARAMETERS):
        some = values[start : start + MOST_PARAMETERS]
        text = statement.format(", ".join(["%s"] * len(some)))
        rows += select(Prepared(text) if prepared else text, *parameters, *some)
    return rows


def execute(statement: str, *parameters: Any) -> None:
    _run(statement, parameters, fetch=False)


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if not rows:
        return
    if len(rows) >= WORTH_A_COPY:
        if connection.vendor == "postgresql":
            _copy(_table(model, *columns), rows)
            return
        # For each statement SQLite sets aside every page that it touches, so they go in several to a statement.
        several = MOST_PARAMETERS // len(columns)
        joined = [[*chain(*rows[end - several : end])] for end in range(several, len(rows) + 1, several)]
        _execute_each(_inserting(several, model, *columns), joined)
        rows = rows[len(joined) * several :]
    _execute_each(_inserting(1, model, *columns), rows)


def _table(model: type[Model], *columns: str) -> str:
    names = ", ".join(f'"{column}"' for column in columns)
    return f"{model._meta.db_table} ({names})"


@lru_cache
def _inserting(rows: int, model: type[Model], *columns: str) -> Prepared:
    row = f"({', '.join(['%s'] * len(columns))})"
    return Prepared(f"INSERT INTO {_table(model, *columns)} VALUES {', '.join([row] * rows)}")


def update(model: type[Model], columns: Sequence[str], campaign: int, rows: Sequence[Sequence[Any]]) -> None:
    """Each row is the values of those columns, and then the order of the line that takes them."""
    if columns:
        setting = ", ".join(f'"{column}" = %s' for column in columns)
        statement = f'UPDATE {model._meta.db_table} SET {setting} WHERE "order" = %s AND campaign_id = {campaign:d}'
        _execute_each(statement, rows)


def _execute_each(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    if len(rows) == 1:
        _run(statement, rows[0], fetch=False)
    elif rows:
        with connection.cursor() as cursor:
            cursor.executemany(statement, rows)


def _run(statement: str, parameters: Sequence[Any], *, fetch: bool) -> list[Any]:
    """Django's cursor cannot prepare, and costs more than a small query does. It is used if anyone is watching."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if not isinstance(statement, Prepared) or database.queries_logged or database.execute_wrappers:
        with database.cursor() as cursor:
            cursor.execute(statement, parameters)
            return list(cursor.fetchall()) if fetch else []
    database.validate_no_broken_transaction()
    if not database.in_atomic_block:
        database.close_if_health_check_failed()
        database.ensure_connection()
    with database.wrap_database_errors:
        if database.vendor == "sqlite":
            cursor = database.connection.execute(statement.replace("%s", "?"), parameters)
        else:
            cursor = database.Database.Cursor(database.connection).execute(statement, parameters, binary=True)
        return list(cursor.fetchall()) if fetch else []


def _copy(table: str, rows: Sequence[Sequence[Any]]) -> None:
    # Django passes `copy` straight to psycopg, without turning its errors into Django's own.
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {table} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)
