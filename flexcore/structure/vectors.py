"""Arithmetic on vectors that lie along an array's last axis."""

from __future__ import annotations

import numpy as np


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Scalar products, from shape (..., n) to (...)."""
    return np.einsum("...i,...i->...", a, b)


def norm(vectors: np.ndarray) -> np.ndarray:
    """Lengths, from shape (..., n) to (...)."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors. A null vector stays null, so degenerate geometry gives no NaN."""
    return vectors / np.sqrt(dot(vectors, vectors) + 1e-10)[..., None]


def best_rotation(covariance: np.ndarray) -> np.ndarray:
    """Kabsch's R, for which `a @ R` is nearest to `b`, from `a.T @ b`; shapes are (..., 3, 3)."""
    u, _, vt = np.linalg.svd(covariance)
    u[..., 2] *= np.sign(np.linalg.det(u @ vt))[..., None]
    return u @ vt


def coincident(xyz: np.ndarray) -> np.ndarray:
    """Which points, shape (n, 3), lie exactly on another, as placeholders for unbuilt atoms do."""
    _, key, counts = np.unique(xyz @ [1, np.pi, np.e], return_inverse=True, return_counts=True)
    return counts[key] > 1
