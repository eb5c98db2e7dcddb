"""The shipped default S² model."""

from dataclasses import replace

import numpy as np
import pytest

import flexcore
from flexcore.models.s2 import network
from flexcore.structure.atoms import Atoms
from flexcore.structure.molecule import Molecule
from tests.support import CASES, molecule
from training.datasets.augment import TAIL, reduced, with_tail

IL2 = molecule("il2")


def of(*states, b=None):
    return Molecule(len(states), states.__getitem__, b)


@pytest.mark.parametrize("detail", ["atoms", "backbone", "trace"])
def test_a_tail_has_learnt_levels_and_a_wide_band(detail):
    atoms = with_tail(IL2.atoms, IL2.structure, 60, np.random.default_rng(0), 1)
    profile = flexcore.predict_s2(of(atoms.take(reduced(atoms, detail))))
    tail = np.flatnonzero(np.char.startswith(profile.ids.resi.astype(str), TAIL))[10:]
    assert 0.25 < np.median(profile.values[tail]) < 0.55
    assert profile.values[tail].std() > 0.02
    assert 0.83 < np.median(profile.values[: len(IL2.structure)]) < 0.89
    assert profile.uncertainty[tail].min() > 1.5 * profile.uncertainty.min()


def test_a_helix_of_low_confidence_is_not_rigid():
    path = CASES / "low-plddt.pdb"
    used, ignored = flexcore.predict_s2(path), flexcore.predict_s2(path, plddt=False)
    assert used.values.max() < 0.6
    assert ignored.values.max() > 0.75
    assert network.USED_PLDDT in used.notes
    assert network.USED_PLDDT not in ignored.notes
    assert ignored.values == pytest.approx(flexcore.predict_s2(CASES / "helix.pdb").values)


def test_a_packed_stretch_follows_its_confidence():
    stretch = np.abs(np.arange(len(IL2.structure)) - 85) < 15
    means = []
    for low in (95, 70, 55, 35):
        b = np.where(stretch, low, 95.0)[IL2.structure.owner]
        values = flexcore.predict_s2(of(IL2.atoms, b=b), plddt=True).values
        means.append(values[stretch].mean())
        assert np.median(values[~stretch]) > 0.83
    assert means == sorted(means, reverse=True)
    assert means[0] > 0.82
    assert means[-1] < 0.55


@pytest.mark.parametrize("name", ["il2", "1tii", "pept"])
def test_measured_b_is_no_input(name):
    source = molecule(name)
    assert (
        flexcore.predict_s2(source).values == flexcore.predict_s2(of(source.atoms)).values
    ).all()


@pytest.mark.parametrize("value", [-5.0, 0.0, 140.0])
def test_insisting_on_what_cannot_be_plddt_is_refused(value):
    with pytest.raises(flexcore.FlexError, match="cannot be pLDDT.*plddt=0"):
        flexcore.predict_s2(of(IL2.atoms, b=np.full(len(IL2.atoms.xyz), value)), plddt=True)


def test_copies_of_a_state_give_its_values():
    copies = flexcore.predict_s2(of(IL2.atoms, IL2.atoms, IL2.atoms))
    assert copies.values == pytest.approx(flexcore.predict_s2(IL2).values, abs=1e-3)


def test_a_stretch_that_differs_between_states_is_less_rigid():
    rng, stretch = np.random.default_rng(0), np.abs(np.arange(len(IL2.structure)) - 85) < 4
    size = np.where(stretch[IL2.structure.owner], 0.4, 0.03)[:, None]
    states = [
        replace(IL2.atoms, xyz=IL2.atoms.xyz + size * rng.normal(size=IL2.atoms.xyz.shape))
        for _ in range(6)
    ]
    profile = flexcore.predict_s2(of(IL2.atoms, *states))
    change = profile.values - flexcore.predict_s2(IL2).values
    assert change[stretch].mean() < np.median(change) - 0.01
    assert profile.spread[stretch].mean() > 2 * np.median(profile.spread)


@pytest.mark.parametrize("plddt", [False, True])
@pytest.mark.parametrize("detail", ["atoms", "trace"])
def test_one_residue(detail, plddt):
    atoms = IL2.atoms.take(np.flatnonzero(IL2.structure.owner == 10))
    atoms = atoms.take(reduced(atoms, detail))
    profile = flexcore.predict_s2(of(atoms, b=np.full(len(atoms.xyz), 50.0)), plddt=plddt)
    assert 0 < profile.values.item() < 0.8


def test_a_ring_has_no_first_residue():
    angle = 2 * np.pi * np.arange(36) / 36
    xyz = np.c_[7.5 * np.cos(angle), 7.5 * np.sin(angle), 0.3 * (-1) ** np.arange(36)]
    names = ["GLY", "ALA", "TRP", "GLY", "LYS", "SER", "GLY", "GLY", "ASP", "VAL", "GLY", "ILE"]

    def from_residue(first):
        residues = [("ring", "", "A", str(i // 3), names[(i // 3 + first) % 12]) for i in range(36)]
        kinds = [("N", "N", ""), ("CA", "C", ""), ("C", "C", "")] * 12
        atoms = Atoms.from_rows(residues, kinds, np.roll(xyz, -3 * first, 0))
        return np.roll(flexcore.predict_s2(of(atoms)).values, first)

    assert from_residue(5) == pytest.approx(from_residue(0), abs=1e-4)
