"""Telling pLDDT from everything else that a B column may hold."""

from dataclasses import replace

import numpy as np
import pytest

import flexcore
from flexcore.profiles.confidence import plddt_of
from flexcore.structure.atoms import Atoms
from flexcore.structure.molecule import Molecule
from tests.support import CASES, molecule
from training.evaluate.confidence import as_measured, as_other_programs_write, is_taken

IL2 = molecule("il2")


def read(path):
    return flexcore.read_structure(path).molecule()


def confident(source):
    """A B column like AlphaFold's: high in the core, and falling fast where B is predicted high."""
    z = flexcore.predict_b(source).values
    return np.clip(98 - 5 * np.exp(z), 25, 98)[source.structure.owner]


def test_a_model_of_low_confidence_is_recognised_on_either_scale():
    source = read(CASES / "low-plddt.pdb")
    assert plddt_of(source) == pytest.approx(source.b)
    assert plddt_of(Molecule(1, source.read, source.raw_b / 100)) == pytest.approx(source.b)
    assert plddt_of(read(CASES / "helix.pdb")) is None


@pytest.mark.parametrize("name", ["il2", "1tii", "pept"])
def test_measured_b_is_not(name):
    source = molecule(name)
    assert not any(is_taken(source, column) for _, column in as_measured(source))


@pytest.mark.parametrize("name", ["il2", "1tii"])
@pytest.mark.parametrize("model", ["network", "perceptron", "contact"])
def test_nor_is_a_saved_prediction_of_s2(name, model):
    source = molecule(name)
    saved = np.round(flexcore.predict_s2(source, model).values, 2)[source.structure.owner]
    assert not is_taken(source, saved)


def test_nor_is_saved_measured_s2():
    s2 = flexcore.predict_s2(IL2).values
    noisy = np.clip(s2 + np.random.default_rng(0).normal(0.03, 0.04, len(s2)), 0, 1)
    assert not is_taken(IL2, np.round(noisy, 2)[IL2.structure.owner])


@pytest.mark.parametrize("label", ["object", "chain"])
def test_measured_b_beside_a_predicted_model_is_no_input(label):
    toxin = molecule("1tii")
    rows = np.flatnonzero(toxin.atoms.residues.chain[toxin.atoms.residue] == "D")
    crystal = toxin.atoms.take(rows)
    residues = crystal.residues
    if label == "chain":
        residues = residues._replace(
            object=np.full_like(residues.object, IL2.structure.ids.object[0])
        )
    atoms = Atoms.joined([IL2.atoms, replace(crystal, residues=residues, xyz=crystal.xyz + 200)])
    both = Molecule(1, lambda _: atoms, np.r_[confident(IL2), toxin.raw_b[rows]])
    measured = both.structure.ids.chain == "D"
    used, ignored = (flexcore.predict_s2(both, plddt=plddt).values for plddt in (None, False))
    assert (used[measured] == ignored[measured]).all()
    if label == "object":
        assert np.isfinite(plddt_of(both)[~measured]).all()


def test_predicted_files_are_recognised(data):
    examples = (data / "solution" / "alphafold" / "examples").glob("*.pdb")
    for path in [*examples, *(data / "programs").glob("*.gz")]:
        source = read(path)
        assert plddt_of(source) == pytest.approx(source.b), path
        for name, column in as_other_programs_write(source):
            assert is_taken(source, column), (path, name)


def test_crystals_maps_and_ensembles_are_not(data):
    names = ["7CFN.cif.gz", "pdb7pbl.pdb.gz", "1igy.cif.gz", "1l2y.pdb.gz", "pdb1ubi_ca.pdb.gz"]
    for path in [*(data / "inputs" / name for name in names), *data.glob("s2/structures/*")]:
        assert plddt_of(read(path)) is None, path
