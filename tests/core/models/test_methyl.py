from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import flexcore
from flexcore.errors import FlexError
from flexcore.structure.molecule import Molecule
from flexcore.structure.side_chains import atom_types, parents, torsions
from tests.support import molecule
from training.datasets.augment import TAIL, with_tail
from training.datasets.variants import only, single, stripped

IL2 = molecule("il2")
STRUCTURE = IL2.structure
BONDS = {
    **{("ALA", "CB"): 1, ("THR", "CG2"): 2, ("VAL", "CG1"): 2, ("VAL", "CG2"): 2},
    **{
        ("ILE", "CG2"): 2,
        ("ILE", "CD1"): 3,
        ("LEU", "CD1"): 3,
        ("LEU", "CD2"): 3,
        ("MET", "CE"): 4,
    },
}
both_models = pytest.mark.parametrize("model", ["network", "contact"])


def predict(source, model=""):
    return flexcore.predict_s2(source, model, site="methyl")


def respelt(resn, new_resn, names):
    """IL-2 with other names for one type of residue and some of its atoms."""
    atoms = IL2.atoms
    is_hit = atoms.residues.resn == resn
    kinds = [*atoms.kinds, *((*names.get(kind[0], kind[:2]), kind[2]) for kind in atoms.kinds)]
    residues = atoms.residues._replace(resn=np.where(is_hit, new_resn, atoms.residues.resn))
    kind = atoms.kind + len(atoms.kinds) * is_hit[atoms.residue]
    return single(replace(atoms, residues=residues, kinds=kinds, kind=kind))


@both_models
def test_rows_are_the_methyl_carbons(model):
    found, atoms = predict(IL2, model), STRUCTURE.protein_atoms
    labels = zip(STRUCTURE.ids.resn[STRUCTURE.residue[atoms]], STRUCTURE.name[atoms])
    assert list(zip(found.ids.resn, found.atom)) == [label for label in labels if label in BONDS]
    assert found.quantity.key == "s2_axis"
    assert ((found.values >= 0) & (found.values <= 1)).all()


def test_contact_model_is_the_formula():
    expected = []
    for row in STRUCTURE.protein_atoms:
        residue = STRUCTURE.residue[row]
        if bonds := BONDS.get((STRUCTURE.ids.resn[residue], STRUCTURE.name[row])):
            distances = cdist(STRUCTURE.xyz[[row]], STRUCTURE.xyz[STRUCTURE.residue != residue])
            expected.append(np.tanh(0.26 * np.exp(-distances / 3.4).sum() / bonds**2.2) - 0.125)
    assert predict(IL2, "contact").values == pytest.approx(np.maximum(expected, 0), abs=0.005)


def test_default_orders_the_kinds_of_methyl_as_experiments_do():
    found = predict(molecule("1tii"))
    means = [found.values[found.ids.resn == resn].mean() for resn in ("ALA", "VAL", "LEU", "MET")]
    assert means == sorted(means, reverse=True)
    assert means[0] > 0.75 and means[-1] < 0.55
    assert 0.1 < found.uncertainty.mean() < 0.3


@both_models
@pytest.mark.parametrize(
    ("resn", "new_resn", "names"),
    [
        ("ILE", "ILE", {"CD1": ("CD", "C")}),
        ("MET", "MSE", {"SD": ("SE", "SE")}),
        ("VAL", "VAL", {"CG1": ("CG2", "C"), "CG2": ("CG1", "C")}),
        ("LEU", "LEU", {"CD1": ("CD2", "C"), "CD2": ("CD1", "C")}),
    ],
)
def test_other_spellings_give_the_same_values(model, resn, new_resn, names):
    ours, theirs = predict(IL2, model), predict(respelt(resn, new_resn, names), model)
    assert list(zip(ours.ids.resn, ours.atom)) != list(zip(theirs.ids.resn, theirs.atom))
    assert theirs.values == pytest.approx(ours.values, abs=1e-4)


def test_even_alanine_is_mobile_in_a_disordered_tail():
    found = predict(single(with_tail(IL2.atoms, STRUCTURE, 120, np.random.default_rng(0), 1)))
    in_tail = np.char.startswith(found.ids.resi.astype(str), TAIL)
    assert found.values[in_tail & (found.ids.resn == "ALA")].mean() < 0.5
    assert np.median(np.abs(found.values[~in_tail] - predict(IL2).values)) < 0.05


def test_low_plddt_loosens_methyls_unless_it_is_ignored():
    unsure = np.append(np.arange(len(STRUCTURE)) < 30, False)[STRUCTURE.owner]
    model = Molecule(1, IL2.read, np.where(unsure, 35.0, 92.0))
    used, ignored = (flexcore.predict_s2(model, site="methyl", plddt=p) for p in (True, False))
    rows = np.isin(used.ids.resi, STRUCTURE.ids.resi[:30])
    assert np.array_equal(ignored.values, predict(IL2).values)
    assert np.array_equal(used.values[~rows], ignored.values[~rows])
    assert (used.values[rows] < 0.6 * ignored.values[rows]).all()
    assert any("pLDDT" in note for note in used.notes)


def test_a_longer_relative_of_alanine_has_no_methyl_at_cb():
    found = predict(respelt("MET", "ABA", {}))
    assert "ALA" in found.ids.resn and "ABA" not in found.ids.resn


@both_models
def test_refusals_name_what_is_missing(model):
    with pytest.raises(FlexError, match="side-chain atoms"):
        predict(stripped(IL2, np.ones(len(STRUCTURE), bool), "backbone"), model)
    with pytest.raises(FlexError, match="no methyl carbon"):
        predict(only(IL2, ~np.isin(STRUCTURE.letters, list("AILMTV"))), model)


def test_torsions_are_those_of_gemmi():
    import gemmi

    parent = parents(STRUCTURE, atom_types(STRUCTURE))
    rows = np.flatnonzero(STRUCTURE.residue == np.flatnonzero(STRUCTURE.letters == "M")[0])
    path = [rows[STRUCTURE.name[rows] == name][0] for name in ("N", "CA", "CB", "CG", "SD", "CE")]
    points = [gemmi.Position(*STRUCTURE.xyz[row]) for row in path]
    expected = [np.nan] * 3 + [gemmi.calculate_dihedral(*points[i : i + 4]) for i in range(3)]
    assert torsions(STRUCTURE, np.array(path), parent) == pytest.approx(expected, nan_ok=True)
