"""What a B column holds, and the way between Å² and normalised B."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from .errors import FlexError
from .structure import Structure

SHORTEST_CHAIN = 10  # below this, a chain's own mean and spread say little


def moments(values: np.ndarray, chain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of each residue's chain."""
    size = np.maximum(np.bincount(chain), 1)
    mean = (np.bincount(chain, values) / size)[chain]
    return mean, np.sqrt(np.bincount(chain, (values - mean) ** 2) / size)[chain]


def normalised(values: np.ndarray, chain: np.ndarray) -> np.ndarray:
    """Per-chain z-scores; 0 for a chain of equal values."""
    mean, deviation = moments(values, chain)
    return (values - mean) / np.where(deviation > 1e-6, deviation, np.inf)


def normalised_prediction(raw: np.ndarray, chain: np.ndarray) -> np.ndarray:
    """A model's output as z-scores. It is trained to be near them, so short chains keep it."""
    return np.where(np.bincount(chain)[chain] < SHORTEST_CHAIN, raw, normalised(raw, chain))


def why_not_measured(structure: Structure, b: np.ndarray) -> str:
    """Why these C-alpha values are not measured B, or "" if they may be."""
    if np.ptp(b) < 1e-3:
        return "the b column is constant"
    sample = slice(None, None, len(b) // 2000 + 1)
    packing = cKDTree(structure.ca).query_ball_point(structure.ca[sample], 12, return_length=True)
    # Confidence is high in the core, where B is low.
    rises_inwards = np.cov(b[sample], packing)[0, 1] > 0.05 * b.std() * packing.std()
    middle = np.median(b) * (100 if b.max() <= 1 else 1)
    if b.min() >= 0 and b.max() <= 100 and middle > 35 and rises_inwards:
        return "the b column seems to hold pLDDT (confidence), which falls where B would rise"
    if b.mean() < 2:
        return "the b column's values are too small to be B in Å²"
    return ""


def measured(structure: Structure, b: np.ndarray) -> np.ndarray:
    """Normalised measured B."""
    reason = why_not_measured(structure, b)
    if reason:
        raise FlexError(f"{reason}; there is no measured B to use")
    return normalised(b, structure.chain)
