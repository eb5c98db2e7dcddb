import numpy as np

from flexcore.profiles.correlation import pearson
from training.datasets.methyl import group_means, read_methyl_sets
from training.datasets.xray import structure_rows
from training.evaluate import atoms, methyl


def test_b_of_every_atom_and_its_band(xray):
    chains = [atoms.score_chain(row) for row in structure_rows(xray, "test")[::8]]
    scores = [chain["network"] for chain in chains]
    assert np.mean([score.r for score in scores]) > 0.74
    assert 0.75 < np.concatenate([score.inside for score in scores]).mean() < 0.85


def test_methyl_order_parameters(data):
    sets = read_methyl_sets(data)
    scored = [each for each in sets if each.scored]

    def mean_r(predicted):
        r = [pearson(values, each.measured) for each, (values, _) in zip(scored, predicted)]
        return group_means(scored, r).mean()

    held_out = mean_r(methyl.cross_validated(sets))
    assert 0.64 < mean_r(methyl.by_model(sets, "contact")) < 0.70 < held_out
    assert mean_r(methyl.by_model(sets, "network")) > held_out
