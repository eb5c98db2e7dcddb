import numpy as np
import pytest

from training.datasets import s2 as s2_data


def test_normalisation_and_folds():
    assert s2_data.normalise(
        np.array([0.4, 0.6, 0.25]), np.array([1, 1, 0], bool)
    ) == pytest.approx([0.688, 1.032, 0.43])
    sets = [type("Set", (), {"name": name, "group": name[0]}) for name in ("a1", "b1", "a2", "c1")]
    seen = s2_data.cross_validate(sets, lambda others: lambda s: [other.name for other in others])
    assert seen["a1"] == seen["a2"] == ["b1", "c1"]
