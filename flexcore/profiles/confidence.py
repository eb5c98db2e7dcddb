"""Telling a predicted model's confidence from measured B, by the values alone.

Confidence is high overall, rises towards the core and falls at the ends; B does the opposite.
Headers are no help, since PyMOL keeps none and most programs write none.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..errors import FlexError
from ..structure import Structure
from ..structure.groups import encode, group_rows
from ..structure.molecule import Molecule
from .correlation import pearson

# The weights of the signs are rounded from a logistic regression of AlphaFold models against
# crystal structures, some with their B moved up to the range of pLDDT.
_ENOUGH = 1.8
_MEASURED_SHAPE = -0.4  # below this, a chain beside predicted ones holds B
_FEWEST_TO_OVERRULE = 30  # residues
_PACKING_REACH = 12.0  # Å between C-alphas
_EXTENDED = 10  # the most C-alphas within that reach in a chain that touches nothing
_LOWEST_PLDDT, _HIGHEST_PREDICTED_S2 = 0.175, 0.905
_MOST_FROM_SIDE_CHAINS = 0.25
_FEWEST_FOLDED = 50  # residues; crystals do hold extended peptides
_SAMPLE = 300  # residues, at most


def plddt_of(molecule: Molecule) -> np.ndarray | None:
    """Each residue's pLDDT from 0 to 100, or None if the B column holds something else.

    Where predicted and measured parts lie side by side, the measured ones get NaN.
    """
    chain = molecule.structure.chain
    plddt = np.full(len(chain), np.nan)
    for rows in _objects(molecule.structure):
        column = _Column(molecule, rows)
        if not column.is_confidence():
            continue
        plddt[rows] = column.scale * column.b
        for own in (rows[part] for part in group_rows(chain[rows])):
            if _FEWEST_TO_OVERRULE <= len(own) < len(rows) and _Column(molecule, own).is_like_b():
                plddt[own] = np.nan
    return plddt if np.isfinite(plddt).any() else None


def asked_plddt(molecule: Molecule, holds_plddt: bool | None) -> np.ndarray | None:
    """`plddt_of`, unless the user has said whether the B column holds it."""
    if holds_plddt is None:
        return plddt_of(molecule)
    if not holds_plddt:
        return None
    plddt = np.empty(len(molecule.structure))
    for rows in _objects(molecule.structure):
        column = _Column(molecule, rows)
        if not column.is_in_range() or column.b.max() == 0:
            raise FlexError(
                f"the b column runs from {column.atom_b.min():g} to {column.atom_b.max():g}, so it "
                "cannot be pLDDT, which lies above 0 and up to 1 or 100; use plddt=0"
            )
        plddt[rows] = column.scale * column.b
    return plddt


def _objects(structure: Structure) -> list[np.ndarray]:
    """The residues of each object, since each may come from another source."""
    first_rows = np.searchsorted(structure.chain, np.arange(structure.chain.max() + 1))
    return group_rows(encode(structure.ids.object[first_rows])[0][structure.chain])


def _resembles_s2(values: np.ndarray) -> bool:
    """Whether values from 0 to 1 were painted by `predict_s2` or its like, and saved."""
    if values.min() < _LOWEST_PLDDT or len(values) < 3:
        return True
    bends, inner = np.abs(np.diff(values, 2)), values[1:-1]
    roughness, where_high = bends.mean(), bends[inner >= np.quantile(inner, 0.6)].mean()
    if 0.6 < values.max() < _HIGHEST_PREDICTED_S2:
        # Predicted S² is smooth, or crowds just under its ceiling.
        folded = values[values >= 0.8]
        is_crowded = len(folded) >= 20 and np.median(folded) > 0.865
        if roughness < 0.032 or where_high < 0.018 or is_crowded:
            return True
    # Measured S² is noisy even where it is high.
    return bool(np.median(values) >= 0.78 and where_high > 0.032)


class _Column:
    """The B column of some residues, and the signs that it holds confidence."""

    def __init__(self, molecule: Molecule, rows: np.ndarray) -> None:
        self.molecule, self.structure, self.rows = molecule, molecule.structure, rows
        self.b = molecule.b[rows]
        self.scale = 100 if self.b.max() <= 1 else 1

    @cached_property
    def _atoms(self) -> np.ndarray:
        chosen = np.zeros(len(self.structure) + 1, bool)  # the last is for ligands
        chosen[self.rows] = True
        return np.flatnonzero(chosen[self.structure.residue])

    @cached_property
    def atom_b(self) -> np.ndarray:
        return self.molecule.atom_b[self._atoms]

    @cached_property
    def _below_ca(self) -> np.ndarray:
        return self.molecule.b[self.structure.residue[self._atoms]] - self.atom_b

    def is_in_range(self) -> bool:
        return bool(self.atom_b.min() >= 0 and self.scale * self.atom_b.max() <= 100)

    def is_confidence(self) -> bool:
        values = self.b * self.scale / 100
        if np.ptp(values) < 1e-5 or values.max() > 1:
            return False
        signs = 1.8 * np.median(values) + 0.5 * values.max() + self._falls_at_ends()
        signs += self._falls_along_side_chains()
        # Most crystal structures stop here, before the costly sign, which adds 1 at most.
        if signs + 1 < _ENOUGH or not self.is_in_range():
            return False
        if self.scale == 100 and not self._below_ca.any() and _resembles_s2(values):
            return False
        return signs + self._rises_inwards() > _ENOUGH

    def is_like_b(self) -> bool:
        """By its shape alone, since one chain of a predicted complex may be low throughout."""
        shape = self._falls_at_ends() + self._falls_along_side_chains() + self._rises_inwards()
        return shape < _MEASURED_SHAPE

    def _falls_at_ends(self) -> float:
        at_ends = np.minimum(*self.structure.to_ends)[self.rows] < 2
        if not at_ends.any():
            return 0
        fall = (self.b.mean() - self.b[at_ends].mean()) / (self.b.std() + 1e-9)
        return 0.25 * min(max(fall, -3), 3)

    def _falls_along_side_chains(self) -> float:
        fall = self._below_ca.mean() / (self.b.std() + 1e-9)
        return min(max(fall, -_MOST_FROM_SIDE_CHAINS), _MOST_FROM_SIDE_CHAINS)

    def _rises_inwards(self) -> float:
        """How values follow packing, and how much is looser than any crystal; up to 1."""
        ca, sample = self.structure.ca[self.rows], slice(None, None, len(self.b) // _SAMPLE + 1)
        tree = cKDTree(ca, balanced_tree=False, compact_nodes=False)
        packing = tree.query_ball_point(ca[sample], _PACKING_REACH, return_length=True)
        extended = np.mean(packing <= _EXTENDED) if len(ca) >= _FEWEST_FOLDED else 0
        return min(pearson(self.b[sample], packing) + 0.75 * extended, 1)
