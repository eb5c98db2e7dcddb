"""Which residues hang loose, as the tails of predicted models do."""

from __future__ import annotations

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from ..structure import Structure
from ..structure.groups import runs

# Packing is under 1 in an extended chain, about 3 in a lone helix, and 6 in a core.
BARE, COIL, TERTIARY = 1.0, 1.5, 4.0
SMALLEST_FOLD = 10  # residues with tertiary contacts
# With fewer bare or unsure residues, a stretch is an ordinary end or loop of a folded protein.
LEAST_BARE, LEAST_UNSURE = 10, 5
LOW_CONFIDENCE = 60.0  # pLDDT


def components(count: int, pairs: np.ndarray) -> np.ndarray:
    """A number for each of `count` nodes, shared by those that `pairs` connect."""
    graph = coo_matrix((np.ones(len(pairs), bool), pairs.T), (count, count))
    return connected_components(graph, directed=False)[1]


def find_floppy(
    structure: Structure, packing: np.ndarray, contacts: np.ndarray, plddt: np.ndarray | None
) -> np.ndarray:
    """Long stretches that pack against nothing, with the stray helices in them.

    Parameters
    ----------
    packing : float array, shape (nodes,); the residues come first
    contacts : int array, shape (pairs, 2), the nodes that touch
    plddt : a predicted model's confidence in each residue, which exposes made-up helices too

    Returns
    -------
    bool array, shape (residues,). A molecule that is loose all over has no floppy residues.
    """
    residues, nodes = len(structure), len(packing)
    window = np.stack([structure.clamped(k) for k in (-1, 0, 1)])
    smoothed = packing[window].mean(0)
    bare, unsure = smoothed < BARE, np.zeros(residues, bool)
    if plddt is not None:
        unsure = (plddt[window].mean(0) < LOW_CONFIDENCE) & (smoothed < TERTIARY)
    packed = np.ones(nodes, bool)
    packed[:residues] = (smoothed > COIL) & ~unsure

    piece = components(nodes, contacts[packed[contacts].all(1)])[:residues]
    molecule = components(nodes, contacts)[:residues]
    size = np.bincount(piece, packed[:residues])[piece]
    largest = np.zeros(nodes)
    np.maximum.at(largest, molecule, size)
    is_main = (size == largest[molecule]) | (largest[molecule] < SMALLEST_FOLD)
    is_fold = np.bincount(piece, smoothed > TERTIARY)[piece] >= SMALLEST_FOLD

    floppy = np.zeros(residues, bool)
    for first, last in runs(~is_fold & ~is_main, structure.segment):
        stretch = slice(first, last + 1)
        floppy[stretch] = bare[stretch].sum() >= LEAST_BARE or unsure[stretch].sum() >= LEAST_UNSURE
    return floppy
