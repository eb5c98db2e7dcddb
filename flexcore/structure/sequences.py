"""Sequences as people type them, and their alignment."""

from __future__ import annotations

import re

import numpy as np

from ..errors import FlexError
from .chemistry import LETTERS, UNKNOWN

LONGEST = 1_000_000
LARGEST_ALIGNMENT = 10**8  # cells
_CODES = np.full(256, UNKNOWN)
_CODES[list(LETTERS.encode())] = range(len(LETTERS))
_CODES[list(b"UOBZJ")] = [LETTERS.index(letter) for letter in "CKDEL"]
_MATCH, _MISMATCH, _OPEN, _EXTEND = 8, -4, 14, 1


def clean(text: str) -> str:
    """Upper-case letters, without spaces, position numbers, alignment gaps or a final `*`."""
    sequence = re.sub(r"[\s0-9.-]", "", text).removesuffix("*")
    bad = re.search("[^A-Za-z]", sequence)
    if bad:
        raise FlexError(f"{bad[0]!r} at position {bad.start() + 1} is not an amino-acid letter")
    if not 0 < len(sequence) <= LONGEST:
        raise FlexError(f"a sequence needs 1 to {LONGEST:,} residues; this has {len(sequence):,}")
    sequence = sequence.upper()
    if len(sequence) >= 30 and set("ACG") <= set(sequence) <= set("ACGTUN"):
        raise FlexError("this looks like DNA or RNA; translate it to protein first")
    return sequence


def codes(sequence: str) -> np.ndarray:
    """Indices into `LETTERS`. U, O, B, Z and J count as C, K, D, E and L."""
    return _CODES[np.frombuffer(sequence.encode(), np.uint8)]


def align(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Paired positions of two coded sequences; Gotoh's method, with free end gaps.

    An unknown residue pairs with anything at no cost.
    """
    if np.array_equal(first, second):
        return np.arange(len(first)), np.arange(len(first))
    if len(first) * len(second) > LARGEST_ALIGNMENT:
        raise FlexError("chains of over 10,000 residues are too long to align; select a part")
    pair_score = np.where(np.arange(len(LETTERS))[:, None] == second, _MATCH, _MISMATCH)
    pair_score[UNKNOWN] = pair_score[:, second == UNKNOWN] = 0
    ramp = _EXTEND * np.arange(len(second) + 1)
    best = np.zeros((len(first) + 1, len(second) + 1), np.int32)
    down = np.full(len(ramp), -_OPEN)
    for i, letter in enumerate(first):
        down = np.maximum(down - _EXTEND, best[i] - _OPEN - _EXTEND)
        row = np.r_[0, np.maximum(best[i, :-1] + pair_score[letter], down[1:])]
        best[i + 1] = np.maximum(row, np.maximum.accumulate(row + ramp) - ramp - _OPEN)

    i, j = int(best[:, -1].argmax()), len(second)
    if best[-1].max() > best[i, j]:
        i, j = len(first), int(best[-1].argmax())
    pairs = []
    while i and j:
        if best[i, j] == best[i - 1, j - 1] + pair_score[first[i - 1], j - 1]:
            i, j = i - 1, j - 1
            pairs.append((i, j))
            continue
        across = np.flatnonzero(best[i, :j] - _OPEN - ramp[j:0:-1] == best[i, j])
        if len(across):
            j = across[-1]
        else:
            i = np.flatnonzero(best[:i, j] - _OPEN - _EXTEND * np.arange(i, 0, -1) == best[i, j])[
                -1
            ]
    rows = np.array(pairs[::-1], np.intp).reshape(-1, 2)
    return rows[:, 0], rows[:, 1]
