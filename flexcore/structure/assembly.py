"""An assembly's copies as one set of atoms, and the way back from it to the distinct residues."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..errors import FlexError
from .atoms import MAX_ATOMS, Atoms
from .build import is_placed
from .groups import encode, find_rows, group_mean, occurrence, row_numbers
from .protein import CA, Structure

_COINCIDENT = 1.0  # Å


class Assembly:
    """States that are the copies of one molecule.

    Parameters
    ----------
    layout : the state of each conformer and copy, shape (conformers, copies), counting from 0
    read : gives the atoms of a state

    Attributes
    ----------
    distinct : all atoms of the first state, then those of residues that only later copies have
    """

    def __init__(self, layout: np.ndarray, read: Callable[[int], Atoms]) -> None:
        self.layout, self._read = layout, read
        self._parts = [read(number) for number in layout[0]]
        self._new_rows = _first_seen(self._parts)
        parts = [part.take(rows) for part, rows in zip(self._parts, self._new_rows) if len(rows)]
        self.distinct = self._parts[0] if len(parts) == 1 else Atoms.joined(parts)

    def __len__(self) -> int:
        return self.layout.shape[1]

    def distinct_b(
        self, first: np.ndarray, state_b: Callable[[int], np.ndarray] | None
    ) -> np.ndarray:
        """The B column of the `distinct` atoms, from the first state's and a reader of others'."""
        columns = [first]
        for number, rows in zip(self.layout[0, 1:], self._new_rows[1:]):
            if len(rows):
                columns.append(state_b(number)[rows] if state_b else np.zeros(len(rows)))
        return np.concatenate(columns)

    def joined(self, conformer: int) -> Atoms:
        """All copies end to end. The segi of each later one ends in "#" and its number."""
        if sum(len(part.xyz) for part in self._parts) > MAX_ATOMS:
            raise FlexError(
                f"the {len(self)} states are the copies of an assembly, and together past the "
                f"limit of {MAX_ATOMS:,} atoms; use state=1 for one copy alone, or keep fewer"
            )
        parts = [self._read(n) for n in self.layout[conformer]] if conformer else self._parts
        same = all(part.same_as(first) for part, first in zip(parts, self._parts))
        renamed = [parts[0]]
        for number, part in enumerate(parts[1:], 2):
            ids = part.residues
            renamed.append(replace(part, residues=ids._replace(segi=ids.segi + f"#{number}")))
        atoms = Atoms.joined(renamed)
        return atoms.take(self._kept if same else _unrepeated(atoms, _originals(parts, parts[0])))

    @cached_property
    def _originals(self) -> np.ndarray:
        return _originals(self._parts, self.distinct)

    @cached_property
    def _kept(self) -> np.ndarray:
        return _unrepeated(Atoms.joined(self._parts), self._originals)

    @property
    def original(self) -> np.ndarray:
        """For each atom of the first conformer when `joined`, its row in `distinct`, or -1."""
        return self._originals[self._kept]

    def residue_rows(self, joined: Structure, distinct: Structure) -> np.ndarray:
        """For each residue of the joined structure, the distinct one that it copies, or -1."""
        original = self.original[joined.source[joined.backbone_atoms[:, CA]]]
        return np.append(distinct.owner, -1)[original]

    def atom_rows(self, joined: Structure, distinct: Structure) -> np.ndarray:
        """Like `residue_rows`, for atoms."""
        return row_numbers(distinct.source, len(distinct.owner))[self.original[joined.source]]


def fold(values: np.ndarray, rows: np.ndarray, size: int) -> np.ndarray:
    """The mean of the `values`, shape (n, ...), that go to each of `size` rows; NaN for none."""
    columns = np.reshape(values, (len(rows), -1)).T
    means = np.full((len(columns), size), np.nan)
    for mean, column in zip(means, columns):
        known = (rows >= 0) & np.isfinite(column)
        count = np.bincount(rows[known], minlength=size)
        np.divide(np.bincount(rows[known], column[known], size), count, out=mean, where=count > 0)
    return means.T.reshape(size, *values.shape[1:])


def _first_seen(parts: list[Atoms]) -> list[np.ndarray]:
    """For each part, the rows of the atoms whose residues no earlier part has."""
    seen: set[tuple[str, ...]] = set()
    found = []
    for number, part in enumerate(parts):
        if number and part.same_as(parts[0]):
            found.append(np.empty(0, np.intp))
            continue
        labels = list(zip(*part.residues))
        is_new = np.array([label not in seen for label in labels], bool)
        found.append(np.flatnonzero(is_new[part.residue]))
        seen.update(labels[row] for row in np.unique(part.residue))
    return found


def _originals(parts: list[Atoms], distinct: Atoms) -> np.ndarray:
    """For the atoms of all parts end to end, the row in `distinct` with the same label, or -1."""
    found = []
    for part in parts:
        if part.same_as(parts[0]):  # `distinct` begins with these
            found.append(np.arange(len(part.xyz)))
            continue
        both = Atoms.joined([distinct, part])
        residue, kind = encode(zip(*both.residues))[0], encode(both.kinds)[0]
        key = residue[both.residue] * len(kind) + kind[both.kind]
        found.append(find_rows(*np.split(key, [len(distinct.xyz)])))
    return np.concatenate(found)


def _unrepeated(atoms: Atoms, original: np.ndarray) -> np.ndarray:
    """The rows left once a residue that copies put in one place is counted once.

    That is a ligand on a symmetry axis, or a partner that stands beside every state.
    """
    is_repeat = (occurrence(original) > 0) & (original >= 0)
    first_atoms = np.unique(atoms.residue, return_index=True)[1]
    xyz = np.where(is_placed(atoms.xyz)[:, None], atoms.xyz, 0)
    everywhere = np.ones(len(xyz))
    centre = group_mean(atoms.residue, xyz, everywhere)[atoms.residue[first_atoms]]
    # Such a residue falls on itself, so its centre does. Placeholders do too, within one copy.
    label = original[first_atoms] * 2.0 * _COINCIDENT
    pairs = cKDTree(np.c_[centre, label]).query_pairs(_COINCIDENT, output_type="ndarray")
    later = first_atoms[pairs.max(1)]
    return np.flatnonzero(~np.isin(atoms.residue, atoms.residue[later[is_repeat[later]]]))
