"""What no prediction may depend on."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from flexcore import feature
from flexcore.analysis.prediction import predict
from flexcore.models import MODELS
from flexcore.models.estimation import estimate
from flexcore.models.model import Options
from flexcore.structure.atoms import Atoms
from flexcore.structure.molecule import Molecule
from tests.support import molecule

IL2 = molecule("il2")
SEEDS = st.integers(0, 2**32 - 1)
FROM_STRUCTURE = pytest.mark.parametrize(
    "model", [m for m in MODELS if m.from_molecule], ids=lambda m: f"{m.quantity.key}-{m.name}"
)


def of(atoms):
    return Molecule(1, lambda _: atoms)


def on_raw_atoms(model, source):
    found, structure = estimate(model, source, Options()), source.structure
    if found.atoms is None:
        return found.values[structure.owner]
    values = np.full(len(structure.owner), np.nan)
    values[structure.source[found.atoms]] = found.values
    return values


def moved(seed):
    xyz = Rotation.random(random_state=seed).apply(IL2.atoms.xyz)
    return of(replace(IL2.atoms, xyz=xyz + np.random.default_rng(seed).normal(0, 500, 3)))


@FROM_STRUCTURE
@given(SEEDS)
def test_rigid_motion(model, seed):
    assert predict(model, moved(seed)).values == pytest.approx(predict(model, IL2).values, abs=5e-4)


@pytest.mark.parametrize("name", ["asa", "depth", "pocket", "cavity", "exp_O_7", "dssp_H"])
@settings(max_examples=4)
@given(SEEDS)
def test_rigid_motion_of_features(name, seed):
    assert feature(moved(seed), name).values == pytest.approx(
        feature(IL2, name).values, rel=1e-3, abs=1e-3
    )


@FROM_STRUCTURE
@given(SEEDS)
def test_atom_order_and_labels(model, seed):
    rng, atoms = np.random.default_rng(seed), IL2.atoms
    order, numbers = rng.permutation(len(atoms.xyz)), rng.permutation(999) - 300
    residues = [
        ("x", "S", "q", str(numbers[r]), atoms.residues.resn[r]) for r in atoms.residue[order]
    ]
    shuffled = of(
        Atoms.from_rows(residues, [atoms.kinds[k] for k in atoms.kind[order]], atoms.xyz[order])
    )
    assert on_raw_atoms(model, shuffled) == pytest.approx(
        on_raw_atoms(model, IL2)[order], abs=5e-4, nan_ok=True
    )


@FROM_STRUCTURE
@given(SEEDS, st.floats(0, 0.25), st.floats(0, 3))
def test_damaged_structures_give_finite_values(model, seed, lost, noise):
    rng = np.random.default_rng(seed)
    atoms = replace(IL2.atoms, xyz=IL2.atoms.xyz + rng.normal(0, noise, IL2.atoms.xyz.shape))
    atoms.xyz[rng.integers(len(atoms.xyz), size=20)] = atoms.xyz[0]
    values = predict(
        model, of(atoms.take(np.flatnonzero(rng.random(len(atoms.xyz)) >= lost)))
    ).values
    assert np.isfinite(values).all()
    assert (np.clip(values, *model.quantity.bounds) == values).all()
