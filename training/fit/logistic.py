"""Ridge regression through the logistic curve, for sets that each have a level of their own."""

from __future__ import annotations

import numpy as np
from scipy.linalg import solve

from flexcore.models.s2.network import CEILING, to_s2

PENALTY = 20.0
FORGIVEN = 0.8  # of a set's mean error, since its level is uncertain
OUTLIER = 0.08  # past this, an error counts linearly (Huber)
STEPS = 5
_INTERCEPT_FREEDOM = 30


def fit_logistic(
    inputs: list[np.ndarray], targets: list[np.ndarray], weights: np.ndarray, freedom: np.ndarray
) -> tuple[np.ndarray, float]:
    """The slopes and the intercept of S² = `to_s2(inputs @ slopes + intercept)`, by Gauss-Newton.

    Parameters
    ----------
    inputs, targets : for each set, shapes (values, columns) and (values,)
    weights : of each value in a set, shape (sets,)
    freedom : how freely each column may be used after standardising, shape (columns,)
    """
    x, y, sizes = np.concatenate(inputs), np.concatenate(targets), list(map(len, targets))
    weight, starts = np.repeat(weights, sizes), np.cumsum(sizes) - sizes
    mean, scale = x.mean(0), freedom / np.maximum(x.std(0), 0.03)
    design = np.c_[(x - mean) * scale, np.full(len(x), _INTERCEPT_FREEDOM)].astype(np.float32)

    def levelled(values: np.ndarray) -> np.ndarray:
        means = (np.add.reduceat(values, starts).T / sizes).T.astype(values.dtype)
        return values - np.repeat(FORGIVEN * means, sizes, 0)

    slopes = np.r_[np.zeros(x.shape[1]), 2 / _INTERCEPT_FREEDOM]
    for step in range(STEPS):
        s2 = to_s2(design @ slopes.astype(np.float32))
        error = levelled(y - s2)
        trust = OUTLIER / np.maximum(np.abs(error), OUTLIER) if step else 1
        root = np.sqrt(weight * trust).astype(np.float32)
        jacobian = levelled(design * (s2 * (1 - s2 / CEILING))[:, None]) * root[:, None]
        gradient = jacobian.T @ (root * error).astype(np.float32) - PENALTY * slopes
        curvature = jacobian.T @ jacobian + PENALTY * np.eye(len(slopes))
        slopes += solve(curvature, gradient, assume_a="pos")
    raw = slopes[:-1] * scale
    return raw, float(_INTERCEPT_FREEDOM * slopes[-1] - mean @ raw)
