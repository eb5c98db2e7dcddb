"""Training examples for the per-atom head: one labelled chain each, seen by the frozen encoder."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from flexcore.errors import FlexError
from flexcore.features.atom_packing import WIDTHS
from flexcore.models.atom_head import atom_inputs
from flexcore.models.layers import joined
from flexcore.structure import CA
from flexcore.structure.build import build_structure

from .augment import reduced
from .examples import FEWEST_RESIDUES, Entry, Example, Recipe, labelled_residues, log_b, rigid_part

# The order of the head's inputs, which is saved with its weights.
RESIDUE_INPUTS = ("b", "band", "local_b", "local_state", "chain_state", "in_crystal")
ATOM_INPUTS = (
    *("element", "place", "torsion"),
    *(f"{part}_{width}" for width in WIDTHS for part in ("density", "side", "kinds")),
)


def make_atom_example(entry: Entry, recipe: Recipe) -> Example | None:
    """The inputs and targets of the labelled chain, or None if the recipe does not apply."""
    if recipe.crystal and entry.crystal is None:
        return None
    rng = np.random.default_rng([recipe.seed, *entry.pdb.encode()])
    shaken = entry.atoms.xyz + rng.normal(0, recipe.noise * rng.random(), entry.atoms.xyz.shape)
    kept = reduced(entry.atoms, recipe.detail)
    try:
        structure = build_structure(replace(entry.atoms, xyz=shaken).take(kept))
        rows, b = labelled_residues(structure, entry.chain), entry.b[kept][structure.source]
        ca_b = b[structure.backbone_atoms[rows, CA]]
        if len(rows) < FEWEST_RESIDUES or ca_b.std() < 0.1:
            return None
        atoms = structure.protein_atoms[np.isin(structure.residue[structure.protein_atoms], rows)]
        inputs = atom_inputs(structure, atoms, entry.crystal if recipe.crystal else None)
    except FlexError:
        return None
    residue, b = np.searchsorted(rows, inputs.residue), b[atoms]
    # One B for a whole residue or side chain says nothing of single atoms.
    if len(np.unique(np.c_[residue, b], axis=0)) < len(atoms) / 2:
        return None
    against_ca = 5 * (log_b(b) - log_b(ca_b)[residue])
    local = 3 * (log_b(b) - rigid_part(structure.ca[rows], log_b(ca_b))[residue])
    targets = np.c_[(b - b.mean()) / b.std(), np.clip(np.c_[against_ca, local], -4, 6)]
    return {
        "residues": joined(inputs.residues, RESIDUE_INPUTS)[rows].astype(np.float16),
        "residue_b": inputs.residues["b"][rows].astype(np.float32),
        "atoms": joined(inputs.atoms, ATOM_INPUTS).astype(np.float16),
        "residue": residue.astype(np.int32),
        "type": inputs.type.astype(np.uint8),
        "targets": targets.astype(np.float32),
        "share": np.full(len(atoms), entry.weight / len(atoms), np.float32),
    }
