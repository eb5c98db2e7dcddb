import numpy as np
import pytest
from pymol import CmdException, cmd

import flexcore
from tests.support import FULL, molecule

IL2 = molecule("il2")
SEQUENCE = IL2.structure.sequences()[0][1]


@pytest.mark.parametrize("torsions", [(-75, 145), (-120, 130), (180, 180)])
def test_long_tails_and_linkers_are_flexible_from_end_to_end(il2, torsions):
    cmd.fab("GSEKTPAQNDSLGESAKRTQPEDNGSAVKETSQGPDAESKNTGLQSEAPK", "tail", resi=134, ss=3)
    cmd.remove("hydro or name OXT")
    for resi in range(135, 183):
        at = [
            f"tail and resi {resi + k} and name {n}"
            for k, n in ((-1, "C"), (0, "N"), (0, "CA"), (0, "C"), (1, "N"))
        ]
        if not cmd.count_atoms(f"{at[1]} and resn PRO"):
            cmd.set_dihedral(*at[:4], torsions[0])
        cmd.set_dihedral(*at[1:], torsions[1])
    cmd.unpick()

    def attach(moving, joint, end, fixed, far):
        from scipy.spatial.transform import Rotation

        xyz, start, anchor = (
            cmd.get_coords(moving),
            cmd.get_coords(joint)[0],
            cmd.get_coords(fixed)[0],
        )
        outwards = anchor - cmd.get_coords(far).mean(0)
        outwards /= np.linalg.norm(outwards)
        turn = Rotation.align_vectors([outwards], [cmd.get_coords(end).mean(0) - start])[0]
        cmd.load_coords(turn.apply(xyz - start) + anchor + 1.33 * outwards, moving)

    attach("tail", "tail and resi 134 and name N", "tail", "il2 and resi 133 and name C", il2)
    cmd.create("tailed", "il2 or tail")
    cmd.create("second", il2)
    cmd.alter("second", "resv += 180")
    attach(
        "second", "second and resi 184 and name N", "second", "tail and resi 183 and name C", "tail"
    )
    cmd.create("linked", "tailed or second")
    for name in ("tailed", "linked"):
        loose = f"{name} and resi 138-179"
        assert cmd.predict_s2(loose).values.max() < 0.6
        assert cmd.predict_b(loose).values.min() > 0.8


@pytest.mark.parametrize("model", ["svr", "sequence"])
def test_sequence_is_the_only_input(il2, model):
    typed = "\n".join([SEQUENCE[:60].lower(), SEQUENCE[60:], "*"])
    expected = flexcore.predict_sequence(typed, model).values
    assert cmd.predict_b(il2, model).values == pytest.approx(expected)
    assert np.isfinite(flexcore.predict_sequence("MXUBZJO" * 5, model).values).all()


def test_esm_says_where_its_weights_should_be(il2, tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(CmdException, match="config.json"):
        cmd.predict_b(il2, "esm", weights=tmp_path)
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(CmdException, match="offline"):
        cmd.predict_b(il2, "esm", weights=tmp_path)


@pytest.mark.skipif(not FULL, reason="downloads 600 MB")
def test_esm_follows_measured_b_and_reads_long_sequences(toxin):
    cmd.predict_b(toxin, "esm")
    assert cmd.flex_compare(toxin).r > 0.35
    assert np.isfinite(flexcore.predict_sequence(SEQUENCE * 9, "esm").values).sum() == 1134
