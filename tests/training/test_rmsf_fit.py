import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("sklearn")

from flexcore.models.rmsf.network import apply_head
from training.rmsf_head import Example, fit_head


def made_up(seed):
    """A protein whose RMSF is a known function of its inputs."""
    rng = np.random.default_rng(seed)
    blocks = {"network": rng.uniform(0, 2, (40, 1)), "hidden": rng.normal(size=(40, 3))}
    rmsf = 0.8 * np.exp(0.6 * blocks["network"][:, 0] + 0.3 * blocks["hidden"][:, 1])
    return Example(str(seed), blocks, rmsf, shape_weight=1.0, sets_level=True)


def test_the_exported_head_gives_what_torch_learnt():
    head, unseen = fit_head([made_up(seed) for seed in range(8)], members=2), made_up(99)
    reordered = dict(reversed(unseen.blocks.items()))
    assert np.abs(apply_head(head, reordered) / unseen.rmsf - 1).mean() < 0.05
