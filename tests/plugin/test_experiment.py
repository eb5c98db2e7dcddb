"""Comparing, analysing and subtracting."""

import numpy as np
import pytest
from pymol import CmdException, cmd
from scipy.stats import spearmanr

from tests.plugin.support import ca_values, column, loaded


def write(path):
    rows = column("il2 and resi 6-120 and name CA and not resn PRO", "(resv, resn)")
    values = {resi: round(0.5 + resi % 41 / 100, 2) for resi, _ in rows}
    path.write_text("resi,resn,s2\n" + "".join(f"{i},{name},{values[i]}\n" for i, name in rows))
    return values


@pytest.mark.parametrize("predict_first", [True, False])
def test_compare_with_loaded_values_in_either_order(il2, tmp_path, predict_first):
    measured = write(tmp_path / "s2.csv")
    steps = [
        lambda: cmd.predict_s2(il2, "contact"),
        lambda: cmd.flex_load(tmp_path / "s2.csv", il2),
    ]
    for step in steps[:: 1 if predict_first else -1]:
        step()
    comparison = cmd.flex_compare(il2, residual=1)
    residual = dict(column("name CA", "(resv, b)"))
    predicted = loaded(cmd.predict_s2(il2, "contact"))
    pairs = np.array([(predicted[resi], value) for resi, value in measured.items()]).T
    assert comparison.r == pytest.approx(np.corrcoef(pairs)[0, 1])
    assert comparison.spearman == pytest.approx(spearmanr(*pairs)[0])
    assert comparison.rmse == pytest.approx(np.sqrt(np.mean((pairs[0] - pairs[1]) ** 2)))
    assert [residual[resi] for resi in measured] == pytest.approx(pairs[0] - pairs[1], abs=1e-6)
    assert (
        abs(comparison.residual.values[comparison.outliers()[0]])
        == np.abs(pairs[0] - pairs[1]).max()
    )


def test_compare_with_the_original_b_scores_each_chain(toxin):
    measured = {chain: ca_values(f"chain {chain}") for chain in cmd.get_chains("polymer")}
    cmd.predict_b(toxin)
    each = [np.corrcoef(b, ca_values(f"chain {chain}"))[0, 1] for chain, b in measured.items()]
    assert cmd.flex_compare(toxin).r == pytest.approx(np.mean(each), abs=1e-5)


def test_analysis_of_measured_b(toxin):
    analysis = cmd.flex_analyze(toxin)
    means = analysis.means
    assert means["buried"] < means["intermediate"] < means["exposed"]
    assert means["sheet"] < 0 < means["other"]
    assert analysis.depth_regression()[0] < -0.05
    assert cmd.flex_analyze("toxin and chain D").counts["all"] == 98


@pytest.mark.parametrize(
    ("edit", "word"), [("b = 20", "constant"), ("b = max(30, 99 - b / 1.5)", "pLDDT")]
)
def test_b_column_that_is_not_b_is_named(toxin, capsys, edit, word):
    cmd.alter(toxin, edit)
    assert cmd.flex_analyze(toxin).means["buried"] < 0
    assert word in capsys.readouterr().out
    with pytest.raises(CmdException, match=word):
        cmd.flex_compare(toxin)


def test_real_confidence_is_not_taken_for_b(data):
    cmd.load(str(data / "inputs" / "NRAS_BRAF_GDP_model_0.cif.gz"), "prot")
    assert "pLDDT" in cmd.predict_b("prot", scale=1).notes[0]


def test_diff_pairs_by_sequence(il2):
    cmd.create("mutant", "il2 and not resi 100-103")
    cmd.alter("mutant", "resv += 1000")
    wild, mutant = (loaded(cmd.predict_s2(name)) for name in (il2, "mutant"))
    change = loaded(cmd.flex_diff(il2, "mutant"))
    assert change == pytest.approx(
        {resi: value - wild[resi - 1000] for resi, value in mutant.items()}
    )
    red, _, blue = cmd.get_color_tuple(column("mutant and resi 1099", "color")[0])
    assert change[1099] < -0.05
    assert red > blue
    assert len(set(cmd.get_color_tuple(column("il2 and resi 101", "color")[0]))) == 1


def test_diff_of_a_chain_and_its_complex(toxin, il2):
    change = cmd.flex_diff(
        "toxin and chain E", "toxin and chain E", first_context="toxin and chain E"
    )
    cmd.create("alone", "toxin and chain E")
    bound = cmd.flex_diff("alone", toxin)
    assert bound.values[bound.ids.chain == "E"] == pytest.approx(change.values, abs=1e-4)
    assert change.values.max() > 0.05
    with pytest.raises(CmdException, match="do not align"):
        cmd.flex_diff(il2, "alone")


def test_b_of_every_atom_is_analysed_on_the_scale_of_residues(toxin):
    cmd.predict_b(toxin, atoms=1)
    assert cmd.flex_analyze(toxin).means["all"] == pytest.approx(0, abs=1e-6)
