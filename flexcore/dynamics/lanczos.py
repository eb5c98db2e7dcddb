"""The largest eigenvalues of a symmetric operator that is cheapest on several vectors at once.

ARPACK asks for one vector at a time, which costs three times as much here, and can miss some of
the equal eigenvalues of a symmetric assembly.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .. import progress
from ..structure.vectors import norm

Operator = Callable[[np.ndarray], np.ndarray]
BLOCK = 8  # more than the five equal modes of an icosahedral shell
TOLERANCE = 1e-4


def largest_eigenpairs(apply: Operator, size: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Block Lanczos. `apply` maps an array of shape (size, cases) to another.

    Returns
    -------
    values : shape (count,), largest first
    vectors : shape (size, count), orthonormal
    """
    basis, projected = np.empty((0, size)), np.empty((0, 0))
    block = apply(np.random.default_rng(0).normal(size=(size, min(BLOCK, size))))
    while True:
        progress.report(min(len(basis) / (50 + 4 * count), 1))  # about as many as it takes
        block = block[:, : size - len(basis)]
        for _ in range(2):  # once is not enough where the block has all but vanished
            block = np.linalg.qr(block - basis.T @ (basis @ block))[0]
        basis = np.concatenate([basis, block.T])
        image = apply(block)
        column = basis @ image
        projected = np.pad(projected, (0, block.shape[1]))
        projected[:, -block.shape[1] :] = column
        block = image - basis.T @ column
        if len(basis) < count:
            continue
        values, vectors = np.linalg.eigh(projected, "U")
        values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
        errors = norm((block @ vectors[-block.shape[1] :]).T)
        if len(basis) == size or np.all(errors <= TOLERANCE * values + 1e-12 * values[0]):
            return values, basis.T @ vectors
