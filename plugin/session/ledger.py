"""What is remembered of the atoms that one command wrote to.

Open-source PyMOL has no atom properties, so a painted atom lends two fields, which follow it
through `create`, `sort` and a .pse. Its `numeric_type` holds the original B bit for bit, and its
`text_type` a mark that names a ledger and a residue in it. The ledger is the original's second
home, and holds everything else. A ledger never changes, since copies of an object share it.
"""

from __future__ import annotations

import os
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from flexcore.structure.atoms import Atoms

from ..objects.settings import FOLLOWS_ATOM
from ..objects.table import Columns
from .results import Result

PREFIX = "flex2|"
NOTHING = 0  # in place of a result


class Records(NamedTuple):
    """Arrays of shape (atoms,). `own_*` is what the user gave an atom last.

    Attributes
    ----------
    original_b : from before the first painting
    own_cartoon_color : the setting that painting had to lift, or else `FOLLOWS_ATOM`
    added_reps : the bits of `reps` that painting turned on
    b, color, cartoon : as the command left them, so that the user's later changes show
    shown : `Result.made` of the result that the atom shows, or `NOTHING`
    """

    original_b: np.ndarray
    own_b: np.ndarray
    own_color: np.ndarray
    own_cartoon: np.ndarray
    own_numeric_type: np.ndarray
    own_text_type: np.ndarray
    own_cartoon_color: np.ndarray
    added_reps: np.ndarray
    b: np.ndarray
    color: np.ndarray
    cartoon: np.ndarray
    shown: np.ndarray

    @classmethod
    def untouched(cls, now: Columns) -> Records:
        """The records of atoms that were never painted."""
        size = len(now.b)
        return cls(
            original_b=now.b.copy(),
            own_b=now.b.copy(),
            own_color=now.color.copy(),
            own_cartoon=now.cartoon.copy(),
            own_numeric_type=now.numeric_type.copy(),
            own_text_type=now.text_type.copy(),
            own_cartoon_color=np.full(size, FOLLOWS_ATOM, np.int32),
            added_reps=np.zeros(size, np.int32),
            b=now.b.copy(),
            color=now.color.copy(),
            cartoon=now.cartoon.copy(),
            shown=np.full(size, NOTHING, np.int64),
        )


class Link(NamedTuple):
    """A result, and each atom's row in its profile or -1."""

    result: Result
    rows: np.ndarray


@dataclass(frozen=True, eq=False)
class Ledger:
    """Some atoms of the object `name`, with their labels as they were then.

    Attributes
    ----------
    putty : the object's own putty settings, if painting has changed them
    """

    name: str
    atoms: Atoms
    records: Records
    links: tuple[Link, ...]
    putty: dict[str, float] | None
    token: str = field(default_factory=lambda: os.urandom(5).hex())

    def __len__(self) -> int:
        return len(self.records.b)

    @cached_property
    def rounded_values(self) -> dict[float, set[str]]:
        """Those that it painted and that a file could also have held, with the resi of each."""
        b, found = self.records.b, defaultdict(set)
        atoms = ~is_unrounded(b) & (b != self.records.original_b)
        resi = self.atoms.residues.resi[self.atoms.residue[atoms]]
        for value, number in set(zip(b[atoms].tolist(), resi)):
            found[value].add(number)
        return dict(found)

    def marks(self) -> np.ndarray:
        """Each atom's `text_type`."""
        start, residues = f"{PREFIX}{self.token}|", range(len(self.atoms.residues.resi))
        return np.array([f"{start}{residue}" for residue in residues], object)[self.atoms.residue]


def read_mark(text_type: str) -> tuple[str, int]:
    """The token and the residue that a mark names; ("", -1) for any other text."""
    if not text_type.startswith(PREFIX):
        return "", -1
    token, _, residue = text_type[len(PREFIX) :].partition("|")
    return token, int(residue) if residue.isdecimal() else -1


def bits(b: np.ndarray) -> np.ndarray:
    """Single-precision values as integers, which compare exactly even where they are NaN."""
    return b.view(np.int32)


def is_unrounded(b: np.ndarray) -> np.ndarray:
    """Which values have more decimals than a structure file gives."""
    return b != np.round(b.astype(float), 3).astype(np.float32)
