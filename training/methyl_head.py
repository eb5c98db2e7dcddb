"""Fit the default methyl model: a ridge regression on the per-atom head. Takes seconds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from flexcore.models.layers import joined
from flexcore.models.methyl.network import LIMITS, methyl_inputs
from flexcore.models.methyl.sites import over_methyls
from flexcore.profiles.correlation import pearson
from flexcore.structure.side_chains import methyl_carbons

from .datasets.folder import arguments
from .datasets.methyl import MethylSet, group_means, read_methyl_sets
from .fit.export import save_weights

# The inputs in their order, each with the size that its standardised columns are given.
# The penalty is one for all, so wide blocks of weak inputs are made small.
INPUTS = {
    "contact": 2,
    "kind": 1,
    "local_b": 1,
    "side_chain_local_b": 1,
    "strain": 1,
    "rotamer": 0.3,
    "local_state": 0.15,
    "kinds_wide": 0.3,
    "kinds_narrow": 0.3,
}
PENALTIES = (10, 30, 100, 300)
CAUTION = 0.3  # the weight of a set that is marked with one
_SMALLEST_SPREAD = 0.05  # a column that hardly varies in these sets is not blown up


class MethylFitter:
    """Fits to any of the sets, whose inputs it computes once."""

    def __init__(self, sets: Sequence[MethylSet]) -> None:
        first = sets[0].molecule.structure
        blocks = methyl_inputs(first, *methyl_carbons(first))
        self.sizes = np.repeat(list(INPUTS.values()), [blocks[name].shape[1] for name in INPUTS])
        self.inputs = {}
        for each in sets:
            _, mean, _ = over_methyls(each.molecule, lambda *of: joined(methyl_inputs(*of), INPUTS))
            self.inputs[each.name] = mean[each.rows].astype(float)

    def fit(self, sets: Sequence[MethylSet]) -> dict[str, Any]:
        """Weights for flexcore. The penalty and the band come from folds within `sets`."""
        scored = [each for each in sets if each.scored]
        held_out = {penalty: self._held_out(sets, penalty) for penalty in PENALTIES}

        def mean_r(penalty: int) -> float:
            r = [pearson(held_out[penalty][each.name], each.measured) for each in scored]
            return float(group_means(scored, r).mean())

        best = max(PENALTIES, key=mean_r)
        errors = np.concatenate([held_out[best][each.name] - each.measured for each in scored])
        slopes, intercept = self._ridge(sets, best)
        return {
            "inputs": list(INPUTS),
            "slopes": slopes,
            "intercept": intercept,
            "half_width": np.quantile(np.abs(errors), 0.8),
        }

    def _held_out(self, sets: Sequence[MethylSet], penalty: float) -> dict[str, np.ndarray]:
        predicted = {}
        for group in {each.group for each in sets}:
            slopes, intercept = self._ridge([s for s in sets if s.group != group], penalty)
            for name in (each.name for each in sets if each.group == group):
                predicted[name] = np.clip(self.inputs[name] @ slopes + intercept, *LIMITS)
        return predicted

    def _ridge(self, sets: Sequence[MethylSet], penalty: float) -> tuple[np.ndarray, float]:
        """Slopes from differences within sets, as each has its own temperature and level."""
        in_group = Counter(each.group for each in sets)
        inputs = [self.inputs[each.name] for each in sets]
        weight = np.repeat(
            [(1 if each.scored else CAUTION) / in_group[each.group] ** 0.5 for each in sets],
            [len(own) for own in inputs],
        )
        scale = self.sizes / np.maximum(np.concatenate(inputs).std(0), _SMALLEST_SPREAD)
        x = np.concatenate([own - own.mean(0) for own in inputs]) * scale
        y = np.concatenate([each.measured for each in sets])
        weighted = x.T * weight
        slopes = scale * np.linalg.solve(weighted @ x + penalty * np.eye(len(scale)), weighted @ y)
        return slopes, float(np.average(y - np.concatenate(inputs) @ slopes, weights=weight))


def main() -> None:
    sets = read_methyl_sets(arguments(__doc__).parse_args().data)
    save_weights("methyl", MethylFitter(sets).fit(sets))


if __name__ == "__main__":
    main()
