import numpy as np
import pytest

from tests.support import path_of
from training.datasets.examples import Recipe, make_examples
from training.datasets.xray import read_entry

ROW = {
    "path": path_of("il2"),
    "pdb": "il2",
    "chain": "",
    "coordinates": "entry",
    "resolution": 2,
    "weight": 1,
}


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def test_training_loop_learns(torch, monkeypatch):
    from training.fit import loop, pool
    from training.networks.graph import GraphNetwork, Shape

    monkeypatch.setattr(pool, "BATCH", 256)
    [example] = make_examples(read_entry(ROW), [Recipe(noise=0.1, tails=1)])
    assert example["loose"].any()
    examples = pool.Pool([(0, example)] * 50)
    network = GraphNetwork(example["nodes"].shape[1], Shape(24, 24, 24, 1, 1))
    loop.fit(network, examples, [1], epochs=3)
    assert loop.score([network.eval()], examples)[0] > 0.7


def test_a_finished_network_is_not_trained_again(torch, tmp_path):
    from training.fit.checkpoints import trained_once

    first, path = torch.nn.Linear(2, 2), tmp_path / "network.pt"
    assert trained_once(path, torch.nn.Linear(2, 2), lambda _: first).weight.equal(first.weight)
    again = trained_once(path, torch.nn.Linear(2, 2), lambda _: pytest.fail("trained twice"))
    assert again.weight.equal(first.weight)


def test_dropout_drops_its_share_and_keeps_the_mean(torch):
    from training.networks.dropout import Dropout

    torch.manual_seed(0)
    dropout, ones = Dropout(0.25), torch.ones(20_000, 16)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean(0).numpy() == pytest.approx(np.full(16, 0.25), abs=0.02)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)
    assert dropout.eval()(ones).equal(ones)
