"""The model-free analysis of ¹⁵N relaxation at one field.

Lipari and Szabo, J. Am. Chem. Soc. 104, 4546 (1982), with the slower motion of Clore et al.,
J. Am. Chem. Soc. 112, 4989 (1990). For a given time of internal motion, R1, R2 and the
cross-relaxation rate are linear in the amplitudes. So each model is solved exactly on a grid of
times, for all residues at once, and no search can end in a false minimum.

Arrays of rates have R1, R2 and cross-relaxation, in s⁻¹, along their last axis. Times are in ns.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

R1, R2, CROSS = range(3)
GAMMA_RATIO = -2.7126 / 26.7522  # ¹⁵N over ¹H
_DIPOLAR = 1e-7 * 1.054572e-34 * 26.7522e7 * 2.7126e7 / 1.02e-10**3  # rad/s, with N-H at 1.02 Å
_CSA = 172e-6
_INTERNAL_TIMES = np.geomspace(0.003, 3.0, 48)
_IS_SLOW = _INTERNAL_TIMES >= 0.2  # from here on a motion can be told from a faster one
# Added to χ². A motion nearly as slow as the tumbling can explain any noise by a low S².
_TIME_PRIOR = (_INTERNAL_TIMES / 0.5) ** 2

MODELS = ("S²", "S², τe", "S², Rex", "S², τe, Rex", "S²f, S², τs")
_PARAMETERS = np.array([1, 2, 2, 3, 3])
_PENALTY = 2.0  # of χ² for each parameter, as in Akaike's criterion


class Fit(NamedTuple):
    """Arrays of shape (residues,): S², exchange in s⁻¹, and the place in `MODELS`."""

    s2: np.ndarray
    exchange: np.ndarray
    model: np.ndarray


def rigid_rates(time: np.ndarray, field: float) -> np.ndarray:
    """The rates of a bond that loses its direction in `time`, at a ¹H frequency in MHz."""
    hydrogen = 2e6 * np.pi * field
    nitrogen = -GAMMA_RATIO * hydrogen
    seconds = np.asarray(time) * 1e-9
    at_0, at_n, at_h, at_sum, at_difference = (
        0.4 * seconds / (1 + (frequency * seconds) ** 2)
        for frequency in (0, nitrogen, hydrogen, hydrogen - nitrogen, hydrogen + nitrogen)
    )
    dipolar, shielding = _DIPOLAR**2 / 4, (nitrogen * _CSA) ** 2 / 3
    r1 = dipolar * (at_difference + 3 * at_n + 6 * at_sum) + shielding * at_n
    r2 = r1 / 2 + dipolar * (2 * at_0 + 3 * at_h) + shielding * 2 / 3 * at_0
    return np.stack([r1, r2, dipolar * (6 * at_sum - at_difference)], -1)


def cross_relaxation(noe: np.ndarray, r1: np.ndarray) -> np.ndarray:
    """The rate that an NOE and its R1 imply."""
    return (noe - 1) * r1 * GAMMA_RATIO


def apparent_tumbling(ratio: np.ndarray, field: float) -> np.ndarray:
    """The tumbling time at which a rigid bond has this R2/R1."""
    times = np.geomspace(0.5, 200, 600)
    rates = rigid_rates(times, field)
    return np.interp(ratio, rates[:, R2] / rates[:, R1], times)


def fit(rates: np.ndarray, errors: np.ndarray, tumbling: np.ndarray, field: float) -> Fit:
    """Each residue's best model.

    Parameters
    ----------
    rates, errors : shape (residues, 3)
    tumbling : each residue's time of overall rotation, shape (residues,)
    """
    # Everything is in units of the errors, with shape (residues, times, 3).
    scale = errors[:, None]
    observed = rates[:, None] / scale
    overall = rigid_rates(tumbling, field)[:, None] / scale
    internal = rigid_rates(1 / (1 / tumbling[:, None] + 1 / _INTERNAL_TIMES), field) / scale
    nothing = np.zeros_like(overall)
    candidates = [
        _one_motion(observed, overall, nothing, 0.0, has_exchange=False),
        _one_motion(observed, overall, internal, _TIME_PRIOR, has_exchange=False),
        _one_motion(observed, overall, nothing, 0.0, has_exchange=True),
        _one_motion(observed, overall, internal, _TIME_PRIOR, has_exchange=True),
        _two_motions(observed, overall, internal[:, _IS_SLOW], _TIME_PRIOR[_IS_SLOW]),
    ]
    s2, excess, chi2 = np.stack(candidates, -1)
    model = np.argmin(chi2 + _PENALTY * _PARAMETERS, -1)
    chosen = np.arange(len(model)), model
    return Fit(s2[chosen], excess[chosen] * errors[:, R2], model)


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("...k,...k->...", first, second)


def _one_motion(
    observed: np.ndarray,
    overall: np.ndarray,
    internal: np.ndarray,
    prior: np.ndarray | float,
    has_exchange: bool,
) -> np.ndarray:
    """rates = S² overall + (1 - S²) internal. Exchange takes up any excess of R2."""
    target, slope = observed - internal, overall - internal
    used = [R1, CROSS] if has_exchange else [R1, R2, CROSS]
    s2 = _dot(target[..., used], slope[..., used]) / _dot(slope[..., used], slope[..., used])
    s2 = s2.clip(0, 1)
    residual = target - s2[..., None] * slope
    excess = residual[..., R2].clip(0) if has_exchange else np.zeros_like(s2)
    residual[..., R2] -= excess
    return _at_best_time(s2, excess, _dot(residual, residual) + prior)


def _two_motions(
    observed: np.ndarray, overall: np.ndarray, internal: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """rates = S² overall + (S²f - S²) internal, where the fast motion adds nothing."""
    aa, ab, bb = _dot(overall, overall), _dot(overall, internal), _dot(internal, internal)
    ay, by = _dot(overall, observed), _dot(internal, observed)
    s2 = ((ay * bb - by * ab) / (aa * bb - ab**2)).clip(0, 1)
    slow = ((by - s2 * ab) / bb).clip(0, 1 - s2)
    residual = observed - s2[..., None] * overall - slow[..., None] * internal
    return _at_best_time(s2, np.zeros_like(s2), _dot(residual, residual) + prior)


def _at_best_time(s2: np.ndarray, excess: np.ndarray, chi2: np.ndarray) -> np.ndarray:
    """The three, each of shape (residues, times), where χ² is least; shape (3, residues)."""
    best = np.arange(len(chi2)), chi2.argmin(-1)
    return np.stack([s2[best], excess[best], chi2[best]])
