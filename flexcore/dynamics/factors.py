"""Solving with the sparse, symmetric, positive definite matrix of a network in space.

scipy's sparse solvers cannot give the diagonal of the inverse, which is what a fluctuation is.
The multifrontal method gives it for the price of a second factorisation (Takahashi's recurrence),
and does its work in dense matrix products. Nested dissection keeps those small.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import bsr_matrix, csr_matrix

from .. import progress
from .rigid import along_longest_axis

LEAF = 120  # rows that are not worth dissecting


class _Front(NamedTuple):
    """Rows that are eliminated together, and the rows of later fronts that they are coupled to.

    With the Cholesky factor L of the own rows, `inverse` is L⁻¹ and `coupling` is L⁻¹ times the
    matrix's (own, later) part.
    """

    own: np.ndarray
    later: np.ndarray
    inverse: np.ndarray
    coupling: np.ndarray
    children: list[tuple[int, np.ndarray]]  # each with the places here of its later rows


class Factors:
    """The Cholesky factors of a matrix with one square block for each pair of nearby points.

    Parameters
    ----------
    matrix : in blocks
    xyz : float array, shape (points, 3)
    shift : what to add to the diagonal
    """

    def __init__(self, matrix: bsr_matrix, xyz: np.ndarray, shift: float) -> None:
        self._blocks, self._width = matrix.data, matrix.blocksize[0]
        self._graph, self._xyz, self._shift = block_numbers(matrix), xyz, shift
        self._eliminated = np.zeros(len(xyz), bool)
        self._fronts: list[_Front] = []
        self._eliminate(np.arange(len(xyz)))

    def solve(self, right: np.ndarray) -> np.ndarray:
        """The inverse times `right`; both have shape (rows, cases)."""
        x = right.astype(float)
        for front in self._fronts:
            x[front.own] = own = front.inverse @ x.take(front.own, 0)
            x[front.later] = x.take(front.later, 0) - front.coupling.T @ own
        for front in reversed(self._fronts):
            own = x.take(front.own, 0) - front.coupling @ x.take(front.later, 0)
            x[front.own] = front.inverse.T @ own
        return x

    def inverse_blocks(self) -> np.ndarray:
        """The inverse's diagonal blocks, shape (points, width, width)."""
        width = self._width
        blocks = np.empty((len(self._xyz), width, width))
        pending = [(len(self._fronts) - 1, np.zeros((0, 0)))]
        while pending:
            number, later = pending.pop()
            progress.report(1 - number / len(self._fronts))
            front = self._fronts[number]
            response = front.inverse.T @ front.coupling
            across = -response @ later
            own = front.inverse.T @ front.inverse - across @ response.T
            count = len(own) // width
            diagonal = np.einsum("iaib->iab", own.reshape(count, width, count, width))
            blocks[front.own[::width] // width] = diagonal
            if front.children:
                whole = np.block([[own, across], [across.T, later]])
                pending += [(child, whole.take(at, 0).take(at, 1)) for child, at in front.children]
        return blocks

    def _eliminate(self, points: np.ndarray) -> tuple[int, np.ndarray, np.ndarray]:
        """Factorise a region. Gives its last front, the points around, and its effect on those."""
        separator, sides = self._dissect(points)
        children = [self._eliminate(side) for side in sides]
        progress.report(self._eliminated.mean())
        rows = self._graph[separator]
        row = np.repeat(np.arange(len(separator)), np.diff(rows.indptr))
        wanted = ~self._eliminated[rows.indices]
        self._eliminated[separator] = True
        around = np.unique(np.concatenate([rows.indices, *(near for _, near, _ in children)]))
        around = around[~self._eliminated[around]]
        members = np.r_[separator, around]
        place = np.empty(len(self._xyz), np.intp)
        place[members] = np.arange(len(members))

        width, own = self._width, len(separator) * self._width
        front = np.zeros((len(members), width, len(members), width))
        blocks = self._blocks[rows.data[wanted] - 1]
        front[row[wanted], :, place[rows.indices[wanted]]] = blocks
        front = front.reshape(len(members) * width, len(members) * width)
        links = []
        for number, near, update in children:
            at = self._rows_of(place[near])
            front.ravel()[at[:, None] * len(front) + at] += update
            links.append((number, at))

        inverse = _inverse_factor(front[:own, :own] + self._shift * np.eye(own))
        coupling = inverse @ front[:own, own:]
        self._fronts.append(
            _Front(self._rows_of(separator), self._rows_of(around), inverse, coupling, links)
        )
        return len(self._fronts) - 1, around, front[own:, own:] - coupling.T @ coupling

    def _dissect(self, points: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """A thin slab across a region, and the two sides, which no spring joins."""
        count = len(points)
        if count * self._width <= LEAF:
            return points, []
        points = points[along_longest_axis(self._xyz[points])]
        rank = np.full(len(self._xyz), -1)
        rank[points] = np.arange(count)
        rows = self._graph[points]
        farthest = np.maximum.reduceat(rank[rows.indices], rows.indptr[:-1])
        # A cut after each point leaves `near` points that have no neighbour beyond it.
        before = np.arange(1, count + 1)
        near = np.cumsum(np.bincount(farthest, minlength=count))
        merit = near * (count - before) / (before - near + 1)
        cut = merit.argmax() + 1
        is_near, is_far = farthest < cut, before > cut
        if not merit.any():
            return points, []
        return points[~is_near & ~is_far], [points[is_near], points[is_far]]

    def _rows_of(self, points: np.ndarray) -> np.ndarray:
        return (self._width * points[:, None] + np.arange(self._width)).ravel()


def block_numbers(matrix: bsr_matrix) -> csr_matrix:
    """For each pair of points, its row in `matrix.data`. It counts from 1, as 0 means none."""
    points, numbers = len(matrix.indptr) - 1, np.arange(1, len(matrix.data) + 1, dtype=np.int32)
    return csr_matrix((numbers, matrix.indices, matrix.indptr), (points, points))


def _inverse_factor(matrix: np.ndarray) -> np.ndarray:
    if not len(matrix):
        return matrix
    return lapack.dtrtri(np.linalg.cholesky(matrix).T, overwrite_c=True)[0].T
