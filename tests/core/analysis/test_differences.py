from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import cKDTree

import flexcore
from flexcore.analysis.differences import beyond_noise, difference, predicted_change
from flexcore.errors import FlexError
from flexcore.models import find_model
from flexcore.profiles import origins
from flexcore.profiles.profile import Profile
from flexcore.profiles.quantities import B_NORM, RMSF, S2, B
from tests.support import molecule
from training.datasets.variants import only

IL2, TOXIN = molecule("il2"), molecule("1tii")
SIZE = len(IL2.structure)


def binding(source, is_own, quantity="b", chosen=slice(None)):
    """The change from a chain alone to the chain in its complex, and the distance to the rest."""
    rows = [np.arange(is_own.sum())[chosen], np.flatnonzero(is_own)[chosen]]
    change = predicted_change(find_model(quantity), [only(source, is_own), source], rows)[1]
    ca = source.structure.ca
    return change, cKDTree(ca[~is_own]).query(ca[rows[1]])[0]


def loaded(values, quantity, structure=IL2.structure, **columns):
    return Profile.of(structure, values, quantity, origins.LOADED, "file", **columns)


def assert_binding_stiffens(change, distance):
    assert change.values.mean() < -0.1
    assert np.mean(beyond_noise(change) & (change.values > 0)) < 0.06
    assert change.values[distance < 6].mean() < -0.5
    assert abs(change.values[distance > np.percentile(distance, 75)].mean()) < 0.12


def test_binding_stiffens_the_interface_and_leaves_the_far_side():
    pair = only(TOXIN, np.isin(TOXIN.structure.ids.chain, ["D", "E"]))
    assert_binding_stiffens(*binding(pair, pair.structure.ids.chain == "D"))


def test_hiv_protease_does_not_loosen_on_binding(data):
    path = data / "inputs" / "pdb1tw7_step3_charmm2namd.pdb.gz"
    dimer = flexcore.read_structure(path).molecule()
    assert_binding_stiffens(*binding(dimer, dimer.structure.chain == 0))


def test_the_choice_of_residues_does_not_change_their_values():
    is_own = TOXIN.structure.ids.chain == "D"
    part, whole = (binding(TOXIN, is_own, "b", rows)[0] for rows in (slice(20, 45), slice(None)))
    assert part.values == pytest.approx(whole.values[20:45])


@pytest.mark.parametrize("quantity", ["s2", "b"])
def test_a_form_does_not_differ_from_itself(quantity):
    change, _ = predicted_change(find_model(quantity), [IL2, IL2], [np.arange(SIZE)] * 2)
    assert change.values == pytest.approx(0, abs=1e-9)
    assert not beyond_noise(change).any()


@pytest.mark.parametrize("quantity", [B, B_NORM])
def test_b_of_another_scale_differs_only_where_it_was_changed(quantity):
    before = np.random.default_rng(0).gamma(4, 5, SIZE)
    after = 1.5 * before + 7
    after[40:60] += 50
    before[3] = after[90] = np.nan
    forms = loaded(before, quantity), loaded(after, quantity)
    change = difference(*forms)[1]
    assert np.flatnonzero(beyond_noise(change)).tolist() == list(range(40, 60))
    assert np.flatnonzero(np.isnan(change.values)).tolist() == [3, 90]
    assert difference(*forms[::-1])[0].values == pytest.approx(-change.values, nan_ok=True)


def test_absolute_values_are_subtracted_as_they_are_and_errors_count():
    error, after = np.full(SIZE, 0.005), np.full(SIZE, 0.81)
    after[[5, 6]], error[6] = 0.7, 0.1
    change = difference(loaded(np.full(SIZE, 0.8), S2), loaded(after, S2, uncertainty=error))[1]
    assert change.values == pytest.approx(after - 0.8)
    assert np.flatnonzero(beyond_noise(change)).tolist() == [5]


def test_atoms_pair_by_name():
    structure, atoms = IL2.structure, IL2.structure.protein_atoms
    fewer = atoms[(structure.name[atoms] != "CB") & (structure.residue[atoms] > 4)]
    first = loaded(structure.xyz[atoms, 0], RMSF, atoms=atoms)
    second = loaded(structure.xyz[fewer, 0] + 1, RMSF, atoms=fewer)
    on_first, on_second = difference(first, second)
    assert on_second.values == pytest.approx(1)
    assert np.array_equal(np.isfinite(on_first.values), np.isin(atoms, fewer))
    assert difference(first.by_residue(), second)[1].values == pytest.approx(1)


def test_unlike_or_empty_profiles_are_refused():
    profile = loaded(np.ones(SIZE), S2)
    with pytest.raises(FlexError, match="same quantity"):
        difference(profile, loaded(np.ones(SIZE), RMSF))
    with pytest.raises(FlexError, match="has a value in both"):
        difference(profile, replace(profile, values=np.full(SIZE, np.nan)))
