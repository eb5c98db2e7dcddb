"""Floors for the shipped S² weights, and for the way that they are fitted."""

from itertools import islice

import numpy as np
import pytest

import flexcore
from flexcore.models import weights
from flexcore.models.s2 import network
from flexcore.profiles.confidence import plddt_of
from training import perceptron
from training.datasets import s2 as s2_data
from training.datasets.shifts import read_shift_sets
from training.datasets.solution import read_structures
from training.datasets.xray import labelled_molecule, structure_rows
from training.evaluate import confidence, s2_disorder
from training.fit import s2 as fitting


@pytest.fixture(scope="module")
def sets(data):
    return s2_data.read_sets(data)


def r(sets, predicted):
    return s2_data.by_group(sets, lambda s: s2_data.metrics(s, predicted[s.name])[0]).mean()


def shipped(sets, model="", detail="atoms"):
    """From first states."""
    molecules = {s.name: s.molecule(detail, first_only=True) for s in sets}
    return {
        s.name: flexcore.predict_s2(molecules[s.name], model).values[s.rows_in(molecules[s.name])]
        for s in sets
    }


def test_the_papers_models(sets):
    assert r(sets, shipped(sets, "contact")) == pytest.approx(0.494, abs=0.005)
    model = perceptron.Perceptron(sets)
    refitted = r(sets, s2_data.cross_validate(sets, model.fit))
    published = r(sets, {s.name: model.predictor(perceptron.TABLE_4)(s) for s in sets})
    assert refitted >= 0.565
    assert published == pytest.approx(refitted, abs=0.015)


@pytest.mark.parametrize(
    ("detail", "floor"), [("atoms", 0.635), ("backbone", 0.63), ("trace", 0.615)]
)
def test_shipped_heads_follow_the_sets_that_they_learnt(sets, detail, floor):
    assert r(sets, shipped(sets, detail=detail)) > floor


def test_the_shipped_cutoff_picks_mobile_loops_and_few_others(sets):
    crystals = [s for s in sets if s.xray]
    predicted = {name: fitting.Predicted(v, v) for name, v in shipped(crystals).items()}
    s2, truth = fitting.inner_pairs(crystals, predicted)
    assert np.mean(s2[truth < fitting.MOBILE] <= network.CUTOFF) >= 0.5
    assert np.mean(s2 <= network.CUTOFF) < 0.2


def test_held_out_groups_and_their_mobile_loops(sets):
    fitter = fitting.HeadFitter(sets, "atoms")
    held_out = s2_data.cross_validate(sets, fitter.fit, folds=6)
    assert r(sets, {name: p.all_states for name, p in held_out.items()}) > 0.635
    assert r(sets, {name: p.first_state for name, p in held_out.items()}) > 0.61
    s2, truth = fitting.inner_pairs([s for s in sets if s.xray], held_out)
    assert np.mean(s2[truth < fitting.MOBILE] <= network.CUTOFF) >= 0.5

    # What is cross-validated is what users run.
    ensemble, head = sets[0], weights.load("s2_atoms")
    ours = flexcore.predict_s2(ensemble.molecule()).values[ensemble.rows]
    assert len(ensemble.states) > 1
    assert ours == pytest.approx(fitter.predict(head, ensemble).all_states, abs=1e-4)


def test_disorder_in_alphafold_models(data):
    models = read_shift_sets(data, "alphafold", "test")
    each, pooled = s2_disorder.against_z(
        models, [flexcore.predict_s2(s.molecule).values for s in models]
    )
    assert each > 0.70
    assert pooled > 0.83


def test_the_band_in_disorder(data):
    sets = read_shift_sets(data, "shifts", "test")
    profiles = [flexcore.predict_s2(s.molecule) for s in sets]
    covered = {
        name: np.mean(np.abs(s2 - truth) <= half_width)
        for name, (s2, truth, half_width) in s2_disorder.in_disorder(sets, profiles).items()
    }
    assert covered["predicted under 0.7"] == pytest.approx(0.8, abs=0.06)
    assert covered["Z under 3"] == pytest.approx(0.8, abs=0.06)


def test_compact_residues_of_low_confidence_are_flexible(data):
    source = flexcore.read_structure(data / "programs" / "NRAS_BRAF_GDP_model_0.cif.gz").molecule()
    s2 = flexcore.predict_s2(source).values
    assert s2[source.b < 50].mean() < 0.7
    assert s2[source.b > 85].mean() > 0.82


def test_alphafold_models_are_recognised(data):
    models = [file.molecule() for _, file in islice(read_structures(data, "alphafold"), 100)]
    columns = [(m, column) for m in models for _, column in confidence.as_other_programs_write(m)]
    assert np.mean([confidence.is_taken(*pair) for pair in columns]) >= 0.99


def test_saved_s2_of_largely_disordered_models_is_told_from_their_plddt(data):
    names = [f"AF-{entry}.pdb" for entry in ("A6NF83", "O14140", "O94907", "P02808")]
    models = [file.molecule() for _, file in read_structures(data, "alphafold", names)]
    assert len(models) == len(names)
    for model in models:
        assert confidence.is_taken(model, np.round(model.raw_b / 100, 2))
        assert not confidence.is_taken(model, confidence.saved_s2(model))


def test_no_crystal_structure_is(xray):
    assert all(plddt_of(labelled_molecule(row)[0]) is None for row in structure_rows(xray, "test"))
