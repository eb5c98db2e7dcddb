"""The default B model: the structure network's own output."""

from __future__ import annotations

import numpy as np

from ...profiles.normalisation import normalised_prediction
from ...structure import Structure
from ...structure.molecule import Molecule
from .. import encoder, weights
from ..model import Estimate, Options
from .order import order_weights


def predict(molecule: Molecule, options: Options) -> Estimate:
    """B of each residue, normalised on its chain's ordered residues and averaged over states."""
    parameters = weights.load("structure")
    crystal = molecule.crystal() if options.crystal else None

    def one_state(structure: Structure) -> np.ndarray:
        encoding = encoder.encode_structure(parameters, structure, crystal)
        raw, half_width = encoder.chain_outputs(parameters, structure, encoding).T
        order = order_weights(structure, encoding.graph, raw)
        return np.c_[normalised_prediction(raw, structure.chain, order), half_width, order]

    mean, spread = molecule.average(one_state)
    stretch = weights.load("calibration")["crystal" if crystal else molecule.structure.detail]
    z, half_width, order = mean.T
    values = normalised_prediction(z, molecule.structure.chain, order)
    return Estimate(values, half_width * stretch, spread[:, 0])
