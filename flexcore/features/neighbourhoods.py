"""Sums over nearby points in linear time, as dense arithmetic on small spatial blocks."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .. import progress
from ..structure.vectors import dot


def blocks(
    points: np.ndarray, sources: np.ndarray, reach: float, size: int = 32
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Split points into compact blocks, each with the sources that may lie within `reach`.

    Dense arithmetic on such blocks is several times faster in numpy than on lists of pairs,
    and keeps time and memory linear.

    Parameters
    ----------
    points, sources : float arrays, shapes (n, 3) and (m, 3), in Å
    reach : in Å
    size : the most points in a block

    Yields
    ------
    The block's rows of `points`, and its rows of `sources` in rising order.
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
