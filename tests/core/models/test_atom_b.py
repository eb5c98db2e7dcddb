from dataclasses import replace

import numpy as np
import pytest

import flexcore
from flexcore.errors import FlexError
from flexcore.structure.molecule import Molecule
from tests.support import molecule
from training.datasets.augment import TAIL, with_tail
from training.datasets.variants import single, stripped

TOXIN, IL2 = molecule("1tii"), molecule("il2")
STRUCTURE = TOXIN.structure
ATOMS = STRUCTURE.protein_atoms
CHAIN = STRUCTURE.chain[STRUCTURE.residue[ATOMS]]


def renamed(source, names):
    kinds = [(names.get(name, name), *rest) for name, *rest in source.atoms.kinds]
    return single(replace(source.atoms, kinds=kinds))


def mean_r(values):
    measured = TOXIN.atom_b[ATOMS]
    return np.mean(
        [np.corrcoef(values[c == CHAIN], measured[c == CHAIN])[0, 1] for c in set(CHAIN)]
    )


def test_every_heavy_atom_has_a_z_score_in_its_chain():
    found = flexcore.predict_b(TOXIN, atoms=True)
    assert list(found.atom) == list(STRUCTURE.name[ATOMS])
    assert (found.uncertainty > 0).all()
    for chain in set(CHAIN):
        values = found.values[chain == CHAIN]
        assert (values.mean(), values.std()) == pytest.approx((0, 1), abs=1e-4)


def test_atoms_beat_their_residues_value_and_the_crystal_helps():
    by_residue = mean_r(flexcore.predict_b(TOXIN).values[STRUCTURE.residue[ATOMS]])
    alone = mean_r(flexcore.predict_b(TOXIN, atoms=True).values)
    packed = mean_r(flexcore.predict_b(TOXIN, crystal=True, atoms=True).values)
    assert by_residue + 0.05 < alone < packed


def test_lysines_loosen_towards_their_tips():
    found = flexcore.predict_b(TOXIN, atoms=True)
    lysine = found.ids.resn == "LYS"
    means = [found.values[lysine & (found.atom == name)].mean() for name in ("CA", "CG", "NZ")]
    assert np.diff(means).min() > 0.3


def test_scale_matches_the_atoms_of_each_chain():
    found = flexcore.predict_b(TOXIN, scale=True, atoms=True)
    for chain in set(CHAIN):
        ours, measured = found.values[chain == CHAIN], TOXIN.atom_b[ATOMS][chain == CHAIN]
        assert (ours.mean(), ours.std()) == pytest.approx(
            (measured.mean(), measured.std()), abs=0.1
        )


def test_scale_without_measured_b_is_typical_of_atoms():
    bare = single(IL2.atoms)
    atoms, residues = (flexcore.predict_b(bare, scale=True, atoms=a) for a in (True, False))
    assert "typical" in atoms.notes[-1]
    assert 1 < atoms.values.mean() / residues.values.mean() < 1.2


def test_measured_b_is_no_input():
    with_b, without = (flexcore.predict_b(m, atoms=True) for m in (IL2, single(IL2.atoms)))
    assert np.array_equal(with_b.values, without.values)


def test_names_of_atoms_that_are_alike_do_not_matter():
    atoms = IL2.atoms
    pairs = {"CD1": "CD2", "CE1": "CE2", "OD1": "OD2", "OE1": "OE2", "NH1": "NH2", "CG1": "CG2"}
    swaps = {**pairs, **{b: a for a, b in pairs.items()}}
    kinds = [*atoms.kinds, *((swaps.get(name, name), *rest) for name, *rest in atoms.kinds)]
    alike = np.isin(atoms.residues.resn, ["PHE", "TYR", "ASP", "GLU", "ARG", "LEU", "VAL"])
    swapped = replace(atoms, kinds=kinds, kind=atoms.kind + len(atoms.kinds) * alike[atoms.residue])
    ours, theirs = (flexcore.predict_b(m, atoms=True) for m in (IL2, single(swapped)))
    assert list(ours.atom) != list(theirs.atom)
    assert theirs.values == pytest.approx(ours.values, abs=1e-4)


def test_atoms_with_unknown_names_still_get_fair_values():
    odd = flexcore.predict_b(renamed(IL2, {"NZ": "NX7", "CZ": "C12"}), atoms=True)
    usual = flexcore.predict_b(IL2, atoms=True)
    rows = odd.atom != usual.atom
    assert np.corrcoef(odd.values[rows], usual.values[rows])[0, 1] > 0.9


def test_states_are_matched_by_atom_whatever_their_order_or_gaps():
    rng = np.random.default_rng(0)
    atoms = IL2.atoms
    order = np.lexsort((rng.random(len(atoms.xyz)), atoms.residue))
    gone = np.flatnonzero(atoms.named("NZ"))[0]
    states = [atoms, atoms.take(order[order != gone])]
    both = flexcore.predict_b(Molecule(2, states.__getitem__), atoms=True)
    assert both.values == pytest.approx(flexcore.predict_b(IL2, atoms=True).values, abs=0.4)
    assert np.median(both.spread) < 0.01


@pytest.mark.parametrize("how", ["trace", "backbone"])
def test_lesser_detail_gives_the_atoms_that_there_are(how):
    cut = stripped(IL2, np.ones(len(IL2.structure), bool), how)
    found = flexcore.predict_b(cut, atoms=True)
    assert len(found) == len(cut.structure.protein_atoms)
    assert np.corrcoef(found.by_residue().values, flexcore.predict_b(cut).values)[0, 1] > 0.97


def test_sequence_models_have_no_atoms():
    with pytest.raises(FlexError, match="no values for atoms"):
        flexcore.predict_b(IL2, "sequence", atoms=True)


def test_a_long_tail_leaves_the_folded_part_its_spread():
    atoms = with_tail(IL2.atoms, IL2.structure, 120, np.random.default_rng(0), 1)
    found = flexcore.predict_b(single(atoms), atoms=True)
    in_tail = np.char.startswith(found.ids.resi.astype(str), TAIL)
    assert 0.85 < found.values[~in_tail].std() < 1.3
    assert np.median(found.values[in_tail]) > 3


@pytest.mark.parametrize("residues", [slice(70, 95), slice(None)])
def test_stubs_of_side_chains_get_values_and_can_be_scaled(residues):
    part = np.zeros(len(IL2.structure), bool)
    part[residues] = True
    cut = stripped(IL2, part, "stubs")
    found = flexcore.predict_b(cut, scale=True, atoms=True)
    assert list(found.atom) == list(cut.structure.name[cut.structure.protein_atoms])
    assert np.isfinite([found.values, found.uncertainty]).all()
