"""The default S² model's head, its band and its cutoff, from measured sets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from flexcore.features.graph import Blocks
from flexcore.models import weights
from flexcore.models.layers import joined
from flexcore.models.s2 import network
from flexcore.models.s2.inputs import averaged, motion_inputs, state_inputs
from flexcore.models.weights import Weights

from ..datasets.s2 import MeasuredSet, set_weights
from .logistic import fit_logistic

# How freely the regression may use a block of a state's inputs; 1 for those not named.
FREEDOM = {
    **dict.fromkeys(("outputs_before", "outputs_after", "outputs_nearby", "type"), 0.5),
    **dict.fromkeys(("torsions", "more_torsions"), 0.4),
    **dict.fromkeys(("geometry", "geometry_before"), 0.3),
    "hidden": 0.15,
    "loose_ends": 0.8,
}
MOTION_FREEDOM = 1.6
KIND_WEIGHTS = {"s2": 1.0, "noe": 0.4, "s2_fit": 0.3}
FIRST_STATE_WEIGHT = 0.3
MOBILE, INNER = 0.65, 5  # measured S², and residues from an end
RECALL = 0.55


class Predicted(NamedTuple):
    """S² at a set's `rows`, from all its states and from the first alone."""

    all_states: np.ndarray
    first_state: np.ndarray


class _Inputs(NamedTuple):
    first: Blocks
    mean: Blocks
    motion: Blocks  # empty for one state


class HeadFitter:
    """Fits heads on sets whose inputs are computed once, at one level of `detail`."""

    def __init__(self, sets: Sequence[MeasuredSet], detail: str) -> None:
        self.inputs = {s.name: _inputs(s, detail) for s in sets}
        ensemble = next(inputs for inputs in self.inputs.values() if inputs.motion)
        self.state_names, self.motion_names = list(ensemble.mean), list(ensemble.motion)
        state = [np.full(b.shape[1], FREEDOM.get(name, 1.0)) for name, b in ensemble.mean.items()]
        motion = [np.full(b.shape[1], MOTION_FREEDOM) for b in ensemble.motion.values()]
        self.freedom, self.state_columns = np.concatenate(state + motion), sum(map(len, state))

    def head(self, sets: Sequence[MeasuredSet]) -> Weights:
        """Ensembles are also shown as their first state, so tails are learnt without motion."""
        inputs, targets, importance = [], [], []
        for kind, kind_weight in KIND_WEIGHTS.items():
            of_kind = [s for s in sets if s.kind == kind]
            for s, weight in zip(of_kind, set_weights(of_kind) if of_kind else []):
                first, mean, motion = self.inputs[s.name]
                views = [(self._columns(mean, motion), 1.0)]
                if motion:
                    views.append((self._columns(first, {}), FIRST_STATE_WEIGHT))
                for columns, share in views:
                    inputs.append(columns)
                    targets.append(np.clip(s.normalised, 0, 1.05))
                    importance.append(kind_weight * share * weight[0])
        slopes, intercept = fit_logistic(inputs, targets, np.array(importance), self.freedom)
        state, motion_slopes = np.split(slopes.astype(np.float32), [self.state_columns])
        return {
            "inputs": np.array(self.state_names),
            "slopes": state,
            "intercept": np.array(intercept),
            "motion_inputs": np.array(self.motion_names),
            "motion_slopes": motion_slopes,
        }

    def predict(self, head: Weights, s: MeasuredSet) -> Predicted:
        first, mean, motion = self.inputs[s.name]
        logit = network.state_logit(head, mean)
        if motion:
            logit += network.motion_logit(head, motion)
        return Predicted(network.to_s2(logit), network.to_s2(network.state_logit(head, first)))

    def fit(self, sets: list[MeasuredSet]) -> Callable[[MeasuredSet], Predicted]:
        """The predictor of a head fitted to `sets`, as `cross_validate` takes it."""
        return partial(self.predict, self.head(sets))

    def _columns(self, state: Blocks, motion: Blocks) -> np.ndarray:
        if motion:
            return joined({**state, **motion}, self.state_names + self.motion_names)
        still = len(self.freedom) - self.state_columns
        return np.pad(joined(state, self.state_names), [(0, 0), (0, still)])


def _inputs(s: MeasuredSet, detail: str) -> _Inputs:
    encoder, molecule = weights.load("s2_encoder"), s.molecule(detail)
    mean, spread = averaged(molecule, partial(state_inputs, encoder))
    first, motion = mean, {}
    if molecule.count > 1:
        first = state_inputs(encoder, molecule.structure)
        motion = motion_inputs(molecule, spread)
    rows = s.rows_in(molecule)
    return _Inputs(*({k: v[rows] for k, v in part.items()} for part in (first, mean, motion)))


def band_pairs(sets: Sequence[MeasuredSet], predicted: dict[str, Predicted]) -> np.ndarray:
    """Held-out predictions beside their truths, shape (2, values).

    Normalised values, whose scale predictions share, count twice; users' own are as deposited.
    """
    pairs = [
        (predicted[s.name].all_states, truth)
        for s in sets
        if s.scored
        for truth in (s.measured, s.normalised, s.normalised)
    ]
    return np.concatenate(pairs, 1)


def fit_band(pairs: np.ndarray) -> np.ndarray:
    """The 80th percentile of the errors of `band_pairs`, at each of the band's knots."""
    s2, truth = pairs

    def pinball(half_widths: np.ndarray) -> float:
        excess = np.abs(truth - s2) - network.band(half_widths, s2)
        return float(np.maximum(0.8 * excess, -0.2 * excess).mean())

    return minimize(pinball, np.linspace(0.25, 0.08, len(network.BAND_KNOTS)), method="Powell").x


def inner_pairs(sets: Sequence[MeasuredSet], predicted: dict[str, Predicted]) -> np.ndarray:
    """First states' predictions beside measured S², away from chain ends; shape (2, values)."""
    pairs = []
    for s in sets:
        if s.scored:
            inner = np.minimum(*s.states[0].to_ends)[s.rows] >= INNER
            pairs.append((predicted[s.name].first_state[inner], s.measured[inner]))
    return np.concatenate(pairs, 1)


def fit_cutoff(pairs: np.ndarray) -> float:
    """The lowest cutoff, in steps of 0.005, that finds `RECALL` of the mobile `inner_pairs`."""
    s2, truth = pairs
    return float(np.ceil(200 * np.quantile(s2[truth < MOBILE], RECALL)) / 200)
