"""What goes into a model, beside the molecule, and what comes out."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np


class Options(NamedTuple):
    crystal: bool = False
    weights: str = ""  # a folder with ESM-2


class Estimate(NamedTuple):
    values: np.ndarray
    uncertainty: np.ndarray | None = None  # half-width of the 80 % band
    spread: np.ndarray | None = None  # standard deviation over states
