"""One form of a protein against another."""

from __future__ import annotations

from itertools import product

import numpy as np

from ..errors import FlexError
from ..profiles import origins
from ..profiles.profile import Profile
from ..profiles.quantities import difference_of
from ..structure.sequences import align

LEAST_IDENTITY = 0.3


def pair_residues(first: Profile, second: Profile) -> tuple[np.ndarray, np.ndarray]:
    """Rows that correspond by sequence. Each chain pairs with its best unused match."""
    sides = [
        [(rows, p.ids.take(rows).letters()) for rows in p.ids.chains()] for p in (first, second)
    ]
    aligned: dict[tuple[bytes, bytes], tuple[np.ndarray, np.ndarray, int]] = {}
    candidates = []
    for (i, (rows_a, a)), (j, (rows_b, b)) in product(*map(enumerate, sides)):
        key = (a.tobytes(), b.tobytes())
        if key not in aligned:
            in_a, in_b = align(a, b)
            aligned[key] = in_a, in_b, int(np.sum(a[in_a] == b[in_b]))
        in_a, in_b, same = aligned[key]
        if same >= LEAST_IDENTITY * min(len(a), len(b)):
            same_id = first.ids.chain[rows_a[0]] == second.ids.chain[rows_b[0]]
            # Copies of a chain differ in a few loose residues, which must not outweigh their ids.
            candidates.append((-same * (1.2 if same_id else 1), i, j, rows_a[in_a], rows_b[in_b]))
    used_a, used_b, pairs = set(), set(), []
    for _, i, j, *rows in sorted(candidates, key=lambda candidate: candidate[:3]):
        if i not in used_a and j not in used_b:
            used_a.add(i)
            used_b.add(j)
            pairs.append(rows)
    if not pairs:
        raise FlexError(
            f"the sequences do not align: no two chains are {LEAST_IDENTITY:.0%} identical; "
            "compare forms of one protein"
        )
    in_first, in_second = map(np.concatenate, zip(*pairs))
    return in_first, in_second


def difference(first: Profile, second: Profile) -> tuple[Profile, Profile]:
    """Second minus first, on the residues of each; NaN where a residue has no partner."""
    rows = pair_residues(first, second)
    change = second.values[rows[1]] - first.values[rows[0]]
    substituted = np.count_nonzero(first.ids.letters()[rows[0]] != second.ids.letters()[rows[1]])
    note = (
        f"{len(change)} residues paired, {substituted} of them substituted; without a partner: "
        f"{len(first) - len(change)} in the first and {len(second) - len(change)} in the second"
    )
    sides = []
    for profile, own in zip((first, second), rows):
        values = np.full(len(profile), np.nan)
        values[own] = change
        quantity = difference_of(profile.quantity)
        sides.append(profile.derived(values, quantity, origins.COMPUTED).noting(note))
    return sides[0], sides[1]
