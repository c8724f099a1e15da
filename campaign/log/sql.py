"""Plain SQL for the few statements on the path of every action, where the ORM would be most of the cost."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Model


def select(statement: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def execute(statement: str, *parameters: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    names, row = ", ".join(f'"{column}"' for column in columns), f"({', '.join(['%s'] * len(columns))})"
    at_once = 900 // len(columns)  # The oldest SQLite that Django supports takes 999 parameters.
    for start in range(0, len(rows), at_once):
        some = rows[start : start + at_once]
        values = [value for each in some for value in each]
        execute(f"INSERT INTO {model._meta.db_table} ({names}) VALUES {', '.join([row] * len(some))}", *values)
