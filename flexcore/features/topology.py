"""The 2008 paper's features that follow the chain: ends, loops, size and hydrogen bonds."""

from __future__ import annotations

import numpy as np

from ..structure import Structure
from ..structure.chemistry import CLASSES
from ..structure.vectors import norm
from . import dssp

_MASSES = {"C": 12.011, "N": 14.007, "O": 15.999, "S": 32.06, "P": 30.974, "SE": 78.97}


def distance_to_centre(structure: Structure) -> np.ndarray:
    """D_com: from C-alpha to the centre of mass of the protein's heavy atoms, in Å."""
    mass = sum(m * (structure.element == element) for element, m in _MASSES.items())
    return norm(structure.ca - np.average(structure.xyz, 0, mass * (structure.residue >= 0)))


def tail(structure: Structure, within: int) -> np.ndarray:
    """1 where the amide's peptide bond is at most `within` residues from an end or a gap."""
    to_n, to_c = structure.to_ends
    return (np.minimum(to_n, to_c + 1) <= within).astype(float)


def secondary(states: np.ndarray) -> np.ndarray:
    """The DSSPcont weight of all states but bend and loop."""
    return states[:, : dssp.S].sum(1)


def loop_extent(structure: Structure, direction: int) -> np.ndarray:
    """A tenth of the way to regular structure, leftwards (-1) or rightwards (1); at most 1."""
    regular = np.append(secondary(dssp.dssp_continuous(structure)) > 0.95, False)
    found = np.stack([regular[structure.offset(direction * k)] for k in range(10)])
    return np.where(found.any(0), found.argmax(0) / 10, 1.0)


def residue_size(structure: Structure) -> np.ndarray:
    """Heavy atoms in each residue."""
    return np.bincount(structure.residue + 1)[1:].astype(float)


def hydrogen_bond_energy(structure: Structure) -> np.ndarray:
    """Summed DSSP energy of the bonds to N-H(i) and C=O(i-1), one peptide unit, in kcal/mol."""
    bonds = dssp.hydrogen_bonds(structure)
    energy = np.where(bonds.energy < dssp.STANDARD_THRESHOLD, bonds.energy, 0)
    accepted = np.bincount(bonds.acceptor[energy < 0], energy[energy < 0], len(structure) + 1)
    return energy[:-1].sum(1) + accepted[structure.preceding]


def residue_class(structure: Structure) -> np.ndarray:
    """Index into `chemistry.CLASSES`, or 4 for an unknown residue."""
    member = [np.isin(structure.letters, list(letters)) for letters in CLASSES.values()]
    return np.select(member, range(len(CLASSES)), len(CLASSES))
