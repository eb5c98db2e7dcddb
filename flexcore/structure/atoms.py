"""Raw atoms as a source gives them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import FlexError
from .groups import encode
from .residues import ResidueIds

MAX_ATOMS = 5_000_000


def check_size(atoms: int) -> None:
    """Refuse input past the size limit, before any work is done on it."""
    if atoms > MAX_ATOMS:
        raise FlexError(
            f"{atoms:,} atoms is past the limit of {MAX_ATOMS:,}; "
            "remove the solvent or work on a part"
        )


@dataclass(frozen=True)
class Atoms:
    """Atoms with their text stored once, so that later steps compare integers.

    Attributes
    ----------
    residue, kind : int arrays, shape (atoms,)
        Rows of `residues` and of `kinds`.
    kinds : list of (name, element, alternative location)
    xyz : float array, shape (atoms, 3), in Å
    """

    residue: np.ndarray
    residues: ResidueIds
    kind: np.ndarray
    kinds: list[tuple[str, str, str]]
    xyz: np.ndarray

    @classmethod
    def from_rows(
        cls,
        residues: Iterable[tuple[str, str, str, str, str]],
        kinds: Iterable[tuple[str, str, str]],
        xyz: np.ndarray,
    ) -> Atoms:
        """From each atom's (object, segi, chain, resi, resn) and (name, element, alt)."""
        residue, labels = encode(residues)
        return cls(residue, ResidueIds.from_rows(labels), *encode(kinds), np.asarray(xyz, float))

    @classmethod
    def joined(cls, parts: Sequence[Atoms]) -> Atoms:
        """Several sets of atoms, end to end."""
        if len(parts) == 1:
            return parts[0]
        starts = np.cumsum([(0, 0), *((len(p.residues.resi), len(p.kinds)) for p in parts)], 0)
        return cls(
            np.concatenate([p.residue + start for p, start in zip(parts, starts[:, 0])]),
            ResidueIds.joined(p.residues for p in parts),
            np.concatenate([p.kind + start for p, start in zip(parts, starts[:, 1])]),
            [kind for p in parts for kind in p.kinds],
            np.concatenate([p.xyz for p in parts]),
        )

    def take(self, rows: np.ndarray) -> Atoms:
        """The atoms at these rows. The tables of residues and kinds stay whole."""
        return Atoms(self.residue[rows], self.residues, self.kind[rows], self.kinds, self.xyz[rows])

    def same_as(self, other: Atoms) -> bool:
        """Whether these are the same atoms, wherever they lie."""
        pairs = zip(
            (self.residue, self.kind, *self.residues), (other.residue, other.kind, *other.residues)
        )
        return self.kinds == other.kinds and all(a is b or np.array_equal(a, b) for a, b in pairs)

    def named(self, *names: str) -> np.ndarray:
        """Which atoms have one of these names."""
        return np.array([kind[0] in names for kind in self.kinds], bool)[self.kind]
