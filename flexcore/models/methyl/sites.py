"""Running a function of a structure's methyl groups over its states."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...errors import FlexError
from ...structure import Structure
from ...structure.molecule import Molecule
from ...structure.side_chains import methyl_carbons
from ..atom_head import average_atoms

# From a state and its `methyl_carbons` to an array of shape (methyls, columns).
OfMethyls = Callable[[Structure, np.ndarray, np.ndarray], np.ndarray]


def over_methyls(
    molecule: Molecule, function: OfMethyls
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows of the first state's methyl carbons, and a function's mean and spread on them."""
    molecule.structure.require_detail("atoms", "methyl-axis S²")

    def one_state(structure: Structure) -> tuple[np.ndarray, np.ndarray]:
        methyls, kinds = _some_methyls(structure)
        return methyls, function(structure, methyls, kinds)

    methyls, _ = _some_methyls(molecule.structure)
    return methyls, *average_atoms(molecule, methyls, one_state)


def _some_methyls(structure: Structure) -> tuple[np.ndarray, np.ndarray]:
    methyls, kinds = methyl_carbons(structure)
    if not len(methyls):
        raise FlexError(
            "there is no methyl carbon of Ala, Ile, Leu, Met, Thr or Val; use site=amide"
        )
    return methyls, kinds
