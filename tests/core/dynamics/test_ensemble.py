import numpy as np
import pytest

from flexcore.dynamics.ensemble import measure_motion
from tests.support import molecule

IL2 = molecule("il2")


def test_order_parameter_of_a_cone():
    rng, ca = np.random.default_rng(0), IL2.structure.ca
    cosine = np.cos(np.radians(40))
    z, turn = rng.uniform(cosine, 1, (2000, len(ca))), rng.uniform(0, 2 * np.pi, (2000, len(ca)))
    bonds = np.stack([np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn), z], 2)
    motion = measure_motion(2000, lambda i: np.stack([ca, bonds[i]]))
    assert motion.s2.mean() == pytest.approx((cosine * (1 + cosine) / 2) ** 2, abs=0.003)
