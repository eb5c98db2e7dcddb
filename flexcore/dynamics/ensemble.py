"""Order parameters and fluctuations measured from the states of an ensemble or trajectory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..errors import FlexError
from ..progress import tracked
from ..structure.molecule import evenly
from ..structure.vectors import dot, unit

CORE_STATES = 50  # the rigid core is found on an even sample
_BATCH_RESIDUES = 50_000


class Motion(NamedTuple):
    s2: np.ndarray
    rmsf: np.ndarray  # of C-alpha, in Å
    core: np.ndarray  # the weight of each residue in the superposition


def measure_motion(count: int, state: Callable[[int], np.ndarray]) -> Motion:
    """S² (Eq. 1 of the 2008 paper) and RMSF after superposing on the rigid core.

    `state(i)` gives C-alpha positions and N-H vectors, shape (2, residues, 3), with NaN for
    absent residues. States are read in batches, so memory does not grow with their number.
    """
    core, reference = _rigid_core(np.stack([state(i)[0] for i in evenly(count, CORE_STATES)]))
    size = len(core)
    outer, position, square = np.zeros((size, 3, 3)), np.zeros((size, 3)), np.zeros(size)
    seen = np.zeros(size)
    for batch in _batches(map(state, tracked(range(count))), _BATCH_RESIDUES // size + 1):
        ca, rotation = _superposed(batch[:, 0], reference, core)
        seen += np.isfinite(batch[:, 0, :, 0]).sum(0)
        bonds = (unit(np.nan_to_num(batch[:, 1])) @ rotation).transpose(1, 0, 2)
        outer += bonds.transpose(0, 2, 1) @ bonds
        position += ca.sum(0)
        square += dot(ca, ca).sum(0)
    # By the addition theorem, the sum over harmonics in Eq. 1 is 3/2 tr(<u u>²) - 1/2.
    s2 = 1.5 * np.sum(outer**2, (1, 2)) / seen**2 - 0.5
    variance = square / seen - dot(position, position) / seen**2
    return Motion(np.clip(s2, 0, 1), np.sqrt(np.maximum(variance, 0)), core)


def _batches(states: Iterable[np.ndarray], size: int) -> Iterator[np.ndarray]:
    batch = []
    for state in states:
        batch.append(state)
        if len(batch) == size:
            yield np.stack(batch)
            batch = []
    if batch:
        yield np.stack(batch)


def _rigid_core(ca: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights that fall with a residue's fluctuation, and the mean structure that they give."""
    always = np.isfinite(ca).all((0, 2))
    if not always.any():
        raise FlexError(
            "no residue is in every state, so they are not one molecule; choose a state"
        )
    weight = always / always.sum()
    reference = ca[0] - weight @ ca[0]
    for _ in range(8):
        fitted = _superposed(ca, reference, weight)[0]
        reference = fitted.mean(0)
        variance = dot(fitted - reference, fitted - reference).mean(0)
        floor = np.sort(variance[always])[int(0.3 * always.sum())] + 1e-6
        weight = always / (variance + floor) ** 2
        weight /= weight.sum()
        reference -= weight @ reference
    return weight, reference


def _superposed(
    ca: np.ndarray, reference: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weighted Kabsch fits to a centred reference: the fitted states, and their rotations."""
    present = weight * np.isfinite(ca[..., 0])
    present = present[:, None] / (present.sum(1)[:, None, None] + 1e-300)
    centred = np.nan_to_num(ca - present @ np.nan_to_num(ca))
    u, _, vt = np.linalg.svd(centred.transpose(0, 2, 1) * present @ reference)
    u[..., 2] *= np.sign(np.linalg.det(u @ vt))[:, None]
    rotation = u @ vt
    return centred @ rotation, rotation
