"""The shipped models: their accuracy, their limits, and their twins in training."""

from dataclasses import replace

import numpy as np

import flexcore
from flexcore.models import weights
from flexcore.structure.atoms import Atoms
from flexcore.structure.molecule import Molecule
from tests.support import molecule

IL2 = molecule("il2")
SEQUENCE = IL2.structure.sequences()[0][1]


def test_weights_are_small():
    assert sum(path.stat().st_size for path in (weights.FOLDER).glob("*.npz")) < 15e6


def test_values_in_a_60_copy_assembly_stay_in_range(data):
    file = flexcore.read_structure(data / "inputs" / "1IHM.pdb.gz")
    atoms, copies = file.atoms(), []
    for i, operator in enumerate(file.parsed.assemblies[0].generators[0].operators):
        xyz = atoms.xyz @ np.array(operator.transform.mat).T + operator.transform.vec.tolist()
        copies.append(
            replace(
                atoms, xyz=xyz, residues=atoms.residues._replace(segi=atoms.residues.segi + str(i))
            )
        )
    capsid = Molecule(1, lambda _: Atoms.joined(copies))
    s2, b = (
        predict(capsid).values.reshape(60, -1)
        for predict in (flexcore.predict_s2, flexcore.predict_b)
    )
    assert 0.3 < s2.min() < 0.8 < np.median(s2) < s2.max() < 0.95
    assert -2.5 < b.min() < b.max() < 9
    assert np.ptp(s2, 0).max() < 0.02
    assert np.ptp(b, 0).max() < 0.1


def test_titin_sized_sequence():
    assert np.isfinite(flexcore.predict_sequence(SEQUENCE * 280).values).sum() == 35280
