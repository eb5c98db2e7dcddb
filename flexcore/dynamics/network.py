"""Elastic networks: residues as nodes, and springs between those that lie near each other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from ..errors import FlexError
from ..structure import Structure
from ..structure.groups import group_rows
from ..structure.vectors import norm
from .floppy import components, find_floppy

GNM_CUTOFF, ANM_CUTOFF = 10.0, 15.0  # Å; ProDy's defaults
CUTOFF = 12.0
PACKING_REACH = 13.0
TOUCHING = 7.5  # Å between nodes; pieces that come no closer are separate molecules
CA_STEP = 3.8
# How much stiffer a spring is between residues 1, 2, 3 and 4 apart in the chain.
CHAIN_STIFFNESS = {1: 30.0, 2: 100.0, 3: 10.0, 4: 4.0}
FULL_WEIGHT_PACKING = 3.0
MOST_NODES = 400_000  # which need about 6 GiB


class Network(NamedTuple):
    """Nodes and springs. The first nodes are a structure's C-alphas; any others are beads.

    Attributes
    ----------
    xyz : float array, shape (nodes, 3), in Å
    pairs : int array, shape (springs, 2)
    stiffness : float array, shape (springs,), in arbitrary units
    weight : per node, how much its motion counts; a node of weight 0 just follows the others
    chain : per node, its chain; for a bead, that of the nearest residue
    molecule : per node, the piece that it holds together with
    fold : the same, but with molecules cut in the middle of each floppy linker
    floppy : per node, whether it is in a long loose tail, loop or linker
    axes : 3, or 1 where motion has a size but no direction
    """

    xyz: np.ndarray
    pairs: np.ndarray
    stiffness: np.ndarray
    weight: np.ndarray
    chain: np.ndarray
    molecule: np.ndarray
    fold: np.ndarray
    floppy: np.ndarray
    axes: int = 3

    def pieces(self, label: np.ndarray) -> Iterator[tuple[np.ndarray, Network]]:
        """The nodes that share each `label`, and their network; pieces of no weight are skipped."""
        first, second = label[self.pairs.T]
        inner = np.flatnonzero(first == second)
        springs_of = {first[inner[r[0]]]: inner[r] for r in group_rows(first[inner]) if len(r)}
        place = np.empty(len(label), np.intp)
        for nodes in group_rows(label):
            if not self.weight[nodes].any():
                continue
            place[nodes] = np.arange(len(nodes))
            springs = springs_of.get(label[nodes[0]], inner[:0])
            per_node = ("xyz", "weight", "chain", "molecule", "fold", "floppy")
            piece = self._replace(
                pairs=place[self.pairs[springs]],
                stiffness=self.stiffness[springs],
                **{name: getattr(self, name)[nodes] for name in per_node},
            )
            yield nodes, piece


def build_network(structure: Structure, plddt: np.ndarray | None = None) -> Network:
    """The default network: a stiff backbone, and contacts that weaken as distance⁻⁴.

    Ligands and nucleic acids are beads that hold their partners. They and floppy residues have
    no weight, so they neither set the frame in which motion is measured nor have modes of their
    own. `plddt`, a predicted model's confidence in each residue, helps to find the floppy ones.
    """
    beads, nearest = _beads(structure)
    xyz, residues = np.r_[structure.ca, beads], len(structure)
    pairs, length = _pairs_within(xyz, CUTOFF)
    stiffness = (CA_STEP / np.maximum(length, CA_STEP)) ** 4
    closeness = (1 - (length / PACKING_REACH) ** 2) ** 2
    for steps, factor in CHAIN_STIFFNESS.items():
        ahead = np.r_[structure.offset(steps), np.full(len(beads), -1)]
        along = (ahead[pairs[:, 0]] == pairs[:, 1]) | (ahead[pairs[:, 1]] == pairs[:, 0])
        stiffness[along] *= factor
        if steps <= 2:
            closeness[along] = 0  # even a floppy chain has these neighbours
    packing = np.bincount(pairs.ravel(), np.repeat(closeness, 2), len(xyz))

    contacts = pairs[length < TOUCHING]
    floppy = np.zeros(len(xyz), bool)
    floppy[:residues] = find_floppy(structure, packing, contacts, plddt)
    weight = np.clip(packing / FULL_WEIGHT_PACKING, 0.1, 1)
    weight[floppy] = 0
    weight[residues:] = 0
    chain = np.r_[structure.chain, structure.chain[nearest]]
    molecule = components(len(xyz), contacts)
    fold = _folds(contacts, floppy, weight) if floppy.any() else molecule
    return Network(xyz, pairs, stiffness, weight, chain, molecule, fold, floppy)


def gaussian_network(structure: Structure) -> Network:
    """The Gaussian network model (Bahar, Atilgan and Erman 1997), on C-alphas alone."""
    return _uniform_network(structure, GNM_CUTOFF)._replace(axes=1)


def anisotropic_network(structure: Structure) -> Network:
    """The anisotropic network model (Atilgan et al. 2001), on C-alphas alone."""
    return _uniform_network(structure, ANM_CUTOFF)


def _uniform_network(structure: Structure, cutoff: float) -> Network:
    """Equal springs. Unlike in the textbook, none joins pieces that do not touch."""
    xyz, count = structure.ca, len(structure)
    pairs, length = _pairs_within(xyz, cutoff)
    molecule = components(count, pairs[length < max(TOUCHING, cutoff * 2 / 3)])
    stiffness, weight, floppy = np.ones(len(pairs)), np.ones(count), np.zeros(count, bool)
    return Network(xyz, pairs, stiffness, weight, structure.chain, molecule, molecule, floppy)


def _pairs_within(xyz: np.ndarray, cutoff: float) -> tuple[np.ndarray, np.ndarray]:
    if len(xyz) > MOST_NODES:
        raise FlexError(
            f"{len(xyz):,} residues is past the elastic network's limit of {MOST_NODES:,}; "
            "work on a part, with context="
        )
    pairs = cKDTree(xyz).query_pairs(cutoff, output_type="ndarray")
    return pairs, norm(xyz.take(pairs[:, 0], 0) - xyz.take(pairs[:, 1], 0))


def _beads(structure: Structure) -> tuple[np.ndarray, np.ndarray]:
    """Atoms that stand for ligands and nucleic acids, and the residue nearest to each.

    They are about as far apart as C-alphas are.
    """
    xyz = structure.xyz[structure.residue < 0]
    distance, nearest = cKDTree(structure.ca).query(xyz)
    tree, covered, chosen = cKDTree(xyz), np.zeros(len(xyz), bool), []
    # Those that touch the protein are chosen first, whatever their order in the file.
    for atom in np.argsort(distance).tolist():
        if not covered[atom]:
            chosen.append(atom)
            covered[tree.query_ball_point(xyz[atom], CA_STEP)] = True
    return xyz[chosen], nearest[chosen]


def _folds(contacts: np.ndarray, floppy: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """What holds together without the floppy residues; each other node joins the nearest fold."""
    count = len(floppy)
    fold = components(count, contacts[~floppy[contacts].any(1)])
    anchored = np.flatnonzero(np.bincount(fold, weight > 0)[fold] > 0)
    graph = coo_matrix((np.ones(len(contacts)), contacts.T), (count, count)).tocsr()
    nearest = dijkstra(graph, False, anchored, return_predecessors=True, min_only=True)[2]
    return np.where(nearest >= 0, fold[np.maximum(nearest, 0)], fold)
