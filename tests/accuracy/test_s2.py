import pytest

import flexcore
from training import perceptron
from training.datasets import s2 as s2_data


def test_s2_accuracy(data):
    from training.s2_head import HeadFitter

    sets = s2_data.read_sets(data)

    def r(predicted):
        return s2_data.by_group(sets, lambda s: s2_data.metrics(s, predicted[s.name])[0]).mean()

    firsts = {s.name: flexcore.predict_s2(s.molecule(first_only=True), "contact") for s in sets}
    assert r({s.name: firsts[s.name].values[s.rows] for s in sets}) == pytest.approx(
        0.494, abs=0.005
    )
    model = perceptron.Perceptron(sets)
    refitted = r(s2_data.cross_validate(sets, model.fit))
    assert refitted >= 0.565
    assert r({s.name: model.predictor(perceptron.TABLE_4)(s) for s in sets}) == pytest.approx(
        refitted, abs=0.015
    )
    held_out = s2_data.cross_validate(sets, HeadFitter(sets, "atoms").fit, folds=3)
    assert r({name: rows[0] for name, rows in held_out.items()}) > refitted + 0.02
