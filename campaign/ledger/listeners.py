"""Lets the layers above hear of a commit at once. Nothing may depend on hearing: other processes write too."""

from collections.abc import Callable

from django.db import transaction

_listeners: list[Callable[[int], None]] = []


def on_commit(listener: Callable[[int], None]) -> None:
    """`listener` is given the campaign's id. It must not block, and its failure fails no write."""
    _listeners.append(listener)


def announce(campaign_id: int) -> None:
    def tell_listeners() -> None:
        for listener in _listeners:
            listener(campaign_id)

    transaction.on_commit(tell_listeners, robust=True)
