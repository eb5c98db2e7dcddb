"""From the zip in a PyMOL that lacks libraries to a first result, with real clicks and real pip.

PYMOL_FLEX_BARE_PYTHONS lists interpreters that have PyMOL and pip but no pynmrstar, such as a
conda environment with pymol-open-source alone, and Debian's. pip must reach its index.
"""

import os
import shutil

import pytest

import build_plugin
from tests.install.test_install import INSTALL, in_a_window, run
from tests.support import CASES, needs

OWN_PACKAGES = """
from importlib import metadata
print(sorted((d.metadata["Name"], d.version) for d in metadata.distributions()))
"""
LATER = """
from pymol import cmd, plugins
plugins.initialize(-2)
plugins.plugin_load("pymol_flex")
cmd.load("homodimer.pdb")
cmd.flex_load("homodimer.str")
cmd.flex_setup(quiet=0)
"""


@pytest.mark.parametrize("python", os.environ.get("PYMOL_FLEX_BARE_PYTHONS", "").split() or [""])
def test_one_consent_installs_all_and_the_command_runs(python, tmp_path):
    needs(python, "PYMOL_FLEX_BARE_PYTHONS")
    for name in ("homodimer.pdb", "homodimer.str"):
        shutil.copy(CASES / name, tmp_path)
    build_plugin.build(tmp_path / "pymol_flex.zip")
    run([python, "-c", INSTALL, "pymol_flex.zip"], tmp_path)
    before = run([python, "-c", OWN_PACKAGES], tmp_path)

    printed = in_a_window((python, tmp_path), "setup_session.py")
    assert "SETUP OK" in printed, printed

    assert run([python, "-c", OWN_PACKAGES], tmp_path) == before
    assert "nothing is missing" in run([python, "-c", LATER], tmp_path)
