"""The product as users install it, outside the checkout, on each PyMOL that is named.

PYMOL_FLEX_PYTHONS lists further interpreters that have a PyMOL, such as Debian's and conda's.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import build_plugin
from tests.support import ROOT, needs

PYTHONS = [sys.executable, *os.environ.get("PYMOL_FLEX_PYTHONS", "").split()]
INSTALL = """
import os, sys, types
from pymol import plugins
from pymol.plugins import installation, legacysupport
said = []
legacysupport.tkMessageBox = types.SimpleNamespace(showinfo=lambda *a, **k: said.append(a), askyesno=lambda *a, **k: True)
plugins.initialize(-2)
folder = installation.get_default_user_plugin_path()
os.makedirs(folder)
installation.installPluginFromFile(sys.argv[1], parent=0, plugdir=folder)
plugins.pref_save()
assert said[-1][0] == "Success", said
"""
USE = """
import os, sys
from pymol import cmd, plugins
plugins.initialize(-2)
plugins.plugin_load("pymol_flex")
assert not {"scipy", "flexcore.structure", "pymol.Qt"} & set(sys.modules)
import flexcore, pymol_flex
assert flexcore.__file__.startswith(os.environ["HOME"]), flexcore.__file__
cmd.load("$PYMOL_DATA/demo/1tii.pdb", "toxin")
before = [(atom.b, atom.text_type) for atom in cmd.get_model().atom]
for line in ("predict_s2", "predict_s2 toxin, perceptron", "predict_b toxin, svr", "predict_b toxin, sequence",
             "flex_feature toxin, pocket", "flex_analyze", "predict_b crystal=1", "flex_color putty=1, legend=1",
             "flex_select", "flex_save x.csv", "flex_load x.csv", "save x.pse", "load x.pse", "flex_compare"):
    cmd.do(line)
assert not {"gemmi", "matplotlib", "torch"} & set(sys.modules)
assert round(pymol_flex.flex_compare("toxin", against="b").r, 1) >= 0.7
cmd.flex_restore()
assert [(atom.b, atom.text_type) for atom in cmd.get_model().atom] == before
"""


def run(command, home, **variables):
    environment = {**os.environ, "HOME": str(home), **variables}
    done = subprocess.run(
        command, cwd=home, env=environment, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module", params=PYTHONS)
def installed(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    build_plugin.build(home / "pymol_flex.zip")
    run([request.param, "-c", INSTALL, "pymol_flex.zip"], home)
    return request.param, home


def test_zip_through_pymols_installer(installed):
    python, home = installed
    printed = run([python, "-c", USE], home)
    assert "flex_compare: toxin" in printed
    assert not any(word in printed for word in ("Error", "Warning", "Traceback")), printed


def in_a_window(installed, script):
    needs(shutil.which("xvfb-run") and shutil.which("xdotool"), "xvfb-run and xdotool")
    python, home = installed
    folder = Path(__file__).parent
    start = (
        f"import runpy, sys; sys.path.append({str(folder)!r}); "
        f"_ = runpy.run_path({str(folder / script)!r})"
    )
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x800x24"]
    return run([*screen, python, "-m", "pymol", "-q", "-d", start], home, FLEX_GUI_OUT=str(home))


def test_long_command_is_cancelled_with_a_real_click(installed):
    printed = in_a_window(installed, "waiting_session.py")
    assert "CANCELLED IN ORDER" in printed, printed


def test_menus_and_panel_in_a_real_window(installed):
    printed = in_a_window(installed, "gui_session.py")
    assert "GUI OK" in printed, printed
    assert "PyMOL>flex_color il2, putty=1" in printed
    assert "Traceback" not in printed, printed


def test_wheel_is_whole_and_pulls_in_no_pymol(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info")
    )
    subprocess.run(
        [sys.executable, "-m", "build", "-o", tmp_path, source], check=True, capture_output=True
    )
    [wheel] = tmp_path.glob("*.whl")
    ZipFile(wheel).extractall(tmp_path / "site")
    metadata = next((tmp_path / "site").glob("*.dist-info/METADATA")).read_text().splitlines()
    assert not [
        line
        for line in metadata
        if "pymol-open-source" in line and "Requires" in line and "extra" not in line
    ]
    assert len(list((tmp_path / "site").rglob("*.svg"))) == len(
        list((ROOT / "icons").glob("*.svg"))
    )
    script = (
        "import flexcore, pymol_flex; from pymol import cmd; cmd.fab('AKLMDE', 'pep'); "
        "print(flexcore.__file__, pymol_flex.__file__, len(cmd.predict_s2()))"
    )
    *paths, count = run(
        [sys.executable, "-c", script], tmp_path, PYTHONPATH=str(tmp_path / "site")
    ).split()
    assert all(tmp_path / "site" in Path(path).parents for path in paths)
    assert count == "6"


def test_plugin_manager_sees_the_right_version():
    import flexcore

    assert (
        f"# Version: {flexcore.__version__}\n"
        in (ROOT / "plugin" / "__init__.py").read_text().partition('"""')[0]
    )
