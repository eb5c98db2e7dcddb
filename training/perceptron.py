"""Fit the 2008 paper's network by Levenberg-Marquardt, cross-validate it, and save it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import least_squares

from flexcore.models.s2.paper import feed_forward, six_features
from flexcore.models.weights import Weights

from .datasets.folder import arguments
from .datasets.s2 import MeasuredSet, cross_validate, read_sets, set_weights, summary
from .fit.export import save_weights

TABLE_4 = {
    "w1": np.array([[-2.56], [-1.94], [-0.821], [-0.270], [0.292], [0.730]]),
    "b1": np.array([0.652]),
    "w2": np.array([-4.64]),
    "b2": np.array(2.01),
}
DECAY = 0.02  # just enough to keep spare hidden units from running away


def levenberg_marquardt(x: np.ndarray, y: np.ndarray, weight: np.ndarray, hidden: int) -> Weights:
    """Weighted least-squares parameters of Eq. 2."""
    inputs, root = x.shape[1], np.sqrt(weight)

    def unpack(vector: np.ndarray) -> Weights:
        w1, b1, w2, b2 = np.split(vector, np.cumsum([inputs * hidden, hidden, hidden]))
        return {"w1": w1.reshape(inputs, hidden), "b1": b1, "w2": w2, "b2": b2[0]}

    def residuals(vector: np.ndarray) -> np.ndarray:
        return np.r_[root * (feed_forward(unpack(vector), x) - y), DECAY * vector]

    first = np.random.default_rng(0).normal(0, 0.3, (inputs + 1) * hidden)
    start = np.r_[first, np.full(hidden, -2 / hidden), 2]
    return unpack(least_squares(residuals, start, method="lm").x)


class Perceptron:
    """Fits and predicts on sets whose features are computed once."""

    def __init__(self, sets: Sequence[MeasuredSet], hidden: int = 1) -> None:
        self.hidden = hidden
        self.features = {
            s.name: np.array([six_features(x)[s.rows] for x in s.states]) for s in sets
        }

    def parameters(self, sets: Sequence[MeasuredSet]) -> Weights:
        x = np.concatenate([self.features[s.name].mean(0) for s in sets])
        y = np.concatenate([s.normalised for s in sets])
        return levenberg_marquardt(x, y, np.concatenate(set_weights(sets)), self.hidden)

    def predictor(self, parameters: Weights) -> Callable[[MeasuredSet], np.ndarray]:
        return lambda s: feed_forward(parameters, self.features[s.name]).mean(0)

    def fit(self, sets: list[MeasuredSet]) -> Callable[[MeasuredSet], np.ndarray]:
        return self.predictor(self.parameters(sets))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--hidden", type=int, default=1, help="hidden units; only 1 is saved")
    args = parser.parse_args()
    sets = read_sets(args.data)
    model = Perceptron(sets, args.hidden)
    print("Table 4: ", summary(sets, {s.name: model.predictor(TABLE_4)(s) for s in sets}))
    print("refitted:", summary(sets, cross_validate(sets, model.fit)))
    if args.hidden == 1:
        save_weights("perceptron", model.parameters(sets))


if __name__ == "__main__":
    main()
