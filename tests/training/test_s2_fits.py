import numpy as np
import pytest

from flexcore.models import encoder, weights
from flexcore.models.s2 import network, solution
from tests.support import molecule
from training import perceptron
from training.datasets.solution_examples import TASKS, Example, network_inputs
from training.fit.logistic import fit_logistic
from training.fit.s2 import fit_band, fit_cutoff


def inputs_of(name):
    structure = molecule(name).structure
    encoding = encoder.encode_structure(weights.load("structure"), structure)
    return structure, network_inputs(structure, encoding)


def test_the_shipped_encoder_equals_its_torch_twin():
    pytest.importorskip("torch")
    from training.networks.solution import SolutionNetwork
    from training.s2_encoder import batch_of

    shipped = weights.load("s2_encoder")
    assert shipped["outputs"].tolist() == list(TASKS)
    structures, examples = zip(inputs_of("pept"), inputs_of("il2"))
    twin = SolutionNetwork(shipped, len(TASKS)).eval().requires_grad_(False)
    ours = np.concatenate([solution.read_state(shipped, s).outputs for s in structures])
    assert ours == pytest.approx(twin(batch_of(examples)).numpy(), abs=0.02)


def test_fine_tuning_learns_its_targets():
    pytest.importorskip("torch")
    from training.s2_encoder import fine_tune, score

    _, arrays = inputs_of("il2")
    targets = np.tile(arrays["place"][:, :1], len(TASKS))
    importance = np.zeros_like(targets)
    importance[:, list(TASKS).index("chezod_z")] = 1
    examples = [Example({**arrays, "targets": targets, "importance": importance}, 1)]
    assert score(fine_tune(examples, epochs=60), examples)["chezod_z"] > 0.8


def test_logistic_fit_sees_through_levels_and_outliers():
    rng, slopes = np.random.default_rng(0), np.array([0.8, -0.4, 0])
    inputs = list(rng.normal(size=(20, 200, 3)))
    targets = [network.to_s2(x @ slopes + 2) + rng.normal(0, 0.03) for x in inputs]
    for values in targets:
        values[:2] = 0.1
    fitted, intercept = fit_logistic(inputs, targets, np.full(20, 100.0), np.ones(3))
    assert fitted == pytest.approx(slopes, abs=0.05)
    assert intercept == pytest.approx(2, abs=0.15)


def test_band_and_cutoff_are_quantiles():
    rng = np.random.default_rng(0)
    s2 = rng.uniform(0.3, 0.9, 20_000)
    pairs = np.array([s2, s2 + rng.uniform(-1, 1, len(s2)) * (1 - s2) / 2])
    assert fit_band(pairs)[1:4] == pytest.approx(
        0.4 * (1 - np.array(network.BAND_KNOTS[1:4])), abs=0.01
    )
    assert 0.5 < np.mean(s2[pairs[1] < 0.65] <= fit_cutoff(pairs)) < 0.6


@pytest.mark.parametrize("hidden", [1, 3])
def test_levenberg_marquardt_recovers_a_network(hidden):
    x = np.random.default_rng(0).random((2000, 6))
    y = perceptron.feed_forward(perceptron.TABLE_4, x)
    fitted = perceptron.levenberg_marquardt(x, y, np.full(len(x), 100.0), hidden)
    assert perceptron.feed_forward(fitted, x) == pytest.approx(y, abs=0.01)
