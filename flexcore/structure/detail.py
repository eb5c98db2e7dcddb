"""How much is known of each residue: a C-alpha, a backbone, or all atoms.

A few truncated side chains are part of an ordinary structure, and the models learnt from such
structures. A residue counts as reduced only where many around it are.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from .protein import Structure

DETAILS = ("trace", "backbone", "atoms")  # from the least known to the most
TRACE, BACKBONE, ATOMS = range(3)
# Alanines in a row, glycines aside. The longest such run in 2,778 crystal structures has 7.
_POLY_ALANINE = 9
_SHORTEST_POLY_ALANINE_CHAIN = 5
_LONGEST_PEPTIDE = 30  # up to this length, alanines and nothing else are a real peptide
# Residues to each side, and the least number and share among them that must lack atoms.
_WITHOUT_BACKBONE = ((2, 3, 0.6), (20, 10, 0.3))
_WITHOUT_SIDE_CHAIN = ((5, 6, 0.85), (20, 10, 0.3))


def residue_detail(structure: Structure) -> np.ndarray:
    """Each residue's index into `DETAILS`."""
    chain, letters = structure.chain, structure.letters
    size = np.bincount(structure.residue[structure.side_chain_atoms], minlength=len(structure))
    is_small = (letters == "G") | ((letters == "A") & (size > 0))
    is_cut = ~is_small & (size <= 1) | unknown_type(structure)
    is_whole = ~is_small & ~is_cut

    has_backbone, is_bare = structure.has_backbone, (structure.backbone_atoms >= 0).sum(1) == 1
    is_trace = _where_common(is_bare, ~is_bare, chain, _WITHOUT_BACKBONE)
    is_trace |= _where_common(~has_backbone, has_backbone, chain, ())
    is_cut = _where_common(is_cut, is_whole, chain, _WITHOUT_SIDE_CHAIN)
    if is_cut.any():
        # Glycine and alanine look the same either way, and go with the residues beside them.
        is_cut |= is_small & _flanked(is_cut, ~is_small, chain)
    return np.select([is_trace, is_cut], [TRACE, BACKBONE], ATOMS)


def unknown_type(structure: Structure) -> np.ndarray:
    """Which residues are placeholders: UNK, or part of a stretch built as poly-alanine."""
    letters, chain = structure.letters, structure.chain
    is_unknown = letters == "X"
    is_unknown[is_unknown] = structure.ids.resn[is_unknown] == "UNK"
    is_alanine = letters == "A"
    is_other = ~(is_alanine | is_unknown | (letters == "G"))
    if len(structure) <= _LONGEST_PEPTIDE and not is_other.any():
        return is_unknown
    stretch = _stretches(is_other, chain)
    alanines = np.bincount(stretch, is_alanine | is_unknown)[stretch]
    fills_chain = np.bincount(chain, is_other)[chain] == 0
    least = np.where(fills_chain, _SHORTEST_POLY_ALANINE_CHAIN, _POLY_ALANINE)
    return is_unknown | (is_alanine & (alanines >= least))


def _stretches(is_barrier: np.ndarray, chain: np.ndarray) -> np.ndarray:
    """A number that the residues of one chain share up to the next barrier."""
    return np.cumsum(is_barrier) + chain


def _flanked(mask: np.ndarray, counts: np.ndarray, chain: np.ndarray) -> np.ndarray:
    """Whether on both sides the next residue that counts is in the mask, or the chain ends."""
    rows = np.flatnonzero(counts)
    if not len(rows):
        return np.ones(len(mask), bool)
    place = np.searchsorted(rows, np.arange(len(mask)))
    before, after = rows[np.maximum(place - 1, 0)], rows[np.minimum(place, len(rows) - 1)]
    return (mask[before] | (chain[before] != chain)) & (mask[after] | (chain[after] != chain))


def _where_common(
    lacks: np.ndarray,
    has: np.ndarray,
    chain: np.ndarray,
    windows: tuple[tuple[int, int, float], ...],
) -> np.ndarray:
    """The residues that lack something, where half of their chain or enough of a window does."""
    if not lacks.any():
        return lacks
    common = (np.bincount(chain, lacks) >= np.bincount(chain, has))[chain]
    for reach, number, share in windows:
        if np.count_nonzero(lacks) >= number:
            lacking, having = _within(lacks, chain, reach), _within(has, chain, reach)
            is_enough = (lacking >= number) & (lacking >= share * (lacking + having))
            common |= _within(is_enough, chain, reach) > 0
    return lacks & common


def _within(mask: np.ndarray, chain: np.ndarray, reach: int) -> np.ndarray:
    """How many residues of the mask are within `reach` places in each residue's chain."""
    rows, before = np.arange(len(mask)), np.r_[0, np.cumsum(mask)]
    start = np.maximum(rows - reach, np.searchsorted(chain, chain, "left"))
    stop = np.minimum(rows + reach + 1, np.searchsorted(chain, chain, "right"))
    return before[stop] - before[start]
