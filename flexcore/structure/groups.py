"""Rows that share a key: numbering them, and summing over them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import Any

import numpy as np


def numbering() -> dict[Any, int]:
    """A table that gives each new key the next number."""
    return defaultdict(count().__next__)


def encode(items: Iterable[Hashable]) -> tuple[np.ndarray, list[Any]]:
    """Each item's index among the distinct items, and those in order of first appearance."""
    table = numbering()
    return np.fromiter(map(table.__getitem__, items), np.intp), list(table)


def group_rows(group: np.ndarray) -> list[np.ndarray]:
    """The rows of each group that occurs, in order of the groups' numbers."""
    order = np.argsort(group, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(group[order])) + 1)


def group_any(group: np.ndarray, mask: np.ndarray, size: int) -> np.ndarray:
    """Which of `size` groups have a row in `mask`."""
    found = np.zeros(size, bool)
    found[group[mask]] = True
    return found


def group_sum(group: np.ndarray, values: np.ndarray, size: int = 0) -> np.ndarray:
    """Sums of the rows of `values` that share a group."""
    if values.ndim == 1:
        return np.bincount(group, values, size)
    return np.stack([np.bincount(group, column, size) for column in values.T], 1)


def group_mean(group: np.ndarray, values: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Weighted mean of each group's rows; 0 for a group without weight."""
    total = group_sum(group, (values.T * weight).T)
    return (total.T / np.maximum(np.bincount(group, weight), 1e-12)).T


def occurrence(keys: np.ndarray) -> np.ndarray:
    """How many earlier entries have the same key."""
    order = np.argsort(keys, kind="stable")
    ranks = np.empty(len(keys), np.intp)
    ranks[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return ranks


def runs(mask: np.ndarray, segment: np.ndarray) -> list[tuple[int, int]]:
    """First and last index of each stretch of True within one segment."""
    joined = mask[1:] & mask[:-1] & (segment[1:] == segment[:-1])
    first = np.flatnonzero(mask & ~np.r_[False, joined])
    last = np.flatnonzero(mask & ~np.r_[joined, False])
    return list(zip(first.tolist(), last.tolist()))


def find_rows(own: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The row in `own` of each integer key in `wanted`, or -1. Repeated keys pair up in order."""
    codes = np.unique(np.r_[own, wanted], return_inverse=True)[1]
    keys = codes + len(codes) * np.r_[occurrence(own), occurrence(wanted)]
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    rows = first[inverse[len(own) :]]
    return np.where(rows < len(own), rows, -1)


def row_numbers(kept: np.ndarray, size: int) -> np.ndarray:
    """Each of `size` rows' place among the `kept` ones, or -1. The row -1 also leads to -1."""
    rows = np.full(size + 1, -1)
    rows[kept] = np.arange(len(kept))
    return rows
