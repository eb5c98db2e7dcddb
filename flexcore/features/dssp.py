"""DSSP (Kabsch and Sander 1983) and DSSPcont (Andersen et al. 2002).

Departures from mkdssp 4: there is no polyproline state; a ring's closing bond is a bond; the
first residue after a gap donates no hydrogen bond; and any two bridges within a bulge's reach
are joined, not only the ends of ladders.

Each pattern is given the energy of its weakest hydrogen bond, so all thresholds share one pass.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..structure import C, N, O, Structure
from ..structure.groups import occurrence
from ..structure.vectors import dot, norm, unit

STATES = "GHITEBSL"
G, H, I, T, E, B, S, L = range(8)
STANDARD_THRESHOLD = -0.5
# The original weights were not available. Ours are a bell around the standard threshold.
THRESHOLDS = np.linspace(-1.0, -0.2, 9).round(1)
WEIGHTS = np.exp(-0.5 * ((THRESHOLDS - STANDARD_THRESHOLD) / 0.25) ** 2)
WEIGHTS /= WEIGHTS.sum()
_COUPLING = 27.888  # kcal Å / mol
_CA_REACH = 9.0
_BULGES = np.array([(i, j) for i in range(6) for j in range(6) if min(i, j) < 3 and i + j > 1])


class HydrogenBonds(NamedTuple):
    """Each amide's two best acceptors and their energies in kcal/mol, shape (residues + 1, 2).

    The last row is empty, so that the row -1 of a missing neighbour has no bonds.
    """

    acceptor: np.ndarray
    energy: np.ndarray

    def between(self, donor: np.ndarray, acceptor: np.ndarray) -> np.ndarray:
        """The energy of the bond from each donor to its acceptor, or 0 where there is none."""
        found = self.energy.take(donor, 0) * (self.acceptor.take(donor, 0) == acceptor[:, None])
        return found[:, 0] + found[:, 1]


def hydrogen_bonds(structure: Structure) -> HydrogenBonds:
    """Backbone hydrogen bonds by DSSP's electrostatic energy."""
    pairs = cKDTree(structure.ca, balanced_tree=False).query_pairs(_CA_REACH, output_type="ndarray")
    donor, acceptor = np.r_[pairs, pairs[:, ::-1]].T
    before, complete = structure.preceding, structure.has_backbone
    donates = (before >= 0) & complete & complete[before] & (structure.letters != "P")
    usable = donates[donor] & complete[acceptor] & (before[donor] != acceptor)
    donor, acceptor = donor[usable], acceptor[usable]

    n, c, o = (np.ascontiguousarray(structure.backbone[:, atom]) for atom in (N, C, O))
    h = n + unit(c[before] - o[before])
    n, h, c, o = n.take(donor, 0), h.take(donor, 0), c.take(acceptor, 0), o.take(acceptor, 0)
    no, hc, ho, nc = (1 / np.maximum(norm(d), 0.5) for d in (n - o, h - c, h - o, n - c))
    energy = np.maximum(_COUPLING * (no + hc - ho - nc), -9.9).round(3)

    order = np.flatnonzero(energy < THRESHOLDS.max())
    order = order[np.argsort(energy[order], kind="stable")]
    rank = occurrence(donor[order])
    best, rank = order[rank < 2], rank[rank < 2]
    bonds = HydrogenBonds(np.full((len(structure) + 1, 2), -2), np.zeros((len(structure) + 1, 2)))
    bonds.acceptor[donor[best], rank], bonds.energy[donor[best], rank] = (
        acceptor[best],
        energy[best],
    )
    return bonds


def dssp(structure: Structure, threshold: float = STANDARD_THRESHOLD) -> np.ndarray:
    """Each residue's index into `STATES`, for a threshold of -0.2 kcal/mol or lower."""
    return assign(structure, np.array([threshold]))[0]


def dssp_continuous(structure: Structure) -> np.ndarray:
    """The weight of each of `STATES`, shape (residues, 8); rows sum to 1."""
    cells = assign(structure, THRESHOLDS) + len(STATES) * np.arange(len(structure))
    weights = np.repeat(WEIGHTS, len(structure))
    return np.bincount(cells.ravel(), weights, len(STATES) * len(structure)).reshape(
        -1, len(STATES)
    )


def three_state(structure: Structure) -> np.ndarray:
    """0 for helix (G, H, I), 1 for sheet (E, B), 2 for the rest."""
    return np.array([0, 0, 0, 2, 1, 1, 2, 2])[dssp(structure)]


def assign(structure: Structure, thresholds: np.ndarray) -> np.ndarray:
    """States at each threshold, shape (thresholds, residues)."""
    bonds, limit = hydrogen_bonds(structure), thresholds[:, None]
    # Row -1 leads to itself and has no pattern.
    step = {k: np.append(structure.offset(k), -1) for k in range(-5, 6)}
    state = np.full((len(thresholds), len(structure) + 1), L)
    bridge, ladder = _sheets(bonds, step)
    state[bridge < limit] = B
    state[ladder < limit] = E

    turn = np.zeros(len(structure) + 1)
    for span, helix, yields in ((4, H, None), (3, G, [L]), (5, I, [L, H])):
        starts = bonds.between(step[span], step[0])
        repeated = np.maximum(starts, starts[step[-1]]) < limit
        if yields:
            free = (state == yields[0]) | (state == yields[-1])
            repeated &= np.all([free.take(step[k], 1) for k in range(span)], 0)
        state[np.any([repeated.take(step[-k], 1) for k in range(span)], 0)] = helix
        turn = np.min([turn, *(starts[step[-k]] for k in range(1, span))], 0)

    state[(state == L) & (turn < limit)] = T
    state[(state == L) & np.append(bend(structure, 2) < np.cos(np.radians(70)), False)] = S
    return state[:, :-1]


def bend(structure: Structure, span: int) -> np.ndarray:
    """Cosine between the C-alpha steps from i-span to i and on to i+span; 1 at a chain's end."""
    before, after, ca = structure.offset(-span), structure.offset(span), structure.ca
    cosine = dot(unit(ca - ca[before]), unit(ca[after] - ca))
    return np.where((before < 0) | (after < 0), 1.0, cosine)


def _sheets(bonds: HydrogenBonds, step: dict[int, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """For each residue, the threshold above which it is in a bridge, and in a ladder."""
    size = len(step[0])
    donor, slot = np.nonzero(bonds.energy)
    acceptor = bonds.acceptor[donor, slot]
    before, after, bond = step[-1], step[1], bonds.between
    bridge, ladder = np.zeros(size), np.zeros(size)
    for direction in (1, -1):
        if direction > 0:
            i, j = before[donor], acceptor
        else:
            i, j = np.r_[donor, before[donor]], np.r_[acceptor, after[acceptor]]
        usable = np.all([step[k][i] != j for k in range(-2, 3)], 0)
        usable &= np.min([before[i], after[i], before[j], after[j]], 0) >= 0
        key = np.unique(np.r_[i[usable] * size + j[usable], j[usable] * size + i[usable]])
        i, j = np.divmod(key, size)
        if direction > 0:
            one = np.maximum(bond(after[i], j), bond(j, before[i]))
            other = np.maximum(bond(after[j], i), bond(i, before[j]))
        else:
            one = np.maximum(bond(after[i], before[j]), bond(after[j], before[i]))
            other = np.maximum(bond(i, j), bond(j, i))
        energy = np.minimum(one, other)
        key, i, j, energy = (column[energy < 0] for column in (key, i, j, energy))
        if not len(key):
            continue
        np.minimum.at(bridge, i, energy)

        along = np.stack([step[k][i] for k in range(6)])
        across = np.stack([step[direction * k][j] for k in range(6)])
        wanted = along[_BULGES[:, 0]] * size + across[_BULGES[:, 1]]
        found = np.minimum(np.searchsorted(key, wanted), len(key) - 1)
        bulge, first = np.nonzero(key[found] == wanted)
        second = found[bulge, first]
        joined = np.maximum(energy[first], energy[second])
        covered, link = np.nonzero(np.arange(6)[:, None] <= _BULGES[bulge, 0])
        np.minimum.at(ladder, along[covered, first[link]], joined[link])
        np.minimum.at(ladder, j[second], joined)
    return bridge, ladder
