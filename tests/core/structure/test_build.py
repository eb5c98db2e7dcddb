import numpy as np

import flexcore


def test_ring_has_no_ends():
    from flexcore.structure.atoms import Atoms
    from flexcore.structure.molecule import Molecule

    angle = 2 * np.pi * np.arange(24) / 24
    xyz = np.c_[5 * np.cos(angle), 5 * np.sin(angle), 0.3 * (-1) ** np.arange(24)]
    residues = [("ring", "", "A", str(i // 3), "GLY") for i in range(24)]
    atoms = Atoms.from_rows(residues, [("N", "N", ""), ("CA", "C", ""), ("C", "C", "")] * 8, xyz)
    profile = flexcore.predict_s2(Molecule(1, lambda _: atoms))
    assert profile.observable.all()
    assert np.ptp(profile.values) < 0.01
