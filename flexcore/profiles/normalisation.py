"""Values as z-scores within each chain."""

from __future__ import annotations

import numpy as np

from .profile import Profile
from .quantities import QUANTITIES, Z_SCORE

SHORTEST_CHAIN = 10  # below this, a chain's own mean and spread say little


def moments(values: np.ndarray, chain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of each row's chain; all shapes are (rows,)."""
    size = np.maximum(np.bincount(chain), 1)
    mean = (np.bincount(chain, values) / size)[chain]
    return mean, np.sqrt(np.bincount(chain, (values - mean) ** 2) / size)[chain]


def normalised(values: np.ndarray, chain: np.ndarray) -> np.ndarray:
    """z-scores among the rows with one `chain` number; 0 for a chain of equal values."""
    mean, deviation = moments(values, chain)
    return (values - mean) / np.where(deviation > 1e-6, deviation, np.inf)


def normalised_prediction(raw: np.ndarray, chain: np.ndarray) -> np.ndarray:
    """A model's output as z-scores. It is trained to be near them, so short chains keep it."""
    return np.where(np.bincount(chain)[chain] < SHORTEST_CHAIN, raw, normalised(raw, chain))


def as_z_scores(profile: Profile) -> Profile:
    """A profile normalised in each chain, and signed so that high is flexible."""
    quantity = QUANTITIES.get(profile.quantity.normalised, Z_SCORE)
    if profile.quantity.key == quantity.key:
        return profile
    known, values = np.isfinite(profile.values), profile.flexibility().copy()
    values[known] = normalised(values[known], profile.ids.chain_numbers()[known])
    return profile.derived(values, quantity)
