from dataclasses import replace

import numpy as np
import pytest

import flexcore
from flexcore.analysis.context import by_chain, partners_note
from flexcore.structure.atoms import Atoms
from flexcore.structure.molecule import Molecule
from tests.support import CASES, molecule
from training.datasets.variants import only, single, stripped

TOXIN = molecule("1tii")
CHAIN = TOXIN.structure.ids.chain
PAIR = only(TOXIN, np.isin(CHAIN, ["D", "E"]))
IS_D = PAIR.structure.ids.chain == "D"


def with_ligand(source, chain, segi=""):
    """Eight atoms beside the first residue."""
    xyz = source.structure.ca[0] + 3 + np.random.default_rng(0).normal(0, 1, (8, 3))
    label = (source.structure.ids.object[0], segi, chain, "900", "LIG")
    ligand = Atoms.from_rows([label] * 8, [(f"C{i}", "C", "") for i in range(8)], xyz)
    return single(Atoms.joined([source.atoms, ligand]))


def test_each_chain_gets_what_it_gets_alone():
    found = by_chain(TOXIN, flexcore.predict_s2)
    assert found.ids is TOXIN.structure.ids
    for chain in "DAC":
        alone = flexcore.predict_s2(only(TOXIN, chain == CHAIN))
        assert found.values[chain == CHAIN] == pytest.approx(alone.values)
        assert np.array_equal(found.observable[chain == CHAIN], alone.observable)


@pytest.mark.parametrize(("chain", "segi"), [("D", ""), ("D", "X"), ("E", ""), ("Z", "")])
def test_a_ligand_goes_with_its_chain_id(chain, segi):
    alone = only(PAIR, IS_D)
    expected = flexcore.predict_s2(with_ligand(alone, "D") if chain == "D" else alone).values
    found = by_chain(with_ligand(PAIR, chain, segi), flexcore.predict_s2).values
    assert found[IS_D] == pytest.approx(expected)


def test_chains_without_ids_are_told_apart_and_keep_the_nearest_ligand():
    named = with_ligand(PAIR, "D")
    ids = named.atoms.residues
    labels = [
        (o, "", "", resi, resn) for o, _, _, resi, resn in zip(*ids.take(named.atoms.residue))
    ]
    kinds = [named.atoms.kinds[kind] for kind in named.atoms.kind]
    blank = single(Atoms.from_rows(labels, kinds, named.atoms.xyz))
    found, expected = (by_chain(m, flexcore.predict_s2).values for m in (blank, named))
    assert found == pytest.approx(expected)


def test_states_may_differ_in_their_atoms():
    atoms = PAIR.atoms
    shaken = atoms.xyz + np.random.default_rng(0).normal(0, 0.1, atoms.xyz.shape)
    states = [atoms, replace(atoms, xyz=shaken).take(np.flatnonzero(~atoms.named("NZ")))]
    in_d = [s.take(np.flatnonzero(s.residues.chain[s.residue] == "D")) for s in states]
    found = by_chain(Molecule(2, states.__getitem__), flexcore.predict_s2)
    alone = flexcore.predict_s2(Molecule(2, in_d.__getitem__))
    assert found.values[IS_D] == pytest.approx(alone.values)


def test_a_refused_chain_gets_no_values():
    found = by_chain(stripped(PAIR, ~IS_D, "trace"), lambda m: flexcore.predict_s2(m, "contact"))
    assert np.array_equal(np.isfinite(found.values), IS_D)
    assert any(note.startswith("no values for chain E") for note in found.notes)


def test_the_note_names_the_chains_that_touch():
    [note] = partners_note(PAIR, np.flatnonzero(IS_D))
    assert "partners: chain E;" in note
    [note] = partners_note(with_ligand(PAIR, "Z"), np.arange(len(IS_D)))
    assert "partners: chain D, E, Z;" in note
    assert not partners_note(with_ligand(only(PAIR, IS_D), "D"), np.arange(5))
    apart = flexcore.read_structure(CASES / "mixed-detail.pdb").molecule()
    assert not partners_note(apart, np.arange(40))
