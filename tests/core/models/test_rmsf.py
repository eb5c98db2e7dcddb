from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from flexcore import predict_rmsf, read_structure
from flexcore.models import weights
from flexcore.models.rmsf.network import CEILING
from flexcore.structure.molecule import Molecule
from tests.motion_inputs import moved, of_atoms, residues, with_long_tail
from tests.support import molecule

MODELS = ["network", "gnm", "anm"]


@pytest.fixture(scope="module")
def il2():
    return molecule("il2")


def test_values_are_in_angstroms_with_a_band(il2):
    profile = predict_rmsf(il2)
    assert profile.quantity.unit == "Å"
    assert 0.6 < np.median(profile.values) < 1.5
    assert min(profile.values[0], profile.values[-1]) > 1.5 * np.median(profile.values)
    assert np.all((profile.uncertainty > 0) & (profile.uncertainty < profile.values))


@pytest.mark.parametrize("name", ["gnm", "anm"])
@pytest.mark.parametrize("protein", ["il2", "pept"])
def test_textbook_models_are_prodys(name, protein):
    prody = pytest.importorskip("prody")
    source = molecule(protein)
    peer = getattr(prody, name.upper())()
    (peer.buildKirchhoff if name == "gnm" else peer.buildHessian)(source.structure.ca.copy())
    peer.calcModes(None)
    expected = weights.load("rmsf")[f"{name}_scale"] * np.sqrt(prody.calcSqFlucts(peer))
    assert predict_rmsf(source, name).values == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_place_orientation_and_measured_b_do_not_matter(il2, name):
    turned = Rotation.from_rotvec([1, 2, 3]).apply(il2.atoms.xyz) + 500
    b = np.random.default_rng(0).uniform(5, 30, len(turned))
    other = predict_rmsf(of_atoms(replace(il2.atoms, xyz=turned), b=b), name)
    assert other.values == pytest.approx(predict_rmsf(il2, name).values, rel=1e-3)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("size", [1, 2, 3, 8, 126])
def test_a_loose_piece_is_not_huge_and_changes_nothing_else(il2, name, size):
    piece = moved(residues(il2, range(size)), [200, 0, 0])
    both = predict_rmsf(of_atoms(il2.atoms, piece), name)
    assert both.values[:126] == pytest.approx(predict_rmsf(il2, name).values, rel=1e-3)
    assert np.all((both.values[126:] >= 0) & (both.values[126:] < 10))
    assert any("own frame" in note for note in both.notes)


def test_molecules_that_barely_come_near_each_other_are_separate(il2):
    ca = il2.structure.ca
    shift = ca[ca[:, 0].argmax()] - ca[ca[:, 0].argmin()] + [12, 0, 0]
    both = predict_rmsf(of_atoms(il2.atoms, moved(il2.atoms, shift)))
    assert both.values[:126] == pytest.approx(predict_rmsf(il2).values, rel=0.15)


def test_a_long_tail_does_not_shake_the_core(il2):
    tailed, is_tail = with_long_tail()
    values, alone = predict_rmsf(tailed).values, predict_rmsf(il2).values
    assert np.median(values[~is_tail] / alone) == pytest.approx(1, abs=0.1)
    assert np.median(values[is_tail]) > 4 and values.max() < CEILING


def test_a_textbook_network_says_where_it_was_cut_short():
    profile = predict_rmsf(with_long_tail()[0], "anm")
    assert profile.values.max() == CEILING
    assert any("all but free" in note for note in profile.notes)


def test_a_bound_chain_moves_less_than_a_free_one():
    toxin = molecule("1tii")
    rows = np.flatnonzero(toxin.structure.ids.chain == "D")
    free = predict_rmsf(of_atoms(residues(toxin, rows))).values
    assert predict_rmsf(toxin).values[rows].mean() < 0.9 * free.mean()


def test_states_are_averaged(il2):
    noise = np.random.default_rng(0).normal(0, 0.1, il2.atoms.xyz.shape)
    states = [il2.atoms, replace(il2.atoms, xyz=il2.atoms.xyz + noise)]
    each = [predict_rmsf(of_atoms(state)).values for state in states]
    profile = predict_rmsf(Molecule(2, states.__getitem__))
    assert profile.values == pytest.approx(np.mean(each, 0))
    assert profile.spread == pytest.approx(np.std(each, 0), abs=1e-6)


def test_dna_holds_the_helix_that_reads_it(data):
    bound = read_structure(data / "inputs" / "1LCD.cif.gz").molecule(1)
    free = of_atoms(residues(bound, range(len(bound.structure))))
    helix = np.isin(bound.structure.ids.numbers(), range(16, 26))
    assert predict_rmsf(bound).values[helix].mean() < 0.9 * predict_rmsf(free).values[helix].mean()


@pytest.mark.parametrize("entry", ["P63165", "P09429", "P0A7K2"])
def test_folded_parts_of_predicted_models_stay_calm(data, entry):
    path = data / "solution" / "alphafold" / "examples" / f"AF-{entry}-F1.pdb"
    model = read_structure(path).molecule()
    values = predict_rmsf(model).values
    assert np.median(values[model.b > 80]) < 2 < 3 < np.median(values[model.b < 55])
