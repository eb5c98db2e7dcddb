import numpy as np
import pytest

import flexcore
from flexcore.models import atom_head, weights
from flexcore.models.methyl.network import predict_with
from flexcore.profiles.correlation import pearson
from tests.support import molecule, path_of
from training.datasets.atom_examples import make_atom_example
from training.datasets.examples import Recipe
from training.datasets.methyl import MethylSet
from training.datasets.xray import read_entry
from training.methyl_head import MethylFitter

ROW = {"pdb": "1tii", "chain": "D", "coordinates": "entry", "resolution": 2, "weight": 1}


@pytest.fixture(scope="module")
def example():
    pytest.importorskip("torch")
    return make_atom_example(read_entry({**ROW, "path": path_of("1tii")}), Recipe(crystal=True))


def test_atom_head_equals_its_torch_twin(example):
    from tests.training.twins import as_torch
    from training.atom_head import batch_of
    from training.networks.atoms import AtomHead

    source, head = molecule("1tii"), weights.load("atoms")
    structure, atoms = source.structure, source.structure.protein_atoms
    ours = atom_head.run(head, atom_head.atom_inputs(structure, atoms, source.crystal()))
    own = structure.ids.chain[structure.residue[atoms]] == ROW["chain"]
    twin = AtomHead(example["residues"].shape[1], example["atoms"].shape[1])
    as_torch(twin, head)
    twice = twin.eval()(batch_of([example, example])).detach().numpy()
    # Examples are stored in half precision.
    assert np.tile(np.hstack(list(ours.values()))[own], (2, 1)) == pytest.approx(twice, abs=0.02)


def test_atom_head_learns(example):
    from training.atom_head import check, fit

    start = pearson(example["residue_b"][example["residue"], 0], example["targets"][:, 0])
    assert check(fit([example], epochs=160), [example])[0] > start + 0.05


def test_methyl_fit_recovers_a_rule_for_a_protein_that_it_has_not_seen():
    def by_rule(name, group, level):
        source = molecule(name)
        values = flexcore.predict_s2(source, "contact", site="methyl").values
        return MethylSet(group, group, True, source, np.arange(len(values)), values * 0.8 + level)

    sets = [by_rule("1tii", "cold", 0.2), by_rule("1tii", "warm", 0.0)]
    unseen = by_rule("il2", "unseen", 0.1)
    found = predict_with(MethylFitter(sets).fit(sets), unseen.molecule)
    assert found.values == pytest.approx(unseen.measured, abs=0.04)
    assert found.uncertainty == pytest.approx(0.2, abs=0.02)
