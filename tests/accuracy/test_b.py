import numpy as np
import pytest

import flexcore
from flexcore.profiles.normalisation import normalised
from training.datasets.xray import labelled_molecule, read_chains, structure_rows
from training.evaluate.b import scored


def test_b_from_structure_and_its_band(xray):
    scores = []
    for row in structure_rows(xray, "test")[::4]:
        source, own = labelled_molecule(row)
        z = normalised(source.b, source.structure.chain)
        scores.append(scored(flexcore.predict_b(source), z, own))
    r, inside = zip(*scores)
    assert np.mean(r) > 0.74
    assert 0.75 < np.concatenate(inside).mean() < 0.85


@pytest.mark.parametrize(("model", "floor"), [("svr", 0.45), ("sequence", 0.5)])
def test_b_from_sequence(xray, model, floor):
    chains = read_chains(xray, "test")[::2]
    r = [scored(flexcore.predict_sequence(c.sequence, model), c.z).r for c in chains]
    assert np.mean(r) > floor
