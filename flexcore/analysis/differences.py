"""One form of a protein against another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, product

import numpy as np

from .. import progress
from ..errors import FlexError
from ..features.contacts import contact_sum
from ..models.estimation import where_known
from ..models.model import Model, Options
from ..profiles import origins
from ..profiles.profile import Profile
from ..profiles.quantities import difference_of
from ..structure.groups import encode, find_rows, group_rows
from ..structure.molecule import Molecule
from ..structure.sequences import align
from .prediction import predict

LEAST_IDENTITY = 0.3
NOISE = 0.15  # of a change's colour range: 0.03 in S², 0.4 in normalised B
FEWEST_ANCHORS = 10
_REFITS = 10
_DEFAULTS = Options()
_Pairs = tuple[np.ndarray, np.ndarray]  # rows of the first profile, and of the second


def predicted_change(
    model: Model,
    molecules: Sequence[Molecule],
    rows: Sequence[np.ndarray],
    options: Options = _DEFAULTS,
) -> tuple[Profile, Profile]:
    """A model's values for a second form minus those for a first.

    Values that are relative to their chain are first put on one scale, on which the residues
    whose surroundings differ least, chosen or not, stay where they were.

    Parameters
    ----------
    molecules : the two forms
    rows : the residues chosen in each

    Returns
    -------
    The change on the chosen residues of each form, or on their atoms; NaN without a partner.
    """
    profiles, residues = [], []
    for done, (molecule, chosen) in enumerate(zip(molecules, rows)):
        with progress.step(done, 2):
            profile = predict(model, molecule, options)
        structure = molecule.structure
        residue = structure.ids.find(profile.by_residue().ids)[profile.residue]
        in_chains = np.isin(structure.chain[residue], structure.chain[chosen])
        profiles.append(profile.take(in_chains))
        residues.append(residue[in_chains])

    if model.quantity.normalised:
        pairs = _pair_rows(*profiles)
        before, after = (_packing(m)[r[p]] for m, r, p in zip(molecules, residues, pairs))
        profiles = _on_one_scale(profiles, pairs, np.abs(np.log(after / before)))
    first, second = (p.take(np.isin(r, chosen)) for p, r, chosen in zip(profiles, residues, rows))
    return _subtract(first, second, _pair_rows(first, second))


def difference(first: Profile, second: Profile) -> tuple[Profile, Profile]:
    """Second minus first, on the rows of each; NaN where a row has no partner or no value.

    Values that are relative to their chain, as B is, are first put on one scale, on which the
    rows that agree best stay where they were.
    """
    if first.quantity.key != second.quantity.key:
        raise FlexError(
            f"cannot subtract {first.quantity.label} from {second.quantity.label}; "
            "give the same quantity for both"
        )
    if first.row_name != second.row_name:
        first, second = first.by_residue(), second.by_residue()
    pairs = _pair_rows(first, second)
    if first.quantity.normalised:
        first, second = _on_one_scale([first, second], pairs)
    return _subtract(first, second, pairs)


def beyond_noise(change: Profile) -> np.ndarray:
    """Which rows of a change exceed both the quantity's noise and the measurements' errors."""
    if not np.isfinite(change.values).any():
        return np.zeros(len(change), bool)
    low, high = change.limits()
    errors = 0 if change.uncertainty is None else 2 * change.uncertainty
    return np.abs(change.values) > np.fmax(NOISE * (high - low), errors)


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


def _pair_rows(first: Profile, second: Profile) -> _Pairs:
    """Paired residues, or the atoms of one name in them."""
    if not len(first) or not len(second):
        raise FlexError(f"there is no {first.quantity.label} to compare; select more residues")
    in_first, in_second = pair_residues(first.by_residue(), second.by_residue())
    if first.atom is None or second.atom is None:
        return in_first, in_second
    partner = np.full(first.residue[-1] + 1, -1)
    partner[in_first] = in_second
    keys = encode(chain(zip(partner[first.residue], first.atom), zip(second.residue, second.atom)))
    own, other = np.split(keys[0], [len(first)])
    found = find_rows(other, own)
    return np.flatnonzero(found >= 0), found[found >= 0]


def _packing(molecule: Molecule) -> np.ndarray:
    """A measure of each residue's surroundings that feels atoms out to about 15 Å."""
    return where_known(
        molecule, "trace", "", lambda known: contact_sum(known.structure, "exp", "C", 3, "all")
    )


def _on_one_scale(
    profiles: list[Profile], pairs: _Pairs, disturbance: np.ndarray | None = None
) -> list[Profile]:
    """Both profiles, with each pair of chains given one mean and spread at its anchors.

    Normalising a chain makes all of it seem to loosen when a part stiffens. This undoes that.
    `disturbance` says how much the surroundings of each pair of rows differ.
    """
    chains = [profile.ids.chain_numbers() for profile in profiles]
    paired = np.array([profile.values[rows] for profile, rows in zip(profiles, pairs)])
    known = np.flatnonzero(np.isfinite(paired).all(0))
    shifts = [np.zeros(numbers.max() + 1) for numbers in chains]
    factors = [np.ones(numbers.max() + 1) for numbers in chains]
    for group in group_rows(chains[0][pairs[0][known]]):
        entries = known[group]
        if len(entries) < FEWEST_ANCHORS:
            continue
        if disturbance is not None:
            entries = entries[_least(disturbance[entries], 1 / 3)]
        shift, factor = _common_scale(paired[:, entries], 0.5 if disturbance is None else 0.9)
        for side in range(2):
            number = chains[side][pairs[side][entries[0]]]
            shifts[side][number], factors[side][number] = shift[side], factor[side]
    return [
        replace(
            profile,
            values=profile.values * factor[numbers] + shift[numbers],
            uncertainty=None
            if profile.uncertainty is None
            else profile.uncertainty * factor[numbers],
        )
        for profile, numbers, shift, factor in zip(profiles, chains, shifts, factors)
    ]


def _common_scale(values: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
    """A shift and a factor for each row of shape (2, n), fitted to the share that agree best."""
    anchors = np.ones(values.shape[1], bool)
    for _ in range(_REFITS):
        mean, deviation = values[:, anchors].mean(1), values[:, anchors].std(1)
        factor = np.sqrt(deviation[::-1] / deviation) if deviation.min() > 1e-6 else np.ones(2)
        shift = mean.mean() - mean * factor
        first, second = values * factor[:, None] + shift[:, None]
        anchors = _least(np.abs(second - first), share)
    return shift, factor


def _least(sizes: np.ndarray, share: float) -> np.ndarray:
    """Which are the smallest share, or at least the `FEWEST_ANCHORS` smallest."""
    return sizes <= np.sort(sizes)[max(round(share * len(sizes)), FEWEST_ANCHORS) - 1]


def _subtract(first: Profile, second: Profile, pairs: _Pairs) -> tuple[Profile, Profile]:
    before, after = first.take(pairs[0]), second.take(pairs[1])
    change = after.values - before.values
    if not np.isfinite(change).any():
        raise FlexError(f"no {first.row_name} has a value in both; compare parts that overlap")
    substituted = np.count_nonzero(before.ids.letters() != after.ids.letters())
    note = (
        f"{len(change)} {first.row_name}s paired, {substituted} of them substituted; "
        f"without a partner: {len(first) - len(change)} in the first "
        f"and {len(second) - len(change)} in the second"
    )
    quantity = difference_of(first.quantity._replace(limits=first.limits()))
    # A model's band is no guide here, since its errors in the two forms largely cancel.
    errors = [
        side.uncertainty
        for side in (before, after)
        if side.origin == origins.LOADED and side.uncertainty is not None
    ]

    def on_rows(profile: Profile, rows: np.ndarray) -> Profile:
        values, error = np.full((2, len(profile)), np.nan)
        values[rows], error[rows] = change, np.sqrt(np.nansum(np.square(errors), 0))
        result = profile.derived(values, quantity, origins.COMPUTED).noting(note)
        return replace(result, uncertainty=error if errors else None)

    return on_rows(first, pairs[0]), on_rows(second, pairs[1])
