"""Which residues of a whole entry a row of the list of chains stands for.

Some rows were made from files without chain ids, and some from single domains, for which alone
the splits were checked for homologues. Those give the letters that they `begin` and `end` with.
"""

from __future__ import annotations

import numpy as np

from flexcore.errors import FlexError
from flexcore.structure import Structure
from flexcore.structure.sequences import align, codes

_LEAST_AGREEMENT = 0.7  # of the letters of each end; the sources differ in modified residues


def listed_residues(structure: Structure, row: dict[str, str]) -> np.ndarray:
    """The rows of a structure's residues that are labelled, all of one chain id."""
    names = [row["chain"]] if row["chain"] else dict.fromkeys(structure.ids.chain)
    chains = [np.flatnonzero(structure.ids.chain == name) for name in names]
    if not len(chains[0]):
        raise FlexError(f"there is no protein chain {row['chain']}")
    if not row.get("begin"):
        if len(chains) > 1:
            raise FlexError("the list names no chain, and the entry has several")
        return chains[0]
    found = [_stretch(structure.letter[rows], row["begin"], row["end"]) for rows in chains]
    (agreement, stretch), rows = max(zip(found, chains), key=lambda pair: pair[0][0])
    if agreement < _LEAST_AGREEMENT:
        raise FlexError(f"no chain {row['chain']} runs from {row['begin']} to {row['end']}")
    return rows[stretch]


def _stretch(letters: np.ndarray, begin: str, end: str) -> tuple[float, slice]:
    """The share of agreeing letters at the worse of two ends, and the span between them."""
    first_agreement, first = _place(letters, begin)
    start = first.min(initial=len(letters) - 1)
    last_agreement, last = _place(letters[start:], end)
    return min(first_agreement, last_agreement), slice(start, start + last.max(initial=0) + 1)


def _place(letters: np.ndarray, piece: str) -> tuple[float, np.ndarray]:
    """The share of a piece's letters that agree at its best place, and the positions there."""
    own, positions = align(codes(piece), letters)
    return np.count_nonzero(codes(piece)[own] == letters[positions]) / len(piece), positions
