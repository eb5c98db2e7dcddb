"""Bringing subunits and ligands that lie a box apart back to one another."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from .boxes import NARROWEST, Lattice

CONTACT = 9.0  # Å between the C-alphas of pieces that touch
BOUND = 6.0  # Å from an atom of a bound ligand to the nearest C-alpha
_CLASH = 3.0  # Å between C-alphas
_PREFERENCE = 3  # how many times more contacts it takes to move a piece than to leave it


def holding_pairs(ca: np.ndarray, piece: np.ndarray) -> tuple[np.ndarray, bool]:
    """Pairs of C-alphas, shape (n, 2), whose contacts hold pieces together, and if they hold all.

    Parameters
    ----------
    ca : shape (residues, 3), in Å
    piece : each residue's unbroken stretch of chain, counting from 0
    """
    pairs = cKDTree(ca, balanced_tree=False).query_pairs(CONTACT, output_type="ndarray")
    pairs = pairs[piece[pairs[:, 0]] != piece[pairs[:, 1]]]
    _, first, size = np.unique(piece[pairs], axis=0, return_index=True, return_counts=True)
    pairs, group, held = pairs[first[np.argsort(-size)]], np.arange(piece[-1] + 1), []
    for number, (a, b) in enumerate(piece[pairs]):
        if group[a] != group[b]:
            group[group == group[b]] = group[a]
            held.append(number)
    return pairs[held], len(held) == piece[-1]


class Gathered(NamedTuple):
    """How pieces of chain come together.

    Attributes
    ----------
    shift : the edges to add to each piece, shape (pieces, 3)
    directions : in how many the protein then touches its own images; 3 in a crystal
    """

    shift: np.ndarray
    directions: int


def gather(ca: np.ndarray, piece: np.ndarray, lattice: Lattice, loose_too: bool) -> Gathered:
    """Choose each piece's image so that the largest interfaces form.

    Parameters
    ----------
    ca, piece : as for `holding_pairs`
    loose_too : whether a piece that touches nothing in any image goes to the nearest one
    """
    contacts = _interfaces(ca, piece, lattice)
    group, shift = np.arange(piece[-1] + 1), np.zeros((piece[-1] + 1, 3))
    loops = [np.zeros(3)]
    for a, b, *crossing in contacts:
        needed = shift[a] + crossing - shift[b]
        if group[a] == group[b]:
            loops.append(needed)
        else:
            moved = group == group[b]
            shift[moved] += needed
            group[moved] = group[a]
    if loose_too:
        placed, groups = ca + shift[piece] @ lattice.edges, group[piece]
        centre = placed[groups == np.bincount(groups).argmax()].mean(0)
        for number in np.unique(group):
            apart = placed[groups == number].mean(0) - centre
            shift[group == number] -= lattice.shortest_crossing(apart)
    return Gathered(shift, int(np.linalg.matrix_rank(np.array(loops))))


def _interfaces(ca: np.ndarray, piece: np.ndarray, lattice: Lattice) -> np.ndarray:
    """Rows of two pieces and the edges that bring the second to the first; the largest first."""
    inside, images = lattice.wrapped(ca), lattice.around(ca, CONTACT)
    pairs = cKDTree(inside.xyz).sparse_distance_matrix(
        cKDTree(images.xyz), CONTACT, output_type="ndarray"
    )
    first, second = piece[pairs["i"]], piece[images.row[pairs["j"]]]
    crossing = images.shift[pairs["j"]] - inside.shift[pairs["i"]]
    wanted = (first < second) | ((first == second) & crossing.any(1))
    table = np.c_[first, second, crossing][wanted].astype(np.intp)
    found, entry, size = np.unique(table, axis=0, return_inverse=True, return_counts=True)
    clashes = np.bincount(entry.ravel(), pairs["v"][wanted] < _CLASH, len(found))
    as_it_lies = ~found[:, 2:].any(1)
    order = np.argsort(-np.where(as_it_lies, _PREFERENCE * size, size), kind="stable")
    return found[order[(as_it_lies | (clashes < 3))[order]]]


def ligand_shifts(
    ca: np.ndarray, ligand: np.ndarray, lattice: Lattice, is_wrapped: bool
) -> np.ndarray:
    """The edges that take each ligand atom to its image beside the protein; shape (atoms, 3).

    Unless the frame `is_wrapped`, nothing moves without a ligand that binds only as an image.
    """
    inside, images = lattice.wrapped(ligand), lattice.around(ca, NARROWEST)
    tree = cKDTree(images.xyz, balanced_tree=False)
    distance, nearest = tree.query(inside.xyz, distance_upper_bound=NARROWEST)
    near, shift = np.isfinite(distance), np.zeros(ligand.shape)
    shift[near] = inside.shift[near] - images.shift[nearest[near]]
    if is_wrapped or (shift.any(1) & (distance < BOUND)).any():
        return shift
    return np.zeros(ligand.shape)
