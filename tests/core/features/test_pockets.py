import tracemalloc

import numpy as np
import pytest

from flexcore.features import pockets
from flexcore.features.surface import radii
from tests.support import molecule


def test_a_large_hollow_takes_memory_by_its_atoms_and_not_by_its_volume():
    count, radius = 12_000, 60
    z, turn = np.linspace(-1, 1, 2 * count + 1)[1::2], np.arange(count) * np.pi * (3 - np.sqrt(5))
    xyz = radius * np.c_[np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn), z]
    tracemalloc.start()
    [found] = pockets.voids(xyz, np.full(count, 1.7))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.volume == pytest.approx(4 / 3 * np.pi * (radius - 1.5) ** 3, rel=0.02)
    assert peak < 200e6


def test_batches_do_not_change_the_pockets(monkeypatch):
    structure = molecule("il2").structure
    expected = [pocket.volume for pocket in pockets.voids(structure.xyz, radii(structure))]
    monkeypatch.setattr(pockets, "_BATCH", 500)
    monkeypatch.setattr(pockets, "_SAMPLE_BATCH", 500)
    assert [pocket.volume for pocket in pockets.voids(structure.xyz, radii(structure))] == expected
