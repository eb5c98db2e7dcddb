"""Progress of long work, for whoever listens. A listener cancels the work by raising."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[float], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Call `listener` with the fraction done, for work on this thread."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def has_listener() -> bool:
    """Whether anyone listens to the work on this thread."""
    return _listener.get() is not None


def report(fraction: float) -> None:
    """Tell the listener the fraction done, from 0 to 1."""
    listener = _listener.get()
    if listener:
        listener(fraction)


@contextmanager
def step(done: int, total: int) -> Iterator[None]:
    """Scale the reports made inside to one of `total` equal steps."""
    outer = _listener.get() or (lambda fraction: None)
    outer(done / total)
    with listening(lambda fraction: outer((done + fraction) / total)):
        yield


def tracked(items: Sequence[T]) -> Iterator[T]:
    """The items, reporting the share done before each."""
    for done, item in enumerate(items):
        report(done / len(items))
        yield item
