"""The contact model of Ming and Brüschweiler (J. Biomol. NMR 29, 363, 2004)."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_matrix

from ...features.contacts import exponential_sum
from ...structure import Structure
from ...structure.molecule import Molecule
from ...structure.side_chains import METHYLS
from ...structure.vectors import norm
from ..model import Estimate, Options
from .sites import over_methyls

DECAY_LENGTH = 3.4  # Å
SCALE, EXPONENT, OFFSET = 0.26, 2.2, 0.125
_BONDS = np.array(list(METHYLS.values()))


def contact_model(structure: Structure, methyls: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """tanh(a C / n^b) - c, kept from going below 0; shape (methyls, 1).

    C sums exp(-r / 3.4 Å) over the heavy atoms of other residues, ligands included, and n counts
    the bonds from C-alpha.
    """
    xyz, atoms = structure.xyz, structure.protein_atoms
    total, kernel = exponential_sum(xyz[methyls], xyz, structure.residue, DECAY_LENGTH)
    members = csr_matrix((np.ones(len(atoms), bool), (structure.residue[atoms], atoms)))
    methyl, own = members[structure.residue[methyls]].nonzero()
    total -= np.bincount(methyl, kernel(norm(xyz[own] - xyz[methyls[methyl]])))
    s2 = np.tanh(SCALE * total / _BONDS[kinds] ** EXPONENT) - OFFSET
    return np.maximum(s2, 0)[:, None]


def predict(molecule: Molecule, options: Options) -> Estimate:
    """`contact_model`, averaged over states."""
    methyls, mean, spread = over_methyls(molecule, contact_model)
    return Estimate(mean[:, 0], spread=spread[:, 0], atoms=methyls)
