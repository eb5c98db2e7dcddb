import numpy as np

import flexcore
from training import score
from training.datasets.xray import read_chains, structure_rows


def test_b_accuracy_and_bands(xray):
    rows = structure_rows(xray, "test")[::4]
    scores = []
    for row in rows:
        source, own = score.labelled_molecule(row)
        scores.append(
            score._scored(
                flexcore.predict_b(source), score.normalised(source.b, source.structure.chain), own
            )
        )
    r, inside, total = np.transpose(scores)
    assert r.mean() > 0.74
    assert 0.75 < inside.sum() / total.sum() < 0.85
    chains = read_chains(xray, "test")[::2]
    for model, floor in (("svr", 0.45), ("sequence", 0.5)):
        assert (
            np.mean(
                [
                    score.pearson(flexcore.predict_sequence(c.sequence, model).values, c.z)
                    for c in chains
                ]
            )
            > floor
        )
