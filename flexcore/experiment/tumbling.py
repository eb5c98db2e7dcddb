"""A chain's overall rotation, from R2/R1 of its rigid residues."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .lipari_szabo import apparent_tumbling

RIGID_NOE = 0.65
_MOST_DEVIATION = 2.5  # robust standard deviations; beyond lie exchange and slow motion
_FEWEST_FOR_TENSOR = 20
_LEAST_F = 4.0  # of the tensor against one time; about p = 0.005


class Tumbling(NamedTuple):
    """Overall rotation.

    Attributes
    ----------
    time : the isotropic correlation time, in ns
    rigid : which residues it was taken from, shape (residues,)
    anisotropy : the largest over the smallest rate of rotation; 1 if not significant
    scatter : the relative spread of the rigid residues' times that rotation leaves unexplained
    local : the time that each N-H bond feels, by its direction, in ns; shape (residues,)
    """

    time: float
    rigid: np.ndarray
    anisotropy: float
    scatter: float
    local: np.ndarray


def tumbling_of(ratio: np.ndarray, noe: np.ndarray, bonds: np.ndarray, field: float) -> Tumbling:
    """Rotation from each residue's R2/R1, NOE and N-H unit vector (zero if unknown)."""
    apparent = apparent_tumbling(ratio, field)
    is_ordered = noe >= min(RIGID_NOE, np.quantile(noe, 0.6))
    rigid = is_ordered & _is_usual(np.log(apparent), is_ordered)
    time = float(np.median(apparent[rigid]))
    isotropic = Tumbling(
        time, rigid, 1.0, _deviation(np.log(apparent[is_ordered])), np.full(len(ratio), time)
    )
    has_bond = bonds.any(1)
    if np.count_nonzero(rigid & has_bond) < _FEWEST_FOR_TENSOR:
        return isotropic
    # Brüschweiler, Liao and Wright, Science 268, 886 (1995): 1/τ is a quadric in the direction.
    upper = np.triu_indices(3)
    terms = (bonds[:, :, None] * bonds[:, None, :])[:, upper[0], upper[1]]
    rate, used = 1 / apparent, rigid & has_bond
    for _ in range(3):
        weights = np.linalg.lstsq(terms[used], rate[used], rcond=None)[0]
        residual = rate - terms @ weights
        used = is_ordered & has_bond & _is_usual(residual, used)
    unexplained, total = np.sum(residual[used] ** 2), np.sum((rate[used] - rate[used].mean()) ** 2)
    freedom = np.count_nonzero(used) - len(weights)
    if (total - unexplained) * freedom <= _LEAST_F * (len(weights) - 1) * unexplained:
        return isotropic
    quadric = np.zeros((3, 3))
    quadric[upper] = weights
    principal = np.linalg.eigvalsh((quadric + quadric.T) / 2)
    diffusion = principal.sum() - 2 * principal
    if diffusion.min() <= 0:  # no rigid body turns so
        return isotropic._replace(anisotropy=np.inf)
    time = float(1 / principal.mean())
    local = 1 / np.where(has_bond, terms @ weights, 1 / time)
    scatter = _deviation(np.log(apparent / local)[is_ordered])
    return Tumbling(time, used, float(diffusion.max() / diffusion.min()), scatter, local)


def _is_usual(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Which values lie close to the median of those `among`."""
    distance = np.abs(values - np.median(values[among]))
    return distance <= _MOST_DEVIATION * _deviation(values[among]) + 1e-9


def _deviation(values: np.ndarray) -> float:
    """A standard deviation that outliers do not move."""
    return float(1.4826 * np.median(np.abs(values - np.median(values))))
