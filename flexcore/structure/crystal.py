"""Symmetry mates from a unit cell."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..errors import FlexError
from .protein import Structure

CONTACT = 4.0
CLASH = 2.2
ATOM_VOLUME = 14.0  # Å³ for each heavy atom; no protein crystal is packed tighter


@dataclass(frozen=True)
class Crystal:
    """A cell (a, b, c in Å, then three angles) and its operators, shape (n, 4, 4), fractional."""

    cell: tuple[float, ...]
    operators: np.ndarray

    def axes(self) -> np.ndarray:
        """Cell edges as columns, in the PDB's orientation."""
        a, b, c = self.cell[:3]
        alpha, beta, gamma = np.cos(np.radians(self.cell[3:]))
        sine = np.sqrt(max(1 - gamma**2, 1e-12))
        cy = (alpha - beta * gamma) / sine
        cz = np.sqrt(max(1 - beta**2 - cy**2, 0))
        return np.array([[a, b * gamma, c * beta], [0, b * sine, c * cy], [0, 0, c * cz]])

    def rotations(self) -> np.ndarray:
        """The operators' rotations in Cartesian space."""
        return self.axes() @ self.operators[:, :3, :3] @ np.linalg.inv(self.axes())


class Mates(NamedTuple):
    """Symmetry copies of atoms: where they lie, the rows that they copy, and by which operator."""

    xyz: np.ndarray
    atom: np.ndarray
    operator: np.ndarray


def mates(structure: Structure, crystal: Crystal, rows: np.ndarray, reach: float) -> Mates:
    """Symmetry copies of the atoms `rows`; all that lie within `reach` Å of the protein."""
    axes = crystal.axes()
    if not abs(np.linalg.det(axes)) > ATOM_VOLUME * np.sum(structure.residue >= 0) * len(
        crystal.operators
    ):
        raise FlexError(
            f"the unit cell ({' x '.join(f'{edge:g}' for edge in crystal.cell[:3])} Å) is a "
            "placeholder or is too small for these atoms; use crystal=0"
        )
    inverse = np.linalg.inv(axes)
    protein = structure.xyz[structure.residue >= 0]
    own = protein @ inverse.T
    margin = reach * np.linalg.norm(inverse, axis=1)
    low, high = own.min(0) - margin, own.max(0) + margin
    centre = protein.mean(0)
    radius = np.linalg.norm(protein - centre, axis=1).max() + reach
    fractional = structure.xyz[rows] @ inverse.T

    found = []
    for number, operator in enumerate(crystal.operators):
        image = fractional @ operator[:3, :3].T + operator[:3, 3]
        # Each atom's own range of lattice shifts, so that no copy is made only to be discarded.
        first = np.ceil(low - image)
        counts = np.maximum(np.floor(high - image) - first + 1, 0).astype(np.intp)
        total = counts.prod(1)
        atom = np.repeat(np.arange(len(rows)), total)
        serial = np.arange(len(atom)) - np.repeat(np.cumsum(total) - total, total)
        serial, along_c = np.divmod(serial, counts[atom, 2])
        shift = first[atom] + np.c_[(*np.divmod(serial, counts[atom, 1]), along_c)]
        xyz = (image[atom] + shift) @ axes.T
        wanted = np.linalg.norm(xyz - centre, axis=1) < radius
        if np.allclose(operator, np.eye(4)):
            wanted &= shift.any(1)
        found.append((xyz[wanted], rows[atom[wanted]], np.full(wanted.sum(), number)))
    return Mates(*map(np.concatenate, zip(*found)))


def check_packing(structure: Structure, near: Mates) -> None:
    """Refuse a cell in which the protein collides with its mates or touches none of them."""
    protein = cKDTree(structure.xyz[structure.residue >= 0], balanced_tree=False)
    contact = 2 * CONTACT if structure.detail != "atoms" else CONTACT
    others = cKDTree(near.xyz, balanced_tree=False)
    pairs = protein.sparse_distance_matrix(others, contact, output_type="ndarray")
    # Ligands count as contacts but not as clashes: they may lie on a symmetry axis.
    gaps = pairs["v"][structure.residue[near.atom[pairs["j"]]] >= 0]
    if not len(pairs):
        raise FlexError(
            "the protein touches no symmetry mate in this cell: it is a simulation or map box, "
            "or the protein was moved. Load the crystal structure again, or use crystal=0"
        )
    clash = CLASH + (structure.detail != "atoms")
    clashes = np.count_nonzero(gaps < clash)
    if clashes > 4 + (0.03 if structure.detail == "atoms" else 0.002) * len(gaps):
        raise FlexError(
            f"the cell does not fit these coordinates ({clashes} clashes with symmetry mates): "
            "the object was moved, aligned or expanded. Load it again, or use crystal=0"
        )
