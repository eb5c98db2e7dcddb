"""The default S² model through PyMOL's commands."""

import pytest
from pymol import CmdException, cmd

from flexcore.models.s2.network import USED_PLDDT
from tests.support import CASES


def test_plddt_is_used_and_said_to_be_even_once_painted(capsys):
    cmd.load(str(CASES / "low-plddt.pdb"), "helix")
    first = cmd.predict_s2("helix", quiet=0).values
    assert USED_PLDDT in capsys.readouterr().out
    assert first.max() < 0.6
    assert cmd.predict_s2("helix", plddt="0").values.max() > 0.75
    assert cmd.predict_s2("helix", plddt="auto").values == pytest.approx(first)


def test_insisting_on_plddt_names_the_remedy(il2):
    cmd.alter(il2, "b = 150")
    with pytest.raises(CmdException, match="plddt=0"):
        cmd.predict_s2(il2, plddt=1)


def test_a_saved_prediction_predicts_the_same(il2, tmp_path):
    first = cmd.predict_s2(il2).values
    cmd.save(str(tmp_path / "saved.pdb"), il2)
    cmd.load(str(tmp_path / "saved.pdb"), "saved")
    assert cmd.predict_s2("saved").values == pytest.approx(first, abs=1e-4)


def test_the_default_cutoff_finds_the_loops_of_adenylate_kinase(data):
    cmd.load(str(data / "solution" / "alphafold" / "examples" / "AF-P69441-F1.pdb"), "kinase")
    cmd.predict_s2("kinase")
    cmd.flex_select("mobile", "kinase")
    assert 5 < cmd.count_atoms("mobile and name CA and resi 6-209") < 70
