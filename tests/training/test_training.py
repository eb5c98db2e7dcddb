import pytest

from tests.support import path_of
from training.datasets.xray import read_entry


def test_training_loop_learns(monkeypatch):
    pytest.importorskip("torch")
    from training.datasets.examples import Recipe, make_example
    from training.fit import loop, pool
    from training.networks.graph import GraphNetwork, Shape

    monkeypatch.setattr(pool, "BATCH", 256)
    row = {
        "path": path_of("il2"),
        "pdb": "il2",
        "chain": "",
        "coordinates": "entry",
        "resolution": 2,
        "weight": 1,
    }
    example = make_example(read_entry(row), Recipe(noise=0.1, tails=1))
    assert example["loose"].any()
    examples = pool.Pool([[example] * 50])
    network = GraphNetwork(example["nodes"].shape[1], Shape(24, 24, 24, 1, 1))
    loop.fit(network, examples, [1], epochs=3)
    assert loop.score([network.eval()], examples)[0] > 0.7
