"""What users stored with a release opens whole."""

import numpy as np
import pytest
from pymol import cmd

from tests.plugin.support import DEMO, ca_values, column
from tests.support import RELEASED, rows_of

FIELDS = "((resi, name), (b, cartoon, reps, text_type))"


@pytest.fixture(params=[1, 2])
def session(request):
    """Four copies of a peptide.

    both: S² predicted and then loaded, as putty. scaled: B in Å² on residues 1 to 8, then h_add.
    feature: area, and then the user's own colour and b. changed: a difference.
    """
    cmd.load(str(RELEASED / f"format-{request.param}-several.pse"))


def test_results_keep_their_origins_values_and_scales(session, tmp_path):
    assert cmd.flex_results() == [
        ("both", "s2 loaded"),
        ("both", "s2 predicted"),
        ("scaled", "b predicted"),
        ("feature", "asa computed"),
        ("changed", "s2_change computed"),
    ]
    assert cmd.flex_update() == 0
    assert cmd.flex_color("both", legend=1) == (0.5, 0.8)
    comparison = cmd.flex_compare("both")
    assert comparison.predicted.model == "contact"
    assert comparison.measured.values[1:12] == pytest.approx(0.5 + np.arange(2, 13) / 40)
    for name, part in (("scaled", "resi 1-8"), ("changed", "all")):
        cmd.flex_save(tmp_path / "x.csv", name)
        saved = [float(row["value"]) for row in rows_of(tmp_path / "x.csv")]
        assert saved == pytest.approx(ca_values(f"{name} and {part}"), abs=1e-4)


def test_originals_settings_and_the_users_changes_come_back(session):
    cmd.flex_restore()
    assert set(column("feature and resi 3", "color")) == {cmd.get_color_index("magenta")}
    assert set(column("feature and resi 4")) == {77}
    cmd.flex_restore(original=1)
    assert cmd.get_setting_float("cartoon_putty_radius", "both") == 0.75
    assert set(column("scaled and name CA", "s.cartoon_color")) == {(0, 1, 0)}
    assert not any(colour & 0x40000000 for colour in column("all", "color"))
    assert set(column("hydro")) <= set(column("both and resi 2"))
    cmd.load(str(DEMO / "pept.pdb"), "fresh")
    for name in ("both", "scaled", "feature", "changed"):
        assert set(column(f"{name} and not hydro", FIELDS)) <= set(column("fresh", FIELDS))


def test_prediction_is_made_again_after_an_edit(session):
    cmd.remove("both and resi 13")
    assert cmd.flex_update("both") == 1
    cmd.flex_color("both", result="predicted")
    assert ca_values("both") == pytest.approx(cmd.predict_s2("changed", "contact").values)


@pytest.mark.parametrize("suffix", ["csv", "json", "defattr"])
@pytest.mark.parametrize(("name", "atoms"), [("format-2", "name CA"), ("format-2-atoms", "all")])
def test_tables_load_onto_the_rows_that_they_came_from(name, atoms, suffix):
    cmd.load(str(DEMO / "pept.pdb"), "pep")
    cmd.remove("not resi 1-4")
    rows = rows_of(RELEASED / f"{name}.csv")
    loaded = cmd.flex_load(RELEASED / f"{name}.{suffix}", "pep")
    assert loaded.quantity.key == rows[0]["quantity"]
    saved = {(row["resi"], row.get("atom") or "CA"): float(row["value"]) for row in rows}
    assert dict(column(atoms, "((resi, name), b)")) == pytest.approx(saved, abs=1e-3)
