"""The default methyl model: a regression on what the per-atom head learnt from B-factors."""

from __future__ import annotations

import numpy as np

from ...features.graph import Blocks
from ...structure import Structure
from ...structure.groups import group_any, group_mean
from ...structure.molecule import Molecule
from ...structure.side_chains import METHYLS, atom_types, parents, torsions
from .. import atom_head, weights
from ..layers import joined
from ..model import Estimate, Options
from .contact import contact_model
from .sites import over_methyls

LIMITS = (0.05, 1.0)
_WELLS = np.radians([60, 180, -60])  # the staggered torsions


def methyl_inputs(structure: Structure, methyls: np.ndarray, kinds: np.ndarray) -> Blocks:
    """The regression's inputs for a state's `methyl_carbons`."""
    residue, atoms = structure.residue[methyls], structure.protein_atoms
    has_methyl = group_any(residue, residue >= 0, len(structure))
    atoms = atoms[has_methyl[structure.residue[atoms]]]
    inputs = atom_head.atom_inputs(structure, atoms)
    local_b = atom_head.run(weights.load("atoms"), inputs)["local"]
    in_side_chain = np.isin(atoms, structure.side_chain_atoms)
    rows = np.flatnonzero(np.isin(atoms, methyls))

    kind, turns = np.eye(len(METHYLS))[kinds], _last_torsions(structure, methyls)
    wells = np.nan_to_num(np.maximum(np.cos(turns[..., None] - _WELLS), 0))
    return {
        "contact": contact_model(structure, methyls, kinds),
        "kind": kind,
        "local_b": local_b[rows],
        "side_chain_local_b": group_mean(inputs.residue, local_b, in_side_chain)[residue],
        # A side chain that visits several wells is often built between them.
        "strain": np.sqrt(np.nansum(np.cos(1.5 * turns) ** 2, 1, keepdims=True)),
        "rotamer": (kind[:, :, None, None] * wells[:, None]).reshape(len(methyls), -1),
        "local_state": inputs.residues["local_state"][residue],
        "kinds_wide": inputs.atoms["kinds_wide"][rows],
        "kinds_narrow": inputs.atoms["kinds_narrow"][rows],
    }


def _last_torsions(structure: Structure, methyls: np.ndarray) -> np.ndarray:
    """The torsions that place each methyl carbon and its parent; NaN for atoms as near as CB."""
    parent = parents(structure, atom_types(structure))
    return np.stack([torsions(structure, atoms, parent) for atoms in (methyls, parent[methyls])], 1)


def predict_with(head: weights.Weights, molecule: Molecule) -> Estimate:
    """S² of each methyl axis by these weights, averaged over states."""

    def one_state(structure: Structure, methyls: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        inputs = joined(methyl_inputs(structure, methyls, kinds), head["inputs"])
        return inputs @ head["slopes"][:, None] + head["intercept"]

    methyls, mean, spread = over_methyls(molecule, one_state)
    band = np.full(len(methyls), head["half_width"])
    return Estimate(np.clip(mean[:, 0], *LIMITS), band, spread[:, 0], methyls)


def predict(molecule: Molecule, options: Options) -> Estimate:
    """`predict_with` the shipped weights."""
    return predict_with(weights.load("methyl"), molecule)
