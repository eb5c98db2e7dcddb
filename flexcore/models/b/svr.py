"""B from a window of sequence by nu-SVR, as in the 2013 paper."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

import numpy as np

from ... import progress
from ...profiles.normalisation import normalised_prediction
from ...structure.chemistry import CLASSES, LETTERS
from ...structure.sequences import codes
from .. import weights
from ..model import Estimate, Options

SAHA_CLASSES = ("AV", "MLI", "GST", "PFYW", "C", "H", "RK", "DE", "NQ")
OUTSIDE = len(LETTERS)  # the code of a position past either end


def _block(classes: Iterable[str]) -> np.ndarray:
    member = np.array([[letter in group for group in classes] for letter in LETTERS])
    return np.c_[member, ~member.any(1)]


_BLOCKS = np.c_[_block(LETTERS[:-1]), _block(CLASSES.values()), _block(SAHA_CLASSES)]
# The paper's 21 + 5 + 10 inputs for each code, scaled to ±1. Past an end, all are off.
ENCODING = 2.0 * np.r_[_BLOCKS, np.zeros((1, _BLOCKS.shape[1]))] - 1
# Inputs that differ between two codes. Each adds 4 to the squared distance.
DIFFERENCES = (ENCODING[:, None] != ENCODING).sum(2).astype(np.uint8)


def windows(sequence: str, width: int) -> np.ndarray:
    """The codes around each residue, shape (residues, width)."""
    padded = np.pad(codes(sequence), width // 2, constant_values=OUTSIDE)
    return np.lib.stride_tricks.sliding_window_view(padded, width)


class Machine:
    """An RBF machine whose support vectors are windows.

    Squared distances are small integers, so the kernel is a sum of table rows and a look-up.
    """

    def __init__(self, parameters: weights.Weights) -> None:
        support = parameters["support"]
        self.width = support.shape[1]
        self.tables = [np.ascontiguousarray(DIFFERENCES[:, column]) for column in support.T]
        self.kernel = np.exp(-4 * parameters["gamma"] * np.arange(256))
        self.coefficients = parameters["coefficients"].astype(float)
        self.intercept = float(parameters["intercept"])

    def differences(self, block: np.ndarray) -> np.ndarray:
        """How far each window is from each support vector, as an index into `kernel`."""
        total = self.tables[0].take(block[:, 0], 0)
        for table, column in zip(self.tables[1:], block.T[1:]):
            total += table.take(column, 0)
        return total

    def __call__(self, block: np.ndarray) -> np.ndarray:
        size = 2**17 // len(self.coefficients) + 1
        parts = [
            self.kernel.take(self.differences(block[start : start + size])) @ self.coefficients
            for start in progress.tracked(range(0, len(block), size))
        ]
        return np.concatenate(parts) + self.intercept


@cache
def _shipped() -> Machine:
    return Machine(weights.load("svr"))


def predict(sequence: str, options: Options) -> Estimate:
    """Normalised B of each residue, from the one-letter codes."""
    raw = _shipped()(windows(sequence, _shipped().width))
    return Estimate(normalised_prediction(raw, np.zeros(len(raw), np.intp)))
