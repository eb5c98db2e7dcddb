"""Which residues a crystal would show, since those are what B is normalised on."""

from __future__ import annotations

import numpy as np

from ...features.graph import Graph
from ...structure import Structure
from ...structure.vectors import norm

# Each pair is where a smooth step starts and ends, so that a small move makes a small change.
_LOOSE_B = (0.5, 1.5)
_TOUCHING = (10, 8)  # Å between C-alphas
_STRETCH = (1, 3)  # residues that touch nothing
_LONG_STRETCH = (9, 11)
_SHORTEST_FOLD = 30  # residues; a peptide has no folded part to set apart


def order_weights(structure: Structure, graph: Graph, raw_b: np.ndarray) -> np.ndarray:
    """1 for ordered residues and 0 in tails and linkers; shape (residues,).

    A stretch is disordered if its B is high and some of it touches nothing. Crystals have short
    ones too, so a chain without a long one stays at exactly 1.

    Parameters
    ----------
    raw_b : the network's B for each residue, before it is normalised
    """
    loose, chain = _step(raw_b, *_LOOSE_B), structure.chain
    starts = np.diff(loose > 0, prepend=False) | (np.diff(structure.segment, prepend=0) != 0)
    stretch, rows = np.cumsum(starts), np.flatnonzero(loose)
    bare = loose[rows] * np.maximum(1 - _contacts(structure, graph, rows), 0)
    bare_in_stretch = np.bincount(stretch[rows], bare, stretch[-1] + 1)[stretch]

    longest = np.zeros(chain.max() + 1)
    np.maximum.at(longest, chain[rows], bare_in_stretch[rows])
    has_disorder = _step(longest, *_LONG_STRETCH) * (np.bincount(chain) >= _SHORTEST_FOLD)
    return 1 - has_disorder[chain] * _step(bare_in_stretch, *_STRETCH) * loose


def _contacts(structure: Structure, graph: Graph, rows: np.ndarray) -> np.ndarray:
    """How many residues each of `rows` touches, beyond those near it in the chain."""
    position = graph.sites[:, 0, :3]
    distance = norm(position[graph.target[rows]] - position[rows, None])
    near_in_chain = (graph.relation[rows] > 0) & (graph.target[rows] < len(structure))
    return (graph.weight[rows] * ~near_in_chain * _step(distance, *_TOUCHING)).sum(1)


def _step(values: np.ndarray, start: float, end: float) -> np.ndarray:
    return np.clip((values - start) / (end - start), 0, 1)
