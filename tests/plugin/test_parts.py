"""Mixed detail, partners, differences and unusual cells, through the commands."""

import gemmi
import numpy as np
import pytest
from pymol import CmdException, cmd

import flexcore
from flexcore.analysis.differences import beyond_noise
from tests.plugin.support import ca_values, snapshot
from tests.support import CASES

STRETCH = "il2 and resi 85-109"


@pytest.mark.parametrize("kept", ["CA", "N+CA+C+O", "N+CA+C+O+CB"])
def test_a_stripped_chain_and_its_neighbour_keep_their_level(toxin, kept):
    whole = cmd.predict_s2(toxin)
    cmd.remove(f"chain E and not name {kept}")
    cmd.predict_s2(toxin)
    for chain in "DE":
        expected = whole.values[whole.ids.chain == chain].mean()
        assert ca_values(f"chain {chain}").mean() == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(
    "run",
    [
        lambda: cmd.predict_s2("il2", "contact", quiet=0),
        lambda: cmd.flex_feature("il2", "asa", quiet=0),
    ],
)
def test_residues_without_a_value_keep_their_b(il2, run, capsys, tmp_path):
    cmd.remove(f"{STRETCH} and not name CA")
    before, rest = ca_values(STRETCH), ca_values("il2 and resi 10-30")
    run()
    assert np.array_equal(ca_values(STRETCH), before)
    assert not np.array_equal(ca_values("il2 and resi 10-30"), rest)
    printed = capsys.readouterr().out
    assert "no values for 25 residues" in printed
    assert "nan" not in printed.lower()
    cmd.flex_save(str(tmp_path / "values.csv"), il2)
    assert "nan" not in (tmp_path / "values.csv").read_text(encoding="utf-8").lower()


@pytest.mark.parametrize(
    "run",
    [
        lambda: cmd.predict_s2(STRETCH, "contact"),
        lambda: cmd.flex_feature(STRETCH, "asa"),
        lambda: cmd.flex_analyze(STRETCH),
    ],
)
def test_a_selection_that_lacks_the_atoms_is_refused(il2, run):
    cmd.remove(f"{STRETCH} and not name CA")
    before = snapshot()
    with pytest.raises(CmdException, match="select a part that has them"):
        run()
    assert snapshot() == before


def test_analysis_counts_only_whole_residues(il2):
    whole = cmd.flex_analyze(il2).counts["all"]
    cmd.remove(f"{STRETCH} and not name CA")
    assert cmd.flex_analyze(il2).counts["all"] == whole - 25


def test_each_chain_alone_is_that_chain_for_a_context(data):
    """This file's glycans have chain ids and segments of their own."""
    cmd.load(str(data / "inputs" / "1igy.cif.gz"), "antibody")
    found = cmd.predict_b("antibody", context="chain")
    for chain in "AB":
        part = f"antibody and chain {chain}"
        alone = cmd.predict_b(part, context=part)
        assert found.values[found.ids.chain == chain] == pytest.approx(alone.values, abs=1e-4)


def test_the_summary_names_the_partners(toxin, capsys):
    cmd.remove("not chain D+E")
    cmd.predict_s2("chain D", quiet=0)
    assert "partners: chain E" in capsys.readouterr().out
    cmd.predict_s2("chain D", context="chain", quiet=0)
    assert "partners" not in capsys.readouterr().out


def test_binding_does_not_loosen_hiv_protease(data):
    cmd.load(str(data / "inputs" / "pdb1tw7_step3_charmm2namd.pdb.gz"), "hiv")
    change = cmd.flex_diff("segi PROA", "segi PROA", "b", first_context="segi PROA")
    assert change.values.mean() < -0.1
    assert np.mean(beyond_noise(change) & (change.values > 0)) < 0.06


@pytest.mark.parametrize("quantity", ["s2", "b"])
def test_a_change_within_noise_is_reported_as_none(il2, quantity, capsys):
    cmd.create("moved", il2)
    cmd.translate([0.02, 0, 0], "moved and resi 40-60")
    change = cmd.flex_diff(il2, "moved", quantity, quiet=0)
    assert change.values.any()
    printed = capsys.readouterr().out
    assert "none" in printed
    assert "more flexible: A" not in printed


@pytest.mark.parametrize("suffix", ["pdb", "cif"])
@pytest.mark.parametrize("name", ["rhombohedral", "shifted-scale"])
def test_unusual_cells_give_the_values_of_the_shell(name, suffix, tmp_path):
    path = CASES / f"{name}.pdb"
    expected = flexcore.predict_b(path, crystal=True).values
    if suffix == "cif":
        parsed, path = gemmi.read_structure(str(path)), tmp_path / "made.cif"
        parsed.setup_entities()
        parsed.make_mmcif_document().write_file(str(path))
    cmd.load(str(path), "made")
    assert cmd.predict_b("made", crystal=1).values == pytest.approx(expected, abs=2e-3)


def test_part_of_an_asymmetric_unit_is_refused_as_such(data):
    cmd.load(str(data / "inputs" / "1IHM.pdb.gz"), "virus")
    with pytest.raises(CmdException, match="MTRIX"):
        cmd.predict_b("virus", crystal=1)
