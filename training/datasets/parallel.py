"""Preparing data on all cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from multiprocessing import get_context
from typing import Any, TypeVar

T = TypeVar("T")


def parallel(function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """`map` over all cores."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read by the workers, which fill the cores anyway
    with get_context("spawn").Pool() as pool:
        yield from pool.imap(function, items, 8)
