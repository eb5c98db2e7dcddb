"""Prediction against experiment, and one structure against another."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from . import bfactors
from .atoms import encode
from .chemistry import UNKNOWN, residue_type
from .errors import FlexError
from .profile import B_NORM, S2, Profile, difference_of
from .sequences import align

FEWEST_VALUES = 3
LEAST_IDENTITY = 0.3


def pearson(a: np.ndarray, b: np.ndarray) -> float:
    """r, and 0 if either is constant."""
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) > 1e-9 and np.ptp(b) > 1e-9 else 0.0


def spearman(a: np.ndarray, b: np.ndarray) -> float:
    def ranks(values: np.ndarray) -> np.ndarray:
        ordered = np.sort(values)
        return np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")

    return pearson(ranks(a), ranks(b))


def chains_of(profile: Profile) -> list[np.ndarray]:
    """The rows of each chain."""
    chain = encode(zip(*profile.ids[:3]))[0]
    order = np.argsort(chain, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(chain[order])) + 1)


def letters_of(resn: np.ndarray) -> np.ndarray:
    types = np.array([residue_type(name) for name in resn], np.intp)
    return np.where(types < 0, UNKNOWN, types)


@dataclass(frozen=True)
class Comparison:
    """`r` and `spearman` are means over chains. The residual is predicted minus measured."""

    predicted: Profile
    measured: Profile
    residual: Profile
    count: int
    r: float
    spearman: float
    rmse: float

    def outliers(self, most: int = 5) -> np.ndarray:
        """Rows of the largest residuals."""
        return np.argsort(-np.abs(self.residual.values))[: min(most, self.count)]


def compare(predicted: Profile, measured: Profile, chosen: np.ndarray | None = None) -> Comparison:
    """Score the rows `chosen` of two profiles of the same residues.

    B is first normalised over each whole chain.
    """
    if measured.quantity.key != S2.key:
        predicted, measured = normalised(predicted), normalised(measured)
    if chosen is not None:
        predicted, measured = predicted.take(chosen), measured.take(chosen)
    scored = np.isfinite(measured.values + predicted.values) & predicted.observable
    chains = [rows[scored[rows]] for rows in chains_of(predicted)]
    chains = [
        rows for rows in chains if len(rows) >= FEWEST_VALUES and np.ptp(measured.values[rows])
    ]
    if not chains:
        raise FlexError(
            f"no chain has {FEWEST_VALUES} or more differing measured values to compare"
        )
    longest = max(map(len, chains))
    chains = [rows for rows in chains if len(rows) >= min(bfactors.SHORTEST_CHAIN, longest)]
    residual = np.full(len(predicted), np.nan)
    rows = np.concatenate(chains)
    residual[rows] = (predicted.values - measured.values)[rows]
    scores = [
        [f(predicted.values[c], measured.values[c]) for f in (pearson, spearman)] for c in chains
    ]
    quantity = difference_of(predicted.quantity, "residual")
    r, rank_r = np.mean(scores, 0).tolist()
    return Comparison(
        predicted,
        measured,
        _derived(predicted, residual, quantity=quantity),
        len(rows),
        r,
        rank_r,
        float(np.sqrt(np.nanmean(residual**2))),
    )


def normalised(profile: Profile) -> Profile:
    """B, or anything that rises with it, as z-scores in each chain."""
    if profile.quantity.key == B_NORM.key:
        return profile
    known, values = np.isfinite(profile.values), profile.values.copy()
    values[known] = bfactors.normalised(values[known], encode(zip(*profile.ids[:3]))[0][known])
    return _derived(profile, values, quantity=B_NORM)


def _derived(profile: Profile, values: np.ndarray, **changes: object) -> Profile:
    return replace(profile, values=values, uncertainty=None, spread=None, **changes)  # type: ignore[arg-type]


def pair_residues(first: Profile, second: Profile) -> tuple[np.ndarray, np.ndarray]:
    """Rows that correspond by sequence. Each chain pairs with its best unused match."""
    sides = [
        [(rows, letters_of(p.ids.resn[rows])) for rows in chains_of(p)] for p in (first, second)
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
    substituted = np.count_nonzero(
        letters_of(first.ids.resn[rows[0]]) != letters_of(second.ids.resn[rows[1]])
    )
    note = (
        f"{len(change)} residues paired, {substituted} of them substituted; without a partner: "
        f"{len(first) - len(change)} in the first and {len(second) - len(change)} in the second"
    )
    sides = []
    for profile, own in zip((first, second), rows):
        values = np.full(len(profile), np.nan)
        values[own] = change
        quantity = difference_of(profile.quantity)
        sides.append(_derived(profile, values, quantity=quantity, notes=(*profile.notes, note)))
    return sides[0], sides[1]
