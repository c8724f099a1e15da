"""Lets the layers above hear of a commit at once. Nothing may depend on hearing: other processes write too."""

from collections.abc import Callable

from django.db import transaction

_listeners: list[Callable[[], None]] = []


def on_commit(listener: Callable[[], None]) -> None:
    """`listener` must not block, and its failure fails no write."""
    _listeners.append(listener)


def announce() -> None:
    for listener in _listeners:
        transaction.on_commit(listener, robust=True)
