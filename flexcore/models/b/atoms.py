"""B of every heavy atom, from the per-atom head."""

from __future__ import annotations

import numpy as np

from ...profiles.normalisation import normalised_prediction
from ...structure import CA, Structure
from ...structure.molecule import Molecule
from .. import atom_head, weights
from ..model import Estimate, Options
from .order import order_weights


def predict(molecule: Molecule, options: Options) -> Estimate:
    """B of each amino acid's atoms, normalised over its chain's and averaged over states."""
    head, first = weights.load("atoms"), molecule.structure
    crystal = molecule.crystal() if options.crystal else None

    def one_state(structure: Structure) -> tuple[np.ndarray, np.ndarray]:
        atoms = structure.protein_atoms
        inputs = atom_head.atom_inputs(structure, atoms, crystal)
        outputs = atom_head.run(head, inputs)
        raw, residue_b = outputs["b"][:, 0], inputs.residues["b"][:, 0]
        order = order_weights(structure, inputs.graph, residue_b)[inputs.residue]
        # The head has seen only crystals, so in disorder the encoder sets each C-alpha's level.
        at_ca = raw[atoms == structure.backbone_atoms[inputs.residue, CA]]
        z = _normalised(structure, raw + (1 - order) * (residue_b - at_ca)[inputs.residue], order)
        return atoms, np.c_[z, np.exp(np.minimum(outputs["log_half_width"], 3)), order]

    mean, spread = atom_head.average_atoms(molecule, first.protein_atoms, one_state)
    z, half_width, order = mean.T
    stretch = head[f"stretch_{'crystal' if crystal else first.detail}"]
    values = _normalised(first, z, order)
    return Estimate(values, half_width * stretch, spread[:, 0], first.protein_atoms)


def _normalised(structure: Structure, raw: np.ndarray, order: np.ndarray) -> np.ndarray:
    chain = structure.chain[structure.residue[structure.protein_atoms]]
    return normalised_prediction(raw, chain, order)
