"""Telling an assembly's copies from conformers, when both come as states."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from . import chemistry
from .atoms import Atoms
from .build import is_placed
from .groups import encode, find_rows, numbering
from .vectors import best_rotation, dot, norm

CONTACT = 5.0  # Å between heavy atoms of copies that touch
TRACE_CONTACT = 9.0  # Å, where there are only C-alphas
OVERLAP = 2.2  # Å; heavy atoms of two molecules come no nearer
EXACT = 0.03  # Å of RMSD between copies made by an operator; coordinates are rounded
ALIKE = 1.5  # Å of RMSD between copies that were refined one by one
_SAME_PLACE = 3.0  # Å; copies lie farther apart, even in a fibril
_MOSTLY_APART = 0.25  # the largest share of a copy's atoms that may lie inside another
_INTERFACE = 30  # atoms in contact; with fewer, two poses may have met by chance
_MOST_REFINED = 60  # copies; the largest point group


class _Body(NamedTuple):
    """The heavy atoms of a state, without solvent.

    Attributes
    ----------
    key : equal for atoms that have one label in all states
    is_protein : which of them are in amino acids
    """

    xyz: np.ndarray
    key: np.ndarray
    is_protein: np.ndarray

    def shared_with(self, other: _Body) -> tuple[np.ndarray, np.ndarray]:
        """Where the atoms that both have lie in this one, and in the other."""
        if self.key is other.key:
            return self.xyz, other.xyz
        rows = find_rows(self.key, other.key)
        return self.xyz[rows[rows >= 0]], other.xyz[rows >= 0]


def find_copies(count: int, read: Callable[[int], Atoms]) -> np.ndarray | None:
    """The states that make up one assembly, for each of its conformers.

    Copies have one shape, lie side by side and touch. Conformers overlap, or differ in shape
    without the symmetry of an assembly. States that share no atom are parts of one whole.

    Parameters
    ----------
    count, read : the number of states, and the atoms of each, counting from 0

    Returns
    -------
    int array of shape (conformers, copies), or None if the states are only conformers
    """
    if count < 2:
        return None
    body = cache(_Bodies(read))
    if _distance(body(0), body(count - 1)) < _SAME_PLACE:
        return None
    for layout in _layouts(count):
        if _is_assembly(body, layout[0]) and (len(layout) == 1 or _repeats(body, layout)):
            return layout
    return None


def _layouts(count: int) -> Iterator[np.ndarray]:
    """The ways to list conformers times copies, with either running fastest."""
    states = np.arange(count)
    yield states[None]
    for copies in range(min(count // 2, _MOST_REFINED), 1, -1):
        if count % copies == 0:
            yield states.reshape(-1, copies)
            yield states.reshape(copies, -1).T


def _repeats(body: Callable[[int], _Body], layout: np.ndarray) -> bool:
    """Whether the last conformer is an assembly too, and lies where the first does."""
    in_place = _distance(body(layout[0, 0]), body(layout[-1, 0])) < 2 * _SAME_PLACE
    return in_place and _is_assembly(body, layout[-1])


def _distance(first: _Body, second: _Body) -> float:
    """How far in Å a typical atom is from its place in the other; infinite if none is shared."""
    own, other = first.shared_with(second)
    return float(np.median(norm(own - other))) if len(own) else np.inf


def _is_assembly(body: Callable[[int], _Body], states: np.ndarray) -> bool:
    bodies: list[_Body] = []
    originals: list[int] = []  # the first body with each set of atoms
    twins: set[int] = set()  # the bodies that share atoms with another
    is_exact = True
    for new in map(body, states):
        if not len(new.xyz):
            continue
        for original in originals:
            own, other = bodies[original].shared_with(new)
            if len(own):
                deviation = _deviation(own, other)
                twins |= {original, len(bodies)}
                is_exact &= deviation < EXACT
                if not is_exact and (deviation > ALIKE or len(states) > _MOST_REFINED):
                    return False
        if bodies and _overlap(bodies[0], new):
            return False
        if not any(np.array_equal(new.key, bodies[original].key) for original in originals):
            originals.append(len(bodies))
        bodies.append(new)
    if len(bodies) < 2:
        return False
    is_symmetric = bool(twins) and _is_symmetric([bodies[twin] for twin in sorted(twins)])
    return (is_exact or is_symmetric) and _packs(bodies, twins, is_symmetric)


def _deviation(own: np.ndarray, other: np.ndarray) -> float:
    """RMSD in Å after superposition."""
    own, other = own - own.mean(0), other - other.mean(0)
    left = own @ best_rotation(own.T @ other) - other
    return float(np.sqrt(dot(left, left).mean()))


def _is_symmetric(bodies: list[_Body]) -> bool:
    """Whether the turn from the first copy to each other keeps their common centre in place."""
    pairs = [bodies[0].shared_with(other) for other in bodies]
    pairs = [(own, other) for own, other in pairs if len(own) > 0.9 * len(bodies[0].xyz)]
    centre = np.mean([other.mean(0) for _, other in pairs], 0)
    for own, other in pairs:
        turn = best_rotation((own - own.mean(0)).T @ (other - other.mean(0)))
        if norm((centre - own.mean(0)) @ turn + other.mean(0) - centre) > 0.5:
            return False
    return len(pairs) > 1


def _overlap(first: _Body, second: _Body) -> bool:
    """Whether a good part of one lies inside the other."""
    smaller, larger = sorted((first, second), key=lambda body: len(body.xyz))
    sample = smaller.xyz[:: len(smaller.xyz) // 200 + 1]
    gaps = _gaps(sample, larger.xyz, _overlap_within(larger))
    return bool(np.isfinite(gaps).mean() > _MOSTLY_APART)


def _is_trace(body: _Body) -> bool:
    """Whether the atoms are too far apart to be bonded."""
    return len(body.xyz) > 1 and np.median(norm(np.diff(body.xyz[:100], axis=0))) > 3.5


def _overlap_within(body: _Body) -> float:
    return 3.3 if _is_trace(body) else OVERLAP


def _gaps(points: np.ndarray, others: np.ndarray, reach: float) -> np.ndarray:
    """Each point's distance to the nearest of `others`; infinite past `reach` Å."""
    others = others[_in_bounds(others, points, reach)]
    gaps = np.full(len(points), np.inf)
    if len(others):
        near = _in_bounds(points, others, reach)
        tree = cKDTree(others, balanced_tree=False, compact_nodes=False)
        gaps[near] = tree.query(points[near], distance_upper_bound=reach)[0]
    return gaps


def _in_bounds(points: np.ndarray, others: np.ndarray, reach: float) -> np.ndarray:
    return ((points > others.min(0) - reach) & (points < others.max(0) + reach)).all(1)


def _packs(bodies: list[_Body], must_touch: set[int], is_symmetric: bool) -> bool:
    """Whether the bodies meet at real interfaces, as nearly all of those in `must_touch` must.

    Deposited assemblies have a few clashes, and bonds between copies. Symmetry is no accident,
    so it excuses more.
    """
    clashes, contacts = np.zeros((2, len(bodies)))
    for first, second, gaps in _meetings(bodies):
        body = bodies[first]
        # Ligands may lie on a symmetry axis.
        inside = np.count_nonzero((gaps < _overlap_within(body)) & body.is_protein)
        if inside > _MOSTLY_APART * len(gaps):
            return False
        clashes[[first, second]] += inside
        contacts[[first, second]] += np.count_nonzero(np.isfinite(gaps))
    if np.count_nonzero(contacts[sorted(must_touch)]) < 0.8 * len(must_touch):
        return False
    if is_symmetric or not must_touch:
        return True
    interface = min(_INTERFACE, 0.08 * len(bodies[0].xyz))
    excused = 0.1 if len(must_touch) == 2 else 0.2  # chance seldom brings three together
    return bool(contacts.mean() >= interface and clashes.sum() <= excused * contacts.sum())


def _meetings(bodies: list[_Body]) -> Iterator[tuple[int, int, np.ndarray]]:
    """Each two bodies that lie close, and the gaps from the first's atoms to the second."""
    reach = TRACE_CONTACT if any(map(_is_trace, bodies)) else CONTACT
    low = np.array([body.xyz.min(0) for body in bodies])
    high = np.array([body.xyz.max(0) for body in bodies])
    for first, body in enumerate(bodies):
        near = ((low < high[first] + reach) & (high > low[first] - reach)).all(1)
        for second in np.flatnonzero(near[:first]).tolist():
            yield first, second, _gaps(body.xyz, bodies[second].xyz, reach)


class _Bodies:
    """Reads states as bodies. A partner from another object is in every state, so is left out."""

    def __init__(self, read: Callable[[int], Atoms]) -> None:
        self._read, self._labels, self._kinds = read, numbering(), numbering()
        self._atoms = read(0)
        self._object = self._atoms.residues.object[:1]
        self._columns = self._describe(self._atoms)

    def __call__(self, number: int) -> _Body:
        atoms = self._read(number)
        same = atoms.same_as(self._atoms)
        rows, key, is_protein = self._columns if same else self._describe(atoms)
        body = _Body(atoms.xyz[rows], key, is_protein)
        placed = is_placed(body.xyz)
        return body if placed.all() else _Body(*(column[placed] for column in body))

    def _describe(self, atoms: Atoms) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        resn, names = encode(atoms.residues.resn)
        is_solvent = np.array([name.upper() in chemistry.IGNORED_RESIDUES for name in names], bool)
        is_protein = np.array([chemistry.residue_type(name) >= 0 for name in names], bool)
        is_hydrogen = np.array([_is_hydrogen(*kind[:2]) for kind in atoms.kinds], bool)
        is_used = ~is_solvent[resn] & np.isin(atoms.residues.object, self._object)
        rows = np.flatnonzero(is_used[atoms.residue] & ~is_hydrogen[atoms.kind])
        label = np.array([self._labels[label] for label in zip(*atoms.residues)], np.int64)
        kind = np.array([self._kinds[kind] for kind in atoms.kinds], np.int64)
        residue = atoms.residue[rows]
        return rows, (label[residue] << 32) | kind[atoms.kind[rows]], is_protein[resn][residue]


def _is_hydrogen(name: str, element: str) -> bool:
    return (element or name.lstrip("0123456789")[:1]).upper() in chemistry.IGNORED_ELEMENTS
