"""Work that is done once for everyone at a table who would get the same from it.

Sharing happens only while open pages are being drawn for one moment of one campaign. A request shares nothing.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from msgspec import msgpack

from campaign.viewer import Viewer

P = ParamSpec("P")
T = TypeVar("T")

_results: ContextVar[dict[object, Any] | None] = ContextVar("results", default=None)


@contextmanager
def drawing_together() -> Iterator[None]:
    token = _results.set({})
    try:
        yield
    finally:
        _results.reset(token)


def work_done() -> dict[object, Any] | None:
    """What this drawing has to share so far, or None in an ordinary request."""
    return _results.get()


def once_for_each_audience(work: Callable[Concatenate[Viewer, P], T]) -> Callable[Concatenate[Viewer, P], T]:
    """An audience is the GMs, or the players from whom the same places are hidden.

    The work must not ask who the viewer is, its other arguments must be plain values, and nobody may change its result.
    """

    @wraps(work)
    def shared(viewer: Viewer, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if work_done() is None:
            return work(viewer, *args, **kwargs)
        return for_the_audience(viewer, (work, msgpack.encode([args, kwargs])), lambda: work(viewer, *args, **kwargs))

    return shared


def for_the_audience(viewer: Viewer, name: Hashable, work: Callable[[], T]) -> T:
    """What the work of that name gave the first of this viewer's audience to ask."""
    if (results := work_done()) is None or viewer.is_past:
        return work()
    key = name, viewer.campaign.pk, viewer.version, frozenset(viewer.hidden)
    if key not in results:
        results[key] = work()
    return cast(T, results[key])
