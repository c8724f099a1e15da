"""Plain SQL for the few statements on the path of every action, where the ORM would be most of the cost."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.sqlite3.base import SQLiteCursorWrapper
from django.db.backends.utils import CursorWrapper
from django.db.models import Model

WORTH_A_COPY = 100
MOST_PARAMETERS = 900
"""The oldest SQLite that Django supports takes 999."""


class Prepared(str):
    """A statement that is read and planned once for each connection. One plan must suit it whatever its parameters."""


def select(statement: str, *parameters: Any) -> list[Any]:
    with _cursor_for(statement) as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def select_among(statement: str, values: Sequence[Any], *parameters: Any, prepared: bool = False) -> list[Any]:
    """The statement ends `IN ({})`, and is run as often as it takes to ask about all the values."""
    rows = []
    for start in range(0, len(values), MOST_PARAMETERS):
        some = values[start : start + MOST_PARAMETERS]
        text = statement.format(", ".join(["%s"] * len(some)))
        rows += select(Prepared(text) if prepared else text, *parameters, *some)
    return rows


def execute(statement: str, *parameters: Any) -> None:
    with _cursor_for(statement) as cursor:
        cursor.execute(statement, parameters)


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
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
    if not rows:
        return
    with _cursor_for(statement) as cursor:
        if len(rows) == 1:
            cursor.execute(statement, rows[0])
        else:
            cursor.executemany(statement, rows)


def _cursor_for(statement: str) -> CursorWrapper:
    """Django's own cursor, which counts queries and translates errors, round one of the driver's that remembers."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    cursor: CursorWrapper = database.cursor()
    if isinstance(statement, Prepared) and not database.queries_logged:  # The log would get no text from psycopg.
        if database.vendor == "sqlite":
            cursor.cursor = _SQLiteCursor(database.connection)
        else:
            cursor.cursor = database.Database.Cursor(database.connection)
            cursor.cursor.format = database.Database.pq.Format.BINARY
    return cursor


class _SQLiteCursor(SQLiteCursorWrapper):
    """SQLite keeps its plans anyway, but Django's search for placeholders takes longer than most of these do to run."""

    def convert_query(self, query: str, *, param_names: object = None) -> str:
        return query.replace("%s", "?")


def _copy(table: str, rows: Sequence[Sequence[Any]]) -> None:
    # Django passes `copy` straight to psycopg, without turning its errors into Django's own.
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {table} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)
