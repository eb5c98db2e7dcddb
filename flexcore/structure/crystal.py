"""Symmetry mates from a unit cell."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..errors import FlexError
from .protein import Structure
from .vectors import norm

CONTACT = 4.0
CLASH = {"atoms": 2.2, "backbone": 2.6, "trace": 3.2}  # Å
DEEP_CLASH = 1.5
ATOM_VOLUME = 14.0  # Å³ for each heavy atom; no protein crystal is packed tighter
LOOSEST_VOLUME = 200.0  # nor looser: this is over 90 % solvent
FLAWED_RESIDUES = 3  # deposited entries may have this many built into a mate
_ATOMS_PER_RESIDUE = 7.8
_FEWEST_JUDGED = 600  # atoms; a peptide can span a cell that it hardly fills
_SAME_PLACE = 2.0  # Å


@dataclass(frozen=True)
class Crystal:
    """A lattice, and the operators that fill one of its cells.

    Attributes
    ----------
    cell : a, b and c in Å, then three angles in degrees
    operators : shape (n, 4, 4), fractional, about the origin of the coordinates
    turn : the rotation from the PDB's orientation of the cell to that of the coordinates
    """

    cell: tuple[float, ...]
    operators: np.ndarray
    turn: np.ndarray = field(default_factory=lambda: np.eye(3))

    def axes(self) -> np.ndarray:
        """Cell edges as columns, in Å."""
        a, b, c = self.cell[:3]
        alpha, beta, gamma = np.cos(np.radians(self.cell[3:]))
        sine = np.sqrt(max(1 - gamma**2, 1e-12))
        cy = (alpha - beta * gamma) / sine
        cz = np.sqrt(max(1 - beta**2 - cy**2, 0))
        return self.turn @ [[a, b * gamma, c * beta], [0, b * sine, c * cy], [0, 0, c * cz]]

    def rotations(self) -> np.ndarray:
        """The operators' rotations in Cartesian space."""
        return self.axes() @ self.operators[:, :3, :3] @ np.linalg.inv(self.axes())

    def scaled(self, scale: np.ndarray) -> Crystal:
        """The crystal in the frame of SCALE records: shape (4, 4), from Å to fractions.

        Records that describe another cell are placeholders or stale, and are ignored.
        """
        turn = (self.axes() @ scale[:3, :3]).T
        if not np.allclose(turn @ turn.T, np.eye(3), atol=0.02) or np.linalg.det(turn) < 0:
            return self
        left, _, right = np.linalg.svd(turn)  # the records have few digits
        origin = np.eye(4)
        origin[:3, 3] = scale[:3, 3]
        return Crystal(self.cell, np.linalg.inv(origin) @ self.operators @ origin, left @ right)

    def with_copies(self, copies: list[np.ndarray], xyz: np.ndarray) -> Crystal:
        """The crystal of atoms that are only one of the asymmetric unit's copies.

        Parameters
        ----------
        copies : MTRIX operators, each of shape (4, 4), in Å. Those that lead to atoms that are
            there already, or to a copy that the lattice makes, add nothing.
        xyz : the atoms, shape (atoms, 3), in Å
        """
        tree, axes, operators = cKDTree(xyz), np.eye(4), self.operators
        axes[:3, :3] = self.axes()
        centre = np.linalg.solve(axes, np.append(xyz.mean(0), 1))
        for copy in copies:
            image = xyz @ copy[:3, :3].T + copy[:3, 3]
            is_there = np.isfinite(tree.query(image, distance_upper_bound=_SAME_PLACE)[0])
            fractional = np.linalg.inv(axes) @ copy @ axes
            gap = (operators - fractional) @ centre
            is_repeated = norm((gap - gap.round()) @ axes.T) < _SAME_PLACE
            if is_there.mean() < 0.05 and not is_repeated.any():
                operators = np.concatenate([operators, self.operators @ fractional])
        return replace(self, operators=operators)


def space_group_setting(symbol: str, cell: tuple[float, ...]) -> str:
    """A space group's name, with a rhombohedral one on the axes that the cell has.

    Files write R 3 and H 3 for either kind of axes, and programs differ in what they assume.
    """
    name = re.fullmatch(r"[RH](3|32)(:[RH])?", symbol.upper().replace(" ", ""))
    if not name:
        return symbol
    is_hexagonal = np.allclose(cell[3:], (90, 90, 120), atol=0.5)
    return f"H {' '.join(name[1])}" if is_hexagonal else f"R {' '.join(name[1])} :R"


class Mates(NamedTuple):
    """Symmetry copies of atoms: where they lie, the rows that they copy, and by which operator."""

    xyz: np.ndarray
    atom: np.ndarray
    operator: np.ndarray


def mates(structure: Structure, crystal: Crystal, rows: np.ndarray, reach: float) -> Mates:
    """Symmetry copies of the atoms `rows`; all that lie within `reach` Å of the protein."""
    axes = crystal.axes()
    _check_room(structure, crystal)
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
    real = len(structure.xyz) - structure.stand_ins
    own, others = np.flatnonzero(structure.residue[:real] >= 0), np.flatnonzero(near.atom < real)
    trees = [cKDTree(xyz, balanced_tree=False) for xyz in (structure.xyz[own], near.xyz[others])]
    is_whole = structure.detail == "atoms" and not structure.stand_ins
    contact = CONTACT if is_whole else 2 * CONTACT
    pairs = trees[0].sparse_distance_matrix(trees[1], contact, output_type="ndarray")
    if not len(pairs):
        raise FlexError(
            "the protein touches no symmetry mate in this cell: it is a simulation or map box, "
            "the protein was moved, or it is only part of the asymmetric unit (it may still need "
            "its MTRIX copies). Load the whole crystal structure again, or use crystal=0"
        )
    # Ligands count as contacts but not as clashes: they may lie on a symmetry axis.
    residues = structure.residue[np.c_[own[pairs["i"]], near.atom[others[pairs["j"]]]]]
    in_protein = (residues >= 0).all(1)
    gaps = pairs["v"][in_protein]
    clashes = residues[in_protein][gaps < CLASH[structure.detail]]
    usual = 4 + (0.03 if is_whole else 0.002) * len(gaps)
    # Old entries were refined without their mates, and graze them all around.
    if gaps.min(initial=contact) > DEEP_CLASH and is_whole:
        usual *= 1.5
    if len(clashes) > usual and (structure.detail == "trace" or not _is_local(clashes)):
        raise FlexError(
            f"the cell does not fit these coordinates ({len(clashes)} clashes with symmetry "
            "mates): the object was moved, aligned or expanded, or its file lacks the SCALE "
            "records of an unusual frame. Load the deposited entry again, or use crystal=0"
        )


def _is_local(clashes: np.ndarray) -> bool:
    """Whether a few residues explain these clashing pairs of residues, of shape (n, 2)."""
    for _ in range(FLAWED_RESIDUES):
        if len(clashes):
            clashes = clashes[(clashes != np.bincount(clashes.ravel()).argmax()).all(1)]
    return len(clashes) <= 2  # one clash, seen from both sides


def _check_room(structure: Structure, crystal: Crystal) -> None:
    volume = abs(np.linalg.det(crystal.axes())) / len(crystal.operators)
    edges = " x ".join(f"{edge:g}" for edge in crystal.cell[:3])
    if not volume > ATOM_VOLUME * np.sum(structure.residue >= 0):
        raise FlexError(
            f"the unit cell ({edges} Å) is a placeholder or is too small for these atoms; "
            "use crystal=0"
        )
    atoms = _ATOMS_PER_RESIDUE * len(structure) + np.sum(structure.residue < 0)
    if volume > LOOSEST_VOLUME * max(atoms, _FEWEST_JUDGED):
        raise FlexError(
            f"these atoms leave the unit cell ({edges} Å) nearly empty: they are only part of "
            "the asymmetric unit and still need their non-crystallographic (MTRIX) copies, or "
            "the cell is a simulation or map box. Give the whole asymmetric unit, or use crystal=0"
        )
