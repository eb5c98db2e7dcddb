"""Peptide bonds from geometry, and the order of residues along them."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from .groups import occurrence
from .protein import CA, C, N
from .vectors import norm

LONGEST_PEPTIDE_BOND = 2.5  # as in DSSP
LONGEST_CA_STEP = 4.5


def link(xyz: np.ndarray, backbone: np.ndarray, label: np.ndarray) -> np.ndarray:
    """The residue bonded to each residue's carbonyl, or -1.

    Where N or C is missing, a C-alpha within one step of the next listed residue with the
    same chain `label` counts as bonded: a trace alone does not tell its direction.
    """
    has_n, has_c = backbone[:, N] >= 0, backbone[:, C] >= 0
    nitrogen, ca, carbon = (xyz.take(backbone[:, atom], 0) for atom in (N, CA, C))
    bonded = np.where(
        has_c[:-1] & has_n[1:],
        norm(carbon[:-1] - nitrogen[1:]) < LONGEST_PEPTIDE_BOND,
        (norm(ca[:-1] - ca[1:]) < LONGEST_CA_STEP) & (label[:-1] == label[1:]),
    )
    following = np.append(np.where(bonded, np.arange(1, len(ca)), -1), -1)

    open_c = np.flatnonzero((following < 0) & has_c)
    open_n = np.flatnonzero(np.r_[True, ~bonded] & has_n)
    if len(open_c) and len(open_n):
        tree = cKDTree(nitrogen[open_n])
        _, nearest = tree.query(carbon[open_c], 2, distance_upper_bound=LONGEST_PEPTIDE_BOND)
        first, second = np.append(open_n, -1)[nearest].T
        partner = np.where(first == open_c, second, first)
        following[open_c] = np.where(occurrence(partner) == 0, partner, -1)
    return following


def walk(following: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each residue's segment, named by its first residue, and its place in that segment."""
    rows = np.arange(len(following))
    before = np.full(len(rows) + 1, -1)
    before[following] = rows
    before = np.where(before[:-1] < 0, rows, before[:-1])
    doublings = range(len(rows).bit_length())

    # Pointer jumping. A ring has no first residue, so it is opened at its lowest row.
    jump, lowest = before, rows
    for _ in doublings:
        jump, lowest = jump[jump], np.minimum(lowest, lowest[jump])
    before = np.where((before[jump] != jump) & (lowest == rows), rows, before)

    jump, place = before, (before != rows).astype(np.intp)
    for _ in doublings:
        jump, place = jump[jump], place + place[jump]
    return jump, place


def chains(
    segment: np.ndarray, label: np.ndarray, site: np.ndarray, terminal: np.ndarray
) -> np.ndarray:
    """Chain of each residue, for residues in order of `segment`.

    Segments with one `label` are one chain with gaps, unless a carboxyl terminus ends one or
    they repeat a residue number (`site`), as chains with blank or repeated ids do.
    """
    starts = np.flatnonzero(np.r_[True, segment[1:] != segment[:-1]])
    ended = np.r_[False, terminal[starts[1:] - 1]]
    repeat = np.maximum.reduceat(occurrence(site), starts)
    changed = np.r_[False, (np.diff(label[starts]) != 0) | (np.diff(repeat) != 0)]
    return np.cumsum(ended | changed)[segment]
