"""flex_plot, read back from the figure that it saves."""

import matplotlib
import numpy as np
import pytest
from matplotlib.image import imread
from pymol import CmdException, cmd

from pymol_flex.display import charts
from tests.plugin.support import DEMO, ca_values


@pytest.fixture
def plotted(monkeypatch):
    """Runs flex_plot and gives the figure's axes."""
    figures = []
    monkeypatch.setattr(charts, "save_figure", lambda figure, file: figures.append(figure))

    def plot(*args, **kwargs):
        cmd.flex_plot("unwritten.png", *args, **kwargs)
        return figures[-1].axes

    return plot


def line(axes, label):
    return next(found for found in axes.lines if found.get_label() == label).get_ydata()


@pytest.mark.parametrize("overlay", ["auto", 0])
def test_many_objects_fit_on_a_page(tmp_path, overlay):
    cmd.load(str(DEMO / "pept.pdb"), "pept")
    cmd.predict_s2("pept")
    for number in range(119):
        cmd.copy(f"copy{number}", "pept")
    cmd.flex_plot(tmp_path / "many.png", overlay=overlay)
    assert imread(tmp_path / "many.png").shape[0] <= 3300


def test_homologues_are_aligned_by_sequence(il2, plotted):
    cmd.create("cut", "il2 and not resi 40-44")
    cmd.alter("cut", "resv += 300")
    cmd.predict_s2("all")
    (axes,) = plotted()
    whole, cut, mean = (line(axes, label) for label in ("il2", "cut", "mean"))
    assert whole[np.isfinite(whole)] == pytest.approx(ca_values("il2"), abs=1e-6)
    in_cut = np.isfinite(cut)
    assert whole[in_cut] == pytest.approx(ca_values("il2 and not resi 40-44"), abs=1e-6)
    assert mean[in_cut] == pytest.approx((whole + cut)[in_cut] / 2)
    assert np.isnan(mean[~in_cut]).all()
    assert len(plotted(overlay=0)) == 2


def test_unrelated_objects_keep_their_rows(il2, plotted):
    cmd.load(str(DEMO / "pept.pdb"), "pept")
    assert [axes.get_title("right") for axes in plotted()] == ["il2", "pept"]
    with pytest.raises(CmdException, match="do not align"):
        plotted(overlay=1)


def test_axis_fits_the_values_or_the_range_that_is_set(il2, plotted):
    cmd.predict_s2(il2)
    (axes,) = plotted("resi 10-28")
    assert 0.55 < axes.get_ylim()[0] < ca_values("resi 10-28").min()
    (axes,) = plotted(minimum=0.2, maximum=1)
    assert axes.get_ylim()[0] == 0.2
    assert axes.get_yticks()[-1] == pytest.approx(1)


def test_several_results_get_a_row_and_a_range_each(il2, plotted):
    cmd.predict_s2(il2)
    cmd.predict_b(il2)
    rows = plotted(result="s2 + b", minimum="0.1 + -3")
    assert [(axes.get_ylabel(), axes.get_ylim()[0]) for axes in rows] == [
        ("S²", 0.1),
        ("normalised B", -3),
    ]
    assert len(plotted(result="all")) == 2
    with pytest.raises(CmdException, match=r"each of s2 \+ b_norm"):
        plotted(result="all", minimum=0)
    with pytest.raises(CmdException, match="is empty"):
        plotted(minimum=3, maximum=1)


def test_text_stays_editable_and_global_settings_stay(il2, tmp_path):
    before = {key: matplotlib.rcParams[key] for key in ("svg.fonttype", "pdf.fonttype")}
    cmd.flex_plot(tmp_path / "plot.svg")
    cmd.flex_plot(tmp_path / "plot.pdf")
    assert ">residue</text>" in (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert b"/Type3" not in (tmp_path / "plot.pdf").read_bytes()
    assert b"/FontFile2" in (tmp_path / "plot.pdf").read_bytes()
    assert before == {key: matplotlib.rcParams[key] for key in before}


def test_results_of_one_object_share_an_axis_of_all_its_residues(il2, plotted):
    methyls = cmd.predict_s2(il2, site="methyl")
    atoms = cmd.predict_b(il2, atoms=1)
    upper, lower = plotted(result="all")
    assert upper.get_xlim() == lower.get_xlim()
    assert (upper.get_xlabel(), lower.get_xlabel()) == ("", "residue")
    assert line(upper, "predicted (network)") == pytest.approx(methyls.values)
    assert line(lower, "each atom") == pytest.approx(atoms.values)


def test_a_change_is_drawn_once(il2, plotted):
    cmd.create("cut", "il2 and not resi 40-44")
    cmd.flex_diff(il2, "cut")
    (axes,) = plotted()
    assert axes.get_xlabel() == "residue"
