"""The identity of residues."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from .chemistry import letters_of
from .groups import encode, find_rows, group_rows


def split_resi(resi: str) -> tuple[int, str]:
    """A residue's number and insertion code."""
    found = re.match(r"-?\d{1,10}", resi)
    return (int(found[0]), resi[found.end() :].upper()) if found else (0, resi)


class ResidueIds(NamedTuple):
    """Residue labels as columns of text, each of shape (rows,).

    `resi` includes any insertion code.
    """

    object: np.ndarray
    segi: np.ndarray
    chain: np.ndarray
    resi: np.ndarray
    resn: np.ndarray

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[str]]) -> ResidueIds:
        """From each residue's (object, segi, chain, resi, resn)."""
        return cls(*np.array(rows, dtype=object).reshape(-1, 5).T)

    @classmethod
    def joined(cls, parts: Iterable[ResidueIds]) -> ResidueIds:
        """Several sets of labels, end to end."""
        return cls(*map(np.concatenate, zip(*parts)))

    def take(self, rows: np.ndarray) -> ResidueIds:
        """The labels at these rows, or under this mask."""
        return ResidueIds(*(column[rows] for column in self))

    def find(self, others: ResidueIds) -> np.ndarray:
        """The row here of each of `others`, or -1. Repeated labels pair up in order."""
        if others is self:
            return np.arange(len(self.resi))
        codes = encode(chain(zip(*self), zip(*others)))[0]
        return find_rows(*np.split(codes, [len(self.resi)]))

    def chain_numbers(self) -> np.ndarray:
        """For each row, a number from 0 that its object, segi and chain share."""
        return encode(zip(self.object, self.segi, self.chain))[0]

    def chains(self) -> list[np.ndarray]:
        """The rows of each chain."""
        return group_rows(self.chain_numbers())

    def numbers(self) -> np.ndarray:
        """Residue numbers without their insertion codes."""
        return np.array([split_resi(resi)[0] for resi in self.resi], np.int64)

    def letters(self) -> np.ndarray:
        """Each residue's index into `chemistry.LETTERS`."""
        return letters_of(self.resn)

    def chain_name(self, row: int) -> str:
        """The chain id of a row, or else its segi."""
        return self.chain[row] or self.segi[row]

    def label(self, row: int) -> str:
        """A residue as people write it: A/GLY76."""
        name, residue = self.chain_name(row), f"{self.resn[row]}{self.resi[row]}"
        return f"{name}/{residue}" if name else residue
