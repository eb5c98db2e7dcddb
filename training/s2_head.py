"""Fit the default S² model's heads, one for each level of detail, and cross-validate them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.ensemble import ExtraTreesRegressor

from flexcore.models.layers import joined
from flexcore.models.s2 import network as model
from flexcore.models.weights import Weights
from flexcore.profiles.correlation import pearson
from flexcore.structure.molecule import Molecule

from .datasets.folder import arguments
from .datasets.s2 import MeasuredSet, by_group, cross_validate, read_sets, set_weights, summary
from .fit.export import save_weights

INPUTS = ("packing", "local", "nearby", "contacts", "density", "type", "geometry", "hidden")
# How freely the regression may use each block, after standardising.
FREEDOM = {"nearby": 0.5, "type": 0.5, "geometry": 0.3, "hidden": 0.15}
PENALTIES = (8.0, 25.0)
BLENDS = (0.4, 0.6, 0.8)
COMPONENTS, TREES, DEPTH = 16, 64, 14
SINGLE_STATE_WEIGHT = 0.3


def _features(molecule: Molecule) -> np.ndarray:
    mean = molecule.average(lambda state: joined(model.state_features(state), INPUTS))[0]
    return np.c_[mean, model.motion_features(molecule)].astype(np.float32)


class HeadFitter:
    """Fits heads on sets whose features are computed once."""

    def __init__(self, sets: Sequence[MeasuredSet], detail: str) -> None:
        self.features, self.first_state = {}, {}
        for s in sets:
            molecule = s.molecule(detail)
            self.features[s.name] = _features(molecule)[s.rows_in(molecule)]
            self.first_state[s.name] = _features(s.molecule(detail, True))[s.rows_in(molecule)]
        blocks = model.state_features(molecule.structure)
        sizes = [block.shape[1] for block in blocks.values()]
        freedom = [FREEDOM.get(name, 1.0) for name in blocks]
        self.freedom = np.repeat([*freedom, 1], [*sizes, model.MOTION_FEATURES])
        self.hidden = slice(sum(sizes[:-1]), sum(sizes))

    def heads(self, sets: Sequence[MeasuredSet], penalties: Sequence[float]) -> list[Weights]:
        """A head for each penalty, sharing one forest.

        Ensembles are also shown as their first state, so that tails are learnt without motion.
        """
        parts = []
        for s, weight in zip(sets, set_weights(sets)):
            target = np.clip(s.normalised, 0, 1.05)
            parts.append((self.features[s.name], target, weight))
            if len(s.states) > 1:
                parts.append((self.first_state[s.name], target, SINGLE_STATE_WEIGHT * weight))
        x, y, weight = map(np.concatenate, zip(*parts))
        components = np.linalg.eigh(np.cov(x[:, self.hidden].T))[1][:, -COMPONENTS:]
        head = {"inputs": np.array(INPUTS), "components": components.astype(np.float32)}
        trees = ExtraTreesRegressor(
            TREES, max_depth=DEPTH, min_samples_leaf=10, max_features=0.3, random_state=0, n_jobs=-1
        )
        head.update(flattened(trees.fit(model.tree_inputs(head, x), y, weight)))
        return [{**head, **_logistic(x, y, weight, self.freedom, p)} for p in penalties]

    def head(self, sets: Sequence[MeasuredSet]) -> Weights:
        """A head whose penalty and blend are chosen by cross-validation inside these sets."""
        settings = list(product(range(len(PENALTIES)), BLENDS))

        def fit(inner: list[MeasuredSet]) -> Callable[[MeasuredSet], np.ndarray]:
            heads = self.heads(inner, PENALTIES)
            candidates = [{**heads[i], "blend": np.array(blend)} for i, blend in settings]
            return lambda s: np.array(
                [model.apply_head(c, self.features[s.name]) for c in candidates]
            )

        tried = cross_validate(sets, fit, folds=4)
        scores = by_group(sets, lambda s: [pearson(p, s.measured) for p in tried[s.name]]).mean(0)
        penalty, blend = settings[scores.argmax()]
        return {**self.heads(sets, [PENALTIES[penalty]])[0], "blend": np.array(blend)}

    def fit(self, sets: list[MeasuredSet]) -> Callable[[MeasuredSet], np.ndarray]:
        """Predicts a set from all its states (row 0), and from its first alone (row 1)."""
        head = self.head(sets)
        inputs = (self.features, self.first_state)
        return lambda s: np.array([model.apply_head(head, x[s.name]) for x in inputs])


def _logistic(
    x: np.ndarray, y: np.ndarray, weight: np.ndarray, freedom: np.ndarray, penalty: float
) -> Weights:
    """Ridge regression through the logistic curve, by Gauss-Newton steps."""
    mean, scale = x.mean(0), freedom / np.maximum(x.std(0), 0.03)
    design = np.c_[(x - mean) * scale, np.full(len(x), 30)].astype(np.float32)
    slopes = np.r_[np.zeros(x.shape[1]), 2 / 30]
    for _ in range(7):
        p = expit(design @ slopes)
        jacobian = design * (np.sqrt(weight) * model.CEILING * p * (1 - p))[:, None].astype("f")
        gradient = jacobian.T @ (np.sqrt(weight) * (y - model.CEILING * p)) - penalty * slopes
        slopes += np.linalg.solve(jacobian.T @ jacobian + penalty * np.eye(len(slopes)), gradient)
    raw = slopes[:-1] * scale
    return {"slopes": raw.astype(np.float32), "intercept": np.array(30 * slopes[-1] - mean @ raw)}


def flattened(trees: ExtraTreesRegressor) -> Weights:
    """The trees as the arrays that `network_s2.forest` descends."""
    parts, roots, start = [], [], 0
    for tree in (estimator.tree_ for estimator in trees.estimators_):
        inner = tree.children_left >= 0
        order = np.r_[0, np.c_[tree.children_left, tree.children_right][inner].ravel()]
        place = np.argsort(order)
        left = start + np.where(inner, place[tree.children_left], place)
        threshold = np.where(inner, tree.threshold, np.inf)
        columns = (np.maximum(tree.feature, 0), threshold, left, tree.value.ravel())
        parts.append([column[order] for column in columns])
        roots.append(start)
        start += tree.node_count
    kinds = {"column": np.int32, "threshold": np.float32, "left": np.int32, "value": np.float32}
    arrays = {k: np.concatenate(part).astype(kinds[k]) for k, part in zip(kinds, zip(*parts))}
    return {**arrays, "roots": np.array(roots, np.int32), "depth": np.array(trees.max_depth)}


def fit_band(sets: Sequence[MeasuredSet], predicted: dict[str, np.ndarray]) -> np.ndarray:
    """The 80th percentile of held-out errors.

    Normalised values, whose scale predictions share, count twice; users' own are as deposited.
    """
    scored = [s for s in sets if s.scored]
    s2 = np.tile(np.concatenate([predicted[s.name] for s in scored]), 3)
    truth = np.concatenate([s.measured for s in scored] + 2 * [s.normalised for s in scored])

    def pinball(coefficients: np.ndarray) -> float:
        excess = np.abs(truth - s2) - model.band(coefficients, s2)
        return float(np.maximum(0.8 * excess, -0.2 * excess).mean())

    return minimize(pinball, [0.2, 0.15, 0.1, 0.08], method="Powell").x


def coverage(sets: Sequence[MeasuredSet], predicted: dict[str, np.ndarray]) -> np.ndarray:
    """Shares of normalised and of deposited values inside a band fitted without their group."""

    def fit(others: list[MeasuredSet]) -> Callable[[MeasuredSet], np.ndarray]:
        coefficients = fit_band(others, predicted)
        return lambda s: model.band(coefficients, predicted[s.name])

    widths = cross_validate(sets, fit)
    inside = [
        np.abs([s.normalised, s.measured] - predicted[s.name]) <= widths[s.name]
        for s in sets
        if s.scored
    ]
    return np.concatenate(inside, 1).mean(1)


def main() -> None:
    sets = read_sets(arguments(__doc__).parse_args().data)
    for detail in ("atoms", "backbone", "trace"):
        fitter = HeadFitter(sets, detail)
        predicted = {k: v[0] for k, v in cross_validate(sets, fitter.fit, folds=8).items()}
        print(detail, "in 8 folds:", summary(sets, predicted), flush=True)
        save_weights(f"s2_{detail}", {**fitter.head(sets), "band": fit_band(sets, predicted)})


if __name__ == "__main__":
    main()
