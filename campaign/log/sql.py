"""Plain SQL for the few statements on the path of every action, where the ORM would be most of the cost."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

WORTH_A_COPY = 100
MOST_PARAMETERS = 900
"""The oldest SQLite that Django supports takes 999."""


def select(statement: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def select_among(statement: str, values: Sequence[Any], *parameters: Any) -> list[Any]:
    """The statement ends `IN ({})`, and is run as often as it takes to ask about all the values."""
    parts = (values[start : start + MOST_PARAMETERS] for start in range(0, len(values), MOST_PARAMETERS))
    return [
        row for some in parts for row in select(statement.format(", ".join(["%s"] * len(some))), *parameters, *some)
    ]


def execute(statement: str, *parameters: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if not rows:
        return
    names = ", ".join(f'"{column}"' for column in columns)
    table = f"{model._meta.db_table} ({names})"
    if len(rows) >= WORTH_A_COPY and connection.vendor == "postgresql":
        _copy(table, rows)
    else:
        _execute_each(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", rows)


def update(model: type[Model], columns: Sequence[str], campaign: int, rows: Sequence[Sequence[Any]]) -> None:
    """Each row is the values of those columns, and then the order of the line that takes them."""
    if rows and columns:
        setting = ", ".join(f'"{column}" = %s' for column in columns)
        statement = f'UPDATE {model._meta.db_table} SET {setting} WHERE "order" = %s AND campaign_id = {campaign:d}'
        _execute_each(statement, rows)


def _execute_each(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        if len(rows) == 1:
            cursor.execute(statement, rows[0])
        else:
            cursor.executemany(statement, rows)


def _copy(table: str, rows: Sequence[Sequence[Any]]) -> None:
    # Django passes `copy` straight to psycopg, without turning its errors into Django's own.
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {table} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)
