import numpy as np
import pytest
from scipy.spatial import cKDTree

import flexcore
from flexcore.errors import FlexError
from flexcore.models import MODELS
from flexcore.models.estimation import estimate
from flexcore.models.model import Estimate, Model, Options
from flexcore.profiles.quantities import RMSF
from flexcore.structure.detail import ATOMS, BACKBONE, TRACE
from flexcore.structure.molecule import Molecule
from tests.support import CASES, molecule
from training.datasets.variants import only, stripped

IL2, TOXIN = molecule("il2"), molecule("1tii")
ROWS = np.arange(len(IL2.structure))
STRETCH = (ROWS >= 70) & (ROWS < 95)
PAIR = only(TOXIN, np.isin(TOXIN.structure.ids.chain, ["D", "E"]))
PARTS = {
    "stretch": (IL2, STRETCH),
    "majority": (IL2, ROWS > 30),
    "chain": (PAIR, PAIR.structure.ids.chain == "E"),
}
STRUCTURE_MODELS = [model for model in MODELS if model.from_molecule]


def beside(source, part):
    ca = source.structure.ca
    return ~part & (cKDTree(ca[part]).query(ca)[0] < 8)


@pytest.mark.parametrize("predict", [flexcore.predict_s2, flexcore.predict_b])
def test_parts_far_apart_get_the_values_that_they_have_alone(predict):
    mixed = predict(CASES / "mixed-detail.pdb")
    for chain, name in (("A", "helix.pdb"), ("B", "mixed-detail-alone.pdb")):
        alone = predict(CASES / name).values
        assert mixed.values[mixed.ids.chain == chain] == pytest.approx(alone, abs=1e-3)
    assert any("trace was known for 20 residues of chain B" in note for note in mixed.notes)


@pytest.mark.parametrize("how", ["trace", "backbone", "stubs", "ALA", "UNK"])
@pytest.mark.parametrize("where", PARTS)
def test_neither_a_stripped_part_nor_its_neighbours_turn_flexible(where, how):
    source, part = PARTS[where]
    cut = stripped(source, part, how)
    s2 = flexcore.predict_s2(cut).values - flexcore.predict_s2(source).values
    b = flexcore.predict_b(cut).values - flexcore.predict_b(source).values
    for rows in (part, beside(source, part)):
        assert abs(s2[rows].mean()) < 0.025
        assert abs(b[rows].mean()) < 0.35


def test_scattered_missing_side_chains_do_not_loosen_the_protein():
    cut = stripped(IL2, np.random.default_rng(0).random(len(ROWS)) < 0.45, "backbone")
    assert abs(np.mean(flexcore.predict_s2(cut).values - flexcore.predict_s2(IL2).values)) < 0.01


def test_a_few_truncated_side_chains_are_an_ordinary_structure():
    cut = stripped(IL2, np.isin(ROWS, [5, 30, 31, 32, 60, 99]), "stubs")
    assert (cut.structure.residue_detail == ATOMS).all()


@pytest.mark.parametrize(("how", "level"), [("trace", TRACE), ("ALA", BACKBONE), ("UNK", BACKBONE)])
def test_detail_is_told_to_the_residue(how, level):
    found = stripped(IL2, STRETCH, how).structure.residue_detail
    assert np.count_nonzero(found != np.where(STRETCH, level, ATOMS)) <= 1
    assert (stripped(IL2, ROWS >= 0, how).structure.residue_detail == level).all()


@pytest.mark.parametrize("model", STRUCTURE_MODELS, ids=lambda m: f"{m.quantity.key}-{m.name}")
def test_every_model_has_values_for_the_whole_part_of_a_mixed_ensemble(model):
    cut = stripped(stripped(IL2, ROWS < 30, "UNK"), STRETCH, "trace")
    twice = Molecule(2, lambda _: cut.atoms)
    found = estimate(model, twice, Options())
    residue = ROWS if found.atoms is None else cut.structure.residue[found.atoms]
    is_whole = cut.structure.residue_detail[residue] == ATOMS
    assert is_whole.sum() > 20
    assert np.isfinite(found.values[is_whole]).all()


def test_model_that_needs_atoms_gives_no_value_without_them():
    found = flexcore.predict_s2(stripped(IL2, STRETCH, "backbone"), "contact")
    assert np.isnan(found.values[STRETCH][1:-1]).all()
    near = beside(IL2, STRETCH)
    whole = flexcore.predict_s2(IL2, "contact").values
    assert abs(np.mean(found.values[near] - whole[near])) < 0.02
    assert any(note.startswith("no values for") for note in found.notes)
    with pytest.raises(FlexError, match="side-chain atoms"):
        flexcore.predict_s2(stripped(IL2, ROWS >= 0, "ALA"), "contact")


def test_values_of_atoms_land_on_real_atoms():
    def x_of_atoms(source, options):
        atoms = source.structure.protein_atoms
        return Estimate(source.structure.xyz[atoms, 0], atoms=atoms)

    cut = stripped(stripped(IL2, ROWS < 30, "backbone"), STRETCH, "trace")
    found = estimate(Model(RMSF, "x", "", x_of_atoms, per_atom=True), cut, Options())
    assert np.array_equal(found.atoms, cut.structure.protein_atoms)
    assert np.array_equal(found.values, cut.structure.xyz[found.atoms, 0])


def test_features_skip_what_lacks_their_atoms_and_keep_its_neighbours_buried():
    cut, near = stripped(IL2, STRETCH, "trace"), beside(IL2, STRETCH)
    area = flexcore.feature(cut, "rsa").values
    assert np.array_equal(np.isnan(area), STRETCH)
    assert abs(np.mean((area - flexcore.feature(IL2, "rsa").values)[near])) < 0.03
    assert np.array_equal(np.isnan(flexcore.feature(cut, "ss3").values), STRETCH)
    assert np.isfinite(flexcore.feature(cut, "dcom").values).all()
    assert flexcore.analyze(cut, np.ones(len(ROWS))).counts["all"] == np.sum(~STRETCH)


@pytest.mark.parametrize("how", ["trace", "UNK"])
def test_stand_ins_do_not_clash_with_the_crystal(how):
    cut = stripped(TOXIN, TOXIN.structure.ids.chain != "D", how)
    found, whole = (flexcore.predict_b(m, crystal=True).values for m in (cut, TOXIN))
    assert np.corrcoef(found, whole)[0, 1] > 0.8
