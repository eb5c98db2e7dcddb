"""The default methyl model: a regression on what the per-atom head learnt from B-factors."""

from __future__ import annotations

import numpy as np

from ...features.graph import Blocks
from ...profiles.confidence import asked_plddt
from ...structure import Structure
from ...structure.groups import group_any, group_mean
from ...structure.molecule import Molecule
from ...structure.side_chains import METHYLS, atom_types, parents, torsions
from .. import atom_head, weights
from ..b.order import order_weights
from ..layers import joined
from ..model import Estimate, Options
from ..s2.network import USED_PLDDT
from .contact import contact_model
from .sites import over_methyls

LIMITS = (0.05, 1.0)
# A methyl's order is that of its backbone times its own. The measured sets are all folded, so the
# loss in disorder is the backbone's: from 0.86 to the 0.42 that chemical shifts give there.
_KEPT_IN_DISORDER = 0.42 / 0.86
_UNSURE_TO_CONFIDENT = (50, 70)  # pLDDT
_WELLS = np.radians([60, 180, -60])  # the staggered torsions


def methyl_inputs(structure: Structure, methyls: np.ndarray, kinds: np.ndarray) -> Blocks:
    """The regression's inputs for a state's `methyl_carbons`, and their residues' "order"."""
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
        "order": order_weights(structure, inputs.graph, inputs.residues["b"][:, 0])[residue, None],
    }


def _last_torsions(structure: Structure, methyls: np.ndarray) -> np.ndarray:
    """The torsions that place each methyl carbon and its parent; NaN for atoms as near as CB."""
    parent = parents(structure, atom_types(structure))
    return np.stack([torsions(structure, atoms, parent) for atoms in (methyls, parent[methyls])], 1)


def predict_with(
    head: weights.Weights, molecule: Molecule, plddt: np.ndarray | None = None
) -> Estimate:
    """S² of each methyl axis by these weights, averaged over states.

    `plddt` is a predicted model's confidence from 0 to 100, shape (residues,).
    """

    def one_state(structure: Structure, methyls: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        inputs = methyl_inputs(structure, methyls, kinds)
        folded = joined(inputs, head["inputs"]) @ head["slopes"] + head["intercept"]
        return np.c_[folded, inputs["order"]]

    methyls, mean, spread = over_methyls(molecule, one_state)
    folded, order = mean.T
    if plddt is not None:
        confidence = plddt[molecule.structure.residue[methyls]]
        order = np.minimum(order, np.interp(confidence, _UNSURE_TO_CONFIDENT, (0, 1)))
    kept = _KEPT_IN_DISORDER + (1 - _KEPT_IN_DISORDER) * order
    band = np.full(len(methyls), head["half_width"])
    notes = () if plddt is None else (USED_PLDDT,)
    return Estimate(np.clip(folded * kept, *LIMITS), band, spread[:, 0] * kept, methyls, notes)


def predict(molecule: Molecule, options: Options) -> Estimate:
    """`predict_with` the shipped weights."""
    return predict_with(weights.load("methyl"), molecule, asked_plddt(molecule, options.plddt))
