import pytest
from pymol import cmd

from flexcore.cli.main import main
from tests.plugin.support import DEMO, column


@pytest.mark.parametrize("suffix", ["pdb", "cif"])
def test_structures_get_the_plugins_numbers(tmp_path, monkeypatch, toxin, suffix):
    monkeypatch.chdir(tmp_path)
    assert (
        main(["predict", str(DEMO / "1tii.pdb"), "-o", "out", "--crystal", "--scale", "-f", suffix])
        == 0
    )
    cmd.predict_b(toxin, crystal=1, scale=1)
    cmd.load(f"out/1tii.b.crystal.scaled.{suffix}", "written")
    ours, written = (dict(column(name, "((chain, resi, name), b)")) for name in (toxin, "written"))
    assert written == pytest.approx(ours, abs=0.006)
