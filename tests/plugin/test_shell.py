"""The shell's values are the plugin's."""

from pathlib import Path

import pytest
from pymol import cmd

from flexcore.cli.main import main
from tests.plugin.support import DEMO, column
from tests.support import CASES, rows_of

SETTINGS = {
    "": ("predict_s2", {}),
    "--quantity rmsf": ("predict_rmsf", {}),
    "--crystal --scale": ("predict_b", {"crystal": 1, "scale": 1}),
    "--atoms": ("predict_b", {"atoms": 1}),
    "--atoms --scale --context chain": ("predict_b", {"atoms": 1, "scale": 1, "context": "chain"}),
    "--site methyl": ("predict_s2", {"site": "methyl"}),
    "--context chain": ("predict_s2", {"context": "chain"}),
}


def written(folder, source, form, arguments=""):
    assert main(["predict", str(source), "-o", str(folder), "-f", form, *arguments.split()]) == 0
    [output] = Path(folder).glob(f"*.{form}")
    return output


def b_of_atoms(name):
    return dict(column(name, "((chain, resi, name, alt), b)"))


@pytest.mark.parametrize("arguments", SETTINGS)
def test_structures_get_the_plugins_values(tmp_path, toxin, arguments):
    command, options = SETTINGS[arguments]
    getattr(cmd, command)(toxin, **options)
    # Atoms' B in Å² lies on odd hundredths, so a rounding error can move it by a whole step.
    tolerance = 0.021 if {"atoms", "scale"} <= options.keys() else 0.006
    for form in ("pdb", "cif"):
        cmd.load(str(written(tmp_path, DEMO / "1tii.pdb", form, arguments)), form)
        assert b_of_atoms(form) == pytest.approx(b_of_atoms(toxin), abs=tolerance)


@pytest.mark.parametrize("plddt", ["auto", "0"])
def test_tables_get_the_plugins_values(tmp_path, plddt):
    cmd.load(str(CASES / "low-plddt.pdb"))
    rows = rows_of(written(tmp_path, CASES / "low-plddt.pdb", "csv", f"--plddt {plddt}"))
    values = [float(row["value"]) for row in rows]
    assert values == pytest.approx(cmd.predict_s2(plddt=plddt).values, abs=2e-4)


def test_an_assemblys_copies_are_predicted_together_and_all_painted(tmp_path):
    cmd.set("assembly", "1")
    cmd.load(str(CASES / "assembly.cif"), "copies")
    cmd.save(str(tmp_path / "copies.pdb1"), "copies", state=0, format="pdb")
    cmd.predict_s2("copies")
    output = written(tmp_path / "out", tmp_path / "copies.pdb1", "pdb")
    lines = output.read_text().splitlines()
    in_file = [float(line[60:66]) for line in lines if line.startswith("ATOM")]
    assert in_file == pytest.approx(4 * column("copies and state 1"), abs=0.006)


@pytest.mark.parametrize("name", ["pdb1ejg.pdb", "1l2y.pdb", "1LCD.cif", "3JQH.cif"])
def test_hydrogens_alternatives_and_states_get_the_plugins_values(data, tmp_path, name):
    source = data / "inputs" / f"{name}.gz"
    cmd.load(str(source), "painted")
    cmd.predict_b("painted", atoms=1)
    cmd.load(str(written(tmp_path, source, name[-3:], "--atoms")), "written")
    assert b_of_atoms("written") == pytest.approx(b_of_atoms("painted"), abs=0.006)
