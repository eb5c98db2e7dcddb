import numpy as np
import pytest

from flexcore.models import weights
from flexcore.models.b import convolutional, svr
from flexcore.structure.sequences import codes
from tests.support import molecule
from tests.training.twins import as_torch

IL2 = molecule("il2")
SEQUENCE = IL2.structure.sequences()[0][1]


@pytest.mark.parametrize(("name", "depth", "inputs"), [("sequence", 10, 0), ("esm", 4, 1280)])
def test_sequence_networks_equal_their_torch_twins(name, depth, inputs):
    pytest.importorskip("torch")
    from training.datasets.xray import Chain
    from training.networks.convolutional import SequenceNetwork
    from training.sequence_net import _with_gap, example

    size = len(SEQUENCE)
    parameters = {k[2:]: v for k, v in weights.load(name).items() if k.startswith("0/")}
    batch = example(
        Chain("", "", SEQUENCE, np.arange(size), ""), codes(SEQUENCE)[:, None], np.zeros(size), 1
    )
    embedding = np.random.default_rng(0).normal(size=(size, inputs)).astype("f") if inputs else None
    batch["chain"] = batch["chain"].astype(int)
    if inputs:
        batch["embedding"] = _with_gap(embedding)
    twin = SequenceNetwork(96, depth, len(parameters["out.bias"]), 0, embedding=inputs)
    expected = as_torch(twin, parameters)(batch)[:size]
    ours = convolutional.run(parameters, SEQUENCE, embedding)
    assert ours == pytest.approx(np.c_[expected[:, 0], np.exp(expected[:, -1])], abs=1e-4)


def test_chains_in_one_batch_do_not_see_each_other():
    pytest.importorskip("torch")
    from training.datasets.xray import Chain
    from training.fit.pool import Pool
    from training.networks.convolutional import SequenceNetwork
    from training.sequence_net import example

    def made(sequence):
        size = len(sequence)
        chain = Chain("", "", sequence, np.arange(size), "")
        return 0, example(chain, codes(sequence)[:, None], np.zeros(size), 1)

    sequences = [SEQUENCE[:40], SEQUENCE, SEQUENCE[::-2]]
    pool = Pool(map(made, sequences))
    parameters = {k[2:]: v for k, v in weights.load("sequence").items() if k.startswith("0/")}
    twin = as_torch(SequenceNetwork(96, 10, len(parameters["out.bias"]), 0), parameters)
    together = twin(pool.batch(pool.plan(pool.groups[0])[0]))[:, 0]
    for start, sequence in zip(pool.starts, sequences):
        alone = convolutional.run(parameters, sequence)[:, 0]
        assert together[start : start + len(sequence)] == pytest.approx(alone, abs=1e-4)


def test_svr_equals_libsvm_on_the_papers_540_inputs():
    from sklearn.svm import NuSVR

    from training import svr as fitting

    windows, z = svr.windows(SEQUENCE, 15), IL2.b / IL2.b.std()
    unseen = svr.windows(SEQUENCE[::-1] + "X", 15)
    inputs = [svr.ENCODING[w].reshape(len(w), 540) for w in (windows, unseen)]
    libsvm = NuSVR(nu=fitting.NU, C=4, gamma=0.001, tol=fitting.TOLERANCE).fit(inputs[0], z)
    ours = svr.Machine(fitting.mean_machine([fitting.fit(windows, z, 4, 0.001)] * 2))
    assert ours(unseen) == pytest.approx(libsvm.predict(inputs[1]), abs=1e-5)
