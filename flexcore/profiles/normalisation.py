"""Values as z-scores within each chain."""

from __future__ import annotations

import numpy as np

from .profile import Profile
from .quantities import QUANTITIES, Z_SCORE

SHORTEST_CHAIN = 10  # below this, a chain's own mean and spread say little
_STAND_INS = 5  # rows of mean 0 and spread 1 that steady a chain with few ordered ones


def moments(values: np.ndarray, chain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of each row's chain; all shapes are (rows,)."""
    size = np.maximum(np.bincount(chain), 1)
    mean = (np.bincount(chain, values) / size)[chain]
    return mean, np.sqrt(np.bincount(chain, (values - mean) ** 2) / size)[chain]


def normalised(values: np.ndarray, chain: np.ndarray) -> np.ndarray:
    """z-scores among the rows with one `chain` number; 0 for a chain of equal values."""
    mean, deviation = moments(values, chain)
    return (values - mean) / np.where(deviation > 1e-6, deviation, np.inf)


def normalised_prediction(
    raw: np.ndarray, chain: np.ndarray, order: np.ndarray | None = None
) -> np.ndarray:
    """A model's output as z-scores; all shapes are (rows,).

    It is trained to be near them, so chains that are short or wholly disordered keep it.

    Parameters
    ----------
    order : from 1 for the rows that set a chain's mean and spread, to 0 for disordered ones
    """
    z = normalised(raw, chain) if order is None else _normalised_on(raw, chain, order)
    return np.where(np.bincount(chain)[chain] < SHORTEST_CHAIN, raw, z)


def _normalised_on(raw: np.ndarray, chain: np.ndarray, order: np.ndarray) -> np.ndarray:
    stand_ins = np.minimum(np.bincount(chain, 1 - order), _STAND_INS)
    size = np.maximum(np.bincount(chain, order) + stand_ins, 1)
    centred = raw - (np.bincount(chain, order * raw) / size)[chain]
    deviation = np.sqrt((np.bincount(chain, order * centred**2) + stand_ins) / size)[chain]
    return centred / np.where(deviation > 1e-6, deviation, np.inf)


def as_z_scores(profile: Profile) -> Profile:
    """A profile normalised in each chain, and signed so that high is flexible."""
    quantity = QUANTITIES.get(profile.quantity.normalised, Z_SCORE)
    if profile.quantity.key == quantity.key:
        return profile
    return profile.derived(_z_scores(profile), quantity)


def _z_scores(profile: Profile) -> np.ndarray:
    known, values = np.isfinite(profile.values), profile.flexibility().copy()
    values[known] = normalised(values[known], profile.ids.chain_numbers()[known])
    return values


def of_residues(profile: Profile) -> Profile:
    """`Profile.by_residue`; z-scores among all atoms become z-scores among the residues."""
    residues, quantity = profile.by_residue(), profile.quantity
    if profile.atom is None or quantity.key != quantity.normalised:
        return residues
    return residues.derived(_z_scores(residues), quantity)
