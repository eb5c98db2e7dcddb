"""Telling a predicted model's confidence from measured B, by the values alone.

Confidence is high overall, rises towards the core and falls at the ends; B does the opposite.
Headers are no help, since PyMOL keeps none and most programs write none.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..errors import FlexError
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
_MOST_SAMPLED = 300  # residues


def plddt_of(molecule: Molecule) -> np.ndarray | None:
    """Each residue's pLDDT from 0 to 100, or None if the B column holds something else.

    Where predicted and measured parts lie side by side, the measured ones get NaN.
    """
    column, chain = _Column(molecule), molecule.structure.chain
    plddt = np.full(len(chain), np.nan)
    for rows in column.objects():
        scale = column.scale(rows)
        if not scale or not column.is_confidence(rows, scale):
            continue
        plddt[rows] = scale * column.b[rows]
        chains = group_rows(chain[rows])
        for own in (rows[part] for part in chains if _FEWEST_TO_OVERRULE <= len(part) < len(rows)):
            if column.towards_core(own) + column.away_from_tips(own) < _MEASURED_SHAPE:
                plddt[own] = np.nan
    return plddt if np.isfinite(plddt).any() else None


def asked_plddt(molecule: Molecule, holds_plddt: bool | None) -> np.ndarray | None:
    """`plddt_of`, unless the user has said whether the B column holds it."""
    if holds_plddt is None:
        return plddt_of(molecule)
    if not holds_plddt:
        return None
    column = _Column(molecule)
    plddt = np.empty(len(column.b))
    for rows in column.objects():
        scale, b = column.scale(rows), column.b[rows]
        if not scale or b.max() == 0:
            found = molecule.atom_b[column.atoms_of(rows)]
            raise FlexError(
                f"the b column runs from {found.min():g} to {found.max():g}, so it cannot be "
                "pLDDT, which lies above 0 and up to 1 or 100; use plddt=0"
            )
        plddt[rows] = scale * b
    return plddt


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
        if roughness < 0.026 or where_high < 0.018 or is_crowded:
            return True
    # Measured S² is noisy even where it is high.
    return bool(np.median(values) >= 0.78 and where_high > 0.032)


class _Column:
    """The B column, and the signs that some residues' `rows` of it hold confidence."""

    def __init__(self, molecule: Molecule) -> None:
        self.structure, self.atom_b, self.b = molecule.structure, molecule.atom_b, molecule.b

    @cached_property
    def _tree(self) -> cKDTree:
        return cKDTree(self.structure.ca, balanced_tree=False, compact_nodes=False)

    def objects(self) -> list[np.ndarray]:
        """The residues of each object, since each may come from another source."""
        chain = self.structure.chain
        first_rows = np.searchsorted(chain, np.arange(chain.max() + 1))
        return group_rows(encode(self.structure.ids.object[first_rows])[0][chain])

    def atoms_of(self, rows: np.ndarray) -> np.ndarray:
        chosen = np.zeros(len(self.b) + 1, bool)  # the last is for atoms outside amino acids
        chosen[rows] = True
        return np.flatnonzero(chosen[self.structure.residue])

    def scale(self, rows: np.ndarray) -> float:
        """What brings the values to 0 to 100; 0 if they cannot be confidence."""
        values = self.atom_b[self.atoms_of(rows)]
        if values.min() < 0 or values.max() > 100:
            return 0
        return 100 if values.max() <= 1 else 1

    def is_confidence(self, rows: np.ndarray, scale: float) -> bool:
        values = self.b[rows] * scale / 100
        if np.ptp(values) < 1e-5:
            return False
        signs = 1.8 * np.median(values) + 0.5 * values.max() + self.away_from_tips(rows)
        # Most crystal structures end here, before the costly part.
        if signs + 1 < _ENOUGH:
            return False
        if scale == 100 and self._is_by_residue(rows) and _resembles_s2(values):
            return False
        return signs + self.towards_core(rows) > _ENOUGH

    def _is_by_residue(self, rows: np.ndarray) -> bool:
        atoms = self.atoms_of(rows)
        return bool(np.all(self.atom_b[atoms] == self.b[self.structure.residue[atoms]]))

    def away_from_tips(self, rows: np.ndarray) -> float:
        """How far values fall at the ends of chains and along side chains; from -1 to 1."""
        b, atoms = self.b[rows], self.atoms_of(rows)
        deviation = b.std() + 1e-9
        at_ends = np.minimum(*self.structure.to_ends)[rows] < 2
        ends = (b.mean() - b[at_ends].mean()) / deviation if at_ends.any() else 0
        sides = np.mean(self.b[self.structure.residue[atoms]] - self.atom_b[atoms]) / deviation
        return float(0.25 * np.clip(ends, -3, 3) + np.clip(sides, -0.25, 0.25))

    def towards_core(self, rows: np.ndarray) -> float:
        """How values rise with packing, and how much is looser than any crystal; up to 1."""
        sample = rows[:: len(rows) // _MOST_SAMPLED + 1]
        points = self.structure.ca[sample]
        packing = self._tree.query_ball_point(points, _PACKING_REACH, return_length=True)
        extended = np.mean(packing <= _EXTENDED) if len(rows) >= 50 else 0
        return min(pearson(self.b[sample], packing) + 0.75 * extended, 1)
