"""Rigid domains, and the hinges between them, from the slowest modes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..structure import Structure
from .modes import MoleculeModes
from .rigid import along_longest_axis, rigid_basis

MODES_USED = 10
MOST_DOMAINS = 8
SMALLEST_DOMAIN = 30
RESIDUES_PER_STRETCH = 15  # a chain that weaves to and fro between two parts is one domain
# One more domain must explain this share of all the motion, and that of this many residues.
LEAST_GAIN, LEAST_GAIN_IN_RESIDUES = 0.05, 12
VOTING_REACH = 4  # residues on either side
HINGE_REACH = 2  # residues on either side of a boundary
_ROUNDS = 10


def find_domains(structure: Structure, molecules: Sequence[MoleculeModes]) -> np.ndarray:
    """Each residue's domain, from 1 for the largest; 0 for those that the modes are not about."""
    found = np.full(len(structure), -1)
    for modes in molecules:
        rows = modes.nodes[modes.counted]
        found[rows] = found.max() + 1 + _split(structure.ca[rows], structure.segment[rows], modes)
    rank = np.argsort(np.argsort(-np.bincount(found[found >= 0]), kind="stable"))
    return np.where(found >= 0, 1 + rank[found], 0)


def find_hinges(structure: Structure, domain: np.ndarray) -> np.ndarray:
    """Which residues lie where a chain passes from one domain to another, linkers included."""
    hinge = np.zeros(len(structure), bool)
    rows = np.flatnonzero(domain)
    last, first = rows[:-1], rows[1:]
    crossing = (domain[last] != domain[first]) & (
        structure.segment[last] == structure.segment[first]
    )
    starts, stops = structure.clamped(1 - HINGE_REACH), structure.clamped(HINGE_REACH - 1) + 1
    for start, stop in zip(starts[last[crossing]], stops[first[crossing]]):
        hinge[start:stop] = True
    return hinge


def _split(xyz: np.ndarray, segment: np.ndarray, modes: MoleculeModes) -> np.ndarray:
    """A molecule's domains, from 0. One is added for as long as that explains enough motion."""
    amplitudes = np.sqrt(modes.variances[:MODES_USED] / modes.total)
    bodies = _Bodies(xyz, modes.fields[:MODES_USED, modes.counted].transpose(1, 2, 0) * amplitudes)
    neighbours, domain = _chain_neighbours(segment), np.zeros(len(xyz), np.intp)
    least_gain = max(LEAST_GAIN, LEAST_GAIN_IN_RESIDUES / len(xyz))
    for count in range(2, MOST_DOMAINS + 1):
        trials = [_smoothed(bodies.refined(guess), neighbours) for guess in bodies.guesses(domain)]
        plausible = [trial for trial in trials if _is_plausible(trial, count)]
        best = max(plausible, key=bodies.explained, default=domain)
        if bodies.explained(best) - bodies.explained(domain) < least_gain:
            break
        domain = best
    return domain


class _Bodies:
    """Fits of rigid bodies to displacement `fields`, shape (residues, 3, modes)."""

    def __init__(self, xyz: np.ndarray, fields: np.ndarray) -> None:
        motions = rigid_basis(xyz, np.ones(len(xyz)))
        self._xyz = xyz
        # Each residue's terms of the normal equations, flat so that sums are matrix products.
        self._gram = (motions.transpose(0, 2, 1) @ motions).reshape(len(xyz), -1)
        self._moments = (motions.transpose(0, 2, 1) @ fields).reshape(len(xyz), -1)

    def _fitted(self, domain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each domain's best rigid motion, and its moments; both (domains, 6, modes)."""
        members = (np.arange(domain.max() + 1)[:, None] == domain).astype(float)
        gram = (members @ self._gram).reshape(-1, 6, 6) + 1e-12 * np.eye(6)
        moments = (members @ self._moments).reshape(len(gram), 6, -1)
        return np.linalg.solve(gram, moments), moments

    def explained(self, domain: np.ndarray) -> float:
        """The squared displacement that moving the domains as rigid bodies accounts for."""
        return float(np.vdot(*self._fitted(domain)))

    def refined(self, domain: np.ndarray) -> np.ndarray:
        """Residues move to the domain whose motion is most like theirs, as in k-means."""
        for _ in range(_ROUNDS):
            fitted = self._fitted(domain)[0]
            squares = (fitted @ fitted.transpose(0, 2, 1)).reshape(len(fitted), -1)
            misfit = self._gram @ squares.T - self._moments @ (
                2 * fitted.reshape(len(fitted), -1).T
            )
            before, domain = domain, misfit.argmin(1)
            if np.array_equal(before, domain):
                break
        return domain

    def guesses(self, domain: np.ndarray) -> list[np.ndarray]:
        """First guesses at one more domain: a third of an old one, from either of its ends."""
        guesses, new = [], domain.max() + 1
        for old in range(new):
            rows = np.flatnonzero(domain == old)
            if len(rows) >= 2 * SMALLEST_DOMAIN:
                thirds = np.array_split(rows[along_longest_axis(self._xyz[rows])], 3)
                for end in (thirds[0], thirds[-1]):
                    guesses.append(domain.copy())
                    guesses[-1][end] = new
        return guesses


def _chain_neighbours(segment: np.ndarray) -> np.ndarray:
    """The rows around each row, kept within its segment; shape (rows, window)."""
    first, stop = (np.searchsorted(segment, segment, side)[:, None] for side in ("left", "right"))
    window = np.arange(len(segment))[:, None] + np.arange(-VOTING_REACH, VOTING_REACH + 1)
    return np.clip(window, first, stop - 1)


def _smoothed(domain: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """A few residues do not make a crossing: each takes the domain of most of its neighbours."""
    near = domain[neighbours]
    return np.argmax([(near == number).sum(1) for number in range(domain.max() + 1)], 0)


def _is_plausible(domain: np.ndarray, count: int) -> bool:
    sizes = np.bincount(domain, minlength=count)
    stretches = np.bincount(domain[np.diff(domain, prepend=-1) != 0], minlength=count)
    return bool(np.all(sizes >= np.maximum(SMALLEST_DOMAIN, RESIDUES_PER_STRETCH * stretches)))
