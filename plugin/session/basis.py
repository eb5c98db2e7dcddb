"""A fingerprint of the atoms that a result was made from."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from flexcore.structure.atoms import Atoms
from flexcore.structure.groups import encode
from flexcore.structure.vectors import norm

_BLOCK = 64  # atoms whose distances are summed into one number
_TOLERANCE = 0.005  # Å; well above the rounding that moving an object causes
_SIGNS = np.where(np.random.default_rng(0).random(_BLOCK) < 0.5, -1.0, 1.0)


class Basis(NamedTuple):
    """Changes with the atoms and their shape, but not with their place, numbers or chain ids.

    Attributes
    ----------
    chemistry : a checksum of the names of atoms and residues, and of which share a chain
    shape : sums of distances between atoms, in Å
    """

    chemistry: int
    shape: np.ndarray

    @classmethod
    def of(cls, count: int, states: Iterable[Atoms]) -> Basis:
        """From the number of states, and the atoms of some of them."""
        chemistry, shapes = 0, []
        for atoms in map(_heavy, states):
            chemistry = chemistry or zlib.crc32(_names(atoms).tobytes(), count)
            shapes.append(_distance_sums(atoms.xyz))
        return cls(chemistry, np.concatenate(shapes))

    def matches(self, other: Basis) -> bool:
        """Whether both are of the same molecule, wherever it lies."""
        if self.chemistry != other.chemistry or self.shape.shape != other.shape.shape:
            return False
        return bool((np.abs(self.shape - other.shape) < _TOLERANCE).all())


def _heavy(atoms: Atoms) -> Atoms:
    """No model reads hydrogens."""
    is_heavy = np.array([element != "H" for _, element, _ in atoms.kinds], bool)[atoms.kind]
    return atoms if is_heavy.all() else atoms.take(np.flatnonzero(is_heavy))


def _names(atoms: Atoms) -> np.ndarray:
    def checksums(texts: Iterable[object]) -> np.ndarray:
        return np.array([zlib.crc32(ascii(text).encode()) for text in texts], np.uint32)

    resn, distinct = encode(atoms.residues.resn)
    residue = checksums(distinct)[resn] + atoms.residues.chain_numbers().astype(np.uint32)
    return residue[atoms.residue] ^ checksums(atoms.kinds)[atoms.kind]


def _distance_sums(xyz: np.ndarray) -> np.ndarray:
    """Each atom's distances to three others, which together pin it in place."""
    xyz = np.nan_to_num(xyz, posinf=0, neginf=0)
    distances = np.zeros((3, -(-len(xyz) // _BLOCK) * _BLOCK))
    for row, apart in zip(distances, (1, len(xyz) // 7, len(xyz) * 2 // 5)):
        row[: len(xyz)] = norm(xyz - np.roll(xyz, apart, 0))
    return distances.reshape(-1, _BLOCK) @ _SIGNS
