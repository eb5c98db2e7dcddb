import numpy as np
import pytest

from flexcore.models.s2 import network as network_s2
from training import perceptron


def test_forest_equals_scikit_learn():
    from sklearn.ensemble import ExtraTreesRegressor

    from training.s2_head import flattened

    x = np.random.default_rng(0).normal(size=(600, 5)).astype("f")
    trees = ExtraTreesRegressor(7, max_depth=9, min_samples_leaf=4, random_state=0).fit(
        x[:300], x[:300, 0] ** 2
    )
    assert network_s2.forest(flattened(trees), x) == pytest.approx(trees.predict(x), abs=1e-5)


@pytest.mark.parametrize("hidden", [1, 3])
def test_levenberg_marquardt_recovers_a_network(hidden):
    x = np.random.default_rng(0).random((2000, 6))
    y = perceptron.feed_forward(perceptron.TABLE_4, x)
    fitted = perceptron.levenberg_marquardt(x, y, np.full(len(x), 100.0), hidden)
    assert perceptron.feed_forward(fitted, x) == pytest.approx(y, abs=0.01)
