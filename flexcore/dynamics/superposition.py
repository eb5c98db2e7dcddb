"""Superposing states on their most rigid residues."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..structure.vectors import best_rotation, dot


class Frame(NamedTuple):
    """What states are superposed on.

    Attributes
    ----------
    weight : of each residue, shape (residues,); they sum to 1
    reference : the mean C-alpha positions about their weighted centre, shape (residues, 3), in Å
    """

    weight: np.ndarray
    reference: np.ndarray

    def superpose(self, ca: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The fitted states and their rotations, from shape (states, residues, 3).

        Absent residues are NaN in `ca`, and 0 in the result.
        """
        present = self.weight * np.isfinite(ca[..., 0])
        present = present[:, None] / (present.sum(1)[:, None, None] + 1e-300)
        centred = np.nan_to_num(ca - present @ np.nan_to_num(ca))
        rotation = best_rotation(centred.transpose(0, 2, 1) * present @ self.reference)
        return centred @ rotation, rotation


def fit_frame(ca: np.ndarray, among: np.ndarray, rounds: int = 8) -> tuple[Frame, np.ndarray]:
    """A frame whose weights fall with each residue's fluctuation.

    Parameters
    ----------
    ca : shape (states, residues, 3), in Å
    among : a mask of the residues that may have weight; each must be in every state
    rounds : how often the weights are renewed

    Returns
    -------
    The frame, and each residue's mean squared displacement in it, in Å².
    """
    weight = among / among.sum()
    first = np.nan_to_num(ca[0])
    frame = Frame(weight, first - weight @ first)
    for _ in range(rounds):
        fitted = frame.superpose(ca)[0]
        mean = fitted.mean(0)
        variance = dot(fitted - mean, fitted - mean).mean(0)
        floor = np.sort(variance[among])[int(0.3 * among.sum())] + 1e-6
        weight = among / (variance + floor) ** 2
        weight /= weight.sum()
        frame = Frame(weight, mean - weight @ mean)
    return frame, variance
