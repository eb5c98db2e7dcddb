"""Small rigid-body motions of groups of points."""

from __future__ import annotations

import numpy as np

from ..structure.groups import group_mean, group_rows, group_sum

_FLAT = 1e-9  # a turn about the line that all points lie on moves none of them


def rigid_motions(arms: np.ndarray) -> np.ndarray:
    """How points at `arms` from a centre move under three shifts and three turns.

    From shape (points, 3) to (points, 3, 6).
    """
    shifts = np.broadcast_to(np.eye(3), (len(arms), 3, 3))
    turns = np.cross(np.eye(3), arms[:, None]).transpose(0, 2, 1)
    return np.concatenate([shifts, turns], 2)


def rigid_basis(xyz: np.ndarray, weight: np.ndarray, group: np.ndarray | None = None) -> np.ndarray:
    """The rigid motions of each group, orthonormal under `weight`; shape (points, 3, 6).

    A motion that a point or a line of points does not have is 0. Without `group`, all is one.
    """
    if group is None:
        group = np.zeros(len(xyz), np.intp)
    motions = rigid_motions(xyz - group_mean(group, xyz, weight)[group])
    terms = motions.transpose(0, 2, 1) @ motions * weight[:, None, None]
    sizes, axes = np.linalg.eigh(group_sum(group, terms.reshape(-1, 36)).reshape(-1, 6, 6))
    scale = np.where(sizes > _FLAT * sizes[:, -1:], 1 / np.sqrt(np.abs(sizes) + 1e-300), 0)
    return motions @ (axes * scale[:, None])[group]


def rigid_part(basis: np.ndarray, weight: np.ndarray, fields: np.ndarray) -> np.ndarray:
    """The rigid motion that best fits each of `fields`, shape (points, axes, fields).

    `basis` is that of one group, from `rigid_basis` with the same `weight`.
    """
    amounts = np.tensordot(basis * weight[:, None, None], fields, ((0, 1), (0, 1)))
    return np.tensordot(basis, amounts, 1)


def along_longest_axis(xyz: np.ndarray) -> np.ndarray:
    """The order of points along the direction in which they spread most."""
    arms = xyz - xyz.mean(0)
    along = arms @ np.linalg.eigh(arms.T @ arms)[1][:, -1]
    # The axis gets its sign from the points, so that a turned copy has the same order.
    return np.argsort(along if along[0] < 0 else -along, kind="stable")


def compact_blocks(xyz: np.ndarray, group: np.ndarray, size: int) -> np.ndarray:
    """Each point's block, after halving each group until no block has more than `size` points."""
    block, count = np.empty(len(xyz), np.intp), 0
    pending = group_rows(group)
    while pending:
        rows = pending.pop()
        if len(rows) > size:
            pending += np.array_split(rows[along_longest_axis(xyz[rows])], 2)
        else:
            block[rows] = count
            count += 1
    return block
