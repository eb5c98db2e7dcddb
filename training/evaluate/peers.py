"""Other ways to predict B from C-alpha positions, for comparison."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist

from flexcore.errors import require


def gnm(ca: np.ndarray) -> np.ndarray:
    """ProDy's Gaussian network model at 7.3 Å, with all modes."""
    prody = require("prody", "The GNM peer")
    prody.LOGGER.verbosity = "none"
    model = prody.GNM()
    model.buildKirchhoff(ca, cutoff=7.3)
    model.calcModes(n_modes=None)
    return prody.calcSqFlucts(model)


def contact_number(ca: np.ndarray, others: np.ndarray | None = None) -> np.ndarray:
    """The inverse of the sum of 1 / r² over the other C-alphas, and over `others`."""
    squared = cdist(ca, ca if others is None else np.r_[ca, others], "sqeuclidean")
    return 1 / (1 / np.where(squared > 0, squared, np.inf)).sum(1)


def pf_fri(ca: np.ndarray) -> np.ndarray:
    """The parameter-free flexibility-rigidity index: a Lorentz kernel of 3 Å and power 3."""
    return 1 / (1 / (1 + (cdist(ca, ca) / 3) ** 3)).sum(1)
