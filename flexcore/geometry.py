"""Vector and grouping helpers shared by the features."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from . import progress


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", a, b)


def norm(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors. A null vector stays null, so degenerate geometry gives no NaN."""
    return vectors / np.sqrt(dot(vectors, vectors) + 1e-10)[..., None]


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


def blocks(
    points: np.ndarray, sources: np.ndarray, reach: float, size: int = 32
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Split points into compact blocks, each with the sources that may lie within `reach`.

    Dense arithmetic on such blocks is several times faster in numpy than on lists of pairs,
    and keeps time and memory linear.
    """
    points_t, sources_t = np.ascontiguousarray(points.T), np.ascontiguousarray(sources.T)
    pending = [(np.arange(len(points)), np.arange(len(sources)))]
    done = 0
    while pending:
        rows, near = pending.pop()
        if len(rows) <= size:
            progress.report(done / len(points))
            done += len(rows)
            yield rows, near
            continue
        block = points_t.take(rows, 1)
        axis = np.argmax(block.max(1) - block.min(1))
        order, half = np.argsort(block[axis]), len(rows) // 2
        along = sources_t[axis].take(near)
        pending.append((rows[order[:half]], near[along < block[axis, order[half - 1]] + reach]))
        pending.append((rows[order[half:]], near[along > block[axis, order[half]] - reach]))


def lifted(points: np.ndarray) -> np.ndarray:
    """(x, y, z, 1, r²), so that `distance_forms(a) @ lifted(b).T` holds squared distances."""
    out = np.empty((*points.shape[:-1], 5))
    out[..., :3], out[..., 3], out[..., 4] = points, 1, dot(points, points)
    return out


def distance_forms(points: np.ndarray) -> np.ndarray:
    """The other factor of a squared distance; see `lifted`."""
    out = np.empty((*points.shape[:-1], 5))
    out[..., :3], out[..., 3], out[..., 4] = -2 * points, dot(points, points), 1
    return out
