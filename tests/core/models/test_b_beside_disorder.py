import numpy as np
import pytest

import flexcore
from flexcore.profiles.normalisation import normalised, normalised_prediction
from flexcore.structure.molecule import Molecule
from tests.support import molecule
from training.datasets.augment import TAIL, reduced, with_tail

IL2 = molecule("il2")


@pytest.mark.parametrize("detail", ["atoms", "trace"])
def test_a_long_tail_leaves_the_folded_part_its_spread(detail):
    def predicted(atoms):
        atoms = atoms.take(reduced(atoms, detail))
        return flexcore.predict_b(Molecule(1, lambda _: atoms))

    alone = predicted(IL2.atoms)
    tailed = predicted(with_tail(IL2.atoms, IL2.structure, 120, np.random.default_rng(0), 1))
    in_tail = np.char.startswith(tailed.ids.resi.astype(str), TAIL)
    assert in_tail.sum() == 120
    assert 0.85 < tailed.values[~in_tail].std() < 1.3
    assert np.median(np.abs(tailed.values[~in_tail] - alone.values)) < 0.2
    assert np.median(tailed.values[in_tail]) > 2.5


@pytest.mark.parametrize("name", ["il2", "1tii", "pept"])
def test_chains_without_disorder_are_plain_z_scores(name):
    source = molecule(name)
    values = flexcore.predict_b(source).values
    assert values == pytest.approx(normalised(values, source.structure.chain), abs=1e-12)


def test_order_sets_the_scale_of_each_chain():
    raw, chain = np.random.default_rng(0).normal(3, 2, 400), np.repeat([0, 1], 200)
    z = normalised_prediction(raw, chain, order=1.0 - chain)
    assert (z[:200] == normalised_prediction(raw, chain)[:200]).all()
    assert (z[200:] == raw[200:]).all()


@pytest.mark.parametrize("name", ["P63165", "P09429"])
def test_folded_parts_of_alphafold_models_keep_their_spread(data, name):
    path = data / "solution" / "alphafold" / "examples" / f"AF-{name}-F1.pdb"
    source = flexcore.read_structure(path).molecule()
    values = flexcore.predict_b(source).values
    assert values[source.b > 70].std() > 0.7
    assert values[source.b < 50].mean() > 2
