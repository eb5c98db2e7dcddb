"""Raw atoms as a source gives them, and the identity of residues."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from .errors import FlexError
from .geometry import occurrence

MAX_ATOMS = 5_000_000


def check_size(atoms: int) -> None:
    """Refuse input past the size limit, before any work is done on it."""
    if atoms > MAX_ATOMS:
        raise FlexError(
            f"{atoms:,} atoms is past the limit of {MAX_ATOMS:,}; "
            "remove the solvent or work on a part"
        )


def numbering() -> dict[Any, int]:
    """A table that gives each new key the next number."""
    return defaultdict(count().__next__)


def encode(items: Iterable[Hashable]) -> tuple[np.ndarray, list[Any]]:
    """Each item's index among the distinct items, and those in order of first appearance."""
    table = numbering()
    return np.fromiter(map(table.__getitem__, items), np.intp), list(table)


def split_resi(resi: str) -> tuple[int, str]:
    """A residue's number and insertion code."""
    found = re.match(r"-?\d{1,10}", resi)
    return (int(found[0]), resi[found.end() :].upper()) if found else (0, resi)


class ResidueIds(NamedTuple):
    """Residue labels as columns of text. `resi` includes any insertion code."""

    object: np.ndarray
    segi: np.ndarray
    chain: np.ndarray
    resi: np.ndarray
    resn: np.ndarray

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[str]]) -> ResidueIds:
        return cls(*np.array(rows, dtype=object).reshape(-1, 5).T)

    @classmethod
    def joined(cls, parts: Iterable[ResidueIds]) -> ResidueIds:
        return cls(*map(np.concatenate, zip(*parts)))

    def take(self, rows: np.ndarray) -> ResidueIds:
        return ResidueIds(*(column[rows] for column in self))

    def find(self, others: ResidueIds) -> np.ndarray:
        """The row here of each of `others`, or -1. Repeated labels pair up in order."""
        own = len(self.resi)
        codes = encode(chain(zip(*self), zip(*others)))[0]
        keys = codes + len(codes) * np.r_[occurrence(codes[:own]), occurrence(codes[own:])]
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        rows = first[inverse[own:]]
        return np.where(rows < own, rows, -1)

    def numbers(self) -> np.ndarray:
        """Residue numbers without their insertion codes."""
        return np.array([split_resi(resi)[0] for resi in self.resi], np.int64)

    def label(self, row: int) -> str:
        """A residue as people write it: A/GLY76."""
        name = self.chain[row] or self.segi[row]
        return f"{name}{'/' if name else ''}{self.resn[row]}{self.resi[row]}"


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
