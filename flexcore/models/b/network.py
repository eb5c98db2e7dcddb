"""The default B model: the structure network's own output."""

from __future__ import annotations

import numpy as np

from ...profiles.normalisation import normalised_prediction
from ...structure import Structure
from ...structure.molecule import Molecule
from .. import encoder, weights
from ..model import Estimate, Options


def predict(molecule: Molecule, options: Options) -> Estimate:
    """Normalised B of each residue, averaged over states."""
    parameters = weights.load("structure")
    crystal = molecule.crystal() if options.crystal else None

    def one_state(structure: Structure) -> np.ndarray:
        encoding = encoder.encode_structure(parameters, structure, crystal)
        raw, half_width = encoder.chain_outputs(parameters, structure, encoding).T
        return np.c_[normalised_prediction(raw, structure.chain), half_width]

    mean, spread = molecule.average(one_state)
    stretch = weights.load("calibration")["crystal" if crystal else molecule.structure.detail]
    values = normalised_prediction(mean[:, 0], molecule.structure.chain)
    return Estimate(values, mean[:, 1] * stretch, spread[:, 0])
