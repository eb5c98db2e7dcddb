"""The default B model: the structure network's own output."""

from __future__ import annotations

import numpy as np

from ..bfactors import normalised_prediction
from ..molecule import Molecule
from ..structure import Structure
from . import network, weights
from .estimate import Estimate, Options


def predict(molecule: Molecule, options: Options) -> Estimate:
    parameters = weights.load("structure")
    crystal = molecule.crystal() if options.crystal else None

    def one_state(structure: Structure) -> np.ndarray:
        trunk = network.run_trunk(parameters, structure, crystal)
        raw, half_width = network.chain_outputs(parameters, structure, trunk).T
        return np.c_[normalised_prediction(raw, structure.chain), half_width]

    mean, spread = molecule.average(one_state)
    stretch = weights.load("calibration")["crystal" if crystal else molecule.structure.detail]
    values = normalised_prediction(mean[:, 0], molecule.structure.chain)
    return Estimate(values, mean[:, 1] * stretch, spread[:, 0])
