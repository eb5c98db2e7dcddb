"""A new quantity, model and reader are one row each, and need no other edit."""

import numpy as np
import pytest
from pymol import cmd

from flexcore.cli.main import main
from flexcore.experiment.readers import READERS, Reader
from flexcore.experiment.records import Measurements, Record
from flexcore.models import MODELS
from flexcore.models.model import Estimate, Model
from flexcore.profiles.quantities import QUANTITIES, Quantity
from pymol_flex.gui.menus import submenu
from tests.plugin.support import DEMO, ca_values, column
from tests.support import rows_of

GRIP = Quantity("grip", "grip", False, "pN", limits=(0.0, 20.0), cutoff=5.0, headings=("grip",))


def predict_grip(molecule, options):
    return Estimate(molecule.structure.letter.astype(float))


def read_grip(source):
    rows = (line.split("~") for line in source.text.splitlines()[1:])
    return [Measurements([Record(resi, float(value), resn) for resi, resn, value in rows], GRIP)]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(QUANTITIES, GRIP.key, GRIP)
    MODELS.append(Model(GRIP, "letters", "each residue's place in the alphabet", predict_grip))
    READERS.insert(0, Reader("grip", lambda s: s.text.startswith("GRIP"), read_grip))
    yield
    MODELS.pop()
    READERS.pop(0)


def test_made_up_quantity_works_everywhere(il2, tmp_path, capsys):
    predicted = cmd.flex_predict(il2, "grip", quiet=0)
    assert "grip in pN (predicted, letters)" in capsys.readouterr().out
    assert ca_values(il2) == pytest.approx(predicted.values)
    red, _, blue = cmd.get_color_tuple(column("resn ALA", "color")[0])
    assert red > blue
    assert cmd.flex_color(il2, putty=1, legend=1) == (0, 20)
    cmd.flex_select("slack")
    assert set(column("slack", "oneletter")) == set("ACDEFG")

    rows = zip(predicted.ids.resi, predicted.ids.resn, predicted.values + 1)
    (tmp_path / "x.grip").write_text("GRIP\n" + "".join("{}~{}~{}\n".format(*row) for row in rows))
    assert cmd.flex_load(tmp_path / "x.grip", il2).quantity == GRIP
    comparison = cmd.flex_compare(il2, file=tmp_path / "compare.png", residual=1)
    assert (comparison.r, comparison.rmse) == pytest.approx((1, 1))

    cmd.flex_plot(tmp_path / "x.svg", result="grip")
    assert all(words in (tmp_path / "x.svg").read_text() for words in ("grip (pN)", "letters"))
    cmd.flex_save(tmp_path / "x.csv", result="grip predicted")
    assert {(row["quantity"], row["model"]) for row in rows_of(tmp_path / "x.csv")} == {
        ("grip", "letters")
    }
    assert cmd.flex_load(tmp_path / "x.csv", il2).values == pytest.approx(predicted.values)


def test_menus_and_shell_offer_it(il2, tmp_path):
    exec({label: action for _, label, action in submenu(il2)}["colour by grip"])
    assert main(["predict", str(DEMO / "il2.pdb"), "-q", "grip", "-o", str(tmp_path)]) == 0
    values = [float(row["value"]) for row in rows_of(tmp_path / "il2.grip.csv")]
    assert ca_values(il2) == pytest.approx(np.array(values))
