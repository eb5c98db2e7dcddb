"""B of every heavy atom against crystal structures."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from flexcore import FlexError, predict_b
from flexcore.profiles.normalisation import normalised

from ..datasets.parallel import parallel
from ..datasets.xray import labelled_molecule, structure_rows
from .b import NOISE, Scores, print_table, scored, shaken


def score_chain(row: dict[str, Any]) -> Scores:
    """Each method's score on the atoms of a row's listed chain."""
    molecule, listed = labelled_molecule(row)
    structure, atoms = molecule.structure, molecule.structure.protein_atoms
    residue = structure.residue[atoms]
    z, rows = normalised(molecule.atom_b[atoms], structure.chain[residue]), listed[residue]
    side_chains = rows & np.isin(atoms, structure.side_chain_atoms)

    found = predict_b(molecule, atoms=True)
    noisy = predict_b(shaken(molecule, row["pdb"]), atoms=True).on(found.ids, found.atom)
    scores = {
        "network": scored(found, z, rows),
        "network, scored on side chains": scored(found, z, side_chains),
        f"network, {NOISE} Å of noise": scored(noisy, z, rows),
        "the residue's value on all its atoms": scored(
            predict_b(molecule).values[residue], z, rows
        ),
    }
    with suppress(FlexError):
        molecule.crystal()
        # An entry whose cell is refused counts with what the user is then left with.
        scores["with a cell: `crystal=0`"] = scores["with a cell: `crystal=1`"] = scores["network"]
        packed = predict_b(molecule, crystal=True, atoms=True)
        scores["with a cell: `crystal=1`"] = scored(packed, z, rows)
    return scores


def score_atoms(data: Path, split: str) -> None:
    """Print the table."""
    print_table(
        f"B of every heavy atom, {split}", parallel(score_chain, structure_rows(data, split))
    )
